"""Find where sentences start, from punctuation and from the layout of lines."""

from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.text.tokenizer import LEADING, NUMBERED, TRAILING

# What a form is, as bits.
(STOP, ELLIPSIS, TIGHT_STOP, CLOSER, ABBREVIATION, STARTER, UNFINISHED, BULLET) = (
    1 << bit for bit in range(8)
)
(QUOTE, CAPITAL, SMALL, DIGIT, HAS_SMALL, ITEM, BEFORE_NUMBER, RULE) = (
    1 << bit for bit in range(8, 16)
)
LETTER, INITIAL, MONTH = (1 << bit for bit in range(16, 19))

# Hard-wrapped text is seldom wider than this, so a longer line ends where its writer ended it.
WIDEST_WRAP = 100
# Nor is it narrower than this, so a text of short lines is a list.
NARROWEST_WRAP = 36
# A line that leaves room for the next word within this share of the width was ended on purpose.
FULL_LINE = 0.75

_STARTERS = (
    "The A An This That These Those It He She We They You There But However In If When What Why "
    "How Please Thanks My Our His Her Their Its For As At On After So Is Are Do Does Can "
    "Then Also Although While Since"
)
_GERMAN_MONTHS = (
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
)
_UNFINISHED = (
    ", ; & ( [ “ - / the a an of to in on at by for from with and or but that as than is are was "
    "were be been has have had will would its their his her our my your which who said"
)


def _table() -> dict[str, int]:
    kinds = {
        STOP: list("।॥؟۔։።"),
        ELLIPSIS: ["…"],
        TIGHT_STOP: list("。！？｡"),
        CLOSER: [*"\"'”’)]}»」』）", "''"],
        STARTER: _STARTERS.split(),
        UNFINISHED: [*_UNFINISHED.split(), *_UNFINISHED.upper().split()],
        BULLET: [*list("-*+•◦▪‣●■□·–✓✔→#"), "##", "###"],
        BEFORE_NUMBER: [case(w) for w in NUMBERED for case in (str.lower, str.title, str.upper)],
        ITEM: [*map(str, range(1, 100)), *"abcdefgh"],
        LETTER: list(ascii_lowercase),
        MONTH: _GERMAN_MONTHS.split(),
    }
    table: dict[str, int] = {}
    for kind, forms in kinds.items():
        for form in forms:
            table[form] = table.get(form, 0) | kind
    return table


_KNOWN = _table()


def _kind(form: str) -> int:
    first = form[0]
    if first.islower():
        kind = SMALL | HAS_SMALL
    elif first.isalpha():
        kind = CAPITAL if form.isupper() else CAPITAL | HAS_SMALL
    elif first.isdigit():
        kind = DIGIT
    elif not form.strip(".!?"):
        return ELLIPSIS if form.startswith("..") else STOP
    elif form[-1] == ">":
        return QUOTE
    else:
        kind = RULE if len(form) > 3 and not form.strip("-=*_~#+^") else 0
    if form[-1] == ".":
        stem = form[:-1].lower()
        if stem in TRAILING or stem not in LEADING:
            return kind | ABBREVIATION | (INITIAL if len(stem) == 1 else 0)
        return kind | UNFINISHED
    return kind | _KNOWN.get(form, 0)


@dataclass(frozen=True)
class _Page:
    """Tokens with their place on the page."""

    kind: Ints
    start: Ints
    end: Ints
    line: Ints
    document: Ints

    def has(self, kinds: int) -> Bools:
        return (self.kind & kinds) != 0


def _changes(values: Ints) -> Bools:
    """True for the first item, and for each that differs from the one before."""
    changed = np.ones(len(values), bool)
    changed[1:] = values[1:] != values[:-1]
    return changed


def _line_starts(points: Ints) -> Ints:
    """Where each line starts. CR LF is one break; a new page or paragraph is two."""
    at = np.flatnonzero((points < 14) | (points == 0x85) | (points >> 1 == 0x2028 >> 1))
    point = points[at]
    follower = points.take(at + 1, mode="clip")
    breaks = (point >= 10) & ~((point == 13) & (follower == 10))
    double = (point == 12) | (point == 0x2029)
    return np.concatenate(([0], np.repeat(at + 1, breaks * (1 + double))))


