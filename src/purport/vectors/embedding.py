"""What every method gives: a space fitted to a corpus, and documents placed in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, Ints
from purport._runtime.serialise import tagged
from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import Analysis
from purport.concepts.counts import Concepts
from purport.concepts.wording import wordings


@tagged("embedding")
@dataclass(frozen=True)
class Embedding:
    """A batch of documents as one method sees them."""

    analysis: Analysis
    """With the roles that the method had to find."""
    boilerplate: Bools
    """The words that the method passed over."""
    concepts: Concepts
    weights: sparse.csr_array
    """Documents by `concepts.keys`."""
    vectors: Floats
    """Quantised rows, whose dot products are, or come close to, the method's similarities."""
    order: Ints | None = None
    """Its rows in the order in which they first appear in the input, where that is known."""
    has_own_measure: ClassVar[bool] = False
    """Whether its similarities are other than its vectors' products."""

    def similarities(self, rows: slice | Ints) -> Floats:
        """The method's similarity of these documents to all, as a new array. One's own is 1."""
        chosen = np.arange(len(self.vectors))[rows]
        found = self._similarities(chosen)
        found[np.arange(len(chosen)), chosen] = 1
        return found

    def _similarities(self, rows: Ints) -> Floats:
        return self.vectors[rows] @ self.vectors.T

    def unit_vectors(self) -> Floats | sparse.csr_array:
        """The unit vectors whose products come closest to the similarities, however wide."""
        return self.vectors

    def wordings(self, columns: Ints) -> list[str]:
        """Each of these concepts as the documents write it."""
        return wordings(self.analysis, self.concepts, columns)

    def compact(self, texts: Sequence[str]) -> "Embedding":
        """As it is sent and checkpointed: with "" for each text that is as it was given."""
        pairs = zip(self.analysis.texts, texts, strict=True)
        analysis = replace(self.analysis, texts=["" if own == text else own for own, text in pairs])
        return replace(self, analysis=analysis, vectors=self.vectors.astype(np.float16))

    def restored(self, texts: Sequence[str]) -> "Embedding":
        """What `compact` was called on, given the same texts."""
        pairs = zip(self.analysis.texts, texts, strict=True)
        analysis = replace(self.analysis, texts=[own or text for own, text in pairs])
        return replace(self, analysis=analysis, vectors=self.vectors.astype(np.float32))


def wording(embedding: Embedding, column: int) -> str:
    """A concept as the documents write it. `Embedding.wordings` is quicker for many."""
    return embedding.wordings(np.array([column]))[0]


@dataclass(frozen=True)
class Credit:
    """Where the product of a document's vector with another vector comes from."""

    views: dict[str, float]
    """Each view's part. They add up to the product."""
    concepts: Floats
    """The part of each of `Embedding.concepts.keys`. They add up to all views but the encoder."""


class Space(Protocol):
    """What a method learned from a corpus.

    It is a frozen dataclass of arrays, plain values and other such dataclasses, so that it can be
    stored without pickle. It holds keys of concepts, never their text.
    """

    def embed(self, analysis: Analysis, work: Work = QUIET) -> Embedding:
        """Place documents. A document's vector does not depend on the others in the batch."""

    def credit(self, embedding: Embedding, document: int, target: Floats) -> Credit:
        """Split `embedding.vectors[document] @ target` among the views and the concepts."""
