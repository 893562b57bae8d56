"""Spend the labeller's and the encoder's budgets on each document's most telling sentences."""

import numpy as np

from purport.arrays import Bools, Floats, Ints, bounds_of, owners, ranges
from purport.concepts.analysis import Analysis

# A sentence is ranked by its words' weight over its length plus this many tokens, so that a
# fragment of one rare word does not come first.
LENGTH_PRIOR = 8
# Titles and opening sentences state the subject more often than later ones.
OPENING_BONUS = 1.0


def best_sentences(analysis: Analysis, weight: Floats, budget: int) -> Ints:
    """Each document's weightiest sentences, best first, until they hold `budget` tokens.

    `weight` has one entry for each word. Boilerplate has none, and is left out. A sentence of
    stop words alone ("Who are you?") comes last, unless it may belong to boilerplate.
    """
    words = analysis.words
    length = np.diff(analysis.tokens.sentences)
    document = owners(words.documents)
    total = np.bincount(words.sentence, weight, len(length))
    framed = np.bincount(words.document, weight == 0, len(analysis)) > 0
    telling = np.flatnonzero((total > 0) | ~framed[document])
    document, length = document[telling], length[telling]
    first = np.searchsorted(document, document)
    place = np.arange(len(telling)) - first
    merit = total[telling] / (length + LENGTH_PRIOR) * (1 + OPENING_BONUS / (1 + place))
    order = np.lexsort([-merit, document])
    spent = bounds_of(length[order])[:-1]
    return telling[order[spent - spent[first] < budget]]


def first_words(analysis: Analysis, sentences: Ints, budget: int) -> Bools:
    """The words among the first `budget` tokens of each document's `sentences`, as ordered."""
    tokens, document = analysis.tokens, owners(analysis.words.documents)[sentences]
    start, end = tokens.sentences[sentences], tokens.sentences[sentences + 1]
    spent = bounds_of(end - start)[:-1]
    left = (budget - spent + spent[np.searchsorted(document, document)]).clip(0)
    inside = np.zeros(len(tokens.form), bool)
    inside[ranges(start, np.minimum(end, start + left))] = True
    return inside[analysis.words.token]


def passages(analysis: Analysis, sentences: Ints, boilerplate: Bools) -> list[str]:
    """For each document, the text of its `sentences` in the order given, less boilerplate."""
    words, tokens = analysis.words, analysis.tokens
    first, last = tokens.sentences[sentences], tokens.sentences[sentences + 1] - 1
    worded = np.flatnonzero(np.diff(words.sentences)[sentences])
    opening, closing = (
        words.sentences[sentences[worded]],
        words.sentences[sentences[worded] + 1] - 1,
    )
    own = np.flatnonzero(~boilerplate)
    late, early = boilerplate[opening], boilerplate[closing]
    first[worded[late]] = words.token[own[np.searchsorted(own, opening[late])]]
    last[worded[early]] = words.token[own[np.searchsorted(own, closing[early]) - 1]]
    start, end = tokens.start[first], tokens.end[last]
    parts: list[list[str]] = [[] for _ in analysis.texts]
    spans = zip(
        owners(words.documents)[sentences].tolist(), start.tolist(), end.tolist(), strict=True
    )
    for document, left, right in spans:
        parts[document].append(analysis.texts[document][left:right])
    return [" ".join(part) for part in parts]
