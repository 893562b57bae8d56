"""What every method gives: a space fitted to a corpus, and documents placed in it."""

from dataclasses import dataclass
from typing import Protocol

from scipy import sparse

from purport.arrays import Bools, Floats
from purport.concepts.analysis import Analysis
from purport.concepts.counts import Concepts
from purport.progress import Progress, silent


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
    """`snapped` rows, whose dot products are, or come close to, the method's similarities."""

    def similarities(self, rows: slice) -> Floats:
        """The method's similarity of these documents to all, as a new array."""
        return self.vectors[rows] @ self.vectors.T


class Space(Protocol):
    """What a method learned from a corpus.

    It is a frozen dataclass of arrays, plain values and other such dataclasses, so that it can be
    stored without pickle. It holds keys of concepts, never their text.
    """

    def embed(self, analysis: Analysis, progress: Progress = silent) -> Embedding:
        """Place documents. A document's vector does not depend on the others in the batch."""
