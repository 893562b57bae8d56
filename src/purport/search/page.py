"""Vectors for one page of results, in a few milliseconds.

A page is too small to teach which words tell a subject, and the length of a word's vector already
says so. A result's meaning is therefore the plain sum of its words' vectors, which were trained to
add up to what the bundled encoder gives. Running that too would take five times as long.

No `Embedder` is fitted: these vectors are compared within one page, and never stored.
"""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, quantise, unit
from purport.concepts.analysis import Analysis
from purport.text.tokenizer import intern
from purport.vectors.default.views import are_readable

# A word of the title counts this many times, and a number this much.
TITLE_WEIGHT = 1.6
NUMBER_WEIGHT = 0.2
# A word that other results hold is more likely the subject: it gains by this power of their number,
# up to this many.
SHARED_POWER = 0.15
SHARED_RESULTS = 8
# The weight of the exact words that results share, beside their meaning's 1.
WORDS_WEIGHT = 0.85
# The share of the page's mean that is taken away. All of it would scatter the commonest sense.
CENTRING = 0.7


def page_vectors(analysis: Analysis, boilerplate: Bools) -> Floats:
    """A quantised row for each result, which can be compared within this page alone."""
    words, language = analysis.words, analysis.language
    document, sentence = words.document[~boilerplate], words.sentence[~boilerplate]
    uses = np.where(sentence == sentence[np.searchsorted(document, document)], TITLE_WEIGHT, 1)
    shape = (len(words.documents) - 1, len(words.forms))
    tf = sparse.csr_array((uses.astype(np.float32), (document, words.form[~boilerplate])), shape)
    weight = np.where(words.numeric, NUMBER_WEIGHT, 1).astype(np.float32)
    shared = WORDS_WEIGHT * _centred(_shared_words(tf, weight, language.stems(words.forms)))
    meanings = _meanings(tf, weight, language.word_vectors(words.forms))
    return quantise(np.hstack([shared, _centred(meanings)]))


def _meanings(tf: sparse.csr_array, weight: Floats, vectors: Floats) -> Floats:
    readable = are_readable(tf, vectors)
    holders = np.bincount(tf.indices, minlength=len(vectors)).clip(1, SHARED_RESULTS)
    vectors *= (weight * holders**SHARED_POWER).astype(np.float32)[:, None]
    return (tf @ vectors) * readable[:, None]


def _shared_words(tf: sparse.csr_array, weight: Floats, stems: list[str]) -> Floats:
    """Tf-idf weights of the stems that two results or more hold."""
    distinct, stem = intern(stems)
    cells = (np.log1p(tf.data) * weight[tf.indices], stem[tf.indices], tf.indptr.copy())
    weights = sparse.csr_array(cells, (tf.shape[0], len(distinct)))
    weights.sum_duplicates()
    df = np.bincount(weights.indices, minlength=len(distinct))
    idf = np.log((tf.shape[0] + 1) / df[df > 1], dtype=np.float32)
    return weights[:, np.flatnonzero(df > 1)].toarray() * idf


def _centred(view: Floats) -> Floats:
    """A row of zeros stays so."""
    view = unit(view)
    centre = CENTRING * view.sum(axis=0) / (len(view) + 1)
    return unit(view - centre) * view.any(axis=1, keepdims=True)
