"""The default method: concepts, word vectors and the encoder, as three views of each document."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from purport import encoder, wordnet
from purport.arrays import Bools, Floats, Ints, Keys, lookup, snapped, unit
from purport.concepts.analysis import Analysis
from purport.concepts.boilerplate import Boilerplate, find_boilerplate
from purport.concepts.counts import Concepts, count, single_words, tally
from purport.concepts.phrases import find_phrases, running_keys, short_terms
from purport.concepts.terms import terms_of
from purport.concepts.words import Words, keys_of, stems
from purport.parallel import blocks
from purport.settings import Settings
from purport.vectors.embedding import Credit, Embedding
from purport.vectors.passages import best_sentences, passages
from purport.vectors.projection import main_directions, unit_rows
from purport.work import QUIET, Work

VIEWS = ("concepts", "word vectors", "encoder")
VIEW_WEIGHTS = (0.7, 0.5, 1.0)
# Texts with fewer distinct words than this have few to match, so the encoder counts for more.
AMPLE_WORDS = 40
CONCEPT_DIMENSIONS = 100
# Tokens of each document that the labeller reads, and word pieces that the encoder reads.
LABELLER_BUDGET = 60
ENCODER_BUDGET = 48
BATCH_PASSAGES = 2000
# A phrase's words are counted too, so at full weight it would count them twice.
PHRASE_WEIGHT = 0.5
NUMBER_WEIGHT = 0.3
# Words join their synonyms only if this share of their uses has that one sense.
SURE_SENSE = 0.7


@dataclass(frozen=True)
class Vocabulary:
    """The concepts that two or more of a corpus's documents hold, sorted by key."""

    keys: Keys
    df: Ints
    documents: int

    def idf(self, keys: Keys) -> Floats:
        df = np.append(self.df, 1)[lookup(self.keys, keys)]
        return np.log((1 + self.documents) / df).astype(np.float32)


@dataclass(frozen=True)
class Meaning:
    encoder: str | None
    boilerplate: Boilerplate
    vocabulary: Vocabulary
    directions: Floats
    """The vocabulary's concepts by the dimensions of the concept view."""
    centre: Floats
    """The mean of the views, side by side."""
    widths: Ints
    """The dimensions of each view."""
    view_weights: Floats

    def embed(self, analysis: Analysis, work: Work = QUIET) -> Embedding:
        reading = _read(analysis, self.boilerplate, self.vocabulary, work)
        return self._join(reading, _views(reading, self.directions, self.encoder, work))

    def credit(self, embedding: Embedding, document: int, target: Floats) -> Credit:
        concepts, words = embedding.concepts, embedding.analysis.words
        found = concepts.occurrences
        own = np.flatnonzero(words.document[found.start] == document)
        weight = (embedding.weights.data / concepts.tf.data)[concepts.entry[own]]
        row = lookup(self.vocabulary.keys, found.key[own])
        directions = np.zeros((len(own), self.widths[0]), np.float32)
        directions[row >= 0] = self.directions[row[row >= 0]]
        meanings = encoder.word_vectors(
            [words.forms[form] for form in words.form[found.start[own]]]
        )
        meanings[found.end[own] - found.start[own] > 1] = 0

        vectors, targets = self._split(embedding.vectors[document]), self._split(target)
        totals = [float(vector @ aim) for vector, aim in zip(vectors, targets, strict=True)]
        parts = np.zeros(len(own))
        for view, (rows, centre) in enumerate(
            zip((directions, meanings), self._split(self.centre))
        ):
            counted = weight * rows.any(axis=1)
            if counted.any():
                whole = weight @ rows
                scale = np.linalg.norm(vectors[view]) / np.linalg.norm(unit(whole) - centre)
                pull = scale * weight * (rows @ targets[view]) / np.linalg.norm(whole)
                # What is left is the corpus's mean, which all the words share by weight.
                parts += pull + (totals[view] - pull.sum()) * counted / counted.sum()
        by_concept = np.bincount(concepts.concept[own], parts, len(concepts.keys))
        return Credit(dict(zip(VIEWS, totals, strict=False)), by_concept)

    def _split(self, vector: Floats) -> list[Floats]:
        return np.split(vector, np.cumsum(self.widths)[:-1])

    def _join(self, reading: "_Reading", views: list[Floats]) -> Embedding:
        centres = self._split(self.centre)
        joined = [
            weight * unit(view - centre) * view.any(axis=1, keepdims=True)
            for view, centre, weight in zip(views, centres, self.view_weights, strict=True)
        ]
        return Embedding(
            reading.analysis,
            reading.boilerplate,
            reading.concepts,
            reading.weights,
            snapped(np.hstack(joined)),
        )


def fit(analysis: Analysis, settings: Settings, work: Work) -> tuple[Meaning, Embedding]:
    boilerplate = find_boilerplate(analysis.words)
    reading = _read(analysis, boilerplate, None, work)
    directions = main_directions(_known(reading), CONCEPT_DIMENSIONS, settings.seed)
    directions = directions.astype(np.float16)
    views = _views(reading, directions, settings.encoder, work)
    ample = min(1.0, np.sqrt(np.median(np.diff(reading.weights.indptr)) / AMPLE_WORDS))
    weights = np.multiply(VIEW_WEIGHTS, [max(ample, 0.1), max(ample, 0.1), 1], dtype=np.float32)
    space = Meaning(
        encoder=settings.encoder,
        boilerplate=boilerplate,
        vocabulary=reading.vocabulary,
        directions=directions,
        # One document more than there are, so that a lone document keeps a direction.
        centre=np.hstack(views).sum(axis=0) / (len(analysis) + 1),
        widths=np.array([view.shape[1] for view in views]),
        view_weights=weights[: len(views)],
    )
    return space, space._join(reading, views)


