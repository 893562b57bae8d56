"""Temporary: the tone of texts."""

from functools import cache

import numpy as np

from purport import encoder
from purport._runtime.arrays import unit

NEUTRAL = 1 / 3


def _e(texts):
    return encoder.load(encoder.DEFAULT).encode(texts)


@cache
def _d():
    pos = "good great excellent helpful beneficial delicious friendly fair effective wonderful useful perfect love".split()
    neg = "bad terrible harmful dangerous wrong unfair rude useless bland awful waste poor hate".split()
    return unit(_e(pos).mean(0) - _e(neg).mean(0))


def tone(texts):
    return np.tanh(5 * _e(texts) @ _d())


def tone_labels(scores):
    return ["negative" if s < -NEUTRAL else "positive" if s > NEUTRAL else "neutral" for s in scores]
