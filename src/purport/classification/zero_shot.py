"""Classes from their names alone: similarity to each name, then label propagation."""

import numpy as np
import regex

from purport._runtime.arrays import Floats, unit
from purport._runtime.work import Work
from purport.classification.features import Features, fit, matches_word_vectors
from purport.classification.propagation import neighbour_links, softmax
from purport.settings import Settings

# The parts of a text's similarity to a name, beside the encoder's 1.
WORD_VECTORS = 0.6
EXACT_WORDS = 0.15
# Similarity is measured in its own standard deviations. Among few texts, this usual one counts too.
USUAL_DEVIATION = 0.15
USUAL_TEXTS = 3
# The weights of a text's own similarity and of its neighbours' classes, and the rounds.
OWN_WEIGHT = 1.5
NEIGHBOUR_WEIGHT = 8.0
ROUNDS = 10
# How far a name that draws many texts is held back. At 1 all classes would end up the same size;
# at this value one that no text belongs to stays nearly empty.
BALANCE = 0.3
# Neighbours confirm one another, so the final odds are far too sure without this.
TEMPERATURE = 2.0

# Signs and changes of case that join words. Those of C++, C#, AT&T and iPhone do not.
_JOINTS = regex.compile(r"[._/\\|:-]+|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")


def spelled(name: str) -> str:
    """The words of a name such as comp.sys.mac, card_payment_fee or LateDelivery."""
    return " ".join(_JOINTS.sub(" ", name).split()) or name


def from_names(texts: list[str], names: list[str], settings: Settings, work: Work) -> Floats:
    """Each text's chance of being in each class."""
    _, seen = fit(names, texts, settings, work)
    count = len(names)
    if matches_word_vectors(settings.encoder):
        # A name is too short for the encoder to be sure of, so its word vectors count as much.
        seen.sentences[:count] = unit(seen.sentences[:count] + seen.words[:count])
    seen = seen.refined(lambda rough: np.pad(_logits(rough, count), [(count, 0), (0, 0)]), work)
    return softmax(_logits(seen, count) / TEMPERATURE)


def _logits(seen: Features, names: int) -> Floats:
    """For each row after the names'."""
    named, own, texts = slice(names), slice(names, None), len(seen.words) - names
    similarity = (
        seen.sentences[own] @ seen.sentences[named].T
        + WORD_VECTORS * seen.words[own] @ seen.words[named].T
        + EXACT_WORDS * (seen.weights[own] @ seen.weights[named].T).toarray()
    )
    variance = similarity.var(axis=1).sum() + USUAL_TEXTS * USUAL_DEVIATION**2
    similarity *= OWN_WEIGHT / np.sqrt(variance / (texts + USUAL_TEXTS))

    links = neighbour_links(seen.joined(seen.sentences.mean(axis=0))[own], names)
    logits, handicap = similarity, np.zeros(names)
    for _ in range(ROUNDS):
        chances = softmax(logits)
        # One text more in each class, so that a handful of texts are not spread over the classes.
        handicap = BALANCE * (handicap + np.log(chances.sum(axis=0) + 1))
        logits = similarity + NEIGHBOUR_WEIGHT * (links @ chances) - handicap
    return logits
