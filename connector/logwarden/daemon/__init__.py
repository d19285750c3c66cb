"""The daemon, and what an operator needs around it."""
