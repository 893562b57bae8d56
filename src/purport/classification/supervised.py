"""Classes from labelled examples, and any names: logistic regression, then label propagation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, unit
from purport._runtime.work import Work
from purport.classification.classes import Classes
from purport.classification.features import Features, fit
from purport.classification.propagation import neighbour_links, softmax
from purport.classification.prototypes import (
    Prototypes,
    chance_of_fitting,
    expected_fit,
    standardised,
)
from purport.settings import Settings

# The inverse of the penalty on squared coefficients (scikit-learn's C).
C = 20.0
# The dense vectors' scale beside the concept weights' 1.
DENSE = 1.4
# Steps of accelerated descent. With many examples they end early, which only adds to the penalty.
STEPS = 60
# The weight of the neighbours' classes beside the model's odds, and the rounds of propagation.
NEIGHBOUR_WEIGHT = 4.0
ROUNDS = 4
# Neighbours confirm one another, so the final odds are too sure without this.
TEMPERATURE = 1.4
# The examples that serve as neighbours. Any leading part of them is a fair sample.
NEAR_EXAMPLES = 4000


@dataclass(frozen=True)
class DesignMatrix:
    """Dense and sparse columns side by side, and a last dense one that is constant."""

    dense: Floats
    weights: sparse.csr_array

    @classmethod
    def of(cls, vectors: Floats, weights: sparse.csr_array) -> "DesignMatrix":
        return cls(np.pad(DENSE * vectors, [(0, 0), (0, 1)], constant_values=0.2), weights)

    def times(self, coefficients: Floats) -> Floats:
        width = self.dense.shape[1]
        return self.dense @ coefficients[:width] + self.weights @ coefficients[width:]

    def transposed_times(self, values: Floats) -> Floats:
        return np.vstack([self.dense.T @ values, self.weights.T @ values])


def from_examples(
    batches: list[list[str]], classes: Classes, settings: Settings, work: Work
) -> Iterator[tuple[Floats, Floats]]:
    """For each batch, each text's chance of each class if it is in any, and that it is in any."""
    targets, names = classes.targets, len(classes.names)
    count = len(targets)
    extractor, seen = fit(classes, batches[0], settings, work)
    centre = seen.sentences.sum(axis=0) / (len(seen.sentences) + 1)
    vectors, weights = seen.joined(centre)[:count], seen.weights[:count]
    used = np.unique(weights.indices)
    work.progress("Learning", 0, 1)
    coefficients = regress(DesignMatrix.of(vectors, weights[:, used]), targets)
    near, known = vectors[:NEAR_EXAMPLES], targets[:NEAR_EXAMPLES]
    prototypes, expected = Prototypes.of(seen, targets), expected_fit(seen, known, names)
    # A class that has a name goes by that here, and any other by its examples.
    shares = np.vstack([targets[:names], targets[names:] * ~targets[:names].any(axis=0)])
    named = Prototypes.of(seen, shares)
    usual = named.similarity(seen).mean(axis=0) if names else 0

    def judge(seen: Features) -> Floats:
        logits = DesignMatrix.of(seen.joined(centre), seen.weights[:, used]).times(coefficients)
        if names:
            # How many examples a code book lists for a class tells nothing of how common it is.
            logits += standardised(named.similarity(seen) - usual) - np.log(targets.sum(axis=0))
        return logits

    for at, batch in enumerate(batches):
        seen = (extractor.transform(batch, work) if at else seen).refined(judge, work)
        rows = slice(-len(batch), None)
        own = logits = judge(seen)[rows]
        vectors = np.vstack([near, seen.joined(centre)[rows]])
        links = neighbour_links(vectors, targets.shape[1])[len(near) :]
        for _ in range(ROUNDS):
            logits = own + NEIGHBOUR_WEIGHT * (links @ np.vstack([known, softmax(logits)]))
        similarity = prototypes.similarity(seen)[rows]
        fitting = chance_of_fitting(similarity, links[:, len(near) :], expected)
        yield softmax(logits / TEMPERATURE), fitting


def regress(rows: DesignMatrix, targets: Floats) -> Floats:
    """The coefficients of a multinomial logistic regression, by Nesterov's method.

    scikit-learn's L-BFGS takes over twice as long, besides its import, and holds twenty sets of
    coefficients where this holds two.
    """
    direction = np.random.default_rng(0).random((len(targets), 1), np.float32)
    for _ in range(12):
        direction = rows.times(rows.transposed_times(unit(direction.T).T))
    # The loss curves at most half as sharply as the rows' largest squared singular value.
    rate = 1 / (float(np.linalg.norm(direction)) / 2 + 1 / C)
    coefficients = ahead = np.zeros_like(rows.transposed_times(targets))
    for step in range(STEPS):
        slope = rows.transposed_times(softmax(rows.times(ahead)) - targets) + ahead / C
        moved = ahead - rate * slope
        coefficients, ahead = moved, moved + step / (step + 3) * (moved - coefficients)
    return coefficients
