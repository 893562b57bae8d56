"""Set back the texts that deny or reverse what is looked for."""

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.clauses.extraction import clauses_of
from purport.clauses.records import Trait
from purport.clauses.reversal import propositions, reverses
from purport.concepts.analysis import Analysis, analyse
from purport.encoder.entailment import contradicts
from purport.search.corpus import Corpus
from purport.text import unwrap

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
    factors, unread = np.ones(len(rows)), (corpus.lengths(rows) <= SHORT_TEXT) & (scores > 0)
    if not (unread.any() and _is_claim(analysis)):
        return factors
    while due := [at for at in np.argsort(-scores * factors, kind="stable")[:READ] if unread[at]]:
        texts = list(map(unwrap, corpus.texts(rows[due])))
        ours, *theirs = propositions([analysis.texts[0], *texts])
        opposed = contradicts([(text, analysis.texts[0]) for text in texts])
        opposed |= [reverses(ours, each) for each in theirs]
        factors[due], unread[due] = np.where(opposed, DISCOUNT, 1), False
    return factors


def _is_claim(analysis: Analysis) -> bool:
    """Nothing contradicts a question or a command: "I cannot pay" answers "pay a bill"."""
    tokens, language = analysis.tokens, analysis.language
    if language.codes != ("en",) or len(analysis.words.form) > SHORT_TEXT:
        return False
    if len(tokens.form) < CLAIM_TOKENS and "v" not in language.lexicon.usual_pos(tokens.forms):
        return False
    clauses = clauses_of(analyse(analysis.texts).with_roles())
    unsaid = clauses.has(Trait.UNREAL | Trait.QUESTION | Trait.VERBLESS | Trait.FOREIGN)
    return bool((clauses.has(Trait.WHOLE) & ~unsaid).any())
