"""Label every sentence of some texts, and keep only their clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from purport._runtime.arrays import split_by_cost
from purport._runtime.work import QUIET, Work
from purport.clauses import extraction
from purport.clauses.records import Clauses, joined
from purport.concepts.analysis import Analysis, analyse
from purport.language import text_codes
from purport.roles import Frames

# About a second's work for the labeller.
BATCH_CHARACTERS = 1_000_000


def read(
    texts: Sequence[str], work: Work = QUIET, codes: tuple[str, ...] = ("en",)
) -> Iterator[Clauses]:
    """The clauses of each consecutive batch of the texts. There is at least one batch.

    `codes` are the collection's languages.
    """
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    batches = split_by_cost(np.arange(len(texts)), lengths, BATCH_CHARACTERS)
    each = partial(_read, codes=codes)
    return work.map("Finding roles", each, [[texts[at] for at in batch] for batch in batches])


def _read(texts: list[str], codes: tuple[str, ...]) -> Clauses:
    analysis = analyse(texts)
    spans = list(map(_span, texts, analysis.texts))
    return replace(clauses_of(analysis, codes), message=np.array(spans, np.int32).reshape(-1, 2))


def _span(text: str, message: str) -> tuple[int, int]:
    """Where the message stands in the text, if it stands there whole, and once."""
    start = text.find(message)
    return (start, start + len(message)) if 0 <= start == text.rfind(message) else (-1, -1)


def clauses_of(analysis: Analysis, codes: Sequence[str] = ("en",)) -> Clauses:
    """The clauses of every sentence. Only those that are not yet labelled are labelled.

    A text in another language gets no roles: each of its sentences is one clause.
    """
    english = np.array([code == "en" for code in text_codes(analysis.texts, codes)], bool)
    if english.all():
        return extraction.clauses_of(analysis.with_roles())
    others = analysis.take(np.flatnonzero(~english))
    none = np.zeros(0, np.int64)
    blank = Frames(none, np.zeros(1, np.int64), none, none, none, others.frames.pos * 0)
    parts = (
        replace(others, frames=blank, labelled=np.ones_like(others.labelled)),
        analysis.take(np.flatnonzero(english)).with_roles(),
    )
    places = np.argsort(np.argsort(english, kind="stable"))
    return joined([extraction.clauses_of(part) for part in parts]).take(places)
