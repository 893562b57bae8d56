"""The view that the user's vocabulary gives: a document's terms, and all that stand above them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, quantise, unit
from purport._runtime.serialise import tagged
from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import Analysis
from purport.vectors.default.weighting import TITLE_WEIGHT
from purport.vectors.embedding import Credit, Embedding, Space
from purport.vectors.projection import main_directions, unit_rows
from purport.vocabulary import Matches, Vocabulary

DIMENSIONS = 40
# A term weighs more by this power of the number of its kinds. By idf alone the leaves would decide,
# and the words show those already.
BREADTH = 0.25
# A term speaks for this many of a document's content words: an abstract's worth.
WORDS_PER_TERM = 100
# The penalty of the ridge regression that predicts the view from the others.
RIDGE = 1.0


@tagged("with terms")
@dataclass(frozen=True)
class WithTerms:
    """A space, with the vocabulary's view after its own."""

    space: Space
    vocabulary: Vocabulary
    terms: Ints
    """Those that two or more documents hold, or hold a kind of. Sorted."""
    directions: Floats
    """A row for each, times its weight."""
    centre: Floats
    prediction: Floats
    """From the other views to this one, so that a document without a term has a place too."""
    weight: float

    def embed(self, analysis: Analysis, work: Work = QUIET) -> Embedding:
        embedding = self.space.embed(analysis, work)
        found = matches(self.vocabulary, embedding)
        return self._joined(embedding, _counts(self.vocabulary, embedding, found))

    def credit(self, embedding: Embedding, document: int, target: Floats) -> Credit:
        width, concepts = len(self.prediction), embedding.concepts
        others = replace(embedding, vectors=embedding.vectors[:, :width])
        credit = self.space.credit(others, document, target[:width])
        part = float(embedding.vectors[document, width:] @ target[width:])
        # The words of its terms share that part, or else all its words do.
        words, start = embedding.analysis.words, concepts.occurrences.start
        in_term = matches(self.vocabulary, embedding).covered(embedding.analysis.tokens)
        own = words.document[start] == document
        if (own & in_term[words.token[start]]).any():
            own &= in_term[words.token[start]]
        shares = np.bincount(concepts.concept[own], minlength=len(concepts.keys))
        by_concept = credit.concepts + part * shares / max(1, shares.sum())
        return Credit(credit.views | {"vocabulary": part}, by_concept)

    def _joined(self, embedding: Embedding, counts: sparse.csr_array) -> Embedding:
        own = _centred(_placed(counts[:, self.terms], self.directions), self.centre)
        # In float64 the product with quantised vectors is exact, and so the same in any batch.
        view = unit(own + unit(embedding.vectors @ self.prediction.astype(np.float64)))
        vectors = quantise(np.hstack([embedding.vectors, self.weight * view], dtype=np.float32))
        return replace(embedding, vectors=vectors)


def matches(vocabulary: Vocabulary, embedding: Embedding) -> Matches:
    """Those that hold a word which counts: no stop word of the user's, and no boilerplate."""
    found = vocabulary.phrases.find(embedding.analysis.tokens)
    counted = embedding.analysis.words.token[~embedding.boilerplate]
    kept = np.searchsorted(counted, found.end) > np.searchsorted(counted, found.start)
    return found.where(kept)


def with_terms(
    space: Space, embedding: Embedding, vocabulary: Vocabulary, seed: int
) -> tuple[Space, Embedding]:
    """They stay as they are if no two documents share a term."""
    found = matches(vocabulary, embedding)
    counts, others = _counts(vocabulary, embedding, found), embedding.vectors
    documents, df = len(others), np.bincount(counts.indices, minlength=len(vocabulary))
    if not len(terms := np.flatnonzero(df > 1)):
        return space, embedding
    kinds = np.bincount(vocabulary.ancestors(np.flatnonzero(df))[1])[terms]
    worth = (np.log((1 + documents) / df[terms]) * kinds**BREADTH).astype(np.float32)
    weights = unit_rows(counts[:, terms] @ sparse.diags_array(worth))
    directions = (worth[:, None] * main_directions(weights, DIMENSIONS, seed)).astype(np.float16)
    placed = _placed(counts[:, terms], directions)
    holders = np.count_nonzero(placed.any(axis=1))
    centre = placed.sum(axis=0) / np.float32(holders + 1)
    gram = others.T @ others + RIDGE * np.eye(others.shape[1], dtype=np.float32)
    prediction = np.linalg.solve(gram, others.T @ _centred(placed, centre)).astype(np.float16)
    weight = float(np.sqrt(_coverage(embedding, found) * _evenness(vocabulary, found)))
    joined = WithTerms(space, vocabulary, terms, directions, centre, prediction, weight)
    return joined, joined._joined(embedding, counts)


def _coverage(embedding: Embedding, found: Matches) -> float:
    """The share of the documents that hold a term. A long one counts in part, if it holds few."""
    words = embedding.analysis.words.document
    held, length = (
        np.bincount(each, None, len(embedding.vectors)) for each in (found.document, words)
    )
    return float(np.minimum(1, held * WORDS_PER_TERM / length.clip(1)).mean())


def _evenness(vocabulary: Vocabulary, found: Matches) -> float:
    """The entropy of the matched phrases, as a share of the most that it could be.

    A vocabulary of another field matches by chance, and mostly one or two words: "mln" in business
    news is no disease. The view is weighed by this, so that it then decides nothing.
    """
    uses = np.unique(found.phrase, return_counts=True)[1]
    shares, most = uses / uses.sum(), min(uses.sum(), np.sum(vocabulary.phrases.values >= 0))
    return float(shares @ np.log(1 / shares) / np.log(max(2, most)))


def _counts(vocabulary: Vocabulary, embedding: Embedding, found: Matches) -> sparse.csr_array:
    """Documents by terms: ln(1 + the uses of the term and of its kinds)."""
    tokens = embedding.analysis.tokens
    in_title = found.start < tokens.sentences[tokens.documents[found.document] + 1]
    terms, column = np.unique(found.value, return_inverse=True)
    cells = (1 + TITLE_WEIGHT * in_title, (found.document, column))
    uses = sparse.csr_array(cells, (len(embedding.vectors), len(terms)), np.float32)
    below, above, _ = vocabulary.ancestors(terms)
    links = (np.ones(len(below), np.float32), (below, above))
    counts = (uses @ sparse.csr_array(links, (len(terms), len(vocabulary)))).log1p()
    counts.sort_indices()
    return counts


def _placed(counts: sparse.csr_array, directions: Floats) -> Floats:
    return unit(counts @ directions.astype(np.float32))


def _centred(placed: Floats, centre: Floats) -> Floats:
    return unit(placed - centre) * placed.any(axis=1, keepdims=True)
