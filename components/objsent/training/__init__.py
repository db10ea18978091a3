"""Training, fine-tuning and distillation. Most of it needs the `train` extra."""
