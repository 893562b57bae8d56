"""The tests against SciPy's own, and their false alarms and power by simulation."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from purport.columns.dates import Dates, day_number
from purport.columns.values import Values, membership
from purport.findings import significance
from purport.findings.by_value import differences
from purport.findings.groups import Groups
from purport.findings.over_time import trends
from purport.findings.significance import ALPHA, excess_test, trend_test


def grouped(labels):
    count, k = len(labels), labels.max() + 1
    members, texts = membership(labels, np.arange(count), (k, count)), np.arange(count, dtype="u8")
    names = list(map(str, range(k)))
    return Groups(names, names, list(range(k)), np.ones(k, bool), members, texts)


def over_a_year(labels, days):
    days = days + day_number(date(2025, 1, 1))
    return trends(grouped(labels), Dates(np.arange(len(days)), days, days, 0, [], []), "date", None)


def test_the_trend_test_is_mann_whitney_where_periods_are_even():
    table = np.array([[10, 14, 19, 30], [90, 86, 81, 70]])
    expected = stats.mannwhitneyu(*(np.repeat(range(4), row) for row in table), False).pvalue
    signs, p = trend_test(sparse.csr_array(table), table.sum(axis=0))
    assert signs.tolist() == [1, -1]
    assert expected <= p[0] == pytest.approx(expected, rel=0.3)


@pytest.mark.parametrize("seed", range(5))
def test_the_cells_are_those_of_fisher_and_holm(seed):
    random = np.random.default_rng(seed)
    table = random.poisson(random.gamma(4, 5, (6, 4)))
    p = {}
    for row, column in np.ndindex(table.shape):
        a, size, holders = table[row, column], table[row].sum(), table[:, column].sum()
        square = [[a, size - a], [holders - a, table.sum() - size - holders + a]]
        p[row, column] = stats.fisher_exact(square, "greater").pvalue
    order = sorted(p, key=p.get)
    passed = next(at for at, cell in enumerate(order) if p[cell] > ALPHA / (len(p) - at))
    sums = table.sum(axis=0), table.sum(axis=1), table.sum()
    rows, columns, _ = excess_test(sparse.csr_array(table), *sums, np.ones(4, bool))
    assert set(zip(rows, columns, strict=True)) == set(order[:passed])


def test_shuffled_columns_give_next_to_nothing():
    random, alarms = np.random.default_rng(0), np.zeros(2)
    for _ in range(300):
        labels, days = random.zipf(1.5, 1000) % 40, random.integers(0, 365, 1000)
        found = differences(grouped(labels), Values(list("abcdefg"), days % 7), "group")
        alarms += bool(over_a_year(labels, days).findings), bool(found)
    assert (alarms <= 0.05 * 300).all()


def test_a_share_that_doubles_from_a_tenth_is_found():
    random, found = np.random.default_rng(0), 0
    for _ in range(200):
        days = random.integers(0, 365, 3000)
        inside = random.random(3000) < 0.1 * (1 + days / 364)
        labels = np.where(inside, 0, random.integers(1, 20, 3000))
        found += over_a_year(labels, days)[0].direction == "rising"
    assert found >= 0.88 * 200


def test_growing_counts_and_a_passing_peak_are_no_trend():
    days = np.repeat(np.arange(365), np.arange(365) // 30 + 1)
    labels = np.arange(len(days)) % 5
    assert over_a_year(labels, days).findings == []
    days = np.repeat(np.arange(365), 10)
    labels = np.where((days > 215) & (days < 245), 0, np.arange(len(days)) % 10)
    assert over_a_year(labels, days)[0].direction is None


@given(st.data(), st.integers(1, 100_000))
def test_the_tails_are_those_of_scipy(data, total):
    size, holders = (data.draw(st.integers(0, total)) for _ in range(2))
    counts = np.array([0, size * holders // total, min(size, holders)])
    expected = stats.hypergeom.sf(counts - 1, total, size, holders)
    assert significance.excess(counts, size, holders, total) == pytest.approx(expected, rel=1e-6)
    z, skew = np.linspace(-2, 8, 6), np.full(6, data.draw(st.sampled_from([0, 1e-3, 0.3, 2.5])))
    assert significance._skewed_tail(z, skew) == pytest.approx(stats.pearson3.sf(z, skew), rel=1e-6)
