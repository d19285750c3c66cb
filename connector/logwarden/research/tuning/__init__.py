"""Fine-tuning a small chat model."""
