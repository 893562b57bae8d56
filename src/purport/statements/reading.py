"""Label every sentence of some texts, and keep only their clauses."""

from collections.abc import Iterator, Sequence

import numpy as np

from purport._runtime.arrays import split_by_cost
from purport._runtime.work import QUIET, Work
from purport.concepts import clause_finding
from purport.concepts.analysis import Analysis, analyse
from purport.concepts.clauses import Clauses

# About a second's work for the labeller.
BATCH_CHARACTERS = 1_000_000
# With at most this share of the tokens left to label, statements cost next to nothing.
UNLABELLED_SHARE = 0.05


def read(texts: Sequence[str], work: Work = QUIET) -> Iterator[Clauses]:
    """The clauses of each consecutive batch of the texts. There is at least one batch."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    batches = split_by_cost(np.arange(len(texts)), lengths, BATCH_CHARACTERS)
    return work.map("Finding roles", _read, [[texts[at] for at in each] for each in batches])


def _read(texts: list[str]) -> Clauses:
    return clauses_of(analyse(texts))


def clauses_of(analysis: Analysis) -> Clauses:
    """The clauses of every sentence. Only those that are not yet labelled are labelled."""
    return clause_finding.clauses_of(analysis.with_roles())


def is_labelled(analysis: Analysis) -> bool:
    """Whether `clauses_of` has next to no labelling left to do."""
    lengths = np.diff(analysis.tokens.sentences)
    return bool(lengths[~analysis.labelled].sum() <= UNLABELLED_SHARE * lengths.sum())
