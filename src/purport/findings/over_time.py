"""Each group's share of each period, and whether that is changing."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Ints
from purport.columns.dates import Dates, left_out
from purport.columns.periods import Periods, periods_of
from purport.errors import InputError, LimitError
from purport.files import Table
from purport.files.tabular import Listing, plain, table_of
from purport.findings.groups import Groups, percent
from purport.findings.significance import excess, trend_test

Direction = Literal["rising", "falling", "new"]

# "From" and "to" are shares of the first and the last periods that hold this much of the evidence.
END = 0.25
# Those two must differ at this level too, or a peak near one end would pass for a trend.
ENDS_ALPHA = 0.05
# A group is new if its share began at under this part of what it reached: a stray or two.
NEW = 0.05
MOST_CELLS = 20_000_000
# For each kind of group, the heading of their names in a table.
NAME_COLUMNS = {"clusters": "cluster_name", "statements": "statement", "tone": "tone"}


@dataclass(frozen=True)
class Trend:
    """One cluster, statement or tone, over time. It prints as its `summary`.

    Attributes
    ----------
    cluster : int or None
        Its cluster's id. For the tone of the whole collection it is None.
    name : str
        The cluster's name, the statement's text or the tone.
    size : int
        Its documents that have a date: the sum of `counts`.
    distinct : int
        Those of them that are evidence: one copy of each text.
    periods : tuple of str
        Such as "2025", "2025-Q1", "2025-03", "2025-W09" or "2025-03-15". The empty ones are there.
    partial : tuple of bool
        Whether the dates cover only a part of each period. Only the first and the last can be so.
    counts : tuple of int
        Its documents in each period, copies included.
    shares : tuple of float
        Each count out of the period's documents that have text, or NaN if there are none.
    direction : {"rising", "falling", "new", None}
    before, after : float
        Its share of the first periods and of the last, which each hold about a quarter of all.
    p : float
        The test's p-value, before the correction for many tests.
    summary : str
        A sentence that says what it did.
    since, until : str or None
        With a direction, the first and the last period of the end at which it is commoner.
    """

    cluster: int | None
    name: str
    size: int
    distinct: int
    periods: tuple[str, ...]
    partial: tuple[bool, ...]
    counts: tuple[int, ...]
    shares: tuple[float, ...]
    direction: Direction | None
    before: float
    after: float
    p: float
    summary: str
    since: str | None = None
    until: str | None = None

    def __str__(self) -> str:
        return self.summary


class Trends(Listing[Trend]):
    """A list of `Trend`, with what they have in common.

    Attributes
    ----------
    column : str
        The column of dates.
    per : {"day", "week", "month", "quarter", "year"}
    periods, partial : tuple
        As in each `Trend`.
    starts, ends : tuple of date
        Each period's first and last day.
    totals : tuple of int
        Each period's documents that have text, which the shares are out of.
    copies : int
        The documents among those that repeat another's text. They are counted, but are no evidence.
    notes : tuple of str
        A sentence for each kind of document that is in no period, with their number.
    of : {"clusters", "statements", "tone"}
    """

    column: str
    per: str
    periods: tuple[str, ...]
    partial: tuple[bool, ...]
    starts: tuple[date, ...]
    ends: tuple[date, ...]
    totals: tuple[int, ...]
    copies: int
    notes: tuple[str, ...]
    of: str = "clusters"

    @property
    def findings(self) -> list[Trend]:
        """Those that have a direction: the new and rising first, and the greatest change first."""
        moving = (each for each in self if each.direction)
        return sorted(moving, key=lambda t: (t.direction == "falling", -abs(t.after - t.before)))

    def to_table(self) -> Table:
        """Give a row for each trend and period, as a `files.Table`."""
        columns = (
            f"cluster {NAME_COLUMNS[self.of]} period start partial count total share direction"
        )
        rows = (
            (t.cluster, t.name, *each, t.direction)
            for t in self
            for each in zip(
                t.periods,
                self.starts,
                t.partial,
                t.counts,
                self.totals,
                plain(t.shares),
                strict=True,
            )
        )
        return table_of(columns.split(), rows)

    def to_dict(self) -> dict[str, Any]:
        """Give it in JSON's types, as `--json` prints it."""
        return plain(vars(self) | {"of": self.of, "trends": self})


