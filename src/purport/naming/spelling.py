"""Write phrases as the documents write them."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import regex

from purport import wordnet
from purport._runtime.arrays import Bools, Ints, bounds_of, ranges
from purport.concepts.analysis import Analysis
from purport.naming.candidates import Candidates
from purport.naming.context import Context
from purport.text import UNSPACED

# Enough uses to tell the usual spelling.
SAMPLE = 16
# What a use with capitals counts for beside one without: as a rule, and where they are `idle`.
CAPITAL_VOTE = 0.8
IDLE_VOTE = 0.03
# Words in capitals of up to this many letters are taken for initials.
LONGEST_INITIALS = 3
_UNSPACED = regex.compile(f"[{UNSPACED}]+")


def spell(
    analysis: Analysis, places: Ints, context: Context, found: Candidates, phrases: Ints
) -> list[str]:
    """The usual wording of each of these candidates, given the key words' `places`."""
    first = found.bounds[phrases]
    last = np.minimum(found.bounds[phrases + 1], first + SAMPLE)
    uses = ranges(first, last)
    start, lengths = found.start[uses], np.repeat(found.length[phrases], last - first)
    at = ranges(start, start + lengths)
    written = _written(analysis, places[at], context.particle[at], bounds_of(lengths))
    weights = np.sqrt(found.use_fluency[uses]).tolist()
    capital_votes = np.where(context.idle[start], IDLE_VOTE, CAPITAL_VOTE).tolist()
    forms = set(analysis.tokens.forms)
    return [
        _usual(written[a:b], weights[a:b], capital_votes[a:b], forms)
        for a, b in pairwise(bounds_of(last - first).tolist())
    ]


def _written(analysis: Analysis, places: Ints, particles: Bools, bounds: Ints) -> list[str]:
    """Each run of these words as it stands in the text, less the stop words inside it."""
    words, tokens = analysis.words, analysis.tokens
    token = words.token[places]
    near = tokens.form.take(token[:, None] + np.arange(-1, 3), mode="clip").tolist()
    same_token = (np.diff(token, prepend=-1) == 0).tolist()
    rows = list(zip(words.form[places].tolist(), near, same_token, particles.tolist(), strict=True))
    runs = []
    for first, last in pairwise(bounds.tolist()):
        run = ""
        for form, (before, own, after, second), goes_on, particle in rows[first:last]:
            word, whole = words.forms[form], tokens.forms[own]
            word = whole if whole.lower().strip(".") == word else word
            if not run:
                run = word
            elif goes_on and _UNSPACED.fullmatch(run[-1] + word):
                run += word[1:]  # Such words are pairs of letters that overlap.
            else:
                run += ("-" if tokens.forms[before] == "-" else " ") + word
            if particle:
                run += "-" + tokens.forms[second if tokens.forms[after] == "-" else after].lower()
        runs.append(run)
    return runs


def _usual(
    written: list[str], weights: list[float], capital_votes: list[float], forms: set[str]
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
    common = forms.issuperset(small) or (name.isupper() and all(wordnet.usual_pos(words)))
    return " ".join(small) if common else name
