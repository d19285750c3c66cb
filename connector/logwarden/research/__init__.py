"""Training and evaluating models. The main job imports this only to load a user's model."""