def _after_stops(page: _Page) -> Ints:
    """The tokens that punctuation shows to start a sentence."""
    kind, count = page.kind, len(page.kind)
    touches = page.start[1:] == page.end[:-1]
    stops = np.flatnonzero(page.has(STOP | ELLIPSIS | TIGHT_STOP | ABBREVIATION))
    # Closing quotes and brackets stay with their sentence.
    free = np.flatnonzero(~(touches & page.has(CLOSER | TIGHT_STOP)[1:])) + 1
    after = np.append(free, count)[np.searchsorted(free, stops, "right")]
    stops, after = stops[after < count], after[after < count]
    stop, following = kind[stops], kind[after]
    before = np.where(
        (stops > 0) & (page.document[stops - 1] == page.document[stops]), kind[stops - 1], 0
    )

    reported = (after > stops + 1) & (following & SMALL != 0)  # "Why?" he asked
    numbered = (before & BEFORE_NUMBER != 0) & (following & DIGIT != 0)  # No. 5
    listed = (before & ITEM != 0) & _changes(page.line)[stops - 1]  # 1. Open the lid
    dated = (before & ITEM != 0) & (following & MONTH != 0)  # 3. Mai
    lettered = before & LETTER != 0  # z. B., d. h.
    stopped = np.append(touches & page.has(STOP)[1:], False)[after]
    pair = lettered & ((following & INITIAL != 0) | ((following & LETTER != 0) & stopped))
    pair |= lettered & np.isin(
        stops - 1, after[pair & (page.document[after] == page.document[stops])]
    )
    ends = (stop & STOP != 0) & ~(reported | numbered | listed | dated | pair)
    ends |= (stop & ELLIPSIS != 0) & (following & CAPITAL != 0)
    ends |= (stop & ABBREVIATION != 0) & (following & STARTER != 0)
    return after[(ends & ~touches[after - 1]) | (stop & TIGHT_STOP != 0)]


def _after_lines(page: _Page, line_starts: Ints, depth: Ints) -> Ints:
    """The tokens that the layout shows to start a sentence. `depth` is each line's quoting."""
    first = np.flatnonzero(_changes(page.line))
    last = np.append(first[1:], len(page.kind)) - 1
    line, opening, closing = page.line[first], page.kind[first], page.kind[last]
    indent = page.start[first] - line_starts[line]
    length = page.end[last] - line_starts[line]
    held = np.bitwise_or.reduceat(page.kind, first)
    shouts = (held & CAPITAL != 0) & (held & HAS_SMALL == 0)
    second = np.minimum(first + 1, last)
    spaced = page.start[second] > page.end[first]
    bullet = (opening & BULLET != 0) & spaced
    bullet |= (opening & ITEM != 0) & page.has(STOP | CLOSER)[second] & ~spaced & (second < last)

    # From here on, each item is the break between a line and the next.
    same = page.document[first[1:]] == page.document[first[:-1]]
    above = np.where(np.append(False, same[:-1]), np.roll(length, 1)[:-1], 0)[: len(same)]
    width = np.clip(np.maximum(above, length[1:]), NARROWEST_WRAP, WIDEST_WRAP)
    next_word = (page.end[first] - page.start[first])[1:]
    short = length[:-1] + 1 + next_word < FULL_LINE * width
    deliberate = short | (length[:-1] > WIDEST_WRAP) | (opening[1:] & STARTER != 0)
    unfinished = closing[:-1] & UNFINISHED != 0
    small = opening[1:] & SMALL != 0
    indented = (indent[1:] > indent[:-1]) & ~bullet[:-1]
    headline = shouts[:-1] & ~shouts[1:] & (indented | ~small)
    caseless = (held[:-1] | held[1:]) & CAPITAL == 0

    ends = (np.diff(line) > 1) | (np.diff(depth[line]) != 0) | headline
    ends |= (opening[1:] | closing[:-1]) & RULE != 0
    ends |= bullet[1:] & (~unfinished | bullet[:-1] | short)
    ends |= indented & ~unfinished & (opening[1:] & CAPITAL != 0)
    ends |= deliberate & ~unfinished & (~small | caseless)
    return first[1:][ends]


def find_sentences(
    points: Ints, forms: list[str], form: Ints, start: Ints, end: Ints, document: Ints
) -> tuple[Bools, Bools]:
    """Which tokens to keep, and which of those start a sentence.

    The marks that quote a line of mail are dropped, so that its sentences read on.
    """
    kind = np.fromiter(map(_kind, forms), np.uint32, len(forms))[form]
    line_starts = _line_starts(points)
    line = np.searchsorted(line_starts, start, "right") - 1
    keep = kind & QUOTE == 0
    if not keep.all():
        seen = np.cumsum(keep)
        keep = seen > np.maximum.accumulate(np.where(_changes(line), seen - keep, 0))
    depth = np.bincount(line[~keep], (end - start)[~keep], len(line_starts)).astype(np.int64)

    page = _Page(kind[keep], start[keep], end[keep], line[keep], document[keep])
    opens = _changes(page.document)
    if len(opens):
        opens[_after_stops(page)] = True
        opens[_after_lines(page, line_starts, depth)] = True
    return keep, opens
