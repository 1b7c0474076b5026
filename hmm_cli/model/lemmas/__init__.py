"""A word's lemma, given its state: looked up, or made by the rules of words that are like it.

`rules.py` says what a rule is. `word_group.py` and `endings.py` let known words vote for one.
`lemmatiser.py` finds one word's lemma, and `cache.py` the lemmas of a whole block.
"""

from hmm_cli.model.lemmas.lemmatiser import Lemmatiser
from hmm_cli.model.lemmas.rules import is_rule, own_rule, rule_for

__all__ = ["Lemmatiser", "is_rule", "own_rule", "rule_for"]
