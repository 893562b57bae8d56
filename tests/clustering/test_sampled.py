"""Clustering a sample and placing the rest, at sizes lowered to suit a test."""

import numpy as np
import pytest

from purport._runtime.arrays import quantise
from purport.clustering import descent, sampled


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(descent, "EXACT_DOCUMENTS", 300)
    limits = {
        "SAMPLE_DOCUMENTS": 600,
        "BATCH_VECTORS": 500,
        "MOST_CLUSTERS": 10,
        "FEWEST_PARTS": 4,
        "FEW_DOCUMENTS": 200,
    }
    for name, value in limits.items():
        monkeypatch.setattr(sampled, name, value)


def themes(*sizes):
    random = np.random.default_rng(0)
    theme = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = random.normal(size=(len(sizes), 30))
    vectors = centres[theme] + 0.4 * random.normal(size=(len(theme), 30))
    return quantise(vectors).astype(np.float16), theme


@pytest.mark.parametrize("k", [4, None])
def test_the_rest_join_their_themes_and_a_small_one_survives(k):
    vectors, theme = themes(700, 600, 600, 100)
    labels = sampled.cluster(vectors, k, 0)
    assert len(set(zip(theme, labels, strict=True))) == len(set(labels)) == 4


@pytest.mark.parametrize("k", [1, 11, 700, 800])
def test_any_k_gives_that_many_clusters_even_past_the_sample(k):
    vectors, theme = themes(400, 200, 150, 50)
    labels = sampled.cluster(vectors, k, 0)
    assert np.unique(labels).tolist() == list(range(k))
    assert len(set(zip(theme, labels, strict=True))) == max(k, 4)


@pytest.mark.parametrize(("k", "value"), [(3, 0), (3, 1), (300, 1)])
def test_vectors_that_are_all_alike_still_give_k_clusters(k, value):
    labels = sampled.cluster(quantise(np.full((650, 8), value, np.float32)), k, 0)
    assert np.unique(labels).tolist() == list(range(k))
