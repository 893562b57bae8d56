"""Close links between words, of the sort that a reader would accept as an explanation."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from purport.wordnet.compiled import column, rows, texts
from purport.wordnet.forms import lowered, readings
from purport.wordnet.synset import name_of, words_of

# A later sense is common when it takes this share of its word's tagged counts, each plus one.
# That keeps the meat of "lamb", which was never tagged, and drops the tractor of "cat".
COMMON_SHARE = 0.1
# The least product of the two senses' shares: two unusual senses that meet are a coincidence.
LEAST_JOINT_SHARE = 0.03
# Steps up from both words together. Further off, a link stops being evident.
MOST_STEPS = 3
# A noun synset is vague with more synsets than this below it ("meat" has about 200, "device"
# 2,800), or when it stands nearer the top than this ("state", "group").
MOST_BREADTH, LEAST_DEPTH = 400, 6
# A synset may be broader when it is one of the two words: "a dog is a kind of animal" (4,000).
MOST_NAMED_BREADTH = 4500
# Verbs turn vague sooner ("be", "act", "move"), and only a direct hypernym is telling.
MOST_VERB_BREADTH = 100


@dataclass(frozen=True)
class Link:
    """How two words are linked.

    Attributes
    ----------
    first, second : str
        The words, in lower case.
    kind : str
        "synonym", "hyponym" (`first` is a kind of `second`), "hypernym" (the reverse) or
        "sibling" (both are kinds of `via`).
    via : str
        The word of the synset where they meet.
    synset : str
        That synset's name.
    """

    first: str
    second: str
    kind: Literal["synonym", "hyponym", "hypernym", "sibling"]
    via: str
    synset: str

    def __str__(self) -> str:
        if self.kind == "synonym":
            return f"{self.first} and {self.second} are synonyms"
        if self.kind == "sibling":
            return f"{self.first} and {self.second} are both kinds of {self.via}"
        narrow = self.first if self.kind == "hyponym" else self.second
        if ".v." in self.synset:
            return f"{narrow} is a way to {self.via}"
        return f"{narrow} is a kind of {self.via}"


@dataclass(frozen=True)
class _Way:
    """A way up from a common sense of a word."""

    word: int
    lemma: str
    steps: int
    share: float


def link(word_a: str, word_b: str) -> Link | None:
    """Find the closest link between two words' common senses.

    Parameters
    ----------
    word_a, word_b : str
        Words in any inflection.

    Returns
    -------
    Link or None
        None if they meet only in a rare sense or a vague synset, such as "entity".
    """
    return next(iter(links([word_a], [word_b])), None)


def links(words_a: Iterable[str], words_b: Iterable[str]) -> list[Link]:
    """The closest link of each pair of words that has one, the closest pairs first.

    Two forms of one word ("mouse", "mice") are no link.

    Parameters
    ----------
    words_a, words_b : iterable of str
        Words in any inflection. Each pair has one word of each.

    Returns
    -------
    list of Link
    """
    a, b = (list(dict.fromkeys(lowered(words))) for words in (words_a, words_b))
    reached = defaultdict(list)
    for synset, way in _ways_up(b):
        reached[synset].append(way)
    best: dict[tuple[int, int], tuple[float, int, Link]] = {}
    for synset, up in _ways_up(a):
        for down in reached.get(synset, ()):
            if up.lemma == down.lemma or not _is_telling(synset, up, down):
                continue
            cost = up.steps + down.steps - math.log(up.share * down.share)
            pair = up.word, down.word
            if pair not in best or (cost, synset) < best[pair][:2]:
                best[pair] = cost, synset, _link(a[up.word], b[down.word], synset, up, down)
    return [found for _, _, found in sorted(best.values(), key=lambda row: row[:2])]


def _ways_up(words: list[str]) -> Iterator[tuple[int, _Way]]:
    senses, parents = rows("senses"), rows("parents")
    owners, entries = readings(words, None)
    previous = -1
    for word, entry, lemma in zip(
        owners.tolist(), entries.tolist(), texts("lemmas", entries), strict=True
    ):
        if word == previous:  # only a word's commonest reading
            continue
        previous = word
        counts = column("sense_counts")[senses.span(entry)] + 1.0
        shares = (counts / counts.sum()).tolist()
        for place, (sense, share) in enumerate(zip(senses.row(entry), shares, strict=True)):
            if place > 0 and share < COMMON_SHARE:
                continue
            level = [sense]
            for steps in range(MOST_STEPS + 1):
                yield from ((at, _Way(word, lemma, steps, share)) for at in level)
                level = [parent for at in level for parent in parents.row(at)]


def _is_telling(synset: int, up: _Way, down: _Way) -> bool:
    steps = up.steps + down.steps
    if up.share * down.share < LEAST_JOINT_SHARE:
        return False
    if steps == 0:
        return True
    breadth, depth = column("breadths")[synset], column("depths")[synset]
    if column("synset_types")[synset] == ord("v"):
        return steps == 1 and breadth <= MOST_VERB_BREADTH
    if not (up.steps and down.steps):
        return depth >= LEAST_DEPTH and breadth <= MOST_NAMED_BREADTH
    return steps <= MOST_STEPS and depth >= LEAST_DEPTH and breadth <= MOST_BREADTH


def _link(first: str, second: str, synset: int, up: _Way, down: _Way) -> Link:
    name = name_of(synset)
    if up.steps and down.steps:
        return Link(first, second, "sibling", words_of(synset)[0], name)
    if up.steps:
        return Link(first, second, "hyponym", down.lemma, name)
    if down.steps:
        return Link(first, second, "hypernym", up.lemma, name)
    return Link(first, second, "synonym", words_of(synset)[0], name)
