"""Tools for text that an attacker may have written."""
