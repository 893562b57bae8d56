"""The default method: concepts, word vectors and the encoder, as three views of each document."""

from dataclasses import dataclass, replace

import numpy as np

from purport import encoder
from purport._runtime.arrays import Floats, Ints, lookup, quantise, unit
from purport._runtime.serialise import tagged
from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import Analysis
from purport.corpus.boilerplate import Boilerplate, find_boilerplate
from purport.language import Language
from purport.language.codes import ENCODED
from purport.settings import MULTILINGUAL_ENCODER, Settings
from purport.vectors.default.terms import with_terms
from purport.vectors.default.views import Views, longest_read, views_of
from purport.vectors.default.weighting import (
    DocumentFrequencies,
    select_sentences,
    shares,
    with_roles,
)
from purport.vectors.embedding import Credit, Embedding, Space
from purport.vectors.projection import concept_embeddings, main_directions, principal

VIEWS = ("concepts", "word vectors", "encoder")
# Scores are level for some way around these.
VIEW_WEIGHTS = (1.0, 0.5, 1.0)
# With no encoder, the word vectors must do its work too.
UNENCODED_WEIGHTS = (0.8, 1.0, 0.0)
# The concept view counts for less in the first embedding, where it has only the common concepts.
FIRST_CONCEPT_SHARE = 0.7
# Its directions need not be exact, since they are replaced.
FIRST_PASSES = 2
# Texts with fewer concepts than this have few to match, so the encoder counts for more.
AMPLE_CONCEPTS = 40
# The encoder reads only a passage of a long text. It counts in full if the passage's word vectors
# have this cosine to the whole text's, and falls off by this power: an aside must not decide.
TYPICAL_PASSAGE = 0.75
TYPICAL_POWER = 2
CONCEPT_DIMENSIONS = 100

# Of the concepts and the word vectors, beside the encoder's 1. The multilingual encoder is weaker
# than the English one, so words count as much in a short text as in a long one.
WORD_WEIGHTS = (0.75, 0.3)
# The encoder reads only a passage, so between these numbers of concepts in a text, words gain this.
LONG_CONCEPTS, LONG_GAIN = (25, 100), (1, 1.6)
# The encoder's weight where it was not trained on the texts' language.
UNKNOWN_WEIGHT = 0.4
# A language's mean is shrunk to the corpus's by this many documents, so that a few keep a subject.
LANGUAGE_PRIOR = 5


@tagged("meaning")
@dataclass(frozen=True)
class Meaning:
    encoder: str | None
    boilerplate: Boilerplate
    vocabulary: DocumentFrequencies
    directions: Floats
    """The vocabulary's concepts by the dimensions of the concept view."""
    centre: Floats
    """The mean of the views, side by side."""
    widths: Ints
    """The dimensions of each view."""
    view_weights: Floats
    offsets: Floats | None = None
    """What each language adds to `centre`, in a corpus of several."""
    supplied: bool = False
    """Whether the third view is the user's own embeddings. A text without one goes by the rest."""
    longest: int | None = None
    """The most tokens in a text that the encoder reads, if there is a limit."""

    def embed(self, analysis: Analysis, work: Work = QUIET) -> Embedding:
        selection = select_sentences(analysis, self.boilerplate, self.vocabulary)
        selection = with_roles(selection, self.longest, work)
        model = None if analysis.skimmed else self.encoder
        views = views_of(selection, self.vocabulary, model, work, self.longest)
        if self.supplied or model != self.encoder:
            views = _with_supplied(views, self.widths[2])
        return self._join(views, views.by(self.directions))

    def credit(self, embedding: Embedding, document: int, target: Floats) -> Credit:
        concepts, words = embedding.concepts, embedding.analysis.words
        found = concepts.occurrences
        own = np.flatnonzero(words.document[found.start] == document)
        weight = shares(concepts, embedding.weights)[own]
        row = lookup(self.vocabulary.keys, found.key[own])
        directions = np.zeros((len(own), self.widths[0]), np.float32)
        directions[row >= 0] = self.directions[row[row >= 0]]
        meanings = embedding.analysis.language.word_vectors(
            [words.forms[form] for form in words.form[found.start[own]]]
        )
        meanings[found.end[own] - found.start[own] > 1] = 0

        vectors, targets = self._split(embedding.vectors[document]), self._split(target)
        totals = [float(vector @ aim) for vector, aim in zip(vectors, targets, strict=True)]
        parts = np.zeros(len(own))
        for view, (rows, centre) in enumerate(
            zip((directions, meanings), self._split(self.centre), strict=False)
        ):
            counted = weight * rows.any(axis=1)
            if counted.any() and vectors[view].any():
                whole = weight @ rows
                scale = np.linalg.norm(vectors[view]) / np.linalg.norm(unit(whole) - centre)
                pull = scale * weight * (rows @ targets[view]) / np.linalg.norm(whole)
                # What is left is the corpus's mean, which all the words share by weight.
                parts += pull + (totals[view] - pull.sum()) * counted / counted.sum()
        by_concept = np.bincount(concepts.concept[own], parts, len(concepts.keys))
        return Credit(dict(zip(VIEWS, totals, strict=False)), by_concept.astype(np.float64))

    def _split(self, vector: Floats) -> list[Floats]:
        return np.split(vector, np.cumsum(self.widths)[:-1], axis=-1)

    def _join(self, seen: Views, views: list[Floats]) -> Embedding:
        found = seen.counted
        offsets = 0 if self.offsets is None else self.offsets[seen.spoken]
        centres = self._split(self.centre + offsets)
        joined = [
            weight * unit(view - centre) * view.any(axis=1, keepdims=True)
            for view, centre, weight in zip(views, centres, self.view_weights, strict=True)
        ]
        if seen.passage is not None:
            whole, passage = unit(views[1] - centres[1]), unit(seen.passage - centres[1])
            typical = (whole * passage).sum(axis=1, keepdims=True) / TYPICAL_PASSAGE
            joined[2] *= (
                np.where(views[1].any(axis=1, keepdims=True), typical, 1).clip(0, 1)
                ** TYPICAL_POWER
            )
        return Embedding(
            found.analysis,
            found.boilerplate,
            found.concepts,
            found.weights,
            quantise(np.hstack(joined)),
        )


