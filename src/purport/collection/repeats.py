"""Which rows without ids are a collection's own again, and which only say the same thing.

Two people may give one answer, so equal rows prove nothing. A run of distinctive rows in the
collection's order does: that is a cumulative export, or the same file again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from purport._runtime.arrays import Bools, Ints
from purport._runtime.unspaced import UNSPACED

# A text is distinctive if it stands once on each side and has this many characters: about six
# words, which is more than a stock answer.
DISTINCTIVE_CHARACTERS = 30
# This many distinctive rows in order are no coincidence.
RUN = 3
# Common rows in order raise doubt if chance would give such a run once in e to this power batches.
SURPRISE = 7
LONGEST_WINDOW = 256

_UNSPACED = regex.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Side:
    """Rows in order. Equal texts have one number, and so do rows equal in every shared column."""

    text: Ints
    row: Ints


@dataclass(frozen=True)
class Repeats:
    """An item for each new row."""

    twin: Ints
    """The old row that it would repeat, or -1. No old row is the twin of two."""
    proved: Bools
    doubtful: Bools


def find_repeats(old: Side, new: Side, contents: Sequence[str | None]) -> Repeats:
    twin = _sole_twins(old.text, new.text)
    distinctive = (twin >= 0) & np.array([_is_long(each or "") for each in contents], bool)
    distinctive_twin, twin = np.where(distinctive, twin, -1), np.full(len(twin), -1)
    proved, suspect = np.zeros(len(twin), bool), distinctive | _in_unlikely_run(old.row, new.row)
    for run, inner, shift in _runs(old.text, new.text, distinctive_twin):
        equal = old.row[inner + shift] == new.row[inner]
        twin[inner], suspect[run] = inner + shift, True
        proved[inner] = equal & (np.count_nonzero(equal & distinctive[inner]) >= RUN)
    # Overlapping runs may claim one old row. The first keeps it.
    later = np.ones(len(twin), bool)
    later[np.unique(twin, return_index=True)[1]] = False
    twin[later], proved[later] = -1, False
    _pair_equal_rows(old.row, new.row, twin, suspect)
    if proved.any() and np.count_nonzero(twin >= 0) == len(old.row):
        proved = (twin >= 0) & (old.row[twin] == new.row)  # the batch holds the whole collection
    elif not proved.any() and _is_reordered(old.row, new.row):
        suspect[:] = True
    return Repeats(twin, proved, (twin >= 0) & suspect & ~proved)


def _is_long(text: str) -> bool:
    head = text.strip()[:DISTINCTIVE_CHARACTERS]
    # A character of a script without spaces says about as much as three letters.
    return len(head) + 2 * len(_UNSPACED.findall(head)) >= DISTINCTIVE_CHARACTERS


def _singles(values: Ints) -> tuple[Ints, Ints]:
    """The values that stand once, and where."""
    found, first, counts = np.unique(values, return_index=True, return_counts=True)
    return found[counts == 1], first[counts == 1]


def _sole_twins(old: Ints, new: Ints) -> Ints:
    """For each new value that stands once on each side, its place among the old. Otherwise -1."""
    (olds, old_at), (news, new_at) = _singles(old), _singles(new)
    _, there, here = np.intersect1d(olds, news, True, True)
    twin = np.full(len(new), -1)
    twin[new_at[here]] = old_at[there]
    return twin


def _runs(old: Ints, new: Ints, twin: Ints) -> Iterator[tuple[Ints, Ints, int]]:
    """Each run of texts with enough distinctive ones, its certain part, and its offset in `old`.

    Common rows beyond its outer distinctive ones may match by chance, unless they reach the end.
    """
    olds, news, end = old.tolist(), new.tolist(), 0
    for seed in np.flatnonzero(twin >= 0).tolist():
        if seed < end:
            continue
        shift, start, end = int(twin[seed]) - seed, seed, seed + 1
        first, last = max(0, -shift), min(len(news), len(olds) - shift)
        while start > first and news[start - 1] == olds[start - 1 + shift]:
            start -= 1
        while end < last and news[end] == olds[end + shift]:
            end += 1
        seeds = start + np.flatnonzero(twin[start:end] >= 0)
        if len(seeds) >= RUN:
            inner = start if start == first else seeds[0], end if end == last else seeds[-1] + 1
            yield np.arange(start, end), np.arange(*inner), shift


def _in_unlikely_run(old: Ints, new: Ints) -> Bools:
    """The new rows in a stretch that the old rows hold too, and that chance would not give."""
    if len(set(new.tolist())) > 1 and np.array_equal(new, old[-len(new) :]):
        return np.ones(len(new), bool)
    counts = np.bincount(old, minlength=new.max() + 1)[new].clip(1)
    # A row like the one before it is no surprise, as in a sorted table.
    surprise = np.cumsum([0, *np.log(len(old) / counts) * (np.diff(new, prepend=-1) != 0)])
    olds, news, width = old.astype(np.uint64), new.astype(np.uint64), 1
    edges = np.zeros(len(new) + 1, np.int64)
    while 2 * width <= min(LONGEST_WINDOW, len(old), len(new)):
        olds, news = (_mixed(each[:-width]) + each[width:] for each in (olds, news))
        width *= 2
        unlikely = surprise[width:] - surprise[:-width] > np.log(len(old) * len(new)) + SURPRISE
        starts = np.flatnonzero(unlikely & np.isin(news, olds))
        edges[starts] += 1
        edges[starts + width] -= 1
    return np.cumsum(edges)[:-1] > 0


def _mixed(hashes: np.ndarray) -> np.ndarray:
    hashes = (hashes + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return hashes ^ (hashes >> np.uint64(29))


def _is_reordered(old: Ints, new: Ints) -> bool:
    """Whether most of the rows that stand once on one side are on the other too."""
    shared = int(np.count_nonzero(_sole_twins(old, new) >= 0))
    return shared >= RUN and 2 * shared > min(len(_singles(old)[0]), len(_singles(new)[0]))


def _pair_equal_rows(old: Ints, new: Ints, twin: Ints, first: Bools) -> None:
    """Give each row without a twin an equal old row that is free, serving the `first` first."""
    free: dict[int, list[int]] = {}
    for at in np.setdiff1d(np.flatnonzero(np.isin(old, new)), twin)[::-1].tolist():
        free.setdefault(int(old[at]), []).append(at)
    waiting = np.flatnonzero(twin < 0)
    for at in waiting[np.argsort(~first[waiting], kind="stable")].tolist():
        if equal := free.get(int(new[at])):
            twin[at] = equal.pop()
