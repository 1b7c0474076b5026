"""The lattice and its algorithms: arrays in, arrays out, and no knowledge of words."""
