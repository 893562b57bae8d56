"""Exact neighbours against a full sort, and approximate ones against exact."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport._runtime.arrays import quantise
from purport._runtime.parallel import one_core
from purport.clustering import neighbours
from purport.clustering.neighbours import best, nearest, neighbours_among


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


def test_the_search_graph_finds_nearly_all_of_the_nearest(vectors, monkeypatch):
    exact = neighbours_among(vectors, 20)[0]
    monkeypatch.setattr(neighbours, "EXACT_DOCUMENTS", 100)
    found = neighbours_among(vectors, 20)[0]
    assert 0.95 < (found[:, :, None] == exact[:, None, :]).any(axis=2).mean() < 1


def test_neither_cores_nor_batches_change_what_it_finds(vectors, monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_DOCUMENTS", 100)
    with one_core():
        expected = neighbours_among(vectors, 12)[0]
    assert (neighbours_among(vectors, 12)[0] == expected).all()
    monkeypatch.setattr(neighbours, "BLOCK_VECTORS", 1499)
    assert (neighbours_among(vectors, 12)[0] == expected).all()


@pytest.mark.parametrize("block", [1, 3])
def test_a_search_that_comes_back_short_still_fills_its_row(vectors, monkeypatch, block):
    monkeypatch.setattr(neighbours, "EXACT_DOCUMENTS", 0)
    monkeypatch.setattr(neighbours, "BLOCK_VECTORS", block)
    found = neighbours_among(vectors[:3], 5)[0]
    assert [sorted(set(row)) for row in found.tolist()] == [[0, 1, 2]] * 3
    assert found.shape == (3, 5)
