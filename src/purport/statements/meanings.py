"""The bundled encoder's vectors of wordings and sentences, and their tones."""

from collections.abc import Sequence

import numpy as np

from purport import encoder
from purport._runtime.arrays import Floats, unit

# Word pieces that are read of a sentence.
PIECES = 48


def encoded(texts: Sequence[str]) -> Floats:
    return encoder.load(encoder.DEFAULT).encode(texts, PIECES)


from functools import cache


@cache
def _d():
    pos = "good great excellent helpful beneficial delicious friendly fair effective wonderful useful perfect love".split()
    neg = "bad terrible harmful dangerous wrong unfair rude useless bland awful waste poor hate".split()
    return unit(encoded(pos).mean(0) - encoded(neg).mean(0))


def tones_of(vectors):
    return np.tanh(5 * vectors @ _d())
