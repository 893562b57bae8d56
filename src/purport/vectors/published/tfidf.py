"""`tfidf`, every paper's baseline: stems without stop words, tf-idf, cosine."""

from dataclasses import dataclass

import numpy as np

from purport._runtime import serialise
from purport._runtime.arrays import Keys
from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words, keys_of
from purport.concepts.counts import count, single_words
from purport.concepts.terms import terms_of
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.published.space import Frequencies, Weighed, fit_rule, idf


@serialise.tagged("tfidf")
@dataclass(frozen=True)
class TfIdf:
    def weigh(self, analysis: Analysis, corpus: Frequencies | None, work: Work) -> Weighed:
        return tf_idf(
            analysis, analysis.words, keys_of(analysis.language.stems(analysis.words.forms)), corpus
        )


def tf_idf(analysis: Analysis, words: Words, keys: Keys, corpus: Frequencies | None) -> Weighed:
    """Weigh single words, given the concept of each of `words.forms`. Roles play no part."""
    sentences = terms_of(analysis, np.zeros_like(analysis.labelled))
    concepts = count(words, sentences, single_words(words, keys))
    return Weighed(analysis, concepts, concepts.tf.data * idf(concepts, corpus))


def fit(analysis: Analysis, settings: Settings, work: Work) -> tuple[Space, Embedding]:
    return fit_rule(TfIdf(), analysis, settings.seed, work)
