"""What a model is: its counts and states, its three kinds, and its reading of sentences."""
