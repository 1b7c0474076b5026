"""Learns how a corpus cuts its text into words, for the tokeniser to do the same."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain, pairwise

from hmm_cli.model.counts import TokenRules
from hmm_cli.text.corpus import TaggedSentence
from hmm_cli.text.forms import APOSTROPHES, EMAIL, HANDLE, URL, word_class
from hmm_cli.tokenise.pieces import cut_everywhere, fold
from hmm_cli.tokenise.words import is_initials, links, outline, stretches

MIN_VOTES = 3  # different words it takes to overrule a general rule
MIN_HOSTS = 8  # different words that must lose an unmarked clitic before unseen words do
STARTER_SHARE = 0.7  # of a capitalised word's uses, for it to signal a new sentence
ABBREVIATION_SHARE = 0.2  # how common `no.` must be, beside `no`, to be an abbreviation
_CLITIC_MARKS = tuple(APOSTROPHES + "-")

Chunks = Counter[tuple[str, ...]]  # words with no space between them


def learn_rules(sentences: Sequence[TaggedSentence]) -> TokenRules:
    """The tokeniser's part of a model."""
    words = Counter(chain.from_iterable(sentence.words for sentence in sentences))
    contractions = Counter(
        (text, tuple(sentence.words[start:end]))
        for sentence in sentences
        for start, end, text in sentence.multiwords
    )
    if any(sentence.glued for sentence in sentences):
        chunks = _chunks(sentences, (sentence.glued for sentence in sentences))
    else:
        chunks = _guess_chunks(sentences, words)
    spelt_out = [parts for text, parts in contractions if "".join(parts) == text]
    whole, joined_links, bound = _punctuation_rules(words, chunks)
    neighbours = chain.from_iterable(pairwise(sentence.words) for sentence in sentences)
    numbered = Counter(word for word, after in neighbours if after.isdigit())
    return TokenRules(
        whole=whole,
        before_number={
            word: True
            for word in words
            if word[-1] == "." and word[:-1].isalpha() and word not in whole
            if numbered[word] > max(1, words[word] / 2)
        },
        links=joined_links,
        bound=bound,
        prefixes=_clitics(words, chunks, spelt_out, side=0),
        suffixes=_clitics(words, chunks, spelt_out, side=-1),
        phrases={fold(w): True for w in words if " " in w and w.replace(" ", "").isalpha()},
        starters=starters(sentences, words),
        multiwords=_multiwords(contractions, words),
    )


def _chunks(sentences: Sequence[TaggedSentence], glued: Iterable[Sequence[int]]) -> Chunks:
    chunks: Chunks = Counter()
    for sentence, positions in zip(sentences, glued, strict=True):
        places, start = set(positions), 0
        for position in positions:
            if position - 1 not in places:
                start = position
            if position + 1 not in places:
                chunks[tuple(sentence.words[start : position + 2])] += 1
    return chunks


def _guess_chunks(sentences: Sequence[TaggedSentence], words: Counter[str]) -> Chunks:
    """With no spacing marks, go by the words' looks: `n't` and `.` lean left, `l'` right."""
    left, right = {"."}, set()
    for word in words:
        if any(map(str.isalpha, word)):
            if _looks_clitic(word, side=-1):
                left.add(word)
            elif word[-1] in APOSTROPHES:
                right.add(word)
    # A lone hyphen may be a dash. It is taken for a cut only if hyphenated words are scarce.
    if words["-"] > MIN_VOTES * sum("-" in word[1:-1] for word in words):
        left.add("-")
        right.add("-")
    glued = (
        [i for i, (a, b) in enumerate(pairwise(sentence.words)) if a in right or b in left]
        for sentence in sentences
    )
    return _chunks(sentences, glued)


