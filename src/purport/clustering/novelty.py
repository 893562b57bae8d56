"""New themes: arrivals that fit no cluster and resemble each other."""

import numpy as np

from purport.arrays import Floats, Ints


def new_themes(vectors: Floats, similarity: Floats, centres: Floats, known: int, seed: int) -> Ints:
    return np.full(len(vectors), -1)