def word_keys(forms: list[str]) -> Keys:
    """Each word's concept: its sense where WordNet leaves little doubt, or its root's stem."""
    return keys_of(stems(wordnet.roots(forms)))


@dataclass(frozen=True)
class _Reading:
    analysis: Analysis
    boilerplate: Bools
    vocabulary: Vocabulary
    concepts: Concepts
    weights: sparse.csr_array
    word_weights: Floats
    """Each word's part of its concept's weight in its document."""
    telling: Ints
    """The sentences within the labeller's budget, each document's best first."""


def _read(
    analysis: Analysis, boilerplate: Boilerplate, vocabulary: Vocabulary | None, work: Work
) -> _Reading:
    """Count and weigh the concepts, by a known vocabulary or by the batch's own."""
    words = analysis.words
    skipped = boilerplate.covers(words)
    keys = word_keys(words.forms)
    telling = best_sentences(analysis, _salience(words, keys, skipped, vocabulary), LABELLER_BUDGET)
    labelled = np.zeros_like(analysis.labelled)
    labelled[telling] = True
    analysis = analysis.with_roles(labelled, work)

    terms = terms_of(analysis, labelled)
    sums = running_keys(words, keys)
    phrases = find_phrases(words, sums, vocabulary.keys if vocabulary else short_terms(terms, sums))
    if vocabulary is None:
        shared = _vocabulary(phrases.key, words.document[phrases.start], len(analysis))
        phrases = phrases.where(lookup(shared.keys, phrases.key) >= 0)
    found = single_words(words, keys) + phrases
    found = found.where(~skipped[found.start])
    concepts = count(words, terms, found)
    if vocabulary is None:
        recurs = concepts.df > 1
        vocabulary = Vocabulary(concepts.keys[recurs], concepts.df[recurs], len(analysis))

    phrase = found.end - found.start > 1
    worth = vocabulary.idf(concepts.keys)
    worth[concepts.concept[phrase]] *= PHRASE_WEIGHT
    worth[concepts.concept[words.numeric[words.form[found.start]]]] *= NUMBER_WEIGHT
    weights = concepts.tf.copy()
    weights.data = np.log1p(weights.data + 0.5 * concepts.ctf.data) * worth[weights.indices]
    weights = unit_rows(weights)
    word_weights = np.zeros(len(words.form), np.float32)
    word_weights[found.start[~phrase]] = (weights.data / concepts.tf.data)[concepts.entry[~phrase]]
    return _Reading(analysis, skipped, vocabulary, concepts, weights, word_weights, telling)


def _vocabulary(keys: Keys, document: Ints, documents: int) -> Vocabulary:
    keys, concept = np.unique(keys, return_inverse=True)
    df = np.diff(tally(concept, document, (len(keys), documents)).indptr)
    return Vocabulary(keys[df > 1], df[df > 1], documents)


def _salience(words: Words, keys: Keys, skipped: Bools, vocabulary: Vocabulary | None) -> Floats:
    """How much each word tells of its document's subject, judged before there are any roles."""
    keys, concept = np.unique(keys, return_inverse=True)
    document, concept = words.document[~skipped], concept[words.form[~skipped]]
    tf = tally(document, concept, (len(words.documents) - 1, len(keys)))
    if vocabulary is None:
        df = np.bincount(tf.indices, minlength=len(keys))
        vocabulary = Vocabulary(keys[df > 1], df[df > 1], tf.shape[0])
    # A word that no other document holds cannot place this one.
    worth = vocabulary.idf(keys) * np.where(lookup(vocabulary.keys, keys) < 0, 0.3, 1)
    salience = np.zeros(len(words.form))
    if len(concept):
        salience[~skipped] = np.log1p(tf[document, concept]) * worth[concept]
    return salience * np.where(words.numeric, NUMBER_WEIGHT, 1)[words.form]


def _known(reading: _Reading) -> sparse.csr_array:
    """The weights, with the vocabulary's concepts as columns."""
    cells = reading.weights.tocoo()
    column = lookup(reading.vocabulary.keys, reading.concepts.keys)[cells.col]
    known = column >= 0
    shape = (cells.shape[0], len(reading.vocabulary.keys))
    return sparse.csr_array((cells.data[known], (cells.row[known], column[known])), shape=shape)


def _views(reading: _Reading, directions: Floats, model: str | None, work: Work) -> list[Floats]:
    analysis, words = reading.analysis, reading.analysis.words
    by_word = sparse.csr_array(
        (reading.word_weights, words.form, words.sentences[words.documents]),
        shape=(len(analysis), len(words.forms)),
    )
    views = [
        _known(reading) @ directions.astype(np.float32),
        by_word @ encoder.word_vectors(words.forms),
    ]
    if model is not None:
        texts = passages(analysis, reading.telling, reading.boilerplate)
        batches = [texts[block] for block in blocks(len(texts), BATCH_PASSAGES)]
        views.append(np.vstack(list(work.map("Encoding", partial(_encode, model), batches))))
    return [unit(view) for view in views]


def _encode(model: str, texts: list[str]) -> Floats:
    return encoder.load(model).encode(texts, ENCODER_BUDGET)
