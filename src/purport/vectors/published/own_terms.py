"""The user's vocabulary before WordNet: a word in one of its phrases takes that sense."""

from dataclasses import replace

import numpy as np

from purport._runtime.arrays import ranges
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words
from purport.concepts.expansion import tagged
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
