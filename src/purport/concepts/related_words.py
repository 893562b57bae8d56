"""A word's synonyms, opposites and kinds in WordNet, by its common senses."""

from functools import lru_cache

import numpy as np

from purport._runtime.arrays import Ints, owners
from purport.wordnet.compiled import column, pointer_mask, rows, texts
from purport.wordnet.forms import readings

# A sense counts if it is a word's first, or takes this share of its tagged uses.
COMMON_SENSE = 0.15


def _senses(entries: Ints) -> tuple[Ints, Ints]:
    """The entries' common senses, as (place among `entries`, synset)."""
    owner, places = rows("senses").places(entries)
    counts = column("sense_counts")[places].astype(np.float64)
    share = counts / np.bincount(owner, counts).clip(1)[owner]
    common = (np.diff(owner, prepend=-1) > 0) | (share >= COMMON_SENSE)
    return owner[common], rows("senses").items[places[common]]


def _linked(synsets: Ints, *kinds: str) -> Ints:
    places = rows("pointers").places(synsets)[1]
    return rows("pointers").items[places[pointer_mask(kinds)[column("pointer_kinds")[places]]]]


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


@lru_cache(maxsize=50_000)
def _meanings(word: str) -> tuple[frozenset[int], frozenset[int]]:
    """A word's common senses, with the head senses of its adjectives, and their opposites."""
    synsets = _senses(readings([word], None)[1])[1]
    satellites = synsets[column("synset_types")[synsets] == ord("s")]
    synsets = np.concatenate([synsets, _linked(satellites, "similar")])
    return frozenset(synsets.tolist()), frozenset(_linked(synsets, "antonym").tolist())


def relation(first: str, second: str) -> int:
    """1 for words that mean the same, -1 for opposites, and 0 for any others."""
    if first == second:
        return 1
    (senses, opposites), (others, _) = _meanings(first), _meanings(second)
    return -1 if opposites & others else int(bool(senses & others))
