"""What logwarden remembers, in SQLite."""
