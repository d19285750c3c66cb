"""Models that users train. One module a kind, each behind the interface in `base`."""
