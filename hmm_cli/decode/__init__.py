"""The lattice and the Viterbi decoder: arrays in, arrays out, and no knowledge of words."""
