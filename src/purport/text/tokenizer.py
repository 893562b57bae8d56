"""Cut text into words and punctuation, as the English treebanks do."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from purport._runtime.arrays import Bools, Ints, bounds_of, ranges
from purport._runtime.unicode import normalized

# Abbreviations that stand before a name or a number, and so do not end a sentence.
LEADING = frozenset(
    "mr mrs ms messrs dr drs prof rev gen gov sen rep lt col sgt capt cmdr adm maj mt vs cf "
    "approx pp vol eq e.g i.e viz bzw ggf evtl inkl vgl sra mme".split()
)
# Abbreviations that may also end one.
TRAILING = frozenset(
    "etc inc corp ltd co bros jr sr st ave blvd dept univ assn govt esp incl misc ph.d "
    "jan feb apr aug sep sept oct nov dec calif fla conn ft lb lbs oz".split()
)
# These are words too, so they count as abbreviations only before a number.
NUMBERED = frozenset("no nos fig figs ref art sec ch mar jun jul".split())

# The pattern reads a copy of the text in which each character outside ASCII stands for its kind.
# That gives `re`, which is quick, the Unicode classes that it lacks.
_LETTER, _MARK, _JOINER, _SKIN_TONE, _FLAG, _QUOTE, _SYMBOL = "é\x01\x02\x03\x04\x05§"
_KINDS = {"L": _LETTER, "N": _LETTER, "M": _MARK, "Cc": " ", "Cf": " ", "Cs": " "}
_STAND_INS = {
    **dict.fromkeys("“”。，", _QUOTE),
    **dict.fromkeys("\u00ad\u200c", _MARK),  # soft hyphen, zero-width non-joiner
    **dict.fromkeys(map(chr, range(0x1F3FB, 0x1F400)), _SKIN_TONE),
    **dict.fromkeys(map(chr, range(0x1F1E6, 0x1F200)), _FLAG),
    "\u200d": _JOINER,
    "’": "'",
}

_WORD = f"A-Za-z0-9_{_LETTER}"
_INSIDE = f"[{_WORD}{_MARK}{_JOINER}]"
_END = f"(?!{_INSIDE})"
_CLITIC = f"(?i:'(?:s|m|d|re|ve|ll)|n't){_END}"
_ABBREVIATION = "|".join(map(re.escape, sorted(LEADING | TRAILING | {"al"})))

# The first alternative that fits wins. Each one either takes what it has read or reads a bounded
# stretch, so the time is linear.
_ALTERNATIVES = [
    rf"[Cc][Aa][Nn](?=(?i:not){_END})|[GgWw](?i:(?:(?<=g)on|(?<=w)an)(?=na{_END})|ot(?=ta{_END}))",
    r'[A-Za-z]++(?=[ ,;!?)"])|[,()"]|\.(?= )',  # most tokens, quickly
    rf"""(?i:https?://|ftp://|www\.)(?:[.,;:!?')\]]{{0,4}}+[^ <>".,;:!?')\]{_QUOTE}])+""",
    rf"[{_WORD}][{_WORD}.+%-]{{0,63}}+@[{_WORD}][{_WORD}-]*+(?:\.[{_WORD}][{_WORD}-]*+)*",
    rf"(?=[A-Za-z]{{1,6}}+\.)(?:(?i:{_ABBREVIATION})\.(?![{_WORD}.])"
    rf"|(?:[A-Za-z]\.){{2,6}}{_END}"  # U.S.
    rf'|(?<![^ ("{_QUOTE}])[A-HJ-Z]\.(?= ))',  # an initial
    rf"[A-Za-z]{{1,12}}+\+\+(?!\+)|[A-Za-z]#{_END}",
    rf"\.(?<![{_WORD}.]\.)(?:(?i:net)|[a-z]{{2,12}}+|[0-9]++){_END}",  # .NET, .htaccess, .5
    rf"[0-9]++(?:[.,:/][0-9]++)+{_INSIDE}*+",
    rf"(?=[A-Za-z]{{2,9}}+')[A-Za-z]+(?=(?i:n't){_END})",
    _CLITIC,
    rf"[Ee]-(?i:mail){_INSIDE}*+",
    # A word, with the inner marks of O'Brien, AT&T and node.js.
    rf"[{_WORD}]{_INSIDE}*+(?:(?:(?!{_CLITIC})'(?=[A-Za-z{_LETTER}])|&(?<=[A-Z]&)(?=[A-Z])"
    rf"|\.(?<=[A-Za-z0-9]\.)(?=[A-Za-z0-9])){_INSIDE}+)*",
    r"[.!?]++|\|?>++|-++|=++|\*++|~++|#++|\+++|\^++|``|''|[:;]-?[()](?= )",
    _FLAG * 2,
    rf"[^ {_MARK}{_JOINER}](?:[{_MARK}{_SKIN_TONE}]|{_JOINER}{_SYMBOL})*",
]

# The last code point that `str.split` takes for white space.
_LAST_SPACE = 0x3000


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(f"({'|'.join(_ALTERNATIVES)})", re.ASCII)


@cache
def _is_space() -> Bools:
    return np.char.isspace(np.arange(_LAST_SPACE + 2, dtype=np.uint32).view("U1"))


def _stand_in(character: str) -> str:
    kind = unicodedata.category(character)
    return _STAND_INS.get(character) or _KINDS.get(kind) or _KINDS.get(kind[0], _SYMBOL)


def _simplified(text: str) -> str:
    """The text as the pattern reads it. What cannot be seen becomes a space."""
    points = code_points(text)
    plain = points.astype(np.uint8)
    odd = np.flatnonzero((points < ord(" ")) | (points > ord("~")))
    distinct, which = np.unique(points[odd], return_inverse=True)
    plain[odd] = code_points("".join(_stand_in(chr(point)) for point in distinct.tolist()))[which]
    return plain.tobytes().decode("latin-1")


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
    return intern([w if w.isascii() else normalized(w) for w in words])


def _lengths(items: Sequence[str]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


def find_words(text: str, points: Ints) -> tuple[list[str], Ints, Ints, Ints]:
    """The distinct forms, and each token's form, start and end.

    No token holds white space, so the pattern reads each distinct chunk between spaces only once.
    """
    chunks, chunk = intern(text.split())
    space = _is_space().take(points, mode="clip")
    chunk_start = np.flatnonzero(~space & np.concatenate(([True], space[:-1]))[: len(space)])

    joined = " ".join(chunks) + " "
    parts = _pattern().split(_simplified(joined))  # gap, token, gap, ..., gap
    edges = np.cumsum(_lengths(parts))
    starts, ends = edges[:-1:2], edges[1::2]
    written = [joined[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
    forms, form = intern_forms(written)
    offsets = bounds_of(_lengths(chunks) + 1)
    bounds = np.searchsorted(starts, offsets)

    token = ranges(bounds[chunk], bounds[chunk + 1])
    shift = np.repeat(chunk_start - offsets[chunk], np.diff(bounds)[chunk])
    return forms, form[token], starts[token] + shift, ends[token] + shift
