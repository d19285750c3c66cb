"""A generated sample for trying logwarden without any service."""
