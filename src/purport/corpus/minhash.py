"""Pairs of texts that may be nearly the same, by MinHash with locality-sensitive hashing.

It is one-permutation hashing with the empty bins filled by rotation (Shrivastava and Li), so each
shingle is hashed once, and it keeps a byte of each minimum. The libraries work a text at a time,
and their buckets give pairs without bound where many texts share a template.
"""

from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of, segment_ids
from purport._runtime.parallel import blocks

SHINGLE = 5
BINS = 128
# With four bins to a band, texts that share 55% of their shingles meet 19 times in 20.
BANDS = BINS // 4
# Pairs that agree in fewer bins are not worth aligning.
LEAST_AGREEMENT = 0.45
# Each text proposes only its best pairs, which keeps the work linear.
PAIRS_OF_EACH = 4

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_EMPTY = np.iinfo(np.uint32).max


def signatures(texts: Sequence[str]) -> np.ndarray:
    """A row of bytes for each text. Two rows agree about as often as the texts' shingles do."""
    padded = [f" {text} ".ljust(SHINGLE) for text in texts]
    characters = np.frombuffer("".join(padded).encode("utf-32-le"), "<u4").astype(np.uint64)
    bounds = bounds_of([len(text) for text in padded])
    text, count = segment_ids(bounds), len(characters) - SHINGLE + 1
    hashes = np.zeros(count, np.uint64)
    for offset in range(SHINGLE):
        hashes += characters[offset : offset + count]
        hashes *= _MIXER
    hashes ^= hashes >> np.uint64(29)
    hashes *= _MIXER
    slots = text[:count] * BINS + (hashes >> np.uint64(32)).astype(np.int64) % BINS
    values = (hashes >> np.uint64(40)).astype(np.uint32)
    values[text[:count] != text[SHINGLE - 1 :]] = _EMPTY
    minima = np.full(len(texts) * BINS, _EMPTY, np.uint32)
    np.minimum.at(minima, slots, values)
    rows, bins = minima.reshape(-1, BINS), np.arange(BINS, dtype=np.int16)
    source = np.maximum.accumulate(np.where(rows == _EMPTY, np.int16(-1), bins), axis=1)
    source = np.where(source < 0, source[:, -1:], source)
    filled = np.take_along_axis(rows, source, axis=1).astype(np.uint8)
    # Bins that were filled from one source are neighbours, so a band takes bins that are far apart.
    return filled.reshape(-1, 4, BANDS).transpose(0, 2, 1).reshape(-1, BINS)


def candidates(rows: np.ndarray) -> tuple[Ints, Ints, Floats]:
    """Likely pairs and their agreement. A band pairs each text with the next in its bucket."""
    count, bands, random = len(rows), rows.view("<u4"), np.random.default_rng(0)
    best, partner = np.zeros((count, PAIRS_OF_EACH), np.uint8), np.full((count, PAIRS_OF_EACH), -1)
    for band in range(BANDS):
        # Within a bucket, texts that agree in more stand together, in a new order each time.
        key, more = (bands[:, at].astype(np.uint64) for at in (band, (band + BANDS // 2) % BANDS))
        order = np.argsort(key << 32 | more >> 16 << 16 | random.integers(0, 2**16, count, "u8"))
        at = np.flatnonzero(np.diff(key[order]) == 0)
        for block in blocks(len(at), 2**16):
            one, other = order[at[block]], order[at[block] + 1]
            agreement = np.count_nonzero(rows[one] == rows[other], axis=1)
            for own, theirs in ((one, other), (other, one)):
                worst = best[own].argmin(axis=1)
                new = (agreement > best[own, worst]) & (partner[own] != theirs[:, None]).all(axis=1)
                best[own[new], worst[new]] = agreement[new]
                partner[own[new], worst[new]] = theirs[new]
    one, slot = np.nonzero(best >= LEAST_AGREEMENT * BINS)
    low, high = np.sort([one, partner[one, slot]], axis=0)
    first = np.unique(low * count + high, return_index=True)[1]
    return low[first], high[first], best[one, slot][first] / BINS
