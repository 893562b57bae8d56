"""Join the signals of a query's candidates into one score, with weights that the query sets."""

from typing import NamedTuple

import numpy as np

from purport._runtime.arrays import Floats, Ints

# The best candidates, among which a signal's spread is measured and neighbours are sought.
POOL = 48
# Added to each spread, so that a signal that hardly varies is not magnified.
LEAST_SPREAD = 0.015
# A neighbour counts e to the power of this, times its cosine's standard score.
NEIGHBOUR_SHARPNESS = 2.0


class Weights(NamedTuple):
    """What one standard deviation of each signal is worth, and what neighbours add."""

    words: float = 0.46
    meaning: float = 0.6
    sentence: float = 0.47
    opening: float = 0.26
    pairs: float = 0.26
    neighbours: float = 0.38
    """The part of its neighbours' mean score that a text gains."""
    lift: float = 0.4
    """The further part that it gains of their lead over it. A lone answer loses nothing by it."""


WEIGHTS = Weights()


def weighted(signals: Floats, among: list[Ints], weights: Weights = WEIGHTS) -> Floats:
    """The weighted mean of the first few signals, each a row of values from 0 to 1.

    Each weight is divided by the signal's standard deviation `among` its best candidates. Cosines
    spread widely in one collection and narrowly in another, and BM25 differs so by the query.
    """
    spreads = np.array([signal[rows].std() for signal, rows in zip(signals, among, strict=True)])
    parts = np.array(weights[: len(signals)]) / (spreads + LEAST_SPREAD) * signals.any(axis=1)
    return parts @ signals / max(parts.sum(), 1e-9)


def neighbourhoods(vectors: Floats, pool: Ints) -> Floats:
    """For each candidate, the share of each text of the pool in its neighbours' mean."""
    if len(pool) < 2:
        return np.ones((len(vectors), len(pool)))
    cosines = (vectors @ vectors[pool].T).astype(np.float64)
    spread = cosines[pool][~np.eye(len(pool), dtype=bool)].std() + LEAST_SPREAD
    cosines[pool, np.arange(len(pool))] = -np.inf
    shares = np.exp(NEIGHBOUR_SHARPNESS * (cosines - cosines.max(axis=1, keepdims=True)) / spread)
    return shares / shares.sum(axis=1, keepdims=True)


def smoothed(scores: Floats, around: Floats, weights: Weights = WEIGHTS) -> Floats:
    """Texts that are alike tend to answer the same query, so each gains by the scores `around`."""
    gain = weights.neighbours * around + weights.lift * (around - scores).clip(0)
    return (scores + gain) / (1 + weights.neighbours) * (scores > 0)
