"""Which swap suits a new word, by a vote among the known words that end as it does.

Endings form a tree. Its root is the empty ending, which every word has, and each level adds a
letter at the front: "", "s", "es", "ies". A longer ending says more but has fewer voters, so its
vote is smoothed with that of the ending above it. A branch is built only when a word needs it.
"""

from collections import Counter, defaultdict
from functools import cached_property
from operator import itemgetter

from hmm_cli.model.lemmas.rules import Swap

# These three were chosen on the dev sets of twelve treebanks.
LONGEST_ENDING = 12  # in letters
BACKOFF = 4.0  # imaginary votes at each length of ending, shared out as at the length before
SWAPS_KEPT = 30  # how many of its likeliest swaps an ending remembers

type Voter = tuple[str, Swap]  # a known word in lower case, and the swap of its rule


class Ending:
    """The known words that share their last few letters, and their vote on the swap."""

    def __init__(self, voters: list[Voter], length: int, prior: dict[Swap, float]) -> None:
        """Hold a vote among words that share their last `length` letters.

        `prior` is each swap's share of the vote at the ending that is one letter shorter.
        """
        self._voters = voters
        self._length = length
        votes = Counter([swap for _, swap in voters])
        shares = {
            swap: (votes[swap] + BACKOFF * prior.get(swap, 0)) / (len(voters) + BACKOFF)
            for swap in prior | votes
        }
        ranked = sorted(shares.items(), key=itemgetter(1), reverse=True)
        self.shares = dict(ranked[:SWAPS_KEPT])  # each swap's share of the vote, the largest first
        # When the voters all agree and outweigh the backoff, no longer ending has another winner.
        self._is_settled = len(votes) <= 1 and len(voters) > BACKOFF
        self._longer: dict[str, Ending] = {}  # by the letter added, as far as they are built

    def nearest(self, word: str) -> Ending:
        """Go down from this root to the longest ending that a lower-cased word shares with voters.

        The search stops early at an ending whose vote is settled.
        """
        ending = self
        for letter in reversed(word[-LONGEST_ENDING:]):
            longer = ending._longer.get(letter) or ending._build_longer(letter)
            if longer is None:
                break
            ending = longer
        return ending

    def _build_longer(self, letter: str) -> Ending | None:
        """Build, keep and return the ending that has a letter in front of this one.

        Returns None if this vote is settled, or if no voter has that letter there.
        """
        if self._is_settled:
            return None
        voters = self._voters_by_letter.get(letter)
        if not voters:
            return None
        self._longer[letter] = Ending(voters, self._length + 1, self.shares)
        return self._longer[letter]

    @cached_property
    def _voters_by_letter(self) -> dict[str, list[Voter]]:
        """The voters that are longer than this ending, grouped by their letter just before it."""
        groups = defaultdict(list)
        from_end = self._length + 1
        for voter in self._voters:
            word, _ = voter
            if len(word) >= from_end:
                groups[word[-from_end]].append(voter)
        return groups
