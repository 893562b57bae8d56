"""What ranking needs of a store: the keys to index, and the questions it must answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from scipy import sparse

from purport._runtime.arrays import Floats, Ints, Keys
from purport.concepts.analysis import analyse
from purport.search.keys import count_keys
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space


def index_entries(embedding: Embedding) -> tuple[Keys, sparse.csr_array]:
    """Sorted keys, and how often each document holds each: whole numbers, documents by keys.

    A document's entries depend on its text and the stop words alone, whatever the method or the
    batch. Its length is the sum of its row.
    """
    analysis = embedding.analysis
    if analysis.unmasked is not None:  # A firm's name decides no cluster, but can be looked for.
        analysis = analyse(analysis.unmasked, analysis.ignored, analysis.language)
    return count_keys(analysis)


@dataclass(frozen=True)
class RankedText:
    row: int
    score: float
    """From 0 to 1."""
    passage: str
    """The stretch of the text that best answers the query."""
    marks: tuple[tuple[int, int], ...]
    """The start and end, in characters of `passage`, of each matching concept, in order."""
    matched: bool = True
    """Whether it has a word of the query or one of like meaning. If not, it is merely nearest."""


class Corpus(Protocol):
    """A collection's distinct texts, as they are now.

    A row is any number from 0 that names one text. Rows may have gaps, and no answer holds a
    text that was removed. Rows are asked for in any order, and answered in that order.
    """

    @property
    def settings(self) -> Settings: ...

    @property
    def space(self) -> Space: ...

    def totals(self) -> tuple[int, int]:
        """The number of texts, and the sum of their lengths."""

    def df(self, keys: Keys) -> Ints:
        """How many texts hold each key. Asked of a few hundred sorted keys at a time."""

    def postings(self, keys: Keys) -> sparse.csr_array:
        """The counts of a few dozen sorted keys, as keys by rows. An unknown key has none."""

    def lengths(self, rows: Ints) -> Ints:
        """The sum of each text's counts. Asked of every row in some postings."""

    def labels(self, rows: Ints) -> Ints:
        """The id of each text's cluster. Asked of every row in some postings."""

    def vectors(self, rows: Ints) -> Floats:
        """The texts' vectors in `space`, as float32. Asked of a few hundred rows at most."""

    def nearest(self, vector: Floats, count: int, cluster: int | None = None) -> Ints:
        """Up to `count` rows whose vectors have the highest products with this one.

        In a large collection they may be approximate: ranking scores them again.
        """

    def texts(self, rows: Ints) -> Sequence[str]:
        """The canonical texts."""
