"""Cut text into words and punctuation, as the English treebanks do."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
import regex

from purport.arrays import Ints, bounds_of, ranges

# Abbreviations that stand before a name or a number, and so do not end a sentence.
LEADING = frozenset(
    "mr mrs ms messrs dr drs prof rev gen gov sen rep lt col sgt capt cmdr adm maj mt vs cf "
    "approx pp vol eq e.g i.e viz".split()
)
# Abbreviations that may also end one.
TRAILING = frozenset(
    "etc inc corp ltd co bros jr sr st ave blvd dept univ assn govt esp incl misc ph.d "
    "jan feb apr aug sep sept oct nov dec calif fla conn ft lb lbs oz".split()
)
# These are words too, so they count as abbreviations only before a number.
_BEFORE_NUMBER = "no|nos|fig|figs|ref|art|sec|ch|mar|jun|jul"

_LETTER = r"[\p{L}\p{N}_]"
_INSIDE = r"[\p{L}\p{N}\p{M}_\u00ad\u200c\u200d]"
_END = rf"(?!{_INSIDE})"
_CLITIC = rf"(?i:['’](?:s|m|d|re|ve|ll)|n['’]t){_END}"
_ABBREVIATION = "|".join(word.replace(".", r"\.") for word in sorted(LEADING | TRAILING))

# The first alternative that fits wins. Each one either takes what it has read or reads a bounded
# stretch, so the time is linear.
_ALTERNATIVES = [
    rf"(?i:can(?=not{_END})|(?:gon|wan)(?=na{_END})|got(?=ta{_END}))",
    r"[A-Za-z]++(?=[ ,;!?)\"])",  # most words, quickly
    r"(?i:https?://|ftp://|www\.)(?:[.,;:!?')\]]{0,4}+[^\s\p{C}<>\".,;:!?')\]“”’。，])++",
    r"\w[\w.+%-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)*+",
    rf"(?i:{_ABBREVIATION}|(?<![\w.])al)\.(?![\w.])",
    r"(?:[A-Za-z]\.){2,6}+(?!\w)",  # U.S.
    r"(?<![^ (\"“])[A-HJ-Z]\.(?= )",  # an initial
    r"[A-Za-z]{1,12}+\+\+(?!\+)|[A-Za-z]#(?!\w)",
    rf"(?<![\w.])\.(?:(?i:net)|[a-z]{{2,12}}+|\d++){_END}",  # .NET, .htaccess, .5
    rf"\d++(?:[.,:/]\d++)++{_INSIDE}*+",
    rf"[A-Za-z]{{1,8}}(?=(?i:n['’]t){_END})",
    _CLITIC,
    rf"(?i:e-mail){_INSIDE}*+",
    # A word, with the inner marks of O'Brien, AT&T and node.js.
    rf"{_LETTER}{_INSIDE}*+(?:(?:(?!{_CLITIC})['’](?=\p{{L}})|(?<=[A-Z])&(?=[A-Z])"
    rf"|(?<=[A-Za-z0-9])\.(?=[A-Za-z0-9])){_INSIDE}++)*+",
    r"[.!?]++|\|?>++|-++|=++|\*++|~++|#++|\+++|\^++|``|''|[:;]-?[()](?= )",
    r"(?![\s\p{Cc}\p{Cf}\p{Cs}])\p{RI}\p{RI}",
    r"[^\s\p{Cc}\p{Cf}\p{Cs}](?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{So})*+",
]
NUMBERED = frozenset(_BEFORE_NUMBER.split("|"))

# The last code point that `str.split` takes for white space.
_LAST_SPACE = 0x3000


@cache
def _pattern() -> "regex.Pattern[str]":
    return regex.compile(f"({'|'.join(_ALTERNATIVES)})")


@cache
def _is_space() -> np.ndarray:
    return np.array([chr(point).isspace() for point in range(_LAST_SPACE + 2)])


def code_points(text: str) -> Ints:
    """The text as an array, one item for each of its characters."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def intern(items: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct items in order of first use, and each item's index among them."""
    first: dict[str, int] = {}
    count = len(items)
    places = np.fromiter(map(first.setdefault, items, range(count)), np.int64, count)
    rank = np.cumsum(places == np.arange(count), dtype=np.int32) - 1
    return list(first), rank[places]


def intern_forms(words: Sequence[str]) -> tuple[list[str], Ints]:
    """`intern`, with composed and decomposed accents as one form."""
    return intern([w if w.isascii() else unicodedata.normalize("NFC", w) for w in words])


def _lengths(items: Sequence[str]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


def find_words(text: str, points: Ints) -> tuple[list[str], Ints, Ints, Ints]:
    """The distinct forms, and each token's form, start and end.

    No token holds white space, so the pattern reads each distinct chunk between spaces only once.
    """
    chunks, chunk = intern(text.split())
    space = _is_space().take(points, mode="clip")
    chunk_start = np.flatnonzero(~space & np.concatenate(([True], space[:-1]))[: len(space)])

    parts = _pattern().split(" ".join(chunks) + " ")  # gap, token, gap, ..., gap
    edges = np.cumsum(_lengths(parts))
    starts, ends = edges[:-1:2], edges[1::2]
    forms, form = intern_forms(parts[1::2])
    offsets = bounds_of(_lengths(chunks) + 1)
    bounds = np.searchsorted(starts, offsets)

    token = ranges(bounds[chunk], bounds[chunk + 1])
    shift = np.repeat(chunk_start - offsets[chunk], np.diff(bounds)[chunk])
    return forms, form[token], starts[token] + shift, ends[token] + shift
