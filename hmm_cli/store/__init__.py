"""The JSON model file: its fields, how each is checked, and the migrations from older formats."""
