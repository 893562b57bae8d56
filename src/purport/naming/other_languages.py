"""The context of keywords in other languages than English."""

from collections.abc import Callable

import numpy as np

from purport._runtime.arrays import Bools
from purport.clauses.negation import AFTER_DENIED, BEFORE_DENIED
from purport.concepts.analysis import Analysis
from purport.naming.context import APART, TIGHT, Context, share_of_uses, touches
from purport.naming.keywords import Keywords
from purport.naming.word_classes import classes_of

# The words that join two nouns into one term: "tarjeta de crédito".
JOINING = frozenset("de del da do di du des d' d’ の".split())


def read_context(analysis: Analysis, keys: Keywords) -> Context:
    """As `context.read_context`, for texts in one language: noun phrases, and no claims."""
    words, tokens, places = analysis.words, analysis.tokens, keys.places
    token, sentence = words.token[places], words.sentence[places]
    code = analysis.language.codes[0]

    def marks(test: Callable[[str], object], offset: int) -> Bools:
        used, form = np.unique(tokens.form.take(token + offset, mode="clip"), return_inverse=True)
        found = np.array([bool(test(tokens.forms[at])) for at in used.tolist()], bool)[form]
        inside = token + offset >= tokens.sentences[sentence]
        return found & inside & (token + offset < tokens.sentences[sentence + 1])

    def is_name(form: str) -> bool:
        return form[0].isupper() and bool(analysis.language.content_words(form))

    capital, opens = marks(is_name, 0), token == tokens.sentences[sentence]
    used, form = np.unique(words.form[places], return_inverse=True)
    pos = classes_of([words.forms[at] for at in used.tolist()], analysis)[form]

    hyphen = marks("-".__eq__, -1) & touches(tokens, token)
    gap = np.diff(token, prepend=0) - 1
    joined = (gap == 0) | ((gap == 1) & (hyphen | marks(JOINING.__contains__, -1)))
    joined &= (np.diff(places, prepend=-2) == 1) & (np.diff(sentence, prepend=-1) == 0)
    # A denial cannot be worded here, so the word is left out: "funciona" for "no funciona".
    denied = marks(lambda form: form.lower() in BEFORE_DENIED and (code, form) != ("pt", "no"), -1)
    denied |= marks(AFTER_DENIED.__contains__, 1) & ~capital
    no, zero = np.zeros(len(places), bool), np.zeros(len(places), np.int64)
    return Context(
        pos=pos,
        base=no,
        participle=no,
        gerund=no,
        outcome=no,
        transitive=no,
        # One character is seldom a whole word, so it names a cluster only if nothing else can.
        foreign=marks(lambda form: len(form) == 1, 0) & ~joined & ~np.roll(joined, -1),
        in_foreign_text=no,
        particle=zero,
        negation=zero,
        reversed=np.zeros(len(places)),
        negated=share_of_uses(keys, denied),
        link=np.where(joined, TIGHT, APART),
        # A part of a hyphenated word, or of a proper name, is a fragment.
        cut_before=hyphen | (capital & marks(is_name, -1)) | (gap < 0),
        cut_after=(marks("-".__eq__, 1) & touches(tokens, token + 1))
        | (capital & marks(is_name, 1)),
        capital=capital,
        forced_capital=opens & (code != "de"),
    )
