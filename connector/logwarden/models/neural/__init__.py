"""The models that need the `neural` extra. Nothing outside this package imports PyTorch."""
