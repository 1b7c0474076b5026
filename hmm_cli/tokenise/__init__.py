"""Raw text to sentences and words, and what a corpus teaches about that."""