def trends(groups: Groups, dates: Dates, column: str, per: str | None) -> Trends:
    periods = periods_of(dates, per, column)
    placed = periods.rows, periods.codes, len(periods.starts)
    shown = np.flatnonzero(groups.shown)
    check_cells(len(shown), len(periods.starts), "Choose a longer period, or one cluster.")
    (table, totals), (evidence, texts) = groups.count(*placed), groups.evidence(*placed)
    if not totals.any():
        raise InputError(f"None of those documents has a date in {column!r}.")
    signs, p = trend_test(evidence, texts)
    early, late = _ends(texts)
    first, last = (table[:, end].sum(axis=1) for end in (early, late))
    wholes = [int(totals[end].sum()) for end in (early, late)]
    before, after = first / wholes[0], last / wholes[1]
    signs[
        (np.sign(after - before) != signs) | ~_ends_differ(evidence, texts, signs, early, late)
    ] = 0

    found = Trends()
    found.column, found.per, found.totals = column, periods.per, tuple(totals.tolist())
    found.periods, found.partial = tuple(periods.labels), tuple(periods.partial)
    found.starts, found.ends = tuple(periods.starts), tuple(periods.ends)
    found.copies = int(totals.sum() - texts.sum())
    vague = len(dates.rows) - len(periods.rows)
    found.notes = (
        *dates.notes(column),
        *left_out(vague, f"whose {column!r} does not tell the {periods.per}"),
    )
    when, distinct = _phrases(periods, totals, early, late), evidence.sum(axis=1)
    for at, counts in zip(shown.tolist(), table[shown].toarray().tolist(), strict=True):
        ends = float(before[at]), float(after[at])
        direction = _direction(signs[at], *ends)
        told = zip(when, (first[at], last[at]), wholes, strict=True)
        spans = (f"{span} ({count:,} of {whole:,})" for span, count, whole in told)
        high = range(len(counts))[early if direction == "falling" else late]
        pairs = zip(counts, found.totals, strict=True)
        found.append(
            Trend(
                groups.clusters[at],
                groups.names[at],
                sum(counts),
                int(distinct[at]),
                found.periods,
                found.partial,
                tuple(counts),
                tuple(count / total if total else math.nan for count, total in pairs),
                direction,
                *ends,
                float(p[at]),
                _summary(groups.subjects[at], direction, *ends, *spans),
                *(found.periods[each] for each in (high[0], high[-1]) if direction),
            )
        )
    return found


def check_cells(rows: int, columns: int, advice: str) -> None:
    if rows * columns > MOST_CELLS:
        raise LimitError(
            f"That table would be {rows:,} by {columns:,}, and the limit is {MOST_CELLS:,} cells. "
            + advice
        )


def _ends(texts: Ints) -> tuple[slice, slice]:
    """The first periods and the last, which do not overlap unless there is only one."""
    held = np.flatnonzero(texts)
    if len(held) < 2:
        return slice(0, len(texts)), slice(0, len(texts))
    below = np.cumsum(texts[held])[:-1] / texts.sum()
    first, last = (held[abs(below - share).argmin()] + 1 for share in (END, 1 - END))
    return slice(0, first), slice(last, len(texts))


def _ends_differ(
    evidence: sparse.csr_array, texts: Ints, signs: Ints, early: slice, late: slice
) -> np.ndarray:
    differ, own = np.zeros(len(signs), bool), np.flatnonzero(signs)
    counts = [evidence[own][:, end].sum(axis=1) for end in (early, late)]
    sizes, fell = [texts[end].sum() for end in (early, late)], signs[own] < 0
    p = excess(np.where(fell, *counts), np.add(*counts), np.where(fell, *sizes), sum(sizes))
    differ[own] = p <= ENDS_ALPHA
    return differ


def _direction(sign: int, before: float, after: float) -> Direction | None:
    if sign > 0:
        return "new" if before < NEW * after else "rising"
    return "falling" if sign else None


def _phrases(periods: Periods, totals: Ints, *ends: slice) -> list[str]:
    held = (np.flatnonzero(totals[end]) + end.start for end in ends)
    return [periods.phrase(own[0], own[-1]) for own in held]


def _summary(
    subject: str, direction: Direction | None, before: float, after: float, early: str, late: str
) -> str:
    start, end = percent(before), percent(after)
    if direction is None:
        return f"{subject} shows no clear change."
    if start == end:
        start, end = f"{before:.1%}", f"{after:.1%}"
    if direction == "new":
        return f"{subject} is new: {end} of documents {late}, from {start} {early}."
    verb = "rose" if direction == "rising" else "fell"
    return f"{subject} {verb} from {start} of documents {early} to {end} {late}."
