"""The state, in SQLite."""
