"""Spend the labeller's and the encoder's budgets on each document's most salient sentences."""

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, ranges, segment_ids
from purport.concepts.analysis import Analysis
from purport.concepts.ignored import without_ignored
from purport.roles import ROLES
from purport.text import blank_addresses

# A sentence is ranked by its words' weight over its length plus this many tokens, so that a
# fragment of one rare word does not come first.
LENGTH_PRIOR = 8
# Titles and opening sentences state the subject more often than later ones.
OPENING_BONUS = 1.0
# Arguments of time, manner and the like, whose words tell a subject about half as well as others.
ASIDES = [ROLES.index(f"ARGM-{name}") for name in ("TMP", "MNR", "ADV", "DIS", "MOD", "EXT")]


def best_sentences(analysis: Analysis, weight: Floats, budget: int) -> Ints:
    """Each document's weightiest sentences, best first, until they hold `budget` tokens.

    `weight` has one entry for each word. Boilerplate has none, and is left out. A sentence of
    stop words alone ("Who are you?") comes last, unless it may belong to boilerplate.
    """
    words = analysis.words
    length = np.diff(analysis.tokens.sentences)
    document = segment_ids(words.documents)
    total = np.bincount(words.sentence, weight, len(length))
    framed = np.bincount(words.document, weight == 0, len(analysis)) > 0
    eligible = np.flatnonzero((total > 0) | ~framed[document])
    document, length = document[eligible], length[eligible]
    first = np.searchsorted(document, document)
    place = np.arange(len(eligible)) - first
    merit = total[eligible] / (length + LENGTH_PRIOR) * (1 + OPENING_BONUS / (1 + place))
    ranked = eligible[np.lexsort([-merit, document])]
    return within(analysis, ranked, np.full(len(analysis), budget))


def within(analysis: Analysis, sentences: Ints, budgets: Ints) -> Ints:
    """Each document's first `sentences`, as ordered, until they hold its budget of tokens."""
    document = segment_ids(analysis.words.documents)[sentences]
    spent = bounds_of(np.diff(analysis.tokens.sentences)[sentences])[:-1]
    return sentences[spent - spent[np.searchsorted(document, document)] < budgets[document]]


def spare_tokens(analysis: Analysis, sentences: Ints, budget: int) -> Bools:
    """What a passage that is over its budget does without: asides, articles, signs and numbers."""
    tokens, frames = analysis.tokens, analysis.frames
    token, document = _tokens_of(analysis, sentences)
    used, form = np.unique(tokens.form[token], return_inverse=True)
    forms = (tokens.forms[at] for at in used.tolist())
    articles = analysis.language.articles
    slight = [each.lower() in articles or not any(map(str.isalpha, each)) for each in forms]
    aside, in_aside = np.isin(frames.role, ASIDES), np.zeros(len(tokens.form), bool)
    in_aside[ranges(frames.start[aside], frames.end[aside])] = True
    dropped = np.array(slight, bool)[form] | in_aside[token]
    # A table of figures would be left with nothing.
    over = (np.bincount(document) > budget) & (np.bincount(document, ~dropped) >= budget / 2)
    spare = np.zeros(len(tokens.form), bool)
    spare[token] = dropped & over[document]
    return spare


def first_words(analysis: Analysis, sentences: Ints, budget: int, spare: Bools) -> Bools:
    """The words among the first `budget` tokens of each document's `sentences`, as ordered."""
    token, document = _tokens_of(analysis, sentences)
    token, document = token[~spare[token]], document[~spare[token]]
    inside = np.zeros(len(spare), bool)
    inside[token] = np.arange(len(token)) - np.searchsorted(document, document) < budget
    return inside[analysis.words.token]


def _tokens_of(analysis: Analysis, sentences: Ints) -> tuple[Ints, Ints]:
    """The sentences' tokens in order, and the document of each."""
    start, end = analysis.tokens.sentences[sentences], analysis.tokens.sentences[sentences + 1]
    return ranges(start, end), np.repeat(
        segment_ids(analysis.words.documents)[sentences], end - start
    )


def passages(
    analysis: Analysis, sentences: Ints, boilerplate: Bools, spare: Bools | None = None
) -> list[str]:
    """Each document's `sentences` in the order given, less boilerplate and ignored words."""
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
    token, sentence = ranges(first, last + 1), np.repeat(sentences, last + 1 - first)
    if spare is not None:
        token, sentence = token[~spare[token]], sentence[~spare[token]]
    opens = (np.diff(token, prepend=-1) != 1) | (np.diff(sentence, prepend=-1) != 0)
    start, end = tokens.start[token[opens]], tokens.end[token[np.roll(opens, -1)]]
    parts: list[list[str]] = [[] for _ in analysis.texts]
    spans = zip(
        segment_ids(words.documents)[sentence[opens]].tolist(),
        start.tolist(),
        end.tolist(),
        strict=True,
    )
    for document, left, right in spans:
        parts[document].append(analysis.texts[document][left:right])
    texts = [blank_addresses(" ".join(part)) for part in parts]
    return without_ignored(texts, analysis.ignored, analysis.language)