def _punctuation_rules(
    words: Counter[str], chunks: Chunks
) -> tuple[dict[str, bool], dict[str, bool], dict[str, bool]]:
    """Words that keep their punctuation, links that are kept or cut, and prefixes such as `e-`."""
    marked = {w: n for w, n in words.items() if not w.isalpha() and not _is_address(w)}
    kept: Counter[str] = Counter()
    cut: Counter[str] = Counter()
    link_votes: defaultdict[str, list[bool]] = defaultdict(list)
    prefix_votes: defaultdict[str, list[bool]] = defaultdict(list)
    for parts, count in chain((((word,), n) for word, n in marked.items()), chunks.items()):
        pieces, kinds = cut_everywhere("".join(parts))
        ends = set(accumulate(map(len, parts)))
        is_cut = [end in ends for end in accumulate(map(len, pieces))]  # after each piece
        if len(parts) == 1 and len(pieces) > 1:
            kept[outline(parts[0])] += count
        for start in range(len(pieces) - 1):
            for end, text in stretches(pieces, start):
                if any(is_cut[start : end - 1]):
                    cut[outline(text)] += count
        for first, last, pattern in links(kinds):
            # A cut on one side only marks a clitic. A whole word votes once, from the word list.
            if (len(parts) == 1 or all(is_cut[first:last])) and pattern[1] not in "?! ":
                link_votes[pattern].append(len(parts) == 1)
                if pattern == "a-a":
                    prefix_votes[fold(pieces[first] + "-")].append(len(parts) == 1)

    def is_plausible(text: str, count: int) -> bool:
        stem = words[text[:-1]] if text.endswith(".") else 0
        return count > cut[text] and count >= ABBREVIATION_SHARE * stem

    whole = {t: False for t, n in cut.items() if is_initials(t) and n >= MIN_VOTES + kept[t]}
    for text, count in kept.items():
        if is_plausible(text, count):
            other_cases = (text.lower(), text.upper(), text.capitalize())
            whole |= {other: True for other in other_cases if not words[other.rstrip(".")]}
            whole[text] = True
    joined = {link: _most(votes) for link, votes in link_votes.items() if len(votes) >= MIN_VOTES}
    bound = {p: True for p, votes in prefix_votes.items() if sum(votes) > 1 and _most(votes)}
    return whole, joined, {} if joined.get("a-a", True) else bound


def _clitics(
    words: Counter[str], chunks: Chunks, contractions: Sequence[tuple[str, ...]], side: int
) -> dict[str, bool]:
    """Words that the corpus cuts from the start (side 0) or the end (side -1) of others."""
    hosts: defaultdict[str, set[str]] = defaultdict(set)
    for parts in contractions:
        hosts[fold(parts[side])].add(fold("".join(parts)))
    written_as_one = set(hosts)
    for left, right in chain.from_iterable(map(pairwise, chunks)):
        clitic, facing = (right, left[-1]) if side else (left, right[0])
        if facing.isalnum() and any(mark in clitic for mark in _CLITIC_MARKS):
            hosts[fold(clitic)].add(fold(left + right))
    candidates = {
        clitic
        for clitic, found in hosts.items()
        if (len(found) >= MIN_HOSTS or _looks_clitic(clitic, side))
        and any(map(str.isalpha, clitic))
        and not word_class(clitic)
    }
    sizes = set(map(len, candidates))
    uncut = Counter(
        word[-size:] if side else word[:size]
        for word in set(map(fold, words))
        for size in sizes
        if size < len(word)
    )
    return {c: c in written_as_one for c in candidates if len(hosts[c]) > uncut[c]}


def _multiwords(
    contractions: Mapping[tuple[str, tuple[str, ...]], int], words: Counter[str]
) -> dict[str, str]:
    """Each token that is more often several words than one, with its commonest reading."""
    readings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (text, parts), count in contractions.items():
        if len(parts) > 1 and not word_class(text):
            readings[fold(text)]["\t".join(map(fold, parts))] += count
    for word, count in words.items():
        if fold(word) in readings:
            readings[fold(word)][""] += count
    return {text: best for text, votes in readings.items() if (best := votes.most_common(1)[0][0])}


def starters(sentences: Sequence[TaggedSentence], words: Counter[str]) -> dict[str, bool]:
    """Words that have a capital mostly because they start a sentence."""
    # A sentence's first word may come after a quotation mark or a bracket.
    firsts = Counter(next(filter(str.isalnum, s.words[:3]), "") for s in sentences)
    return {
        word: True
        for word, count in firsts.items()
        if word.istitle() and word.isalpha() and words[word.lower()] > count / 2
        if count >= max(MIN_VOTES, STARTER_SHARE * words[word])
    }


def _looks_clitic(word: str, side: int) -> bool:
    """Whether a mark faces its host, as in `l'` and `-il`, or nearly does, as in `n't`."""
    if side == 0:
        return word.endswith(_CLITIC_MARKS)
    return word.startswith(_CLITIC_MARKS) or (len(word) == 3 and word[1] in APOSTROPHES)


def _is_address(word: str) -> bool:
    return word_class(word) in (EMAIL, HANDLE, URL)


def _most(votes: Sequence[bool]) -> bool:
    return 2 * sum(votes) > len(votes)
