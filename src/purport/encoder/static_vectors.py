"""Static word vectors: a word's vector is the sum of the rows of its pieces."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of, segment_ids
from purport.encoder.pieces import bundled_splitter
from purport.encoder.sources import BUNDLED_FOLDER

# The start of the SHA-256 of the rows and their scales. Saved collections record it.
WORD_VECTORS = "571f92af98782683"


@cache
def _table() -> tuple[Ints, Floats]:
    """Each piece's int8 row, and its scale: 0 for a marker or a piece in another script."""
    rows = np.load(BUNDLED_FOLDER / "words.npy", mmap_mode="r")
    return np.asarray(rows), np.load(BUNDLED_FOLDER / "word_scales.npy")


def word_vectors(words: Sequence[str]) -> Floats:
    """Look up a static vector for each word.

    Parameters
    ----------
    words : sequence of str
        Single words, in any case.

    Returns
    -------
    numpy.ndarray
        A float32 row for each word. The more a word says of a text's subject, the longer it is.
        A word with a piece that the table does not know, as in any script but Latin, gets zeros.
    """
    return summed(bundled_splitter().words(words), *_table())


def piece_vectors(pieces: Ints) -> Floats:
    """The static vector of each of the bundled tokenizer's pieces."""
    rows, scales = _table()
    return rows[pieces] * scales[pieces, None]


def summed(split: list[list[int]], rows: Ints, scales: Floats) -> Floats:
    """The sum of each word's pieces' scaled rows, or zeros if one has no scale."""
    from scipy import sparse  # Not above: the encoder loads while SciPy is being imported.

    lengths = np.fromiter(map(len, split), np.int64, len(split))
    pieces = np.fromiter(chain.from_iterable(split), np.int64)
    used, column = np.unique(pieces, return_inverse=True)
    parts = sparse.csr_array((scales[pieces], column, bounds_of(lengths)), (len(split), len(used)))
    vectors = parts @ rows[used].astype(np.float32)
    vectors[segment_ids(parts.indptr)[parts.data == 0]] = 0
    return vectors
