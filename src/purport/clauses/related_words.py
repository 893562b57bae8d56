"""A word's synonyms and kinds in WordNet, by its common senses."""

from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.clauses.grammar import LIGHT_VERBS
from purport.wordnet.compiled import column, pointer_mask, rows, texts
from purport.wordnet.forms import first_senses, readings

# A sense counts if it is a word's first, or takes this share of its tagged uses.
COMMON_SENSE = 0.15
# The senses of a word whose synonyms it asks for: "bill" is the third of "charge".
SYNONYM_SENSES = 3
# A later sense with more kinds than this is not what was meant: "state" as any condition.
MOST_KINDS = 100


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


def matching_words(word: str, parts_of_speech: str) -> set[str]:
    """The roots that a word asks for: its own, and those whose first sense is it or a kind of it.

    A verb's kinds are only those directly below its first sense, and a light verb asks only for
    itself: nearly every verb is a way to "be", "do" or "make".
    """
    found, ancestors = {word}, rows("ancestors")
    for pos in parts_of_speech:
        entry = readings([word], pos)[1][:1]
        own = texts("lemmas", entry)
        found.update(own)
        if pos == "v" and not {"be", *LIGHT_VERBS}.isdisjoint(own):
            break
        synsets = _senses(entry)[1]
        narrow = synsets[column("breadths")[synsets] <= MOST_KINDS] if pos != "v" else synsets[:0]
        places = np.flatnonzero(np.isin(ancestors.items, np.append(synsets[:1], narrow)))
        if pos == "v":
            places = places[column("ancestor_steps")[places] <= 1]
        synonymous = rows("senses").take(entry).items[:SYNONYM_SENSES]
        meant = np.union1d(synonymous, np.searchsorted(ancestors.bounds, places, "right") - 1)
        entries, senses = rows("members").take(meant).items, rows("senses")
        entries = entries[np.isin(senses.items[senses.bounds[entries]], meant)]
        found.update(texts("lemmas", entries))
    return found


def common_words(words: Sequence[str]) -> Bools:
    """Which words WordNet has, and not first as the name of a place or a person."""
    senses = first_senses(words)
    known = np.flatnonzero(senses >= 0)
    common = senses >= 0
    common[known[_linked(senses[known], "instance hypernym")[0]]] = False
    return common
