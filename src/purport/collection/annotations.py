"""A document's sentences, roles and concepts, as places in its text."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from purport._runtime.arrays import Ints, segment_ids
from purport.collection import assign
from purport.collection.search import text_of
from purport.concepts.analysis import Analysis
from purport.concepts.counts import count
from purport.concepts.terms import terms_of
from purport.roles import ROLES
from purport.store import documents, index, postings
from purport.store.database import Database
from purport.store.documents import Id
from purport.text import lowered, source_spans
from purport.vectors.embedding import Embedding


@dataclass(frozen=True)
class Span:
    """A verb or one of its arguments, as a place in a document's text.

    Attributes
    ----------
    role : str
        "V" for the verb, or a PropBank role such as "ARG0" or "ARGM-TMP".
    start, end : int
        Character offsets. The end is exclusive.
    """

    role: str
    start: int
    end: int


@dataclass(frozen=True)
class MarkedSentence:
    """A sentence and its semantic roles, as places in a document's text.

    Attributes
    ----------
    start, end : int
        Character offsets. The end is exclusive.
    frames : tuple of tuple of Span
        For each verb, the verb and its arguments, in text order.
    """

    start: int
    end: int
    frames: tuple[tuple[Span, ...], ...]


@dataclass(frozen=True)
class MarkedConcept:
    """A concept of a document, and where it stands.

    Attributes
    ----------
    concept : str
        As the document writes it.
    tf : int
        How often the document holds it.
    ctf : float
        Its conceptual term frequency: the verb structures that hold it, a sentence.
    df : int
        How many of the collection's distinct texts hold it.
    weight : float
        Its weight in the document.
    spans : tuple of (int, int)
        The start and end of each use, in characters.
    """

    concept: str
    tf: int
    ctf: float
    df: int
    weight: float
    spans: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Marks:
    """A document's sentences, roles and concepts, as places in its text.

    Attributes
    ----------
    text : str
        The stored text, whose characters the offsets count. Its wrapping has no marks.
    sentences : tuple of MarkedSentence
        In text order.
    concepts : tuple of MarkedConcept
        The weightiest first.
    """

    text: str
    sentences: tuple[MarkedSentence, ...]
    concepts: tuple[MarkedConcept, ...]


def document_marks(db: Database, id: Id) -> Marks:
    text_of(db, id)
    text = documents.get(db, id).text or ""
    sentences, concepts = marked(db, assign.embedded(db, [text]))
    starts, ends = source_spans(text).T

    def source(start: int, end: int) -> tuple[int, int]:
        return int(starts[start]), int(ends[end - 1])

    def moved(frame: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(Span(span.role, *source(span.start, span.end)) for span in frame)

    return Marks(
        text,
        tuple(
            MarkedSentence(*source(each.start, each.end), tuple(map(moved, each.frames)))
            for each in sentences
        ),
        tuple(
            replace(each, spans=tuple(source(*span) for span in each.spans))
            for each in sorted(concepts, key=lambda each: -each.weight)
        ),
    )


def marked(
    db: Database, embedding: Embedding
) -> tuple[tuple[MarkedSentence, ...], list[MarkedConcept]]:
    """One text's sentences, all labelled, and its concepts in the order of their keys.

    Offsets count in the unwrapped text.
    """
    analysis, concepts = embedding.analysis.with_roles(), embedding.concepts
    size, found = len(concepts.keys), concepts.occurrences
    ctf = concepts.ctf
    if not embedding.analysis.labelled.all() and size:
        ctf = count(analysis.words, terms_of(analysis), found).ctf
    spans: list[dict[tuple[int, int], None]] = [{} for _ in range(size)]
    word_start, word_end = _word_offsets(analysis)
    starts, ends = word_start[found.start].tolist(), word_end[found.end - 1].tolist()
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


def _word_offsets(analysis: Analysis) -> tuple[Ints, Ints]:
    """Where each word starts and ends. In a script without spaces, a token is a whole clause."""
    words, tokens = analysis.words, analysis.tokens
    start, end = tokens.start[words.token], tokens.end[words.token]
    lower, least = lowered(analysis.texts[0]), 0
    for word, form in enumerate(words.form.tolist()):
        at = lower.find(words.forms[form], max(start[word], least), end[word])
        if at >= 0:
            start[word], end[word], least = at, at + len(words.forms[form]), at + 1
    return start, end


def _sentences(analysis: Analysis) -> tuple[MarkedSentence, ...]:
    tokens, frames = analysis.tokens, analysis.frames
    start, end = tokens.start.tolist(), tokens.end.tolist()
    spans = [[Span("V", start[verb], end[verb])] for verb in frames.predicate.tolist()]
    arguments = (segment_ids(frames.spans), frames.role, frames.start, frames.end)
    for frame, role, first, last in zip(*(each.tolist() for each in arguments), strict=True):
        spans[frame].append(Span(ROLES[role], start[first], end[last - 1]))
    ordered = [tuple(sorted(each, key=lambda span: span.start)) for each in spans]
    bounds = pairwise(np.searchsorted(frames.predicate, tokens.sentences).tolist())
    return tuple(
        MarkedSentence(start[first], end[last - 1], tuple(ordered[a:b]))
        for (first, last), (a, b) in zip(pairwise(tokens.sentences.tolist()), bounds, strict=True)
    )
