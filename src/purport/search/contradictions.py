"""Set back the texts that deny or reverse what is looked for."""

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.clauses.conflicts import conflicts
from purport.concepts.analysis import Analysis
from purport.search.corpus import Corpus

# What such a text's score is multiplied by.
DISCOUNT = 0.4
# The best texts are read until this many in a row are known.
READ = 15
# A text of more words says several things, and one that disputes a query may well answer it.
SHORT_TEXT = 30
# Fewer tokens than this make a claim only if one is a verb.
CLAIM_TOKENS = 4


def discounts(corpus: Corpus, analysis: Analysis, rows: Ints, scores: Floats) -> Floats:
    """A factor for each of the rows' scores, given the analysis of the one text looked for."""
    factors, tokens = np.ones(len(rows)), analysis.tokens
    verbs = analysis.language.lexicon.usual_pos
    if analysis.language.codes != ("en",):
        return factors
    if len(analysis.words.form) > SHORT_TEXT or (
        len(tokens.form) < CLAIM_TOKENS and "v" not in verbs(tokens.forms)
    ):
        return factors
    unread = (corpus.lengths(rows) <= SHORT_TEXT) & (scores > 0)
    while due := [at for at in np.argsort(-scores * factors, kind="stable")[:READ] if unread[at]]:
        opposed = conflicts(analysis.texts[0], corpus.texts(rows[due]))
        factors[due], unread[due] = np.where(opposed, DISCOUNT, 1), False
    return factors
