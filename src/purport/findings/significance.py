"""The tests. Each asks how often a shuffled column would give so lopsided a table."""

import numpy as np
from scipy import sparse, special

from purport._runtime.arrays import Bools, Floats, Ints

# The chance that a run reports anything false. It is below 5% so that 5% holds where the tests
# are approximate.
ALPHA = 0.045
# A group or a value with fewer texts is not tested. It could hardly pass, and would raise the bar
# for the others.
LEAST = 5
# With less skew than this, the gamma curve is the normal one but for rounding.
LEAST_SKEW = 1e-4


def holm(p: Floats, tests: int) -> Bools:
    """Which survive Holm's correction. Those of the `tests` that are not given have larger p."""
    order = np.argsort(p, kind="stable")
    passed = np.zeros(len(p), bool)
    passed[order] = np.logical_and.accumulate(p[order] * (tests - np.arange(len(p))) <= ALPHA)
    return passed


def trend_test(table: sparse.csr_array, totals: Ints) -> tuple[Ints, Floats]:
    """For each group: 1 if it rises, -1 if it falls or else 0, and the two-sided p-value.

    This is the Cochran-Armitage test with the periods' midranks for scores, so a stray date has no
    more weight than any other. The statistic's mean, variance and skewness under shuffling are
    exact. The skewness matters for a small group and a small period, where the normal curve
    would find trends too readily.
    """
    total, sizes = float(totals.sum()), table.sum(axis=1).astype(float)
    tested = np.flatnonzero(np.minimum(sizes, total - sizes) >= LEAST)
    signs, p = np.zeros(len(sizes), np.int64), np.ones(len(sizes))
    if np.count_nonzero(totals) < 2 or not len(tested):
        return signs, p
    ranks = np.cumsum(totals) - totals / 2 - total / 2
    variance, third = (totals @ ranks**power / total for power in (2, 3))
    spread = np.sqrt(sizes * (total - sizes) / (total - 1))[tested]
    sums = (table @ ranks)[tested]
    continuity = np.diff(ranks[totals > 0]).min() / 2
    z = (abs(sums) - continuity) / (spread * variance**0.5)
    skew = third / variance**1.5 * (total - 2 * sizes[tested]) / ((total - 2) * spread)
    p[tested] = (2 * _skewed_tail(z, (np.sign(sums) * skew).clip(0))).clip(max=1)
    signs[tested] = np.sign(sums) * holm(p[tested], len(tested))
    return signs, p


def _skewed_tail(z: Floats, skew: Floats) -> Floats:
    """The upper tail of Pearson's type III: a gamma curve with mean 0, variance 1 and this skew."""
    shape = 4 / np.maximum(skew, LEAST_SKEW) ** 2
    gamma = special.gammaincc(shape, (shape + z * shape**0.5).clip(0))
    return np.where(skew < LEAST_SKEW, special.ndtr(-z), gamma)


def excess(count: Ints, size: Ints, holders: Ints, total: Ints | int) -> Floats:
    """Fisher's exact test, one-sided: the chance of so many of `size` among the `holders`."""

    def tail(count: int, size: int, holders: int, total: int) -> float:
        most = min(size, holders)
        # The spread is at most half the root of that, so later terms are lost in rounding.
        last = min(most, max(count, size * holders // total) + int(6 * most**0.5) + 10)
        return np.exp(_log_chance(np.arange(count, last + 1), size, holders, total)).sum()

    cells = (each.tolist() for each in np.broadcast_arrays(count, size, holders, total))
    return np.array(list(map(tail, *cells)), float).clip(max=1)


def _log_chance(count: Ints, size: Ints | int, holders: Ints | int, total: int) -> Floats:
    """The hypergeometric distribution. `scipy.stats` takes longer to import than the tests do."""

    def ways(n: Ints | int, k: Ints | int) -> Floats:
        return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)

    return ways(size, count) + ways(total - size, holders - count) - ways(total, holders)


def excess_test(
    table: sparse.csr_array, totals: Ints, sizes: Ints, total: int, wanted: Bools
) -> tuple[Ints, Ints, Floats]:
    """The cells that hold more than chance explains: their groups, values and p-values.

    `totals`, `sizes` and `total` count the documents of each value, of each group and of all. Each
    test is of those with a value against those without it, so a document may have several.
    """
    cells = table.tocoo()
    groups = np.minimum(sizes, total - sizes) >= LEAST
    values = wanted & (np.minimum(totals, total - totals) >= LEAST)
    tests = int(groups.sum() * values.sum())
    row, column, count = cells.row, cells.col, cells.data
    own = np.flatnonzero(
        groups[row] & values[column] & (count * total > sizes[row] * totals[column])
    )
    # The tail is slow to work out. It is at least its first term, which rules out most cells.
    least = np.exp(_log_chance(count[own], sizes[row[own]], totals[column[own]], total))
    own = own[holm(least, tests)]
    p = excess(count[own], sizes[row[own]], totals[column[own]], total)
    passed = holm(p, tests)
    return row[own[passed]], column[own[passed]], p[passed]
