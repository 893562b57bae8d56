"""From a concept's key back to words: how the documents write it."""

from collections import Counter

import numpy as np

from purport._runtime.arrays import Ints
from purport.concepts.analysis import Analysis
from purport.concepts.counts import Concepts

# The occurrences of a concept that vote on its wording. More would seldom change the winner.
VOTES = 25


def wordings(analysis: Analysis, concepts: Concepts, columns: Ints) -> list[str]:
    """The commonest wording of each of these concepts, with the stop words inside it."""
    found = concepts.occurrences
    own = np.flatnonzero(np.isin(concepts.concept, columns))
    length = found.end[own] - found.start[own]
    order = np.lexsort([length, concepts.concept[own]])
    own, length = own[order], length[order]
    firsts, lasts = (np.searchsorted(concepts.concept[own], columns, s) for s in ("left", "right"))
    result = []
    for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
        # A phrase that matches partly has other words among its own, so the shortest come first.
        voters = [
            at for at in range(first, min(last, first + VOTES)) if length[at] == length[first]
        ]
        votes = Counter(_quote(analysis, found.start[at], found.end[at]) for at in own[voters])
        result.append(max(votes, key=lambda text: (votes[text], text), default=""))
    return result


def _quote(analysis: Analysis, start: int, end: int) -> str:
    words, tokens = analysis.words, analysis.tokens
    first, last = words.token[start], words.token[end - 1]
    if (
        end - start == 1
        and len(analysis.language.content_words(tokens.forms[tokens.form[first]])) > 1
    ):
        return words.forms[words.form[start]]
    return " ".join(analysis.quote(words.document[start], first, last + 1).split())
