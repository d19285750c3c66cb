"""Where events come from: files and cluster searches."""
