"""Learns a corpus's contractions and clitics, and when each is split from its host."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain, pairwise

from hmm_cli.model.lemmas.rules import shared_start
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.corpus import TaggedSentence
from hmm_cli.text.forms import word_class
from hmm_cli.tokenise.contractions import HOST_GOES_ON, SHORTEST_HOST, Contractions, Neighbours
from hmm_cli.tokenise.pieces import fold
from hmm_cli.training.cutting.writing import CLITIC_MARKS, Writing, looks_like_suffix
from hmm_cli.training.cutting.yes_or_no import Example, fit_yes_or_no

FEWEST_HOSTS = 2  # different ones that an unmarked clitic must have had, to be tried on new words
CLITIC_SHARE = 0.03  # and how many those must be, beside the words that only seem to have it
FEWEST_USES = 2  # of each reading, for a contraction to be ambiguous
AMBIGUOUS_SHARE = 0.03  # of its uses that the rarer reading must have
FEWEST_LIKE_CLITICS = 3  # hyphenated clitics of one tag that show that all words of that tag can be
MOST_EXAMPLES = 20_000  # more would slow training, and add little

Reading = tuple[str, ...]  # the words of a token, folded


def with_clitics(rules: TokenRules, writing: Writing) -> TokenRules:
    """The rules, with the corpus's contractions and clitics."""
    readings: defaultdict[str, Counter[Reading]] = defaultdict(Counter)
    misspelt = set()
    for sentence in writing.sentences:
        for start, end, text in sentence.multiwords:
            words = sentence.words[start:end]
            if len(words) > 1 and not word_class(text):
                readings[fold(text)][tuple(map(fold, words))] += 1
                if any(start <= position < end for position in sentence.oddities):
                    misspelt.add(fold(text))
    for text in misspelt:
        if readings[text].total() == 1:  # one `bakers` for `baker's` must not cut all the others
            del readings[text]
    usual = {text: own.most_common(1)[0][0] for text, own in readings.items()}
    as_one_word: Counter[str] = Counter()
    for word, count in writing.words.items():
        as_one_word[fold(word)] += count
    for reading, count in chain.from_iterable(own.items() for own in readings.values()):
        for word in reading:  # these were parts of tokens, and not tokens themselves
            as_one_word[word] -= count

    multiwords = {}
    ambiguous = {}
    for text, own in readings.items():
        rarer = min(own.total(), as_one_word[text])
        if rarer >= max(FEWEST_USES, AMBIGUOUS_SHARE * (own.total() + as_one_word[text])):
            ambiguous[text] = True
        if text in ambiguous or own.total() >= as_one_word[text]:
            multiwords[text] = "\t".join(usual[text])
    prefixes, suffixes = _marked_clitics(writing, usual)
    beginnings, endings = _unmarked_clitics(usual, as_one_word.keys())
    return rules._replace(
        multiwords=multiwords,
        ambiguous=ambiguous,
        prefixes=prefixes,
        suffixes=_with_like_clitics(suffixes, writing),
        beginnings=beginnings,
        endings=endings,
    )


def _marked_clitics(
    writing: Writing, contractions: Mapping[str, Reading]
) -> tuple[dict[str, bool], dict[str, bool]]:
    """The prefixes and the suffixes that a mark sets off, such as `l'` and `n't`.

    Each has a flag for whether the corpus writes it and its host as one token.
    """
    prefixes: defaultdict[str, set[str]] = defaultdict(set)  # each with the tokens that had it
    suffixes: defaultdict[str, set[str]] = defaultdict(set)
    for text, words in contractions.items():
        if "".join(words) == text:
            prefixes[words[0]].add(text)
            suffixes[words[-1]].add(text)
    prefixes_in_one, suffixes_in_one = set(prefixes), set(suffixes)
    for left, right in chain.from_iterable(map(pairwise, writing.chunks)):
        if right[0].isalnum() and left.endswith(CLITIC_MARKS):
            prefixes[fold(left)].add(fold(left + right))
        if left[-1].isalnum() and looks_like_suffix(right):
            suffixes[fold(right)].add(fold(left + right))

    marked = {fold(word) for word in writing.words if not word.isalpha()}

    def is_usually_cut(clitic: str, tokens: set[str], is_prefix: bool) -> bool:
        if not any(map(str.isalpha, clitic)) or word_class(clitic):
            return False
        has_it = str.startswith if is_prefix else str.endswith
        return len(tokens) > sum(has_it(word, clitic) for word in marked - {clitic})

    return (
        {
            clitic: clitic in prefixes_in_one
            for clitic, tokens in prefixes.items()
            if clitic.endswith(CLITIC_MARKS) and is_usually_cut(clitic, tokens, is_prefix=True)
        },
        {
            clitic: clitic in suffixes_in_one
            for clitic, tokens in suffixes.items()
            if looks_like_suffix(clitic) and is_usually_cut(clitic, tokens, is_prefix=False)
        },
    )


