"""The words that mark each cluster out from the rest. Names are made of these alone."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from purport import wordnet
from purport._runtime.arrays import Bools, Floats, Ints, Keys, lookup
from purport.concepts.content_words import Words, stems
from purport.encoder import word_vectors

# Fewer miss the subjects of a broad cluster, and more change few names.
KEY_WORDS = 80
# The bits of one integer.
SAMPLE = 64
# In a cluster of this many words, one that the corpus uses only once is not worth looking up.
AMPLE_WORDS = 3000
# Word vectors this long, or longer, are those of words that tell a subject. "said" has half.
TELLING_LENGTH = 0.9
# If its full word is in this share as many documents, an abbreviation tells only this much.
FULL_WORD_SHARE = 0.1
ABBREVIATED = 0.05
# Stray letters, what is left of HTML, and parts of names that are fragments without the rest.
_NO_SUBJECT = frozenset(
    [*ascii_lowercase, *"amp quot nbsp lt gt mr mrs ms dr inc corp co ltd plc llc".split()]
)
_SITES = (".com", ".org")
# Three or four consonants. Those that end in "s" are mostly initials: "dns" is not "domains".
_ABBREVIATION = re.compile(r"[b-df-hj-np-tv-z]{2,3}[b-df-hj-np-rtv-z]s?")


@dataclass(frozen=True)
class KeyWords:
    """A row for each key word of each cluster: cluster after cluster, the best first."""

    cluster: Ints
    stem: list[str]
    worth: Floats
    """How well it marks the cluster out. Each cluster's have length 1 together."""
    telling: Floats
    """Up to 1: how much it says of any subject."""
    documents: Ints
    """How many of the cluster's documents hold it."""
    shared: Floats
    """The share of its weight that lies outside the cluster."""
    holders: Keys
    """A bit for each of the cluster's first `SAMPLE` documents that holds it."""
    meaning: Ints
    """Its row in `vectors`."""
    vectors: Floats
    places: Ints
    """Where, among the analysis's words, the key words stand in their own clusters."""
    row: Ints
    """The key word at each place."""


def stems_of(words: list[str]) -> list[str]:
    """What the forms of one word share."""
    return stems(wordnet.roots(words))


def find_key_words(words: Words, labels: Ints, boilerplate: Bools) -> KeyWords:
    cluster = labels[words.document]
    uses = np.bincount(words.form, minlength=len(words.forms))
    ample = np.bincount(cluster + 1)[cluster + 1] >= AMPLE_WORDS
    usable = ~boilerplate & ((uses[words.form] > 1) | ~ample)
    forms, stem, word = _vocabulary(words.forms, np.bincount(words.form[usable]))
    places = np.flatnonzero(usable & (word[words.form] >= 0))
    document, word, width = words.document[places], word[words.form[places]], max(len(forms), 1)

    cells, worth, documents, shared = _salient(document, word, labels, width)
    order = np.argsort(cells)
    found = lookup(cells[order].view(np.uint64), (cluster[places] * width + word).view(np.uint64))
    row = order[found[found >= 0]]

    cluster, word = np.divmod(cells, width)
    distinct, meaning = np.unique(word, return_inverse=True)
    written = [forms[at] for at in distinct.tolist()]
    vectors = word_vectors(written)
    length = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[meaning]
    telling = np.where(length > 0, np.minimum(length / TELLING_LENGTH, 1), 1) ** 2
    telling[_abbreviations(written, meaning, cluster, documents)] = ABBREVIATED
    worth *= telling
    return KeyWords(
        cluster=cluster,
        stem=[stem[at] for at in word.tolist()],
        worth=worth / np.sqrt(np.bincount(cluster, worth**2))[cluster],
        telling=telling,
        shared=shared,
        documents=documents,
        holders=_holders(row, _ranks(labels)[document[found >= 0]], len(cells)),
        meaning=meaning,
        vectors=vectors,
        places=places[found >= 0],
        row=row,
    )


def best_of_each(cluster: Ints, merit: Floats, most: int) -> Ints:
    """The rows with the most merit: cluster after cluster, the best first."""
    order = np.lexsort([-merit, cluster])
    return order[np.arange(len(order)) - np.searchsorted(cluster[order], cluster[order]) < most]


def _vocabulary(forms: list[str], uses: Ints) -> tuple[list[str], list[str], Ints]:
    """The forms that could name something, their stems, and each of `forms` as a word, or -1.

    A word is the place, in the two lists, of the commonest form with its stem.
    """
    kept = [
        at
        for at in np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)].tolist()
        if not (forms[at][0].isdigit() or forms[at] in _NO_SUBJECT or forms[at].endswith(_SITES))
    ]
    written = [forms[at] for at in kept]
    stem = stems_of(written)
    first: dict[str, int] = {}
    word = np.full(len(forms), -1)
    word[kept] = [first.setdefault(each, at) for at, each in enumerate(stem)]
    return written, stem, word


def _ranks(labels: Ints) -> Ints:
    """Each document's place among those of its cluster."""
    order = np.argsort(labels, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return ranks


def _holders(row: Ints, rank: Ints, count: int) -> Keys:
    holders = np.zeros(count, np.uint64)
    sampled = rank < SAMPLE
    np.bitwise_or.at(holders, row[sampled], np.uint64(1) << rank[sampled].astype(np.uint64))
    return holders


def _salient(document: Ints, word: Ints, labels: Ints, width: int) -> tuple[np.ndarray, ...]:
    """Each cluster's best words, as `cluster * width + word`, with worth, documents, shared."""
    cells, tf = np.unique(document * width + word, return_counts=True)
    document, word = np.divmod(cells, width)
    weight = np.log1p(tf)
    weight /= np.sqrt(np.bincount(document, weight**2))[document]
    everywhere = np.bincount(word, weight)
    inside = labels[document] >= 0
    cells, cell, documents = np.unique(
        (labels[document] * width + word)[inside], return_inverse=True, return_counts=True
    )
    cluster, word = np.divmod(cells, width)
    size, total = np.bincount(labels + 1)[cluster + 1], np.bincount(cell, weight[inside])
    mean = total / size
    rest = (everywhere[word] - total).clip(0) / np.maximum(len(labels) - size, 1)
    highest = np.zeros(len(labels))
    np.maximum.at(highest, cluster, mean)
    # The floor keeps a word that only this cluster happens to use from scoring without end.
    worth = mean * np.log1p(mean / (rest + 0.02 * highest[cluster]))
    best = best_of_each(cluster, worth, KEY_WORDS)
    return cells[best], worth[best], documents[best], 1 - total[best] / everywhere[word[best]]


def _abbreviations(written: list[str], meaning: Ints, cluster: Ints, documents: Ints) -> list[int]:
    """The key words that another of their cluster spells out: "qtr" beside "quarter"."""
    short = np.array([bool(_ABBREVIATION.fullmatch(word)) for word in written], bool)
    found = []
    for row in np.flatnonzero(short[meaning]).tolist():
        letters = written[meaning[row]].removesuffix("s")
        own = slice(*np.searchsorted(cluster, [cluster[row], cluster[row] + 1]))
        others = meaning[own][documents[own] >= FULL_WORD_SHARE * documents[row]].tolist()
        if any(_spells_out(written[other], letters) for other in others):
            found.append(row)
    return found


def _spells_out(word: str, letters: str) -> bool:
    """Whether the word has these letters in order, from its first to its last consonant."""
    rest = iter(word)
    return (
        (word[0], word.rstrip("es")[-1:]) == (letters[0], letters[-1])
        and letters not in word
        and all(letter in rest for letter in letters)
    )
