"""The published algorithms, against slow twins and worked examples."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import purport
from purport._runtime.arrays import unit
from purport._runtime.work import QUIET
from purport.clustering.algorithms import ALGORITHMS, check
from purport.concepts.analysis import analyse
from purport.settings import Settings
from purport.vectors.embedding import Embedding
from purport.vectors.methods import METHODS

IN_ORDER = [name for name, each in ALGORITHMS.items() if each.takes_threshold]
seeds = st.integers(0, 10**6)


def run(algorithm, vectors, k=None, order=None, **options):
    embedding = Embedding(None, None, None, None, vectors, order)
    return ALGORITHMS[algorithm](embedding, k, Settings(algorithm=algorithm, **options)).tolist()


def scattered(seed, count=14):
    random = np.random.default_rng(seed)
    return unit(random.standard_normal((count, 4))), random.permutation(count)


def on_circle(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def least(vectors, threshold):
    """The threshold given, or else the median similarity to the √N-th nearest."""
    nearest = [sorted(vectors @ each, reverse=True)[int(len(vectors) ** 0.5)] for each in vectors]
    return np.median(nearest) - 1e-6 if threshold is None else threshold


def groups(labels):
    return {frozenset(np.flatnonzero(np.equal(labels, label)).tolist()) for label in labels}


@given(seeds, st.integers(1, 14))
def test_ward_merges_the_pair_that_adds_least_variance(seed, k):
    vectors, _ = scattered(seed)

    def error(rows):
        return vectors[list(rows)].var(axis=0).sum() * len(rows)

    clusters = {frozenset([row]) for row in range(len(vectors))}
    while len(clusters) > k:
        a, b = min(combinations(clusters, 2), key=lambda p: error(p[0] | p[1]) - sum(map(error, p)))
        clusters = clusters - {a, b} | {a | b}
    assert groups(run("ward", vectors, k)) == clusters


@given(seeds, st.sampled_from([None, 0.0, 0.7]))
def test_single_pass_joins_the_nearest_centroid(seed, threshold):
    vectors, order = scattered(seed)
    clusters = []
    for row in order.tolist():
        cosines = [unit(vectors[each].sum(axis=0)) @ vectors[row] for each in clusters]
        if max(cosines, default=-1) >= least(vectors, threshold):
            clusters[np.argmax(cosines)].append(row)
        else:
            clusters.append([row])
    found = run("single-pass", vectors, order=order, threshold=threshold)
    assert groups(found) == set(map(frozenset, clusters))


@given(seeds, st.sampled_from([None, 0.0, 0.7]))
def test_knn_joins_the_commonest_cluster_of_five(seed, threshold):
    vectors, order = scattered(seed, 30)
    labels, bar = {}, least(vectors, threshold)
    for row in order.tolist():
        similarity = vectors @ vectors[row]
        near = [at for at in labels if similarity[at] >= bar]
        votes = [labels[at] for at in sorted(near, key=lambda at: -similarity[at])[:5]]
        labels[row] = max(votes, key=votes.count, default=len(set(labels.values())))
    found = run("knn", vectors, order=order, threshold=threshold)
    assert found == [labels[row] for row in range(len(vectors))]


def test_knn_follows_the_majority_and_not_the_nearest():
    assert run("knn", on_circle(0, 5, 90, 50), threshold=0.35) == [0, 0, 1, 0]


@pytest.mark.parametrize("algorithm", [*IN_ORDER, "ward"])
def test_the_size_of_a_block_changes_nothing(algorithm, monkeypatch):
    vectors, order = scattered(0, 40)
    k = None if algorithm in IN_ORDER else 5
    expected = run(algorithm, vectors, k, order)
    monkeypatch.setattr("purport.clustering.similarity_rows.BLOCK_CELLS", 130)
    assert run(algorithm, vectors, k, order) == expected


@given(seeds, st.integers(1, 14))
def test_kmeans_leaves_each_document_with_its_nearest_centre(seed, k):
    vectors, _ = scattered(seed)
    labels = np.array(run("kmeans", vectors, k, seed=seed))
    centres = unit(np.array([vectors[labels == label].sum(axis=0) for label in range(k)]))
    assert (vectors @ centres.T).argmax(axis=1).tolist() == labels.tolist()


@pytest.mark.parametrize("algorithm", ["ward", "kmeans"])
def test_k_is_chosen_when_not_given(algorithm):
    truth = np.repeat(np.arange(4), 25)
    vectors = unit(np.eye(16)[truth] + np.random.default_rng(0).normal(0, 0.08, (100, 16)))
    assert adjusted_rand_score(run(algorithm, vectors.astype(np.float32)), truth) == 1


@pytest.mark.parametrize("algorithm", ["ward", "kmeans"])
def test_k_is_met_when_all_documents_are_alike(algorithm):
    assert set(run(algorithm, on_circle(*[0] * 6), 4)) == {0, 1, 2, 3}


@pytest.mark.parametrize("algorithm", IN_ORDER)
def test_documents_are_taken_in_the_order_of_the_input(algorithm):
    # The bridge has 0.71 with each end, and the ends have nothing in common.
    ends, bridge = ["apples", "pears"], "apples pears"
    options = {"method": "tfidf", "algorithm": algorithm, "threshold": 0.3}
    assert len(purport.cluster([*ends, bridge], **options).clusters) == 2
    assert len(purport.cluster([bridge, *ends], **options).clusters) == 1
    assert len(purport.cluster([bridge, *ends], **options | {"threshold": 0.8}).clusters) == 3


@pytest.mark.parametrize("algorithm", IN_ORDER)
def test_documents_with_nothing_in_common_never_join_by_default(algorithm):
    assert run(algorithm, np.eye(6)) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("algorithm", IN_ORDER)
@pytest.mark.parametrize("method", ["tfidf", "concepts", "hypernyms", "meaning"])
def test_the_default_threshold_neither_scatters_nor_collapses(method, algorithm, tickets):
    texts = list(dict.fromkeys(tickets))[:150]
    embedding = METHODS[method].fit(analyse(texts), Settings(method=method, encoder=None), QUIET)[1]
    sizes = np.bincount(ALGORITHMS[algorithm](embedding, None, Settings()))
    assert len(sizes) < len(texts) / 3
    assert sizes.max() < len(texts) / 2


@pytest.mark.parametrize("method", METHODS)
def test_every_method_works_with_every_algorithm(method, tickets):
    settings = Settings(method=method, encoder=None)
    for texts in ([*tickets[:12], "of the", "大雨"], ["of the", "?"], tickets[:1]):
        embedding = METHODS[method].fit(analyse(texts), settings, QUIET)[1]
        for name, algorithm in ALGORITHMS.items():
            for k in [None] if name in IN_ORDER else [None, min(3, len(texts))]:
                labels = algorithm(embedding, k, replace(settings, algorithm=name))
                assert len(labels) == len(texts)
                assert set(labels.tolist()) == set(range(k or labels.max() + 1))


@pytest.mark.parametrize(
    ("options", "k", "documents", "message"),
    [
        ({"algorithm": "k-means"}, None, 9, "Did you mean 'kmeans'"),
        ({"algorithm": "knn"}, 3, 9, "Leave k out"),
        ({"algorithm": "single-pass"}, 3, 9, "Leave k out"),
        ({"algorithm": "ward", "threshold": 0.3}, None, 9, "takes no threshold"),
        ({"algorithm": "knn", "threshold": 35}, None, 9, "from 0 to 1"),
        ({"algorithm": "knn", "threshold": float("nan")}, None, 9, "from 0 to 1"),
        ({"algorithm": "knn"}, None, 10**6, "at most 100,000"),
        ({"algorithm": "ward"}, 3, 10**6, r"8,000\.0 GB for 1,000,000"),
    ],
)
def test_what_cannot_work_is_refused(options, k, documents, message):
    with pytest.raises(purport.InputError, match=message):
        check(Settings(**options), k, documents)
