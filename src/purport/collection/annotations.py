"""A document's sentences, roles and concepts, as places in its text."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from purport._runtime.arrays import owners
from purport.concepts.analysis import Analysis
from purport.concepts.counts import count
from purport.concepts.terms import terms_of
from purport.roles import ROLES
from purport.store import index, postings
from purport.store.database import Database
from purport.vectors.embedding import Embedding


@dataclass(frozen=True)
class Span:
    role: str
    start: int
    end: int


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    frames: tuple[tuple[Span, ...], ...]
    """Each verb's structure, in text order. The verb has the role "V"."""


@dataclass(frozen=True)
class MarkedConcept:
    concept: str
    tf: int
    ctf: float
    df: int
    """The collection's distinct texts that hold it."""
    weight: float
    spans: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Marks:
    """Offsets count the characters of `text`, and ends are exclusive."""

    text: str
    sentences: tuple[Sentence, ...]
    concepts: tuple[MarkedConcept, ...]
    """The weightiest first."""


def marks(db: Database, embedding: Embedding) -> Marks:
    """Of an embedding of one text."""
    sentences, concepts = marked(db, embedding)
    weightiest = sorted(concepts, key=lambda each: -each.weight)
    return Marks(embedding.analysis.texts[0], sentences, tuple(weightiest))


def marked(db: Database, embedding: Embedding) -> tuple[tuple[Sentence, ...], list[MarkedConcept]]:
    """One text's sentences, all labelled, and its concepts in the order of their keys."""
    analysis, concepts = embedding.analysis.with_roles(), embedding.concepts
    size, found, tokens = len(concepts.keys), concepts.occurrences, analysis.tokens
    ctf = concepts.ctf
    if not embedding.analysis.labelled.all() and size:
        ctf = count(analysis.words, terms_of(analysis), found).ctf
    spans: list[dict[tuple[int, int], None]] = [{} for _ in range(size)]
    starts = tokens.start[analysis.words.token[found.start]].tolist()
    ends = tokens.end[analysis.words.token[found.end - 1]].tolist()
    for concept, start, end in zip(concepts.concept.tolist(), starts, ends, strict=True):
        spans[concept][start, end] = None
    columns = (
        embedding.wordings(np.arange(size)),
        map(round, concepts.tf.toarray()[0].tolist()),
        (round(value, 2) for value in ctf.toarray()[0].tolist()),
        postings.df(db, "concepts", concepts.keys).tolist(),
        np.bincount(concepts.tf.indices, index.concept_weights(embedding), size).tolist(),
        (tuple(sorted(each)) for each in spans),
    )
    return _sentences(analysis), [MarkedConcept(*row) for row in zip(*columns, strict=True)]


def _sentences(analysis: Analysis) -> tuple[Sentence, ...]:
    tokens, frames = analysis.tokens, analysis.frames
    start, end = tokens.start.tolist(), tokens.end.tolist()
    spans = [[Span("V", start[verb], end[verb])] for verb in frames.predicate.tolist()]
    arguments = (owners(frames.spans), frames.role, frames.start, frames.end)
    for frame, role, first, last in zip(*(each.tolist() for each in arguments), strict=True):
        spans[frame].append(Span(ROLES[role], start[first], end[last - 1]))
    ordered = [tuple(sorted(each, key=lambda span: span.start)) for each in spans]
    bounds = pairwise(np.searchsorted(frames.predicate, tokens.sentences).tolist())
    return tuple(
        Sentence(start[first], end[last - 1], tuple(ordered[a:b]))
        for (first, last), (a, b) in zip(pairwise(tokens.sentences.tolist()), bounds, strict=True)
    )
