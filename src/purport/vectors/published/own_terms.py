"""The user's vocabulary before WordNet: a word in one of its phrases takes that sense."""

from dataclasses import replace

import numpy as np

from purport._runtime.arrays import ranges
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words
from purport.roles import POS
from purport.vocabulary import Vocabulary

OUTSIDE, INSIDE = -1, -2


def tagged_with_terms(
    analysis: Analysis, vocabulary: Vocabulary | None
) -> tuple[Words, list[str], list[int]]:
    """`tagged`, with a form for each term too, and each form's term.

    A phrase's last word has its term. Its other words have `INSIDE`, and all the rest `OUTSIDE`.
    """
    words, pos = tagged(analysis)
    if vocabulary is None:
        return words, pos, [OUTSIDE] * len(pos)
    found = vocabulary.phrases.find(analysis.tokens)
    start, end = np.searchsorted(words.token, [found.start, found.end])
    term = np.full(len(words.form), OUTSIDE)
    term[ranges(start, end)] = INSIDE
    term[end[end > start] - 1] = found.value[end > start]
    used, form = np.unique((term - INSIDE) * len(pos) + words.form, return_inverse=True)
    terms, old = (each.tolist() for each in np.divmod(used, max(1, len(pos))))
    words = replace(words, forms=[words.forms[at] for at in old], form=form)
    return words, [pos[at] for at in old], [each + INSIDE for each in terms]


def tagged(analysis: Analysis) -> tuple[Words, list[str]]:
    """The words with a form for each spelling and part of speech, and each form's part of speech.

    That is "" where the labeller found none of WordNet's four, so the commonest reading decides.
    """
    words = analysis.words
    pairs = words.form.astype(np.int64) * len(POS) + analysis.frames.pos[words.token]
    used, form = np.unique(pairs, return_inverse=True)
    spelling, pos = np.divmod(used, len(POS))
    forms = [words.forms[at] for at in spelling.tolist()]
    return replace(words, forms=forms, form=form), [POS[at].strip("x") for at in pos.tolist()]
