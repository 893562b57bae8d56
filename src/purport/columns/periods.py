"""Calendar periods. Each kind numbers its own from 1970, and weeks run from Monday."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from purport._runtime.arrays import Ints
from purport.columns.dates import NO_YEAR, Dates
from purport.errors import InputError, LimitError, unknown

# The finest kind is chosen that gives at most this many periods, which a small chart can show.
MOST_CHOSEN = {"day": 31, "week": 20, "month": 36, "quarter": 24, "year": np.inf}
MOST_PERIODS = 10_000
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


@dataclass(frozen=True)
class Periods:
    per: str
    starts: list[date]
    ends: list[date]
    partial: list[bool]
    rows: Ints
    """The places in the column of the cells that fall in one period."""
    codes: Ints
    """The period of each of those."""

    @property
    def labels(self) -> list[str]:
        return [_label(start, self.per) for start in self.starts]

    def phrase(self, first: int, last: int) -> str:
        """Such as "in Jan-Mar 2025", for these periods and those between."""
        start, end = self.starts[first], self.ends[last]
        if self.per == "year":
            one, other = str(start.year), str(end.year)
        else:
            one, other = (self._words(day) for day in (start, end))
            if start.year == end.year and one != other:
                one = one.removesuffix(f" {start.year}")
        return f"{'on' if start == end else 'in'} {one if one == other else f'{one}–{other}'}"

    def _words(self, day: date) -> str:
        year, month = "" if has_no_year(day) else f" {day.year}", _NAMES[day.month - 1]
        names = {"quarter": f"Q{(day.month + 2) // 3}", "month": month}
        return names.get(self.per, f"{day.day} {month}") + year


def periods_of(dates: Dates, per: str | None, column: str) -> Periods:
    """Every period from the first date's to the last's. A part has the whole's kind of period."""
    if per is not None and per not in list(MOST_CHOSEN):
        raise unknown("period", per, MOST_CHOSEN)
    first, last, whole = dates.first, _ends(dates), dates.whole or dates
    if not len(first):
        raise InputError(f"None of those documents has a date in {column!r}.")
    per = per or _chosen(whole.first, _ends(whole))
    numbers = _numbers(first, per)
    fits = numbers == _numbers(dates.last, per)
    if 2 * fits.sum() <= len(fits):
        raise InputError(
            f"The dates in {column!r} do not tell the {per}.", "Give a longer `per=`.", "per"
        )
    low, high = numbers[fits].min(), numbers[fits].max()
    if high - low >= MOST_PERIODS:
        raise LimitError(
            f"The dates in {column!r} span {high - low + 1:,} {per}s, and the limit is "
            f"{MOST_PERIODS:,}.",
            "Give a longer `per=`.",
            "per",
        )
    bounds = _starts(np.arange(low, high + 2), per)
    partial = np.zeros(len(bounds) - 1, bool)
    slack = _usual_gap(first[fits], last[fits])
    partial[0] |= first[fits].min() - bounds[0] > slack
    partial[-1] |= bounds[-1] - 1 - last[fits].max() > slack
    starts, ends = (days.astype("M8[D]").tolist() for days in (bounds[:-1], bounds[1:] - 1))
    return Periods(per, starts, ends, partial.tolist(), dates.rows[fits], numbers[fits] - low)


def _numbers(days: Ints, per: str) -> Ints:
    if per in _MONTHS:
        distinct, places = np.unique(days, return_inverse=True)
        return (distinct.astype("M8[D]").astype("M8[M]").astype(np.int64) // _MONTHS[per])[places]
    return (days + 3) // 7 if per == "week" else days  # 1970 began on a Thursday


def _starts(numbers: Ints, per: str) -> Ints:
    if per in _MONTHS:
        return (numbers * _MONTHS[per]).astype("M8[M]").astype("M8[D]").astype(np.int64)
    return numbers * 7 - 3 if per == "week" else numbers


def _ends(dates: Dates) -> Ints:
    """Each date's last day. Where all are the first of a month, say, each stands for its month."""
    days = np.unique(dates.first)
    for per in reversed(_MONTHS) if len(days) > 2 else ():
        if (_starts(_numbers(days, per), per) == days).all():
            return np.maximum(dates.last, _starts(_numbers(dates.first, per) + 1, per) - 1)
    return dates.last


def _chosen(first: Ints, last: Ints) -> str:
    """A few stray dates, or a few that give only a year, do not decide it."""
    for per, most in MOST_CHOSEN.items():
        numbers = _numbers(first, per)
        low, high = np.quantile(numbers, [0.01, 0.99], method="nearest")
        few = high - low < most and np.ptp(numbers) < MOST_PERIODS / 10
        if few and np.mean(numbers == _numbers(last, per)) >= 0.9:
            return per
    return "year"


def _usual_gap(first: Ints, last: Ints) -> int:
    """The days that may pass with no document, such as a weekend, while nothing is missing."""
    days, places = np.unique(first, return_index=True)
    gaps = (days[1:] - last[places[:-1]] - 1).clip(0)
    return int(np.quantile(gaps, 0.98, method="lower")) if len(gaps) else 0


def has_no_year(day: date) -> bool:
    return day.year <= NO_YEAR + 1


def _label(start: date, per: str) -> str:
    if per == "week":
        return "{}-W{:02}".format(*start.isocalendar())
    quarter = f"Q{(start.month + 2) // 3}"
    if has_no_year(start) and per in ("month", "quarter"):
        return _NAMES[start.month - 1] if per == "month" else quarter
    lengths = {"day": 10, "month": 7, "year": 4}
    return start.isoformat()[: lengths[per]] if per in lengths else f"{start.year}-{quarter}"
