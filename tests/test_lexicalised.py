"""The array tricks of the lexicalised model, against what they stand for."""

import numpy as np

from hmm_cli.model.lexicalised.candidates import choose_candidates
from hmm_cli.model.lexicalised.word_pieces import END, Cutter, LinkCut, Piece
from hmm_cli.text.letters import Letters


def cut(words, pieces):
    """Return the text of each piece of each word, and which of the words are compounds."""
    spans = Cutter(pieces).spans(Letters.of(words))
    text = "".join(words)
    texts = [
        [text[start:end] for start, end in zip(starts, ends, strict=True)]
        for starts, ends in zip(spans.starts, spans.ends, strict=True)
    ]
    return texts, spans.is_compound.tolist()


def candidates(odds, allowed, ratio, limit):
    """Return the (word, state) of each candidate."""
    owners, states = choose_candidates(np.array(odds), allowed, ratio=ratio, limit=limit)
    return list(zip(owners.tolist(), states.tolist(), strict=True))


def test_pieces_are_cut_as_python_slices_are():
    words = ["a", "dogs", "überraschend"]
    pieces = [Piece(-2, END), Piece(0, 3), Piece(-6, -3), Piece(2, END), Piece(0, -1)]
    texts, _ = cut(words, pieces)
    assert texts == [[word[start:stop] for word in words] for start, stop in pieces]


def test_a_compound_is_cut_at_its_outermost_links():
    pieces = [Piece(0, LinkCut.BEFORE_FIRST), Piece(LinkCut.AFTER_LAST, END)]
    (first, last), is_compound = cut(["mother-in-law", "o'clock", "café"], pieces)
    assert is_compound == [True, True, False]
    assert first[:2] == ["mother", "o"]
    assert last[:2] == ["law", "clock"]


def test_candidates_are_within_the_ratio_and_the_limit():
    odds = [[8, 0.1, 2], [0.1, 5, 0.1], [3, 3, 4]]
    assert candidates(odds, {}, ratio=10, limit=2) == [(0, 0), (0, 2), (1, 1), (2, 0), (2, 2)]


def test_every_allowed_tag_keeps_its_best_state_despite_the_limit():
    allowed = {0: ((1, 2), (3,))}
    assert candidates([[900, 1, 2, 0.01]], allowed, ratio=10, limit=1) == [(0, 2), (0, 3)]
