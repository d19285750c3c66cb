"""Where raw records come from: files and a cluster's indices."""
