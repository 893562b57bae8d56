"""The compiled WordNet: memory-mapped arrays, each opened when it is first read.

A *form* is a word as written, an *entry* is a lemma in one part of speech, and a *sense* is an
entry's place in a synset. Synsets are numbered nouns first, then verbs, adjectives and adverbs.

Rows (with a `_bounds` array beside them):
    readings    form -> the entries that it can stand for, the likeliest first
    lemmas      entry -> its text
    senses      entry -> its synsets, in WordNet's order (`sense_counts`: times tagged)
    members     synset -> its entries
    glosses     synset -> its definition and examples
    parents     synset -> its hypernyms and instance hypernyms
    pointers    synset -> the synsets that it links to (`pointer_kinds`: how)

Columns:
    form_keys, form_shares    the sorted hashes, and the dominance of each form's first sense
    entry_pos, synset_types   a letter each; a synset's may be "s", an adjective satellite
    depths                    the synsets on the longest way up, itself and the top included
    breadths                  the synsets at or below it
    counts_brown, counts_semcor   occurrences of a synset and of all below it
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from purport.arrays import Ints, ranges
from purport.errors import ModelError

FOLDER = Path(__file__).parents[1] / "data" / "wordnet"


@dataclass(frozen=True)
class Rows:
    """A ragged array: row `i` is `items[bounds[i] : bounds[i + 1]]`."""

    items: Ints
    bounds: Ints

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def span(self, row: int) -> slice:
        return slice(self.bounds[row], self.bounds[row + 1])

    def row(self, row: int) -> list[int]:
        return self.items[self.span(row)].tolist()

    def places(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each item of these rows: which of `rows` holds it, and its place in `items`."""
        starts, ends = self.bounds[rows], self.bounds[rows + 1]
        return np.repeat(np.arange(len(rows)), ends - starts), ranges(starts, ends)


@cache
def column(name: str) -> NDArray[Any]:
    try:
        return np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r"))
    except (OSError, ValueError, EOFError) as error:
        raise ModelError(
            f"WordNet's data in {FOLDER} is missing or damaged. It is compiled when Purport is "
            "installed: install Purport again (in a checkout, `pip install -e .`)."
        ) from error


@cache
def rows(name: str) -> Rows:
    return Rows(column(name), column(f"{name}_bounds"))


def texts(name: str, numbers: Ints | list[int]) -> list[str]:
    """Some rows of `lemmas` or `glosses`."""
    table, wanted = rows(name), np.asarray(numbers, np.int64)
    letters = table.items[ranges(table.bounds[wanted], table.bounds[wanted + 1])]
    return letters.tobytes().decode("ascii").split("\n")[:-1]
