"""Where each clause ends, and whether it can be quoted alone."""

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.clauses.grammar import COPULAS, REPORTING, following, preceding
from purport.clauses.mood import conditional
from purport.clauses.verbs import DEPTH, Verbs


def main_verbs(verbs: Verbs, denied: Bools, unreal: Bools) -> Ints:
    """The verb whose clause says each one whole: "I want to leave" says "leave".

    A clause stands for itself only where it is plainly reported: "they said it works".
    """
    grammar, parent = verbs.grammar, verbs.parent
    reported = verbs.under(REPORTING) & ~_dependent(verbs) & ~(denied | unreal)[parent]
    embedding = grammar.has("question", "supposing")
    reported &= ~embedding[verbs.start] & ~embedding[verbs.start - 1]
    main = np.where(verbs.governed & ~reported, parent, np.arange(len(parent)))
    for _ in range(DEPTH):
        main = main[main]
    return main


def spans_of(verbs: Verbs) -> tuple[Ints, Bools]:
    """Each verb's own clause, and whether that is whole."""
    grammar, start = verbs.grammar, verbs.start
    free = _stands_free(verbs)
    end = _ends(verbs, free)
    # "Not only is it cheap" awaits its other half.
    half = grammar.has("not") & np.roll(grammar.spelt("only"), -1)
    whole = free & (preceding(half, end) < np.maximum(start - 3, verbs.opening)) & (end > start + 1)
    whole &= ~_breaks_off(verbs, end) & ~conditional(verbs)
    # "@united is the worst" has lost its subject with the handle.
    whole &= verbs.subject | ~grammar.spelt("is", "are")[start]
    return np.stack([start, end], axis=1), whole


def _dependent(verbs: Verbs) -> Bools:
    """Infinitives, participles and verbs that have no subject."""
    grammar, at = verbs.grammar, verbs.at
    bare = grammar.ending("ing")[at] & (preceding(grammar.has("be"), at) < verbs.start)
    helped = verbs.infinitive & grammar.has("semi-modal")[verbs.before - 1] & ~verbs.governed
    return grammar.has("preposition")[verbs.before] & ~helped | bare | ~verbs.subject


def _stands_free(verbs: Verbs) -> Bools:
    """Whether the clause starts where a sentence could, and is no part of a phrase."""
    grammar, frames, start = verbs.grammar, verbs.frames, verbs.start
    first = preceding(grammar.has("word"), start) < verbs.opening
    lead_in = ~grammar.has("word", "sign", "joiner") | grammar.has("conjunction", "please")
    lead_in |= grammar.tagged("r") & ~grammar.has("not")
    adjunct = verbs.left & ~verbs.core & (frames.end == start[verbs.frame])
    led = lead_in[start - 1] | verbs.any(verbs.frame[adjunct]) | verbs.governed | verbs.inverted
    free = first | led & ~grammar.has("condition", "not")[start - 1]

    embedded = grammar.has("condition")[start] | grammar.has("question")[start] & ~first
    # "The card I lost" is a noun phrase.
    free &= ~(embedded | (verbs.fronted > 1)) | verbs.question
    opens = preceding(grammar.has("content", "pronoun", "preposition"), start) < verbs.opening
    free &= ~_dependent(verbs) | opens & ~grammar.has("preposition")[verbs.before]
    return free & ~verbs.relative & ((verbs.parent < 0) | verbs.governed)


def _ends(verbs: Verbs, free: Bools) -> Ints:
    """The labeller leaves out what it doubts, so only a mark or another clause ends a clause."""
    frames, grammar, at, frame = verbs.frames, verbs.grammar, verbs.at, verbs.frame
    mark = ~grammar.has("word", "joiner", "sign")
    mark |= grammar.spelt("-") & ~grammar.glued
    # "And" in "fish and chips" joins no clause, nor "since" in "since May".
    links = np.flatnonzero(grammar.has("conjunction", "condition"))
    pause: Bools = mark | grammar.has("contrast", "supposing")
    pause[links] |= verbs.between(links, following(pause, links)) > 0

    clausal = (verbs.between(frames.start, frames.end) > 0) & ~verbs.in_role("ARGM-PRP", "ARGM-MNR")
    aside = ~verbs.left & ~verbs.core & (clausal | pause[frames.start - 1] | pause[frames.start])
    limit = verbs.sentence[:, 1].copy()
    np.minimum.at(limit, frame[aside], frames.start[aside])
    end, inside = at + 1, ~verbs.left & (verbs.core | (frames.start < limit[frame]))
    np.maximum.at(end, frame[inside], frames.end[inside])

    pause[verbs.start[verbs.subject & (verbs.holder < 0) & free]] = True
    end = np.minimum(following(pause, end), np.where(limit >= end, limit, verbs.sentence[:, 1]))
    last = grammar.before_tags(verbs.sentence[:, 1])
    end = np.minimum(end, last + 1 + grammar.spelt("%")[last + 1])
    final = grammar.has("word") & ~grammar.has("only", "coordinator") | grammar.spelt("%")
    return np.maximum(preceding(final, end), at) + 1


def _breaks_off(verbs: Verbs, end: Ints) -> Bools:
    """Whether a clause that ends here leaves the reader waiting: "the drinks are"."""
    grammar, last, noun = verbs.grammar, end - 1, verbs.grammar.tagged("n")
    awaiting = grammar.has("finite", "be", "speaker", "relative", "condition", "preposition")
    goes_on = grammar.has("word", "sign") & ~grammar.has("conjunction", "condition")
    broken = (awaiting & ~noun)[last] & goes_on[end] | (grammar.has("determiner") & ~noun)[last]
    objectless = ~verbs.any(verbs.frame[verbs.core & ~verbs.left]) & ~verbs.question
    # "..., the firm said on Monday."
    quoting = verbs.are(REPORTING) & ~grammar.has("word")[verbs.start - 1]
    quoting &= verbs.start > verbs.opening
    return broken | objectless & (verbs.are(COPULAS) & (last == verbs.at) | quoting)
