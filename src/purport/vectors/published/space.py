"""What the published methods share: from a rule for weighing concepts to a space.

`ExactEmbedding` gives a method's similarity, among the documents of one batch. Its low-rank vectors
stand in for it where a dot product is needed: to place new documents, and to average neighbours.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse

from purport._runtime import serialise
from purport._runtime.arrays import Floats, Ints, Keys, lookup, quantise
from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import Analysis
from purport.concepts.counts import Concepts
from purport.vectors.embedding import Credit, Embedding
from purport.vectors.projection import main_directions, unit_rows
from purport.vectors.published.length_factor import ConceptSimilarity

DIMENSIONS = 100
# The commonest concepts get a direction, which bounds a saved space at 10 MB. The rest are nearly
# all held by one document, and still count in the exact similarities.
MOST_DIRECTIONS = 50_000
# Documents whose similarities are factored. Ten for each dimension settle the factors.
FACTORED_DOCUMENTS = 1000


@serialise.tagged("document frequencies")
@dataclass(frozen=True)
class Frequencies:
    """The df of the concepts that two or more of a corpus's documents hold, sorted by key."""

    keys: Keys
    df: Ints
    documents: int


def idf(concepts: Concepts, corpus: Frequencies | None) -> Floats:
    """`log(1 + N/df)` for each entry of tf. A concept that `corpus` lacks has a df of 1."""
    if corpus is None:
        documents, df = concepts.tf.shape[0], concepts.df
    else:
        documents, df = (
            corpus.documents,
            np.append(corpus.df, 1)[lookup(corpus.keys, concepts.keys)],
        )
    return np.log1p(documents / df).astype(np.float32)[concepts.tf.indices]


def with_data(matrix: sparse.csr_array, data: Floats) -> sparse.csr_array:
    """A matrix with the same entries and these values."""
    return sparse.csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


@serialise.tagged("weighed concepts")
@dataclass(frozen=True)
class Weighed:
    """A batch's concepts and their weights `w`."""

    analysis: Analysis
    concepts: Concepts
    w: Floats
    """For each entry of `concepts.tf`."""
    length_factor: Floats | None = None
    """`l/Lv` for each entry, if the similarity has it. Otherwise the similarity is the cosine."""
    added: Mapping[int, str] = field(default_factory=dict)
    """By key, the words of concepts that the documents may never write."""

    @cached_property
    def weights(self) -> sparse.csr_array:
        return with_data(self.concepts.tf, self.w)

    @cached_property
    def features(self) -> sparse.csr_array:
        """Unit rows whose products are the similarities, or a step from them."""
        if self.length_factor is None:
            return unit_rows(self.weights)
        return unit_rows(with_data(self.weights, self.w * np.sqrt(self.length_factor)))


class Rule(Protocol):
    """How a method weighs concepts. Like a `Space`, it is a frozen dataclass without text."""

    def weigh(self, analysis: Analysis, corpus: Frequencies | None, work: Work) -> Weighed:
        """Without `corpus`, the batch is the corpus."""


@serialise.tagged("exact embedding")
@dataclass(frozen=True, kw_only=True)
class ExactEmbedding(Embedding):
    """Documents with a published method's own similarities."""

    weighed: Weighed
    has_own_measure = True

    def _similarities(self, rows: Ints) -> Floats:
        if self.weighed.length_factor is None:
            return (self.weighed.features[rows] @ self._inverted).toarray()
        return self._with_length_factor.of(rows)

    def parts(self, document: int, other: int) -> dict[int, float]:
        """By key, each shared concept's part of two documents' similarity. They add up to it."""
        columns, parts = self._with_length_factor.parts(document, other)
        return dict(zip(self.concepts.keys[columns].tolist(), parts.tolist(), strict=True))

    def unit_vectors(self) -> Floats | sparse.csr_array:
        return self.weighed.features if self.weighed.length_factor is None else self.vectors

    def wordings(self, columns: Ints) -> list[str]:
        keys, written = self.concepts.keys[columns].tolist(), super().wordings(columns)
        return [self.weighed.added.get(key, text) for key, text in zip(keys, written, strict=True)]

    @cached_property
    def _inverted(self) -> sparse.csr_array:
        return self.weighed.features.T.tocsr()

    @cached_property
    def _with_length_factor(self) -> ConceptSimilarity:
        """With a factor of 1 throughout, it is the cosine."""
        factor = self.weighed.length_factor
        return ConceptSimilarity(
            self.weights, np.ones_like(self.weights.data) if factor is None else factor
        )


