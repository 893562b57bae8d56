"""The user's own embeddings, from a matrix or from any object with `encode(texts)`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress, silent
from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import Analysis
from purport.errors import InputError, LimitError, counted
from purport.vectors.embedding import Credit, Embedding, Space

MOST_DIMENSIONS = 8192
# Texts given to `encode` at a time, so that progress shows and the job can be stopped.
BATCH_TEXTS = 1024


@dataclass(frozen=True)
class Encoding:
    """A space that asks the user's encoder for each text's embedding, as a query needs."""

    space: Space
    encoder: Any
    dimensions: int

    def embed(self, analysis: Analysis, work: Work = QUIET) -> Embedding:
        rows = from_encoder(self.encoder, analysis.texts, self.dimensions)
        return self.space.embed(replace(analysis, supplied=rows), work)

    def credit(self, embedding: Embedding, document: int, target: Floats) -> Credit:
        return self.space.credit(embedding, document, target)


def from_matrix(given: Any, row: Ints, dimensions: int | None = None) -> Floats:
    """A row for each distinct text, given each input's as `Distinct.row` has it.

    A blank text's row is not read. Copies of a text get the mean of their rows.
    """
    matrix = _matrix(given, len(row), dimensions, "`embeddings`")
    present = np.flatnonzero(row >= 0)
    sums = np.zeros((int(row.max(initial=-1)) + 1, matrix.shape[1]), np.float32)
    for block in blocks(len(present), BATCH_TEXTS):
        at = present[block]
        if len(bad := at[~np.isfinite(matrix[at]).all(axis=1)]):
            raise InputError(
                f"Row {bad[0]:,} of `embeddings` holds NaN or infinity, but its text is not blank. "
                "Embed that text again, or leave both out."
            )
        np.add.at(sums, row[at], _rounded(matrix[at]))
    copied = np.bincount(row[present], minlength=len(sums)) > 1
    sums[copied] = _rounded(sums[copied])
    return sums.astype(np.float16)


def from_encoder(
    encoder: Any, texts: Sequence[str], dimensions: int | None = None, progress: Progress = silent
) -> Floats:
    """The same rows as `from_matrix` gives for `encoder.encode(texts)`."""
    parts = []
    for block in blocks(len(texts), BATCH_TEXTS):
        progress("Encoding", block.start, len(texts))
        own = list(texts[block])
        matrix = _matrix(encoder.encode(own), len(own), dimensions, "The result of `encode`")
        if len(bad := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
            raise InputError(f"The encoder gave NaN or infinity for {own[bad[0]][:60]!r}.")
        parts.append(_rounded(matrix))
        dimensions = matrix.shape[1]
    return np.vstack(parts) if parts else np.zeros((0, dimensions or 0), np.float16)


def _rounded(rows: Floats) -> Floats:
    """Unit rows, as a collection keeps them."""
    return unit(rows.astype(np.float64)).astype(np.float16)


def _matrix(given: Any, rows: int, dimensions: int | None, what: str) -> Floats:
    if hasattr(given, "detach"):  # A PyTorch tensor, perhaps on a GPU.
        given = given.detach().cpu().float()
    elif hasattr(given, "toarray"):
        given = given.toarray()
    elif getattr(given, "ndim", 0) == 1 and hasattr(given, "tolist"):  # A column of lists.
        given = given.tolist()
    try:
        matrix = np.asarray(given)
        matrix = matrix if matrix.dtype.kind == "f" else matrix.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be a matrix of numbers, with rows of one length.") from error
    if matrix.ndim != 2 or len(matrix) != rows or not matrix.shape[1]:
        raise InputError(
            f"{what} has the shape {matrix.shape}, for {counted(rows, 'text')}. It must be a "
            "matrix with a row for each text, in the same order."
        )
    if dimensions not in (None, matrix.shape[1]):
        raise InputError(
            f"{what} has {counted(matrix.shape[1], 'dimension')}, but the earlier embeddings have "
            f"{dimensions:,}. Use the model that made those."
        )
    if matrix.shape[1] > MOST_DIMENSIONS:
        raise LimitError(
            f"{what} has {matrix.shape[1]:,} dimensions, and at most {MOST_DIMENSIONS:,} are "
            "taken. Reduce them first, as with scikit-learn's TruncatedSVD."
        )
    return matrix
