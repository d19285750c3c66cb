"""The models that need the `neural` extra."""
