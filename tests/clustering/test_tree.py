import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from purport._runtime.arrays import unit
from purport.clustering.themes import FEWEST_CLUSTERS, THEMES_PER_ROOT, themes_of


@given(st.integers(FEWEST_CLUSTERS, 60), st.integers(0, 1000))
def test_themes_are_wards_clusters_of_two_or_more(count, seed):
    centres = unit(np.random.default_rng(seed).normal(size=(count, 6)))
    tree = linkage(centres, "ward")
    expected = fcluster(tree, round(THEMES_PER_ROOT * count**0.5), "maxclust")
    themes, others = themes_of(centres), ~np.eye(count, dtype=bool)
    together = (themes[:, None] == themes) & (themes >= 0)
    assert (together == (expected[:, None] == expected))[others].all()


def test_few_clusters_have_no_themes():
    assert set(themes_of(np.eye(FEWEST_CLUSTERS - 1))) == {-1}
