from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from purport.roles import ROLES
from purport.roles.spans import BETWEEN, FURTHER, NEAREST, Arguments, best_tags, to_frames


def best_of_all_paths(logs):
    paths = [
        path
        for path in product((BETWEEN, NEAREST, FURTHER), repeat=logs.shape[1])
        if (BETWEEN, FURTHER) not in pairwise((BETWEEN, *path))
    ]
    return max(paths, key=lambda path: sum(logs[tag - BETWEEN, at] for at, tag in enumerate(path)))


@given(st.integers(0, 2**32), st.integers(1, 6))
def test_viterbi_finds_the_best_of_all_paths(seed, steps):
    logs = np.random.default_rng(seed).normal(size=(3, steps, 4))
    found = best_tags(*logs)
    for walk in range(4):
        assert tuple(found[:, walk]) == best_of_all_paths(logs[:, :, walk])


def test_a_verb_keeps_likely_arguments_and_one_of_each_numbered_role():
    roles = ["ARG1", "ARGM-TMP", "ARG1", "ARGM-TMP", "ARG0"]
    start = np.array([0, 5, 3, 1, 4])
    found = Arguments(
        predicate=np.full(5, 2),
        role=np.array([ROLES.index(role) for role in roles]),
        start=start,
        end=start + 1,
        probability=np.array([0.8, 0.9, 0.95, 0.7, 0.05]),
    )
    frames = to_frames(np.array([6, 2]), [found], np.zeros(7, np.uint8))
    assert frames.predicate.tolist() == [2, 6]
    assert frames.spans.tolist() == [0, 3, 3]
    assert frames.start.tolist() == [1, 3, 5]
