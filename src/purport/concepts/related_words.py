"""A word's synonyms, opposites and kinds in WordNet, by its common senses."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Ints, owners
from purport.wordnet.compiled import column, pointer_mask, rows, texts
from purport.wordnet.forms import first_senses, readings

# A sense counts if it is a word's first, or takes this share of its tagged uses.
COMMON_SENSE = 0.15


def _senses(entries: Ints) -> tuple[Ints, Ints]:
    """The entries' common senses, as (place among `entries`, synset)."""
    owner, places = rows("senses").places(entries)
    counts = column("sense_counts")[places].astype(np.float64)
    share = counts / np.bincount(owner, counts).clip(1)[owner]
    common = (np.diff(owner, prepend=-1) > 0) | (share >= COMMON_SENSE)
    return owner[common], rows("senses").items[places[common]]


def _linked(synsets: Ints, kind: str) -> tuple[Ints, Ints]:
    """The links of this kind, as (place among `synsets`, the synset that it leads to)."""
    owner, places = rows("pointers").places(synsets)
    chosen = pointer_mask([kind])[column("pointer_kinds")[places]]
    return owner[chosen], rows("pointers").items[places[chosen]]


def _words_meaning(synsets: Ints) -> set[str]:
    """The words that commonly have one of these senses."""
    entries = np.unique(rows("members").take(synsets).items)
    owner, senses = _senses(entries)
    return set(texts("lemmas", entries[np.unique(owner[np.isin(senses, synsets)])]))


def matching_words(word: str, parts_of_speech: str) -> set[str]:
    """The roots that a word asks for: its own, its synonyms', and those of its kinds."""
    entries = np.concatenate([readings([word], pos)[1][:1] for pos in parts_of_speech])
    synsets = _senses(entries)[1]
    below = owners(rows("ancestors").bounds)[np.isin(rows("ancestors").items, synsets)]
    return {word, *texts("lemmas", entries)} | _words_meaning(np.union1d(synsets, below))


def relations(words: Sequence[str]) -> sparse.csr_array:
    """For each pair of lower-case words: 1 if they mean the same, -1 if the opposite, else 0."""
    word, entries = readings(list(words), None)
    owner, synsets = _senses(entries)
    word = word[owner]
    # An adjective such as "tiny" has its opposite only through its head, "small".
    satellite = np.flatnonzero(column("synset_types")[synsets] == ord("s"))
    owner, heads = _linked(synsets[satellite], "similar")
    wider, above = np.append(word, word[satellite[owner]]), np.append(synsets, heads)
    owner, antonyms = _linked(above, "antonym")
    shape = len(words), len(column("synset_types"))
    own, broad, opposite = (
        sparse.csr_array((np.ones(len(row), np.int32), (row, at)), shape)
        for row, at in ((word, synsets), (wider, above), (wider[owner], antonyms))
    )
    same, opposed = own @ broad.T, (broad @ opposite.T).sign()
    itself = sparse.eye_array(len(words), dtype=np.int32)
    return ((same + same.T).sign() - 2 * opposed + 3 * itself).sign().tocsr()


def common_words(words: Sequence[str]) -> Bools:
    """Which words WordNet has, and not first as the name of a place or a person."""
    senses = first_senses(words)
    known = np.flatnonzero(senses >= 0)
    common = senses >= 0
    common[known[_linked(senses[known], "instance hypernym")[0]]] = False
    return common
