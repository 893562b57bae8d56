"""What the order of rows shows about whether they are a collection's own again.

Two people may give one answer, so equal rows prove nothing. A run of distinctive rows in the
collection's order does: that is a cumulative export, or the same file again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from purport._runtime.arrays import Bools, Floats, Ints
from purport._runtime.unicode import UNSPACED

# A text is distinctive if it stands once on each side and has this many characters: about six
# words, which is more than a stock answer.
DISTINCTIVE_CHARACTERS = 30
# This many distinctive rows in order are no coincidence.
RUN = 3
# A match is no coincidence if chance would give it in one batch of e to this power.
SURPRISE = 7
LONGEST_WINDOW = 256

_UNSPACED = regex.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Side:
    """Rows in order. Equal texts have one number, and so do rows equal in every shared column."""

    text: Ints
    row: Ints


def in_runs(old: Side, new: Side, contents: Sequence[str | None]) -> tuple[Ints, Bools, Bools]:
    """For each new row, the old one that it stands for, or -1; no two stand for the same.

    Then whether a run proves it to be that row, and whether it is too telling to be a coincidence.
    """
    twin = _sole_twins(old.text, new.text)
    distinctive = (twin >= 0) & np.array([_is_long(each or "") for each in contents], bool)
    distinctive_twin, twin = np.where(distinctive, twin, -1), np.full(len(twin), -1)
    proved, telling = np.zeros(len(twin), bool), distinctive.copy()
    for run, inner, shift in _runs(old.text, new.text, distinctive_twin):
        equal = old.row[inner + shift] == new.row[inner]
        twin[inner], telling[run] = inner + shift, True
        proved[inner] = equal & (np.count_nonzero(equal & distinctive[inner]) >= RUN)
    # Overlapping runs may claim one old row. The first keeps it.
    later = np.ones(len(twin), bool)
    later[np.unique(twin, return_index=True)[1]] = False
    twin[later], proved[later] = -1, False
    _pair_equal_rows(old.row, new.row, twin, telling)
    if proved.any() and np.count_nonzero(twin >= 0) == len(old.row):
        proved = (twin >= 0) & (old.row[twin] == new.row)  # the batch holds the whole collection
    return twin, proved, telling & (twin >= 0)


def surprise(old: Ints, new: Ints) -> Floats:
    """Minus the log of the chance that an old value, drawn at random, equals each new one.

    A value like the one before it is no surprise, as in a sorted table.
    """
    value = np.unique(np.concatenate([old, new]), return_inverse=True)[1]
    counts = np.bincount(value[: len(old)], minlength=len(value))
    frequency = counts[value[len(old) :]].clip(1) / len(old)
    return -np.log(frequency) * np.append([True], new[1:] != new[:-1])[: len(new)]


def share_a_stretch(old: Ints, new: Ints) -> bool:
    """Whether the two hold some rows in the same order, for longer than chance would give."""
    if len(set(new.tolist())) > 1 and np.array_equal(new, old[-len(new) :]):
        return True
    total = np.cumsum([0, *surprise(old, new)])
    olds, news, width = old.astype(np.uint64), new.astype(np.uint64), 1
    while 2 * width <= min(LONGEST_WINDOW, len(old), len(new)):
        olds, news = (_mixed(each[:-width]) + each[width:] for each in (olds, news))
        width *= 2
        unlikely = total[width:] - total[:-width] > np.log(len(old) * len(new)) + SURPRISE
        if np.isin(news[unlikely], olds).any():
            return True
    return False


def is_reordered(old: Ints, new: Ints) -> bool:
    """Whether most of the rows that stand once on one side are on the other too."""
    shared = int(np.count_nonzero(_sole_twins(old, new) >= 0))
    return shared >= RUN and 2 * shared > min(len(_singles(old)[0]), len(_singles(new)[0]))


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


def _mixed(hashes: np.ndarray) -> np.ndarray:
    hashes = (hashes + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return hashes ^ (hashes >> np.uint64(29))


def _pair_equal_rows(old: Ints, new: Ints, twin: Ints, first: Bools) -> None:
    """Give each row without a twin an equal old row that is free, serving the `first` first."""
    free: dict[int, list[int]] = {}
    for at in np.setdiff1d(np.flatnonzero(np.isin(old, new)), twin)[::-1].tolist():
        free.setdefault(int(old[at]), []).append(at)
    waiting = np.flatnonzero(twin < 0)
    for at in waiting[np.argsort(~first[waiting], kind="stable")].tolist():
        if equal := free.get(int(new[at])):
            twin[at] = equal.pop()
