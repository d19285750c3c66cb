"""The daemon that follows a cluster."""
