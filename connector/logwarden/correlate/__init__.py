"""From findings to alerts and incidents."""
