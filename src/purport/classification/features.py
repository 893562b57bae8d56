"""What the two classifiers see of a text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from purport import encoder
from purport._runtime.arrays import Floats, Ints, Keys, lookup, unit
from purport._runtime.work import Work
from purport.classification.classes import Classes
from purport.concepts.counts import tally
from purport.settings import Settings
from purport.vectors.default.meaning import Meaning, fit_word_views
from purport.vectors.default.passages import best_sentences, passages
from purport.vectors.default.views import encode
from purport.vectors.default.weighting import shares
from purport.vectors.embedder import Embedder
from purport.vectors.embedding import Embedding

# Word pieces that the encoder reads of a text: more than clustering does, as classes can be finer.
ENCODER_BUDGET = 96
# The bundled encoder reads this many tokens for each text of a batch, spent on those whose class is
# most in doubt. Reading the others too changes few classes, and takes twice the time.
MEAN_TOKENS = 32
# It always reads this many, which is under a second's work.
FEWEST_TOKENS = 30_000


@dataclass(frozen=True)
class Features:
    """Rows of length 1, or of zeros."""

    views: Floats
    """The default method's concept and word-vector views, which are relative to the corpus."""
    weights: sparse.csr_array
    """By the concepts of the texts that the `Extractor` was fitted to."""
    words: Floats
    """The sum of the word vectors."""
    sentences: Floats
    """The encoder's vector, or `words` in its place. With no encoder, it has no columns."""
    unread: Ints
    """The rows that the encoder has yet to read."""
    passages: list[str]
    tokens: Ints
    """The length of each whole text."""
    model: str | None
    """The encoder."""

    def joined(self, centre: Floats) -> Floats:
        """The views and the encoder's vectors, less `centre`, which count about equally."""
        centred = unit(self.sentences - centre) * self.sentences.any(axis=1, keepdims=True)
        return unit(np.hstack([self.views, centred]))

    def refined(self, judge: Callable[["Features"], Floats], work: Work) -> "Features":
        """With the least certain texts encoded. `judge` gives each row's logit for each class."""
        if not len(self.unread):
            return self
        logits = np.sort(judge(self)[self.unread], axis=1)[:, -2:]
        order = self.unread[np.argsort(logits[:, -1] - logits[:, 0], kind="stable")]
        count = _affordable(self.tokens[order])
        read, rest = np.sort(order[:count]), order[count:]
        sentences = self._read(read, work).sentences
        # The two kinds of vector lie a little apart, which must not sway the neighbours.
        sentences[rest] = unit(sentences[rest] + (sentences[read] - self.words[read]).mean(axis=0))
        return replace(self, sentences=sentences, unread=order[:0])

    def _read(self, rows: Ints, work: Work) -> "Features":
        """By an encoder that matches the word vectors, which stand for what is past a passage."""
        assert self.model is not None
        read = encode([self.passages[at] for at in rows.tolist()], self.model, ENCODER_BUDGET, work)
        beyond = 1 - ENCODER_BUDGET / self.tokens[rows, None].clip(ENCODER_BUDGET)
        sentences = self.sentences.copy()
        sentences[rows] = unit(read + beyond * self.words[rows])
        return replace(self, sentences=sentences, unread=np.setdiff1d(self.unread, rows))


@dataclass(frozen=True)
class Extractor:
    """The default method's word views, and the encoder on longer passages than that method's."""

    embedder: Embedder
    keys: Keys

    def transform(self, texts: list[str], work: Work) -> Features:
        return self.features(self.embedder.embed(texts, work), 0, work)

    def features(self, embedding: Embedding, labelled: int, work: Work) -> Features:
        """The first `labelled` texts are the names or the examples, which are always read."""
        analysis, words = embedding.analysis, embedding.analysis.words
        model = self.embedder.settings.encoder
        column = lookup(self.keys, embedding.concepts.keys)
        known = np.flatnonzero(column >= 0)
        weights = embedding.weights @ tally(known, column[known], (len(column), len(self.keys)))
        own = ~embedding.boilerplate
        tf = tally(words.document[own], words.form[own], (len(analysis), len(words.forms)))
        meanings = unit(tf.log1p() @ analysis.language.word_vectors(words.forms))
        # The method gives no word-vector view to a script that the bundled models cannot read.
        space = self.embedder.space
        assert isinstance(space, Meaning)
        foreign = ~embedding.vectors[:, space.widths[0] :].any(axis=1) & (tf.sum(axis=1) > 0)
        meanings[foreign] = 0
        if (
            model is not None
            and not matches_word_vectors(model)
            and self.embedder.settings.language != "en"
        ):
            meanings[:] = 0  # They are English, and would only blur an encoder that is not.
        texts = [] if model is None else _passages(embedding)
        tokens = np.diff(analysis.tokens.sentences[analysis.tokens.documents])
        rows = np.flatnonzero(~foreign)
        seen = Features(embedding.vectors, weights, meanings, meanings, rows, texts, tokens, model)
        if not matches_word_vectors(model):
            sentences = (
                meanings[:, :0] if model is None else encode(texts, model, ENCODER_BUDGET, work)
            )
            return replace(seen, sentences=sentences, unread=rows[:0])
        later = rows[rows >= labelled]
        return seen._read(
            rows if _affordable(tokens[later]) == len(later) else rows[rows < labelled], work
        )


def fit(
    classes: Classes, texts: list[str], settings: Settings, work: Work
) -> tuple[Extractor, Features]:
    """The features have a row for each name or example, and then for each text."""
    embedder, embedding = Embedder.fit([*classes.texts, *texts], settings, work, fit_word_views)
    extractor = Extractor(embedder, embedding.concepts.keys)
    seen = extractor.features(embedding, len(classes.targets), work)
    if matches_word_vectors(seen.model):
        # A name is too short for the encoder to be sure of, so its word vectors count as much.
        names = slice(len(classes.names))
        seen.sentences[names] = unit(seen.sentences[names] + seen.words[names])
    return extractor, seen


def matches_word_vectors(model: str | None) -> bool:
    """Whether sums of word vectors can stand in for the encoder's vectors."""
    return model is not None and encoder.load(model).traits.matches_word_vectors


def _affordable(tokens: Ints) -> int:
    """How many of the texts with these lengths the encoder has time for, from the first."""
    spent = np.cumsum(tokens.clip(max=ENCODER_BUDGET))
    return int(np.searchsorted(spent, max(FEWEST_TOKENS, MEAN_TOKENS * len(tokens)), "right"))


def _passages(embedding: Embedding) -> list[str]:
    analysis, concepts = embedding.analysis, embedding.concepts
    parts = shares(concepts, embedding.weights)
    weight = np.bincount(concepts.occurrences.start, parts, len(analysis.words.form))
    chosen = best_sentences(analysis, weight.astype(float), ENCODER_BUDGET)
    return passages(analysis, chosen, embedding.boilerplate)
