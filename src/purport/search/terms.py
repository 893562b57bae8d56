"""The user's vocabulary in search: a text is indexed by its terms, and by all above them."""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Ints, Keys
from purport.concepts.content_words import keys_of
from purport.concepts.counts import tally
from purport.text import Tokens
from purport.vocabulary import Vocabulary


def term_keys(terms: Ints) -> Keys:
    """No stem holds a space, so none can be taken for a term."""
    return keys_of(f"term {term}" for term in terms.tolist())


def count_terms(vocabulary: Vocabulary, tokens: Tokens) -> tuple[Keys, sparse.csr_array]:
    """Keys, and how often each document holds that term or a kind of it."""
    found = vocabulary.phrases.find(tokens)
    own, match = np.unique(found.value, return_inverse=True)
    below, above, _ = vocabulary.ancestors(own)
    terms, column = np.unique(above, return_inverse=True)
    uses = tally(found.document, match, (len(tokens.documents) - 1, len(own)))
    counts = uses @ tally(below, column, (len(own), len(terms)))
    counts.sort_indices()
    return term_keys(terms), counts
