"""The default model, which looks at the words on each arc and guesses at unknown ones.

Start with `model.py`, which puts the other files together:

    spelling.py        guesses a word's state, from the clues that spelling_clues.py finds
    candidates.py      chooses the states that a word may take
    contexts.py        holds the tables that weigh arcs, with smoothing.py and pair_boosts.py
    sentence_clues.py  adds an optional factor from the rest of the sentence
"""
