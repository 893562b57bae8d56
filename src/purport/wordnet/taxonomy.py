"""The six measures that rest on the is-a hierarchy.

Each looks for the best ancestor that two synsets share, where an ancestor's worth is a part that
depends on one synset plus a part that depends on the other. `_best_shared` does that for a whole
matrix. Both lists of synsets are of one part of speech.
"""

from collections.abc import Callable

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.wordnet.compiled import column, reduce_rows, rows

# Leacock and Chodorow's D. The verbs' includes their virtual root; the rest have no hierarchy.
_HEIGHTS = {"n": 19, "v": 13}

# (ancestor, its place in the `ancestors` array) -> that side's part of the ancestor's worth
_Part = Callable[[Ints, Ints], np.ndarray]


def path(a: Ints, b: Ints) -> Floats:
    """1 / (d + 1)"""
    return 1 / (_distances(a, b) + 1)


def lch(a: Ints, b: Ints) -> Floats:
    """-ln((d + 1) / 2D)"""
    with np.errstate(divide="ignore"):
        return np.maximum(np.log(2 * _height(a[0]) * path(a, b)), 0)


def wup(a: Ints, b: Ints) -> Floats:
    """2h / (d(a, c) + d(b, c) + 2h)

    As in NLTK, c is the shared ancestor whose shortest way to the top is longest, and h counts
    its longest way. A tie goes to a or b itself, and then to the first name.
    """
    distances, steps = column("ancestor_distances"), column("ancestor_steps")

    # From the top, the bits hold: least depth, being a or b, place by name, h, and distance.
    def own(ancestors: Ints, places: Ints) -> Ints:
        return (steps[places] == 0).astype(np.int32) << 22 | distances[places]

    def rank(ancestors: Ints, places: Ints) -> Ints:
        bounds = rows("ancestors").bounds
        by_name = (places - bounds[np.searchsorted(bounds, places, "right") - 1]).astype(np.int32)
        least, h = (column(name)[ancestors].astype(np.int32) for name in ("least_depths", "depths"))
        return least << 24 | by_name << 16 | 2 * h << 8 | own(ancestors, places)

    best = np.maximum(_best_shared(a, b, own, rank, np.int32(-(1 << 30))), 1)
    twice_h = (best >> 8).astype(np.uint8)
    return _identity(a, b, twice_h / (twice_h + best.astype(np.uint8)), 1)


def res(a: Ints, b: Ints, information: Floats) -> Floats:
    """L, the highest information content of a shared ancestor."""
    nothing = information.dtype.type(0)
    return _best_shared(a, b, None, lambda ancestors, _: information[ancestors], nothing)


def jcn(a: Ints, b: Ints, information: Floats) -> Floats:
    """1 / (IC(a) + IC(b) - 2L)"""
    if _height(a[0]) == 1:
        return _identity(a, b, np.zeros((len(a), len(b))), np.inf)
    shared = res(a, b, information)
    with np.errstate(divide="ignore"):
        return 1 / np.maximum(information[a][:, None] + information[b] - 2 * shared, 0)


def lin(a: Ints, b: Ints, information: Floats) -> Floats:
    """2L / (IC(a) + IC(b))"""
    total = information[a][:, None] + np.maximum(information[b], 1e-30)
    return _identity(a, b, 2 * res(a, b, information) / total, 1)


def greatest_lch(synset: int) -> float:
    """`lch` of a synset with itself."""
    return float(np.log(2 * _height(synset)))


def _height(synset: int) -> int:
    return _HEIGHTS.get(chr(column("synset_types")[synset]), 1)


def _identity(a: Ints, b: Ints, scores: Floats, value: float) -> Floats:
    """The scores, with `value` where a synset meets itself."""
    _, in_a, in_b = np.intersect1d(a, b, assume_unique=True, return_indices=True)
    scores[in_a, in_b] = value
    return scores


def _distances(a: Ints, b: Ints) -> Floats:
    """The shortest path through a shared ancestor, or infinity."""

    def nearness(ancestors: Ints, places: Ints) -> Ints:
        return -column("ancestor_steps")[places].astype(np.int8)

    far = 100  # more than any path, and still within a byte when one side's steps are added
    distances = -_best_shared(a, b, nearness, nearness, np.int8(-far))
    return np.where(distances < far, distances, np.inf)


def _best_shared(
    a: Ints, b: Ints, part_a: _Part | None, part_b: _Part, floor: np.generic
) -> np.ndarray:
    """For each pair, the greatest `part_a + part_b` over the ancestors that they share.

    With none shared, `floor` stands for `part_b`. Every step works on whole rows of the result.
    """
    ancestors = rows("ancestors")
    owner_b, places_b = ancestors.places(b)
    above_b, slot_b = np.unique(ancestors.items[places_b], return_inverse=True)
    worth = np.full((len(above_b), len(b)), floor)
    worth[slot_b, owner_b] = part_b(ancestors.items[places_b], places_b)

    owner_a, places_a = ancestors.places(a)
    slots = np.full(len(ancestors) + 1, -1, np.int32)
    slots[above_b] = np.arange(len(above_b))
    slot_a = slots[ancestors.items[places_a]]
    shared = slot_a >= 0
    owner_a, places_a, slot_a = owner_a[shared], places_a[shared], slot_a[shared]
    added = None if part_a is None else part_a(ancestors.items[places_a], places_a)[:, None]

    def candidates(at: Ints) -> np.ndarray:
        found = worth[slot_a[at]]
        if added is not None:
            found += added[at]
        return found

    best = np.full((len(a), len(b)), floor)
    return reduce_rows(np.maximum, candidates, np.bincount(owner_a, minlength=len(a)), best)
