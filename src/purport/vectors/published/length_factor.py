"""The similarity of the `concepts` methods: `Σ max(l/Lv1, l/Lv2) · w1 · w2`, normalised."""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, bounds_of, ranges, segment_ids, split_by_cost
from purport.concepts.content_words import Words
from purport.concepts.counts import Concepts, holders
from purport.concepts.terms import Terms

# Matches scored at a time: few enough to stay in the processor's cache.
BLOCK_MATCHES = 100_000


def length_factors(words: Words, terms: Terms, concepts: Concepts, lengths: Ints) -> Floats:
    """`l/Lv` for each entry of tf: a concept's length over its shortest structure's.

    `lengths` has the words of each concept.
    """
    structure_lengths = np.bincount(terms.structure, terms.end - terms.start)
    occurrence, term = holders(words, terms, concepts.occurrences)
    shortest = np.full(concepts.tf.nnz, np.inf)
    np.minimum.at(shortest, concepts.entry[occurrence], structure_lengths[terms.structure[term]])
    return (lengths[concepts.tf.indices] / shortest).astype(np.float32)


class ConceptSimilarity:
    """It is no dot product, so each document walks the inverted lists of its own concepts."""

    def __init__(self, weights: sparse.csr_array, length_factor: Floats) -> None:
        document = segment_ids(weights.indptr)
        own = np.bincount(document, length_factor * weights.data**2, weights.shape[0])
        self._weights = weights
        self._w = (weights.data / np.sqrt(own)[document]).astype(np.float32)
        self._factor = length_factor
        order = np.argsort(weights.indices, kind="stable")
        self._lists = bounds_of(np.bincount(weights.indices, minlength=weights.shape[1]))
        self._listed = document[order].astype(np.int32), self._w[order], length_factor[order]
        self._matches = np.bincount(document, np.diff(self._lists)[weights.indices], len(own))

    def of(self, documents: Ints) -> Floats:
        """These documents' similarities to all."""
        blocks = split_by_cost(documents, self._matches[documents], BLOCK_MATCHES)
        return np.vstack([self._block(block) for block in blocks])

    def parts(self, document: int, other: int) -> tuple[Ints, Floats]:
        """The concepts that two documents share, as columns, and each one's part of the sum."""
        match, parts = self._walk(np.array([document]))
        shared = self._listed[0][match] == other
        return np.searchsorted(self._lists, match[shared], "right") - 1, parts[shared]

    def _block(self, documents: Ints) -> Floats:
        match, parts = self._walk(documents)
        bounds = bounds_of(self._matches[documents].astype(np.int64)).astype(np.int32)
        shape = (len(documents), self._weights.shape[0])
        # Going dense adds up the parts of each pair of documents.
        return sparse.csr_array((parts, self._listed[0].take(match), bounds), shape).toarray()

    def _walk(self, documents: Ints) -> tuple[Ints, Floats]:
        """The places in the lists of these documents' concepts, and each match's part."""
        weights, (_, w, factor) = self._weights, self._listed
        entry = ranges(weights.indptr[documents], weights.indptr[documents + 1])
        first, last = self._lists[weights.indices[entry]], self._lists[weights.indices[entry] + 1]
        match = ranges(first, last)
        parts = w.take(match) * np.repeat(self._w[entry], last - first)
        parts *= np.maximum(factor.take(match), np.repeat(self._factor[entry], last - first))
        return match, parts
