"""ctf, tf and df: how much a concept weighs in a sentence, a document and the corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Ints, Keys, bounds_of, ranges, segment_ids
from purport._runtime.serialise import tagged
from purport.concepts.content_words import Words
from purport.concepts.terms import Terms

# For fewer cells than this, as in a query, building a sparse matrix costs more than sorting.
FEW_CELLS = 2000


@tagged("occurrences")
@dataclass(frozen=True)
class Occurrences:
    """Places where concepts stand, each listed once. Positions index the batch's `Words`."""

    key: Keys
    start: Ints
    end: Ints

    def __add__(self, other: "Occurrences") -> "Occurrences":
        return Occurrences(
            np.concatenate([self.key, other.key]),
            np.concatenate([self.start, other.start]),
            np.concatenate([self.end, other.end]),
        )

    def where(self, kept: np.ndarray | slice) -> "Occurrences":
        return Occurrences(self.key[kept], self.start[kept], self.end[kept])


@tagged("concepts")
@dataclass(frozen=True)
class Concepts:
    """The concepts of a batch. `tf` and `ctf` are documents by concepts, with the same entries."""

    keys: Keys
    """Sorted."""
    tf: sparse.csr_array
    ctf: sparse.csr_array
    """0 for a concept that stands only outside the structures of its sentences."""
    occurrences: Occurrences
    concept: Ints
    """The column of each occurrence."""
    entry: Ints
    """The place of each occurrence in `tf.data`."""

    @cached_property
    def df(self) -> Ints:
        """The documents that hold each concept."""
        return np.bincount(self.tf.indices, minlength=len(self.keys))

    def entries(self, documents: Ints, keys: Keys) -> Ints:
        """Where in `tf.data` these documents have these concepts, which they must hold."""
        return _entries(self.tf, documents, np.searchsorted(self.keys, keys))


def single_words(words: Words, keys: Keys) -> Occurrences:
    """Every word as a concept, given the key of each of `words.forms`."""
    positions = np.arange(len(words.form))
    return Occurrences(keys[words.form], positions, positions + 1)


def count(words: Words, terms: Terms, occurrences: Occurrences) -> Concepts:
    """tf is a concept's occurrences in a document. Its ctf in a sentence is the structures that
    hold it, alone or inside a longer term; in a document, the mean over the sentences that do.
    """
    keys, concept = np.unique(occurrences.key, return_inverse=True)
    shape = (len(words.documents) - 1, len(keys))
    tf = tally(words.document[occurrences.start], concept, shape)

    occurrence, term = holders(words, terms, occurrences)
    place = occurrences.start[occurrence]
    entry = _entries(tf, words.document[occurrences.start], concept)

    def distinct(units: Ints) -> Ints:
        """For each entry of tf, how many different structures or sentences hold it."""
        size = (tf.nnz, int(units.max(initial=0)) + 1)
        if len(units) < FEW_CELLS:
            pairs = np.unique(entry[occurrence] * size[1] + units)
            return np.bincount(pairs // size[1], minlength=tf.nnz)
        return np.diff(tally(entry[occurrence], units, size).indptr)

    mean = distinct(terms.structure[term]) / np.maximum(distinct(words.sentence[place]), 1)
    ctf = sparse.csr_array((mean.astype(np.float32), tf.indices, tf.indptr), shape=shape)
    return Concepts(keys, tf, ctf, occurrences, concept, entry)


def holders(words: Words, terms: Terms, occurrences: Occurrences) -> tuple[Ints, Ints]:
    """Every pair of an occurrence and a term that it stands inside."""
    lengths = terms.end - terms.start
    covering = sparse.csr_array(
        (np.ones(lengths.sum(), bool), ranges(terms.start, terms.end), bounds_of(lengths)),
        shape=(len(lengths), len(words.form)),
    ).tocsc()
    first, last = covering.indptr[occurrences.start], covering.indptr[occurrences.start + 1]
    occurrence = np.repeat(np.arange(len(first)), last - first)
    term = covering.indices[ranges(first, last)]
    inside = occurrences.end[occurrence] <= terms.end[term]
    return occurrence[inside], term[inside]


def tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each pair of a row and a column occurs."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _entries(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Ints:
    """Where in `matrix.data` these cells are."""
    if len(rows) < FEW_CELLS and matrix.nnz < FEW_CELLS:
        cells = segment_ids(matrix.indptr) * matrix.shape[1] + matrix.indices
        return np.searchsorted(cells, rows * matrix.shape[1] + columns)
    if not len(rows):
        return rows
    places = sparse.csr_array((np.arange(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
    return places[rows, columns]
