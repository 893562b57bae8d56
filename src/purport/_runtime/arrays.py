"""Array types, and operations on ragged arrays: runs of items marked off by bounds."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Bools = NDArray[np.bool_]
Keys = NDArray[np.uint64]


def bounds_of(lengths: Ints | Bools | list[int]) -> Ints:
    """Where runs of these lengths start, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def segment_ids(bounds: Ints) -> Ints:
    """For each item, the number of the segment that holds it."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """`range(start, end)` for each pair, joined."""
    bounds = bounds_of(ends - starts)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)


def running_sums(keys: Keys) -> Keys:
    """Sums from which that of `keys[start:end]` is `sums[end] - sums[start]`. They wrap around."""
    sums = np.zeros(len(keys) + 1, np.uint64)
    np.cumsum(keys, out=sums[1:])
    return sums


def split_by_cost(items: Ints, costs: Ints | Floats, size: int) -> list[Ints]:
    """The items in one run or more, cut where their total cost passes a multiple of `size`."""
    return np.split(items, np.flatnonzero(np.diff(np.cumsum(costs) // size)) + 1)


def unit(vectors: Floats) -> Floats:
    """Each row at length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, 1e-12)


def lookup(known: Keys, keys: Keys) -> Ints:
    """Where each key is among the sorted `known` ones, or -1."""
    if 16 * len(keys) < len(known):
        found = np.minimum(np.searchsorted(known, keys), len(known) - 1)
        return np.where(known[found] == keys, found, -1)
    places = np.full(len(keys), -1)
    # Most keys are absent as a rule, and their low bits show that quicker than a search does.
    mask = np.uint64((8 << len(known).bit_length()) - 1)
    possible = np.zeros(int(mask) + 1, bool)
    possible[known & mask] = True
    tried = np.flatnonzero(possible[keys & mask])
    found = np.minimum(np.searchsorted(known, keys[tried]), len(known) - 1)
    places[tried] = np.where(known[found] == keys[tried], found, -1)
    return places


def quantise(vectors: Floats) -> Floats:
    """Unit vectors rounded to multiples of 2^-11, which float16 holds exactly.

    Their dot products are then exact in float32, so no order of adding can change one: a
    similarity is the same alone or in a batch, on any number of cores.
    """
    return rounded(unit(vectors))


def rounded(values: Floats) -> Floats:
    """As `quantise` rounds, at their own length."""
    scaled = values * 2048
    np.rint(scaled, out=scaled)
    return np.multiply(scaled, 1 / 2048, out=scaled).astype(np.float32, copy=False)
