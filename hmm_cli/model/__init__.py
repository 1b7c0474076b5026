"""Models: where transition and emission probabilities come from, and the file that holds them."""
