"""Write phrases as the documents write them."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import regex

from purport._runtime.arrays import Ints, bounds_of, owners, ranges
from purport.concepts.analysis import Analysis
from purport.language import Lexicon
from purport.naming import english
from purport.naming.candidates import Candidates
from purport.naming.context import DENIAL, NOUN, VERB, Context
from purport.naming.keywords import Keywords, best_of_each
from purport.text import UNSPACED

# Enough uses to tell the usual spelling.
SAMPLE = 16
# What a use with capitals counts for beside one without: as a rule, and if they are forced.
CAPITAL_VOTE = 0.8
FORCED_VOTE = 0.03
# Words in capitals of up to this many letters are taken for initials.
LONGEST_INITIALS = 3
# What "card won't work" counts for beside "card not working".
FINITE_VOTE = 0.3
_UNSPACED = regex.compile(f"[{UNSPACED}]+")

# What joins a word to the one before it (" ", "-", or "" if they overlap), and the word.
Piece = tuple[str, str]


def spell(
    analysis: Analysis, keys: Keywords, context: Context, found: Candidates, phrases: Ints
) -> list[str]:
    """The usual wording of each of these candidates."""
    first, count = found.bounds[phrases], np.diff(found.bounds)[phrases]
    # The uses in the texts with the most copies, and otherwise the first.
    uses, owner = ranges(first, first + count), owners(bounds_of(count))
    uses = uses[best_of_each(owner, keys.copies[found.start[uses]], SAMPLE)]
    count = np.minimum(count, SAMPLE)
    start, lengths = found.start[uses], np.repeat(found.length[phrases], count)
    pieces = _written(analysis, keys.places, context, ranges(start, start + lengths))
    runs = [pieces[a:b] for a, b in pairwise(bounds_of(lengths).tolist())]
    weights = np.sqrt(found.use_fluency[uses]) * keys.copies[start]
    for use in np.flatnonzero(np.repeat(found.denied[phrases], count)).tolist():
        runs[use], finite = _denied(analysis, keys.places, context, start[use], runs[use])
        weights[use] *= FINITE_VOTE if finite else 1
    written = [
        run[0][1] + "".join(join + word if join else word[1:] for join, word in run[1:])
        for run in runs
    ]
    capital_votes = np.where(context.forced_capital[start], FORCED_VOTE, CAPITAL_VOTE).tolist()
    forms, lexicon = set(analysis.tokens.forms), analysis.language.lexicon
    return [
        _usual(written[a:b], weights[a:b].tolist(), capital_votes[a:b], forms, lexicon)
        for a, b in pairwise(bounds_of(count).tolist())
    ]


def _written(analysis: Analysis, places: Ints, context: Context, at: Ints) -> list[Piece]:
    """These uses of keywords as they stand in the text."""
    words, tokens = analysis.words, analysis.tokens
    token = words.token[places[at]]
    near = tokens.form.take(token[:, None] + np.arange(-1, 3), mode="clip").tolist()
    same_token = (words.token[places[at] - 1] == token) & (places[at] > 0)
    columns = (words.form[places[at]], same_token, context.particle[at], context.pos[at] == VERB)
    pieces = []
    for (before, own, after, second), form, goes_on, particle, verb in zip(
        near, *(each.tolist() for each in columns), strict=True
    ):
        word, whole = words.forms[form], tokens.forms[own]
        word = whole if whole.lower().strip(".") == word else word
        if goes_on and _UNSPACED.fullmatch(word):
            # Such words are pairs of letters that overlap.
            pieces.append(("", word))
            continue
        if particle:
            word += " " if verb else "-"
            word += tokens.forms[second if tokens.forms[after] == "-" else after].lower()
        pieces.append(("-" if tokens.forms[before] == "-" else " ", word))
    return pieces


def _denied(
    analysis: Analysis, places: Ints, context: Context, start: int, run: list[Piece]
) -> tuple[list[Piece], bool]:
    """The run with its negation, and whether that holds an auxiliary."""
    offset = len(run) - 1 if context.link[start + len(run) - 1] == DENIAL else 0
    at = start + offset
    token, tokens = analysis.words.token[places[at]], analysis.tokens
    leading = [tokens.forms[form] for form in tokens.form[token - context.negation[at] : token]]
    finite = bool(context.base[at] and not context.participle[at])
    negated = [(" ", english.negation(leading, finite)), (" ", run[offset][1].lower())]
    rest = [(" ", word) for _, word in run[offset + 1 : offset + 2]] + run[offset + 2 :]
    # "have not received my card" is "card not received".
    passive = (
        context.pos[at] == VERB
        and context.participle[at]
        and negated[0][1] not in english.NOUN_NEGATORS
    )
    if passive and context.pos[start + len(run) - 1] == NOUN:
        return rest + negated, finite
    return run[:offset] + negated + rest, finite


def _usual(
    written: list[str],
    weights: list[float],
    capital_votes: list[float],
    forms: set[str],
    lexicon: Lexicon,
) -> str:
    """The commonest wording among one phrase's uses, with its usual capitals."""
    wordings: dict[str, float] = defaultdict(float)
    for use, weight in zip(written, weights, strict=True):
        wordings[use.lower()] += weight
    wording = max(wordings, key=wordings.__getitem__)
    votes: dict[str, float] = defaultdict(float)
    for use, vote in zip(written, capital_votes, strict=True):
        if use.lower() == wording:
            votes[use] += 1 if use == wording else vote
    name = max(votes, key=votes.__getitem__)
    if votes[name] >= CAPITAL_VOTE:
        return name
    # Known only from headlines and sentence openings, so it may be no proper name.
    words = name.split()
    small = [
        word if word.isupper() and len(word) <= LONGEST_INITIALS else word.lower() for word in words
    ]
    common = forms.issuperset(small) or (name.isupper() and all(lexicon.usual_pos(words)))
    return " ".join(small) if common else name
