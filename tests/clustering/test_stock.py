import numpy as np

from purport._runtime.arrays import quantise
from purport.clustering.stock import with_stock_answers


def test_two_repeated_answers_that_only_have_each_other_are_parted():
    texts = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0.3, 1]]
    vectors = quantise(np.repeat(texts, [200, 200, 1, 1], axis=0))
    found, copies = np.repeat([0, 1, 2], [200, 200, 2]), np.repeat([1, 8], [400, 2])
    labels = with_stock_answers(lambda *_: found.copy(), vectors, None, copies)
    assert np.bincount(labels).tolist() == [200, 200, 1, 1]
