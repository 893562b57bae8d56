"""Classes from their names alone: similarity to each name, then label propagation."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats
from purport._runtime.work import Work
from purport.classification.classes import Classes
from purport.classification.features import Features, fit
from purport.classification.propagation import neighbour_links, softmax
from purport.classification.prototypes import Prototypes, chance_of_fitting, standardised
from purport.settings import Settings

# The weights of a text's own similarity and of its neighbours' classes, and the rounds.
OWN_WEIGHT = 1.5
NEIGHBOUR_WEIGHT = 8.0
ROUNDS = 10
# How far a name that draws many texts is held back. At 1 all classes would end up the same size;
# at this value one that no text belongs to stays nearly empty.
BALANCE = 0.3
# Neighbours confirm one another, so the final odds are far too sure without this.
TEMPERATURE = 2.0


def from_names(
    batches: list[list[str]], classes: Classes, settings: Settings, work: Work
) -> Iterator[tuple[Floats, Floats]]:
    """For each batch, each text's chance of each class if it is in any, and that it is in any."""
    count = len(classes.names)

    def judge(seen: Features) -> Floats:
        return np.pad(_judged(seen, classes)[0], [(count, 0), (0, 0)])

    for batch in batches:
        _, seen = fit(classes, batch, settings, work)
        logits, similarity, links = _judged(seen.refined(judge, work), classes)
        yield softmax(logits / TEMPERATURE), chance_of_fitting(similarity, links)


def _judged(seen: Features, classes: Classes) -> tuple[Floats, Floats, sparse.csr_array]:
    """For each row after the names': its logits, its similarities and its links to the others."""
    count = len(classes.names)
    similarity = Prototypes.of(seen, classes.targets).similarity(seen)[count:]
    links = neighbour_links(seen.joined(seen.sentences.mean(axis=0))[count:], count)
    own = logits = OWN_WEIGHT * standardised(similarity)
    handicap = np.zeros(count)
    for _ in range(ROUNDS):
        chances = softmax(logits)
        # One text more in each class, so that a handful of texts are not spread over the classes.
        handicap = BALANCE * (handicap + np.log(chances.sum(axis=0) + 1))
        logits = own + NEIGHBOUR_WEIGHT * (links @ chances) - handicap
    return logits, similarity, links
