"""The kinds of model that users can train."""
