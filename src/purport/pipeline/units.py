"""Cut documents into the passages that are clustered."""

import re
from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Ints, bounds_of
from purport._runtime.work import QUIET, Work
from purport.text import tokenize

_PARAGRAPH = re.compile(r"\S(?:.*\S)?(?:[^\S\n]*\n[^\S\n]*\S(?:.*\S)?)*")


def passages_of(texts: Sequence[str], unit: str, work: Work = QUIET) -> tuple[Ints, Ints, Ints]:
    """Each canonical text's bounds among the passages, and their starts and ends in it.

    A text has one passage or more, in order, which do not overlap and depend on it alone.
    """
    if unit == "sentence":
        tokens = tokenize(texts)
        first, last = tokens.sentences[:-1], tokens.sentences[1:] - 1
        return tokens.documents, tokens.start[first], tokens.end[last]
    found = [[match.span() for match in _PARAGRAPH.finditer(text)] for text in texts]
    start, end = np.array([span for spans in found for span in spans], np.int64).reshape(-1, 2).T
    return bounds_of([len(spans) for spans in found]), start, end
