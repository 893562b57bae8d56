"""`across`: a column whose values should not decide the clusters."""

from collections.abc import Iterable, Sequence

import numpy as np

from purport._runtime.arrays import Ints
from purport.concepts.analysis import analyse
from purport.corpus.distinct import distinct
from purport.files import Value, cell_text
from purport.files.table import fold
from purport.vectors.embedder import bounded
from purport.vocabulary.masking import names_in

# The sample that names are learned from.
SAMPLE_DOCUMENTS = 50_000
SAMPLE_CHARACTERS = 10_000_000


def numbered(cells: Iterable[Value]) -> tuple[list[str], Ints]:
    """The distinct values, whatever their case or spacing, and each cell's: -1 if it is empty."""
    own = [fold(cell_text(cell)) for cell in cells]
    values = sorted(set(own) - {""})
    numbers = {value: at for at, value in enumerate(values)}
    return values, np.array([numbers.get(each, -1) for each in own], np.int64)


def by_text(row: Ints, value: Ints) -> Ints:
    """Each distinct text's value, given `Distinct.row`. Of several, it is the last in order."""
    found = np.full(int(row.max(initial=-1)) + 1, -1)
    np.maximum.at(found, row[row >= 0], value[row >= 0])
    return found


def names(texts: Sequence[str | None], cells: Sequence[Value]) -> list[str]:
    """The phrases by which the texts tell their values."""
    corpus, (values, value) = distinct(texts), numbered(cells)
    sample = next(bounded(corpus.texts, SAMPLE_DOCUMENTS, SAMPLE_CHARACTERS), None)
    if sample is None or not values:
        return []
    tokens = analyse(corpus.texts[sample]).tokens
    return names_in(tokens, by_text(corpus.row, value)[sample], values)