@serialise.tagged("published space")
@dataclass(frozen=True)
class Published:
    rule: Rule
    frequencies: Frequencies
    keys: Keys
    """The concepts that have a direction, sorted."""
    directions: Floats

    def embed(self, analysis: Analysis, work: Work = QUIET) -> Embedding:
        return self._place(self.rule.weigh(analysis, self.frequencies, work))

    def credit(self, embedding: Embedding, document: int, target: Floats) -> Credit:
        assert isinstance(embedding, ExactEmbedding)
        own = embedding.weighed.features[[document]]
        known, directions = self._directions(embedding.concepts.keys[own.indices])
        total = float(embedding.vectors[document] @ target)
        parts = np.zeros(len(embedding.concepts.keys))
        weight = own.data[known]
        if length := np.linalg.norm(weight @ directions):
            pull = weight * (directions @ target) / length
            # What is left is the rounding of the vector.
            parts[own.indices[known]] = pull + (total - pull.sum()) * weight / weight.sum()
        return Credit({"concepts": total}, parts)

    def _directions(self, keys: Keys) -> tuple[Ints, Floats]:
        """Which of the concepts have a direction, and those directions."""
        row = lookup(self.keys, keys)
        return np.flatnonzero(row >= 0), self.directions[row[row >= 0]].astype(np.float32)

    def _place(self, weighed: Weighed) -> Embedding:
        known, directions = self._directions(weighed.concepts.keys)
        return ExactEmbedding(
            analysis=weighed.analysis,
            boilerplate=np.zeros(len(weighed.analysis.words.form), bool),
            concepts=weighed.concepts,
            weights=weighed.weights,
            vectors=quantise(weighed.features[:, known] @ directions),
            weighed=weighed,
        )


def fit_rule(rule: Rule, analysis: Analysis, seed: int, work: Work) -> tuple[Published, Embedding]:
    weighed = rule.weigh(analysis, None, work)
    concepts = weighed.concepts
    kept = np.sort(np.argsort(-concepts.df, kind="stable")[:MOST_DIRECTIONS])
    features = weighed.features[:, kept]
    directions: Floats = np.zeros((len(kept), 1), np.float32)
    if features.nnz:
        directions = main_directions(features, DIMENSIONS, seed)
        if weighed.length_factor is not None:
            directions = directions @ _refactoring(weighed, features, directions)
    shared = concepts.df > 1
    frequencies = Frequencies(concepts.keys[shared], concepts.df[shared], len(analysis))
    space = Published(rule, frequencies, concepts.keys[kept], directions.astype(np.float16))
    return space, space._place(weighed)


def _refactoring(weighed: Weighed, features: sparse.csr_array, directions: Floats) -> Floats:
    """The linear map after which the vectors' products fit the true similarities best.

    The features have `sqrt(r1·r2)` where the similarity has `max(r1, r2)`. With their vectors as
    `V`, and `P` its pseudo-inverse, the map is the square root of `P S Pᵀ`.
    """
    assert weighed.length_factor is not None
    sample = weighed.weights[:FACTORED_DOCUMENTS]
    similarity = ConceptSimilarity(sample, weighed.length_factor[: sample.nnz])
    vectors = (features[:FACTORED_DOCUMENTS] @ directions).astype(np.float64)
    # A little of the identity keeps the directions that the sample says nothing about as they are.
    gram = vectors.T @ vectors
    inverse = np.linalg.solve(gram + 1e-3 * np.eye(len(gram)), vectors.T)
    excess = similarity.of(np.arange(len(vectors))) - vectors @ vectors.T
    strengths, axes = np.linalg.eigh(np.eye(len(gram)) + inverse @ excess @ inverse.T)
    return (axes * np.sqrt(strengths.clip(0))).astype(np.float32)
