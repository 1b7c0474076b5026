"""Merges the rarest joined states into commoner ones, when a corpus has too many.

A language such as Czech combines its features in thousands of ways, and many of those are seen only
once. Such a state is given to its nearest commoner neighbour: the one with the same first tag, and
with the fewest features that differ. So no word loses its part of speech.
"""

from collections import defaultdict
from dataclasses import replace

from hmm_cli.model.states import MAX_STATES
from hmm_cli.text.corpus import Corpus
from hmm_cli.text.tags import JOINER


def within_limit(corpus: Corpus, limit: int = MAX_STATES) -> Corpus:
    """The corpus with at most `limit` joined states, and with a note if any had to be merged."""
    if len(corpus.tagsets) == 1:  # plain tags have no parts by which to compare them
        return corpus
    counts = corpus.tag_counts()
    if len(counts) <= limit:
        return corpus
    merged = _nearest_kept(sorted(counts, key=lambda state: (-counts[state], state)), limit)
    sentences = [
        sentence._replace(tags=[merged.get(tag, tag) if tag else tag for tag in sentence.tags])
        for sentence in corpus.sentences
    ]
    changed = sum(counts[state] for state in merged)
    note = (
        f"A model may have {limit:,} combinations of tags, so the {len(merged):,} rarest were "
        f"merged into similar ones. That changed {changed:,} words"
    )
    return replace(corpus, sentences=sentences, notes=[*corpus.notes, note])


def _nearest_kept(commonest_first: list[str], limit: int) -> dict[str, str]:
    """For each state that must go, the one that takes its place."""
    by_first_tag: defaultdict[str, list[str]] = defaultdict(list)
    for state in commonest_first:
        by_first_tag[state.partition(JOINER)[0]].append(state)
    leaders = {states[0] for states in by_first_tag.values()}  # each first tag keeps its commonest
    others = [state for state in commonest_first if state not in leaders]
    dropped = set(others[max(limit - len(leaders), 0) :])

    nearest = {}
    for states in by_first_tag.values():
        kept = {state: set(state.split(JOINER)) for state in states if state not in dropped}
        for state in dropped.intersection(states):
            parts = set(state.split(JOINER))
            differences = {other: len(parts ^ its_parts) for other, its_parts in kept.items()}
            # In a tie this takes the first, which is the commoner.
            nearest[state] = min(differences, key=lambda other: differences[other])
    return nearest
