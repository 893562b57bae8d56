"""Classes from their names alone: similarity to each name, label propagation, and feedback."""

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
# The share of a text's similarity that is to the texts first put in a class, and not to its name.
FEEDBACK = 0.6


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
    """For each row after the names': its logits, its similarities and its links to the others.

    The texts that first fit a name are added to its prototype (Rocchio's feedback), since a broad
    name such as "sport" is near none of them.
    """
    count = len(classes.names)
    named = Prototypes.of(seen, classes.targets).similarity(seen)[count:]
    links = neighbour_links(seen.joined(seen.sentences.mean(axis=0))[count:], count)
    chances = softmax(_propagated(named, links) / TEMPERATURE)
    fit = chance_of_fitting(named, links) * named.max(axis=1).clip(0)
    shares = chances * (chances == chances.max(axis=1, keepdims=True)) * fit[:, None]
    prototypes = Prototypes.of(seen, np.vstack([classes.targets, shares], dtype=np.float32))
    similarity = prototypes.similarity(seen)[count:]
    return _propagated(named + FEEDBACK * (similarity - named), links), similarity, links


def _propagated(similarity: Floats, links: sparse.csr_array) -> Floats:
    own = logits = OWN_WEIGHT * standardised(similarity)
    handicap = np.zeros(similarity.shape[1])
    for _ in range(ROUNDS):
        chances = softmax(logits)
        # One text more in each class, so that a handful of texts are not spread over the classes.
        handicap = BALANCE * (handicap + np.log(chances.sum(axis=0) + 1))
        logits = own + NEIGHBOUR_WEIGHT * (links @ chances) - handicap
    return logits
