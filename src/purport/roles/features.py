"""What the network knows of a word: the word itself, its ends and its shape."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from purport._runtime.arrays import Ints, Keys, bounds_of, lookup, segment_ids
from purport.text.tokenizer import code_points

# Rows of the vector table before those of whole words: hashed ends of words, then shapes.
_END_ROWS = 8192
_SHAPE_ROWS = 1024
UNKNOWN_WORD = _END_ROWS + _SHAPE_ROWS

_UPPER, _LOWER, _DIGIT, _MARK = 1, 2, 4, 8
_LONG = 12  # longer words have one shape
_TABLED = 0x2100  # characters past the general punctuation all look alike
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LOOKALIKES = str.maketrans("‘’`“”–—…•123456789", "'''\"\"--.*000000000")


@cache
def _characters() -> tuple[Keys, Ints]:
    """For each code point, the one it is read as, and its kind."""
    text = "".join(map(chr, range(_TABLED + 1))).replace("İ", "I")  # İ lowers to two
    characters = np.array(list(text))
    kind = np.select(
        [np.char.isupper(characters), np.char.isalpha(characters), np.char.isdigit(characters)],
        [_UPPER, _LOWER, _DIGIT],
        _MARK,
    )
    kind[ord(" ")] = 0
    return code_points(text.lower().translate(_LOOKALIKES)).astype(np.uint64), kind


def describe(forms: Sequence[str]) -> tuple[Keys, Ints]:
    """Each form's key, which ignores case and the value of digits, and its rows for spelling."""
    bounds = bounds_of([len(form) + 1 for form in forms])
    first, last = bounds[:-1], bounds[1:] - 1
    points = code_points(" " + " ".join(forms))
    folded, kinds = (table.take(points, mode="clip") for table in _characters())

    place = np.arange(len(points)) - first[segment_ids(bounds)]
    powers = np.cumprod(np.full(place.max() + 1, _MIXER))
    keys = np.add.reduceat(folded * powers[place], first)

    def hashed(salt: int, places: list[Ints]) -> Ints:
        value = np.full(len(forms), salt, np.uint64)
        for at in places:
            value = (value + folded[np.clip(at, first, last)]) * _MIXER
        return ((value >> np.uint64(40)) % np.uint64(_END_ROWS)).astype(np.int64)

    initial = np.minimum(first + 1, last)
    size = np.minimum(last - first, _LONG)
    shape = np.bitwise_or.reduceat(kinds, first) + 16 * (kinds[initial] == _UPPER) + 32 * size
    rows = [
        hashed(1 << 20, [last, last - 1]),
        hashed(2 << 20, [last, last - 1, last - 2, last - 3]),
        hashed(3 << 20, [first + 1, first + 2]),
        _END_ROWS + shape,
    ]
    return keys, np.stack(rows, axis=1)


def _familiar(form: str) -> str:
    """The training text has no emoji, but it has smileys, which stand in the same places."""
    return ":)" if ord(form[0]) > _TABLED and unicodedata.category(form[0]) == "So" else form


def table_rows(forms: Sequence[str], vocabulary: Keys) -> Ints:
    """The rows whose sum is each form's vector, the whole word's first. `vocabulary` is sorted."""
    keys, spelling = describe([form if form.isascii() else _familiar(form) for form in forms])
    return np.column_stack([UNKNOWN_WORD + 1 + lookup(vocabulary, keys), spelling])
