import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from purport._runtime.arrays import unit
from purport.report.map_layout import MOST_DISCS, MapLayout, positions


def blobs(centres, sizes, noise=0.3):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    spread = unit(np.random.default_rng(1).standard_normal((len(labels), centres.shape[1])))
    return unit(unit(centres)[labels] + noise * spread).astype(np.float32), labels


def assert_apart(found, labels):
    """A straight line parts each cluster from each other one."""
    groups = [found[labels == label] for label in np.unique(labels)]
    angles = np.linspace(0, 2 * np.pi, 180, endpoint=False)
    along = [group @ np.array([np.cos(angles), np.sin(angles)]) for group in groups]
    tops, bottoms = (np.array([end(each, axis=0) for each in along]) for end in (np.max, np.min))
    for at, top in enumerate(tops):
        assert (top < bottoms[at + 1 :]).any(axis=1).all()


@given(st.lists(st.integers(1, 200), min_size=1, max_size=12), st.sampled_from([0, 0.3, 5]))
def test_clusters_lie_apart_in_the_unit_square_the_same_each_time(sizes, noise):
    centres = np.random.default_rng(len(sizes)).standard_normal((len(sizes), 16))
    vectors, labels = blobs(centres, sizes, noise)
    found = positions(vectors, 7 * labels)
    assert ((found >= 0) & (found <= 1)).all()
    assert np.array_equal(found, positions(vectors, labels))
    assert_apart(found, labels)


def test_many_clusters_lie_apart_too():
    count = MOST_DISCS + 20
    vectors, labels = blobs(np.random.default_rng(0).standard_normal((count, 16)), [4] * count)
    assert_apart(positions(vectors, labels), labels)


def test_related_clusters_are_near():
    families, family = blobs(np.eye(4, 32), [5] * 4, noise=0.6)
    vectors, labels = blobs(families, [30] * 20)
    found = positions(vectors, labels)
    middles = np.array([found[labels == label].mean(axis=0) for label in range(20)])
    nearest = np.argsort(cdist(middles, middles))[:, 1]
    assert (family[nearest] == family).mean() >= 0.9


def test_like_documents_are_near_within_a_cluster():
    vectors, part = blobs(np.eye(3, 32), [40] * 3)
    found = positions(vectors, np.zeros_like(part))
    assert (part[np.argsort(cdist(found, found))[:, 1]] == part).all()


@pytest.mark.parametrize("dimensions", [1, 8])
@pytest.mark.parametrize("labels", [[], [3], [0, 0, 0], [0, 1, 2]])
def test_few_or_identical_documents_each_have_a_place(labels, dimensions):
    found = positions(np.ones((len(labels), dimensions), np.float32), np.array(labels, int))
    assert np.isfinite(found).all()
    assert len(np.unique(found, axis=0)) == len(labels)


@pytest.mark.parametrize("edit", ["rename", "move", "merge", "split", "add"])
def test_an_edit_leaves_the_other_clusters_where_they_were(edit):
    vectors, labels = blobs(np.random.default_rng(0).standard_normal((40, 16)), [25] * 40)
    layout, known = MapLayout(), 975 if edit == "add" else 1000
    before = layout.positions(vectors[:known], labels[:known], range(known))
    rows, cluster = {"move": (3, 1), "merge": (25, 1), "split": (12, 40)}.get(edit, (0, 0))
    labels[:rows] = cluster
    after = layout.positions(vectors, labels, range(1000))
    moves = np.hypot(*(after[:known] - before)[50:].T)
    assert moves.mean() < (1e-5 if edit == "rename" else 0.02)
    assert_apart(after, labels)


@given(st.lists(st.integers(1, 30), min_size=2, max_size=4))
def test_clusters_still_lie_apart_after_any_regrouping(counts):
    vectors, _ = blobs(np.eye(30), [10] * 30)
    layout = MapLayout()
    for count in counts:
        labels = np.random.default_rng(count).permutation(30).repeat(10) % count
        assert_apart(layout.positions(vectors, labels, range(300)), labels)


def test_copies_of_one_text_take_their_share_of_the_map():
    vectors, labels = blobs(np.eye(16)[:2], [400, 100])
    vectors[:400] = vectors[0]
    found = positions(vectors, labels)
    assert np.ptp(found[:400, 0]) > np.ptp(found[400:, 0])