def _with_supplied(views: Views, width: int) -> Views:
    analysis = views.counted.analysis
    rows = np.zeros((len(analysis), width)) if analysis.supplied is None else analysis.supplied
    counted = replace(views.counted, analysis=replace(analysis, supplied=None))
    return replace(views, counted=counted, encoded=rows.astype(np.float32))


def fit(analysis: Analysis, settings: Settings, work: Work) -> tuple[Space, Embedding]:
    space, embedding = _fit(analysis, settings, work, settings.encoder)
    if settings.vocabulary is None:
        return space, embedding
    return with_terms(space, embedding, settings.vocabulary, settings.seed)


def fit_word_views(analysis: Analysis, settings: Settings, work: Work) -> tuple[Meaning, Embedding]:
    """A preset that runs no encoder: the other two views, weighted as `fit` weights them."""
    return _fit(analysis, settings, work, None)


def _fit(
    analysis: Analysis, settings: Settings, work: Work, model: str | None
) -> tuple[Meaning, Embedding]:
    boilerplate = find_boilerplate(analysis.words)
    selection = select_sentences(analysis, boilerplate, None)
    longest = longest_read(selection, model)
    views = views_of(with_roles(selection, longest, work), None, model, work, longest)
    if analysis.supplied is not None:
        views = _with_supplied(views, 0)
    found, known = views.counted, views.known
    length = np.median(np.diff(found.weights.indptr))
    ample = np.sqrt(np.clip(length, 1, AMPLE_CONCEPTS) / AMPLE_CONCEPTS)
    usual = VIEW_WEIGHTS if settings.encoder or settings.supplied else UNENCODED_WEIGHTS
    weights = np.multiply(usual, [ample, ample, 1], dtype=np.float32)
    codes = analysis.language.codes
    if codes != ("en",) and model and not encoder.load(model).traits.matches_word_vectors:
        weights = view_weights(analysis.language, views.spoken, model, length)

    def fitted(directions: Floats, weights: Floats) -> tuple[Meaning, Embedding]:
        directions = directions.astype(np.float16)
        each = views.by(directions)
        space = Meaning(
            encoder=model,
            boilerplate=boilerplate,
            vocabulary=found.vocabulary,
            directions=directions,
            # One document more than there are, so that a lone document keeps a direction.
            centre=np.hstack([view.sum(axis=0) for view in each]) / (len(analysis) + 1),
            widths=np.array([view.shape[1] for view in each]),
            view_weights=weights[: len(each)],
            offsets=language_offsets(each, views.spoken, len(codes)),
            supplied=settings.supplied,
            longest=longest,
        )
        return space, space._join(views, each)

    # A first embedding of the documents gives each concept a vector: the sum of its documents'.
    first_weights = weights * np.array([FIRST_CONCEPT_SHARE, 1, 1], np.float32)
    rough = main_directions(known, CONCEPT_DIMENSIONS, settings.seed, FIRST_PASSES)
    _, first = fitted(rough, first_weights)
    return fitted(concept_embeddings(known, principal(first.vectors, CONCEPT_DIMENSIONS)), weights)


def view_weights(language: Language, spoken: Ints, encoder: str, length: float) -> Floats:
    """Of the three views, given each text's index in `language.codes`, and the median concepts."""
    shares = np.bincount(spoken, minlength=len(language.codes)) / len(spoken)
    known = np.array(
        [code in ENCODED or encoder != MULTILINGUAL_ENCODER for code in language.codes]
    )
    # Words match only within a language. This is the chance that two documents have the same.
    alike = shares @ shares
    words = np.multiply(WORD_WEIGHTS, np.sqrt(alike) * np.interp(length, LONG_CONCEPTS, LONG_GAIN))
    return np.append(words, shares @ np.where(known, 1, UNKNOWN_WEIGHT)).astype(np.float32)


def language_offsets(views: list[Floats], spoken: Ints, languages: int) -> Floats | None:
    """Each language's mean of the two views of words, less the corpus's, with all side by side.

    Without these, words would group documents by their language. The encoder needs none.
    """
    if languages == 1:
        return None
    members = (spoken == np.arange(languages)[:, None]).astype(np.float32)
    members /= members.sum(axis=1, keepdims=True) + LANGUAGE_PRIOR
    return np.hstack(
        [members @ (view - view.mean(axis=0)) * (at < 2) for at, view in enumerate(views)]
    )
