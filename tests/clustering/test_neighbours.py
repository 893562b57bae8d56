"""Exact neighbours against a full sort, and approximate ones against exact."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport._runtime.arrays import quantise
from purport._runtime.parallel import one_core
from purport.clustering import descent
from purport.clustering.descent import neighbours_among
from purport.clustering.neighbours import best, nearest


@pytest.fixture(scope="module")
def vectors():
    random = np.random.default_rng(0)
    return quantise(np.repeat(random.normal(size=(30, 40)), 50, 0) + random.normal(size=(1500, 40)))


@given(
    width=st.integers(1, 700),
    count=st.integers(1, 40),
    levels=st.sampled_from([1, 2, 10, 10_000]),
    blank=st.sampled_from([0, -np.inf]),
    blanks=st.sampled_from([0, 0.5, 0.99]),
)
def test_best_is_the_start_of_a_stable_sort(width, count, levels, blank, blanks):
    random = np.random.default_rng(width)
    similarities = random.integers(levels, size=(7, width)).astype(np.float32)
    similarities[random.random(similarities.shape) < blanks] = blank
    expected = np.argsort(-similarities, axis=1, kind="stable")[:, :count]
    columns, values = best(similarities, count)
    assert columns.tolist() == expected.tolist()
    assert values.tolist() == np.take_along_axis(similarities, expected, axis=1).tolist()


def test_blocks_of_rows_give_what_the_whole_matrix_does(vectors):
    found, _ = nearest(lambda rows: vectors[rows] @ vectors.T, (1500, 1500), 10)
    assert (found == best(vectors @ vectors.T, 10)[0]).all()


@pytest.fixture
def approximate(monkeypatch):
    """`neighbours_among`, with few enough candidates that a small set is not searched whole."""
    monkeypatch.setattr(descent, "EXACT_DOCUMENTS", 0)
    monkeypatch.setattr(descent, "FIRST_CELLS", 3)
    monkeypatch.setattr(descent, "CANDIDATES", 100)
    return neighbours_among


def test_descent_finds_nearly_all_of_the_nearest(vectors, approximate):
    exact = best(vectors @ vectors.T, 20)[0]
    found, similarities = approximate(vectors, 20)
    assert (found[:, :, None] == exact[:, None, :]).any(axis=2).mean() > 0.95
    assert (similarities == np.take_along_axis(vectors @ vectors.T, found, axis=1)).all()
    with one_core():
        assert (approximate(vectors, 20)[0] == found).all()


@pytest.mark.parametrize("rows", [[0, 1, 2], [0] * 300])
def test_descent_fills_each_row_among_few_or_equal_vectors(vectors, approximate, rows):
    found = approximate(vectors[rows], 50)[0]
    assert [len(set(row)) for row in found.tolist()] == [min(50, len(rows))] * len(rows)
