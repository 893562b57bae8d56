from itertools import accumulate, groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from purport._runtime.arrays import running_sums, split_by_cost


@given(st.lists(st.integers(0, 2**64 - 1)))
def test_running_sums_wrap_around(keys):
    expected = [total % 2**64 for total in accumulate(keys, initial=0)]
    assert running_sums(np.array(keys, np.uint64)).tolist() == expected


@given(st.lists(st.integers(0, 20)), st.integers(1, 30))
def test_runs_are_cut_where_the_cost_passes_a_multiple(costs, size):
    totals = list(accumulate(costs))
    expected = [list(run) for _, run in groupby(range(len(costs)), lambda at: totals[at] // size)]
    runs = split_by_cost(np.arange(len(costs)), np.array(costs, int), size)
    assert [run.tolist() for run in runs] == (expected or [[]])