def _with_like_clitics(suffixes: dict[str, bool], writing: Writing) -> dict[str, bool]:
    """Some suffixes, and the hyphenated ones that the corpus lacks only by chance.

    If `-il`, `-on` and `-moi` are pronouns, any pronoun may follow a hyphen, as in `-le`. And if
    `-il` is also written `-t-il`, then `-elle` may be written `-t-elle`.
    """
    hyphenated = [suffix for suffix in suffixes if suffix.startswith("-")]
    if len(hyphenated) < FEWEST_LIKE_CLITICS:
        return suffixes
    tags = Counter(tag for suffix in hyphenated for tag in writing.tags.get(suffix, ()))
    like = list(hyphenated)
    for tag, count in tags.most_common(1):
        if count >= FEWEST_LIKE_CLITICS:
            like += [
                f"-{word}" for word, own in writing.tags.items() if own.get(tag, 0) >= FEWEST_USES
            ]
    like = [suffix for suffix in like if suffix[1:].isalpha() and suffix.islower()]
    leads = {"", *(suffix[: suffix.rindex("-")] for suffix in hyphenated)}
    as_one = 2 * sum(suffixes[suffix] for suffix in hyphenated) > len(hyphenated)
    return {lead + suffix: as_one for lead in leads for suffix in like} | suffixes


def _unmarked_clitics(
    contractions: Mapping[str, Reading], words_alone: Collection[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The beginnings and the endings of tokens that have stood for clitics, with their words.

    A contraction's host is its longest word. So `venderla` gives the ending `la`, and `dándolo`
    gives none, since it starts so unlike `dando`. An ending is left out if nearly all the
    `words_alone` that have it are not contractions, as with the `s` of `its` and of `cats`.
    """
    beginnings: Counter[tuple[str, Reading]] = Counter()
    endings: Counter[tuple[str, Reading]] = Counter()
    for text, words in contractions.items():
        stem = text[: shared_start(text, words[0])]
        if text.endswith(words[-1]) and len(words[-1]) > max(len(stem), SHORTEST_HOST - 1):
            beginnings[text.removesuffix(words[-1]), words[:-1]] += 1
        elif len(stem) >= SHORTEST_HOST:
            rest_of_host = HOST_GOES_ON + words[0][len(stem) :]
            endings[text[len(stem) :], (rest_of_host, *words[1:])] += 1

    return (
        _likely_clitics(beginnings, words_alone, lambda word, size: word[:size]),
        _likely_clitics(endings, words_alone, lambda word, size: word[-size:]),
    )


def _likely_clitics(
    hosts: Counter[tuple[str, Reading]], words: Collection[str], part: Callable[[str, int], str]
) -> dict[str, str]:
    """Each spelling that is a clitic often enough, with its commonest reading joined by tabs.

    `hosts` counts the hosts of each spelling and reading. `part` gives the letters of one of the
    corpus's `words` where a clitic of some length would be.
    """
    common = [(text, reading, n) for (text, reading), n in hosts.most_common() if n >= FEWEST_HOSTS]
    sizes = {len(text) for text, _, _ in common}
    look_alikes = Counter(part(word, size) for size in sizes for word in words)
    clitics: dict[str, str] = {}
    for text, reading, count in common:
        if text.isalpha() and count >= CLITIC_SHARE * look_alikes[text]:
            clitics.setdefault(text, "\t".join(reading))
    return clitics


def with_splitting(rules: TokenRules, writing: Writing) -> TokenRules:
    """The rules, with weights for when ambiguous contractions and unmarked clitics are split."""
    if not (rules.ambiguous or rules.beginnings or rules.endings):
        return rules
    contractions = {text for each in writing.sentences for _, _, text in each.multiwords}
    doubtful = {text for text in contractions.union(writing.words) if fold(text) in rules.ambiguous}
    by_fold = [Contractions(rules, vocabulary) for vocabulary in writing.vocabularies]
    examples = _new_word_examples(by_fold, writing)[:MOST_EXAMPLES]
    in_context: list[Example] = []
    for sentence, written, fold_number in zip(
        writing.sentences, writing.written, writing.folds, strict=True
    ):
        if len(in_context) < MOST_EXAMPLES and not doubtful.isdisjoint(written.tokens):
            in_context += _context_examples(by_fold[fold_number], sentence, doubtful)
    return rules._replace(splitting=fit_yes_or_no(examples + in_context, {}))


def _context_examples(
    contractions: Contractions, sentence: TaggedSentence, doubtful: set[str]
) -> Iterator[Example]:
    """An example for each token of a sentence that is one of the `doubtful` spellings."""
    spans = list(sentence.multiwords)
    inside = {position for start, end, _ in spans for position in range(start, end)}
    spans += [(i, i + 1, word) for i, word in enumerate(sentence.words) if i not in inside]
    for start, end, text in spans:
        if text in doubtful:
            clues = contractions.context_clues(text, Neighbours.of(sentence.words, start, end))
            yield Example(clues, end - start > 1)


def _new_word_examples(by_fold: list[Contractions], writing: Writing) -> list[Example]:
    """An example for each way to split each token that is new: that is, in only one fold."""
    fold_tokens: list[dict[str, Reading]] = [{} for _ in by_fold]
    for written, number in zip(writing.written, writing.folds, strict=True):
        fold_tokens[number].update(dict.fromkeys(written.tokens, ()))
    for sentence, number in zip(writing.sentences, writing.folds, strict=True):
        for start, end, text in sentence.multiwords:
            fold_tokens[number][text] = tuple(map(fold, sentence.words[start:end]))
    fold_counts = Counter(chain.from_iterable(fold_tokens))
    examples = []
    for contractions, tokens in zip(by_fold, fold_tokens, strict=True):
        for text, words in tokens.items():
            if fold_counts[text] == 1 and contractions.may_have_unmarked_clitics(text):
                for split in contractions.splits(text):
                    examples.append(Example(split.clues, tuple(map(fold, split.words())) == words))
    return examples
