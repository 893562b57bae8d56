"""What the two classifiers see of a text."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from purport import encoder
from purport.arrays import Floats, Keys, lookup, unit
from purport.concepts.analysis import analyse
from purport.concepts.counts import tally
from purport.parallel import blocks
from purport.settings import DEFAULT_ENCODER, Settings
from purport.vectors import meaning
from purport.vectors.embedding import Embedding
from purport.vectors.passages import best_sentences, passages
from purport.vectors.weighing import shares
from purport.work import Work

# Word pieces that the encoder reads: twice what clustering does, since classes can be finer.
ENCODER_BUDGET = 96
BATCH_PASSAGES = 1000


@dataclass(frozen=True)
class Features:
    """Rows of length 1, or of zeros."""

    views: Floats
    """The default method's concept and word-vector views, which are relative to the corpus."""
    weights: sparse.csr_array
    """By the concepts of the texts that the `Reader` was fitted to."""
    words: Floats
    """The sum of the word vectors."""
    sentences: Floats
    """The encoder's vector. With no encoder, it has no columns."""

    def joined(self, centre: Floats) -> Floats:
        """The views and the encoder's vectors, less `centre`, which count about equally."""
        centred = unit(self.sentences - centre) * self.sentences.any(axis=1, keepdims=True)
        return unit(np.hstack([self.views, centred]))


@dataclass(frozen=True)
class Reader:
    space: meaning.Meaning
    keys: Keys
    settings: Settings

    def read(self, texts: list[str], work: Work) -> Features:
        return self.features(self.space.embed(analyse(texts, self.settings.stop_words), work), work)

    def features(self, embedding: Embedding, work: Work) -> Features:
        analysis, words = embedding.analysis, embedding.analysis.words
        column = lookup(self.keys, embedding.concepts.keys)
        known = np.flatnonzero(column >= 0)
        placed = tally(known, column[known], (len(column), len(self.keys)))
        own = ~embedding.boilerplate
        tf = tally(words.document[own], words.form[own], (len(analysis), len(words.forms)))
        meanings = unit(tf.log1p() @ encoder.word_vectors(words.forms))
        sentences = _encoded(embedding, self.settings.encoder, work)
        # The method gives no word-vector view to a script that the bundled models cannot read.
        foreign = ~embedding.vectors[:, self.space.widths[0] :].any(axis=1) & (tf.sum(axis=1) > 0)
        meanings[foreign] = 0
        if self.settings.encoder == DEFAULT_ENCODER:
            sentences[foreign] = 0
        return Features(embedding.vectors, embedding.weights @ placed, meanings, sentences)


def fit(texts: list[str], settings: Settings, work: Work) -> tuple[Reader, Features]:
    analysis = analyse(texts, settings.stop_words)
    space, embedding = meaning.fit(analysis, Settings(encoder=None), work)
    reader = Reader(space, embedding.concepts.keys, settings)
    return reader, reader.features(embedding, work)


def _encoded(embedding: Embedding, model: str | None, work: Work) -> Floats:
    analysis, concepts = embedding.analysis, embedding.concepts
    if model is None:
        return np.zeros((len(analysis), 0), np.float32)
    parts = shares(concepts, embedding.weights)
    weight = np.bincount(concepts.occurrences.start, parts, len(analysis.words.form))
    telling = best_sentences(analysis, weight.astype(float), ENCODER_BUDGET)
    texts = passages(analysis, telling, embedding.boilerplate)
    batches = [texts[block] for block in blocks(len(texts), BATCH_PASSAGES)]
    return np.vstack(list(work.map("Encoding", partial(_encode, model), batches)))


def _encode(model: str, texts: list[str]) -> Floats:
    return encoder.load(model).encode(texts, ENCODER_BUDGET)
