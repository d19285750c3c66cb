"""Where alerts and incidents go: indices, folders and reports."""
