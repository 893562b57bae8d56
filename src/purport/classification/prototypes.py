"""Each class as the mean of its name and examples, and how well texts fit the nearest of these."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, unit
from purport.classification.features import Features

# The parts of a text's similarity to a class, beside the encoder's 1.
WORD_VECTORS = 0.6
EXACT_WORDS = 0.15
# Similarity is measured in its own standard deviations. Among few texts, this usual one counts too.
USUAL_DEVIATION = 0.15
USUAL_TEXTS = 3
# The neighbours' share in a text's fit: those of a text that fits nothing fit nothing either.
NEIGHBOUR_SHARE = 0.7
# The typical fit is this quantile, which holds while a third of the texts fit some class.
TYPICAL = 0.75
# Among few texts, this many with the usual fit count too.
USUAL_FIT = 0.42
USUAL_FITS = 10
# The least fit that counts is this multiple of this power of the typical one. It falls faster than
# that does, since a broad class such as "world news" is near none of its texts.
LEAST_FIT = 0.65
FIT_POWER = 1.5
# The odds that a text fits grow e times for each such step past the least fit.
FIT_STEP = 0.035


@dataclass(frozen=True)
class Prototypes:
    """A row for each class, of each kind of feature."""

    sentences: Floats
    words: Floats
    weights: sparse.csr_array

    @classmethod
    def of(cls, seen: Features, shares: Floats) -> "Prototypes":
        """From the first rows of `seen`, with these shares in each class."""
        rows = slice(len(shares))
        weights = sparse.csr_array(shares.T) @ seen.weights[rows]
        lengths = np.sqrt(weights.power(2).sum(axis=1)).clip(1e-12)
        sentences, words = (unit(shares.T @ each[rows]) for each in (seen.sentences, seen.words))
        return cls(sentences, words, sparse.diags_array(1 / lengths) @ weights)

    def similarity(self, seen: Features) -> Floats:
        """Of each row to each class, from -1 to 1, by the kinds of feature that the row has."""
        parts = (
            seen.sentences @ self.sentences.T
            + WORD_VECTORS * seen.words @ self.words.T
            + EXACT_WORDS * (seen.weights @ self.weights.T).toarray()
        )
        encoded, worded = (each.any(axis=1, keepdims=True) for each in (seen.sentences, seen.words))
        return (parts / (encoded + WORD_VECTORS * worded + EXACT_WORDS)).astype(np.float32)


def standardised(similarity: Floats) -> Floats:
    usual = USUAL_DEVIATION / (1 + WORD_VECTORS + EXACT_WORDS)
    variance = similarity.var(axis=1).sum() + USUAL_TEXTS * usual**2
    return similarity / np.sqrt(variance / (len(similarity) + USUAL_TEXTS), dtype=np.float32)


def chance_of_fitting(similarity: Floats, links: sparse.csr_array, expected: float = 0) -> Floats:
    """Each text's chance of being in some class, from its similarity to each.

    `links` are among the texts. The typical fit is taken to be at least the `expected` one.
    """
    own = fit = similarity.max(axis=1)
    for _ in range(2):
        fit = own + NEIGHBOUR_SHARE * (links @ fit - links.sum(axis=1) * own)
    typical = np.average([np.quantile(fit, TYPICAL), USUAL_FIT], weights=[len(fit), USUAL_FITS])
    least = LEAST_FIT * max(float(typical), expected, 0) ** FIT_POWER
    return 1 / (1 + np.exp((least - fit) / FIT_STEP))


def expected_fit(seen: Features, targets: Floats, first: int) -> float:
    """The median fit of the examples, which start at `first`, by two-fold cross-validation."""
    row = np.arange(len(targets))
    fits = []
    for fold in (0, 1):
        held = (row >= first) & (row % 2 == fold)
        similarity = Prototypes.of(seen, targets * ~held[:, None]).similarity(seen)
        fits += similarity[row[held]].max(axis=1).tolist()
    return float(np.median(fits))
