import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_score

from purport._runtime.arrays import quantise, unit
from purport._runtime.parallel import one_blas_thread, one_core
from purport.clustering.agglomerate import levels
from purport.clustering.centres import sums_of
from purport.clustering.graph import cluster_vectors
from purport.clustering.knn_graph import neighbours_of
from purport.clustering.select_k import _silhouette
from purport.clustering.subclusters import subclusters_of
from purport.clustering.themes import joined


def blobs(sizes, seed=0, noise=0.12):
    random = np.random.default_rng(seed)
    classes = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = unit(random.standard_normal((len(sizes), 96)))
    return quantise(centres[classes] + noise * random.standard_normal((len(classes), 96))), classes


@pytest.mark.parametrize("sizes", [[60] * 2, [50] * 6, [20] * 40, [300, 100, 60, 40, 30]])
def test_plain_groups_are_found_with_k_given_or_not(sizes):
    vectors, classes = blobs(sizes)
    assert adjusted_rand_score(classes, cluster_vectors(vectors, len(sizes))) > 0.97
    assert adjusted_rand_score(classes, cluster_vectors(vectors)) > 0.97


@given(st.integers(2, 16), st.integers(15, 50), st.integers(0, 1000))
def test_no_plain_group_is_split(groups, size, seed):
    vectors, _ = blobs([size] * groups, seed, noise=0.08)
    assert cluster_vectors(vectors).max() + 1 == groups


def test_a_hub_gives_up_its_place_to_a_neighbour_nearly_as_near():
    # The hub, 1, is nearest to 0 by a little, but is as near to all of 3 to 14.
    similarity = np.eye(15, dtype=np.float32)
    similarity[1, 3:] = similarity[3:, 1] = 0.5
    similarity[0, 1:3] = similarity[1:3, 0] = 0.5, 0.48
    found = neighbours_of(similarity, 3, lambda rows: similarity[rows])
    assert found[0].tolist() == [0, 2, 1]


def test_the_seed_leaves_no_mark_on_plain_groups():
    vectors, _ = blobs([40] * 12)
    assert adjusted_rand_score(*(cluster_vectors(vectors, seed=seed) for seed in (1, 2))) == 1


@given(st.integers(2, 40), st.integers(1, 40), st.integers(1, 5))
def test_every_rung_is_coarser_and_has_no_empty_cluster(count, fewest, different):
    fewest = min(fewest, count)
    points = blobs([different])[0][np.arange(count) % different]  # many equal points
    sizes = [np.bincount(labels) for labels in levels(lambda _: points, count, fewest, 0)]
    assert all(each.all() for each in sizes)
    assert (np.diff([len(each) for each in sizes]) < 0).all()
    assert len(sizes[-1]) == fewest


@given(st.integers(0, 1000))
def test_the_silhouette_is_rousseeuws(seed):
    vectors, classes = blobs([1, 7, 12, 20], seed, noise=0.3)
    expected = silhouette_score(vectors, classes, metric="cosine")
    assert _silhouette(unit(vectors), classes) == pytest.approx(expected, abs=1e-4)


def test_the_levels_of_nested_groups_are_found():
    random = np.random.default_rng(0)
    fine = random.permutation(np.arange(27).repeat(25))
    classes = [fine // 9, fine // 3, fine]
    parts = [unit(random.standard_normal((27, 96)))[each] for each in classes]
    noise = 0.1 * random.standard_normal((len(fine), 96))
    vectors = quantise(parts[0] + 1.2 * parts[1] + 0.5 * parts[2] + noise)
    labels = cluster_vectors(vectors)
    broad = joined(sums_of(vectors, labels), 3)[labels]
    found = broad, labels, subclusters_of(vectors, labels, 0)[0]
    for true, own in zip(classes, found, strict=True):
        assert adjusted_rand_score(true, own) > 0.8


@given(st.integers(1, 40), st.integers(1, 12))
def test_subclusters_lie_within_clusters_and_are_never_alone(count, different):
    vectors = blobs([different])[0][np.arange(count) % different]
    labels = cluster_vectors(vectors)
    found, homes = subclusters_of(vectors, labels, 0)
    assert (np.isin(labels, homes) == (found >= 0)).all()
    assert (homes[found[found >= 0]] == labels[found >= 0]).all()
    assert 1 not in np.bincount(homes)


@one_blas_thread()
def test_the_cores_do_not_change_a_large_clustering():
    vectors, classes = blobs([700] * 8)
    labels = cluster_vectors(vectors)
    assert adjusted_rand_score(classes, labels) > 0.97
    with one_core():
        assert (cluster_vectors(vectors) == labels).all()
