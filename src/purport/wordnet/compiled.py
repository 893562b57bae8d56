"""The compiled WordNet: memory-mapped arrays, each opened when it is first read.

A *form* is a word as written, an *entry* is a lemma in one part of speech, and a *sense* is an
entry's place in a synset. Synsets are numbered nouns first, then verbs, adjectives and adverbs.

Ragged (with a `_bounds` array beside them):
    readings    form -> the entries that it can stand for, the likeliest first
    lemmas      entry -> its text
    senses      entry -> its synsets, in WordNet's order (`sense_counts`: times tagged)
    members     synset -> its entries
    glosses     synset -> its definition
    gloss_words synset -> its definition's words, as numbers
    parents     synset -> its hypernyms and instance hypernyms
    pointers    synset -> the synsets that it links to (`pointer_kinds`: how; `pointer_compounds`:
                whether a word of one holds a word of the other)
    ancestors   synset -> itself and all above it (`ancestor_steps`: the shortest way up;
                `ancestor_distances`: the shortest path, which may go up and then down)

Columns:
    form_keys, form_shares    the sorted hashes, and the dominance of each form's first sense
    entry_pos, synset_types   a letter each; a synset's may be "s", an adjective satellite
    depths, least_depths      the synsets on the longest and the shortest way to the top
    breadths                  the synsets at or below it
    information_CORPUS        its information content

The last three lines of columns have one more item, for the verbs' virtual root.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from purport._runtime.arrays import Bools, Ints, bounds_of, ranges
from purport._runtime.parallel import blocks
from purport.errors import ModelError
from purport.wordnet.encoding import POINTERS

FOLDER = Path(__file__).parents[1] / "data" / "wordnet"

# The size of the rows that `reduce_rows` works on at a time, so that they stay in the CPU's cache.
_CACHED_BYTES = 1 << 19


@dataclass(frozen=True)
class Ragged:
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

    def take(self, rows: Ints) -> "Ragged":
        return Ragged(self.items[self.places(rows)[1]], bounds_of(np.diff(self.bounds)[rows]))


def reduce_rows(
    combine: np.ufunc, fetch: Callable[[Ints], np.ndarray], lengths: Ints, out: np.ndarray
) -> np.ndarray:
    """Set each row of `out` to a run of rows combined elementwise, unless the run is empty.

    The runs follow one another and have these lengths; `fetch` gives a copy of the rows asked for.
    It is `combine.reduceat` without gathering all the rows at once, and several times quicker.
    """
    starts = bounds_of(lengths)
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    for block in blocks(len(order), max(1, _CACHED_BYTES // out[0].nbytes)):
        runs = order[block]
        firsts, shortness = starts[runs], -lengths[runs]
        total = fetch(firsts)
        longer = np.searchsorted(shortness, -np.arange(1, -shortness[0]))
        for step, count in enumerate(longer.tolist(), 1):
            combine(total[:count], fetch(firsts[:count] + step), out=total[:count])
        out[runs] = total
    return out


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
def rows(name: str) -> Ragged:
    return Ragged(column(name), column(f"{name}_bounds"))


def pointer_mask(kinds: Iterable[str]) -> Bools:
    """For each value of `pointer_kinds`, whether it is one of these."""
    return np.isin(list(POINTERS), list(kinds))


def texts(name: str, numbers: Ints | list[int]) -> list[str]:
    """Some rows of `lemmas` or `glosses`."""
    table, wanted = rows(name), np.asarray(numbers, np.int64)
    letters = table.items[ranges(table.bounds[wanted], table.bounds[wanted + 1])]
    return letters.tobytes().decode("ascii").split("\n")[:-1]
