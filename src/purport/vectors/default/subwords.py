"""Character n-grams, which join the forms and compounds of a word where no stemmer does."""

from dataclasses import replace
from itertools import chain

import numpy as np
import regex
from scipy import sparse

from purport._runtime.arrays import Keys, bounds_of, lookup, segment_ids
from purport.concepts.content_words import keys_of
from purport.concepts.counts import tally
from purport.vectors.default.weighting import ConceptWeights, DocumentFrequencies
from purport.vectors.projection import unit_rows

# The best length for retrieval in most languages with an alphabet (McNamee and Mayfield, 2004).
LETTERS = 4
# The words that are read of each text. A longer text has whole words enough to match by.
OPENING_WORDS = 60

# In these scripts a character is a syllable, and says as much as several letters.
_SYLLABIC = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


def with_subwords(
    counted: ConceptWeights, vocabulary: DocumentFrequencies | None
) -> tuple[ConceptWeights, sparse.csr_array]:
    """The weights with n-grams in their vocabulary, and documents by that vocabulary.

    Without a `vocabulary`, the n-grams that two of these documents hold are added to their own.
    """
    keys, tf = _counts(counted)
    if vocabulary is None:
        own, grams = counted.vocabulary, DocumentFrequencies.of(keys, tf)
        merged, first = np.unique(np.append(own.keys, grams.keys), return_index=True)
        vocabulary = replace(own, keys=merged, df=np.append(own.df, grams.df)[first])
        counted = replace(counted, vocabulary=vocabulary)
    column = lookup(vocabulary.keys, keys)
    held, concepts = np.flatnonzero(column >= 0), counted.by_vocabulary()
    placed = tally(held, column[held], (len(keys), len(vocabulary.keys)))
    weights = unit_rows(tf.log1p() @ sparse.diags_array(vocabulary.idf(keys)) @ placed)
    # A text that shares no word may be in another language, and its n-grams match by chance.
    shares_word = (np.diff(concepts.indptr) > 0).astype(np.float32)
    return counted, unit_rows(unit_rows(concepts) + sparse.diags_array(shares_word) @ weights)


def _counts(counted: ConceptWeights) -> tuple[Keys, sparse.csr_array]:
    """The n-grams of the texts' opening words, and how often each text holds each."""
    words = counted.analysis.words
    own = ~counted.boilerplate & ~words.numeric[words.form]
    document, form = words.document[own], words.form[own]
    early = np.arange(len(document)) - np.searchsorted(document, document) < OPENING_WORDS
    used, form = np.unique(form[early], return_inverse=True)
    grams = [_grams(words.forms[at]) for at in used.tolist()]
    keys, column = np.unique(keys_of(chain.from_iterable(grams)), return_inverse=True)
    by_form = tally(segment_ids(bounds_of(list(map(len, grams)))), column, (len(used), len(keys)))
    return keys, tally(document[early], form, (len(counted.analysis), len(used))) @ by_form


def _grams(word: str) -> list[str]:
    """Each has a mark, so that its key is no word's."""
    text, sizes = (word, (1, 2)) if _SYLLABIC.match(word) else (f"<{word}>", (LETTERS,))
    return [f"~{text[at : at + size]}" for size in sizes for at in range(len(text) - size + 1)]
