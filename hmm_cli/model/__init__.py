"""Typed counts, the three kinds of model, the model file, and a model's reading of sentences."""
