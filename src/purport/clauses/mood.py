"""Whether a clause is denied, and whether its writer says that it is so."""

import numpy as np

from purport._runtime.arrays import Bools
from purport.clauses.grammar import COPULAS, NONFACTIVE, STATIVE, TRANSPARENT, following, preceding
from purport.clauses.verbs import DEPTH, Verbs


def denial(verbs: Verbs) -> Bools:
    """Which verbs are denied, by a negator of their own or by the verb that governs them."""
    frames, grammar, at, before = verbs.frames, verbs.grammar, verbs.at, verbs.before
    negator = grammar.has("not") & ~np.roll(grammar.has("only"), -1)
    negator |= grammar.has("none") & np.roll(grammar.has("longer"), -1)
    marked = verbs.in_role("ARGM-NEG") & ~grammar.has("only")[frames.end]
    opening = frames.start + grammar.has("by")[frames.start]
    marked |= verbs.core & (grammar.has("none") | negator)[opening]
    denied = verbs.any(verbs.frame[marked]) | (preceding(negator, at) > before)
    denied |= verbs.inverted & verbs.helped_by(negator)
    denied |= negator[at + 1] & verbs.are(COPULAS)

    failed = verbs.infinitive & grammar.has("failure")[before - 1]
    failed |= grammar.has("without")[before]
    failed |= grammar.has("ceasing")[before] & grammar.ending("ing")[at]
    own = denied ^ failed | verbs.infinitive & negator[before - 1]
    heirs = np.flatnonzero((verbs.under(TRANSPARENT) | verbs.governed & failed) & ~denied)
    denied = own.copy()
    for _ in range(DEPTH):
        denied[heirs] = own[heirs] ^ denied[verbs.parent[heirs]]
    return denied


def unreality(verbs: Verbs, denied: Bools) -> Bools:
    """Which verbs tell of what the writer does not say is so."""
    grammar, start = verbs.grammar, verbs.start
    unreal = _modal(verbs, denied) | _asked(verbs) | _commanded(verbs) | _intended(verbs)
    unreal |= conditional(verbs) | verbs.under(NONFACTIVE)
    unreal |= preceding(grammar.has("perhaps"), verbs.at) >= np.maximum(start - 1, 1)
    unreal |= grammar.has("fearing")[start - 1 - grammar.has("complementiser")[start - 1]]

    # What only names a thing, or gives a reason or a past time, is taken for granted.
    held = np.flatnonzero(verbs.holder >= 0)
    holder = verbs.holder[held]
    opener = verbs.frames.start[holder]
    past = ~verbs.uninflected & ~(grammar.ending("s") | grammar.ending("ing"))[verbs.at]
    timed = grammar.has("condition")[opener] & ~(past & ~verbs.helped_by(grammar.has("be")))[held]
    granted = grammar.has("why")[start] | grammar.has("why")[start - 1] | verbs.relative
    above = np.where(verbs.governed, verbs.parent, -1)
    above[held] = np.where(timed | ~verbs.subject[held], verbs.frame[holder], above[held])
    heirs = np.flatnonzero((above >= 0) & ~granted)
    for _ in range(DEPTH):
        unreal[heirs] |= unreal[above[heirs]]
    return unreal


def conditional(verbs: Verbs) -> Bools:
    """Which verbs stand in a condition, or depend on one."""
    grammar, frames, at = verbs.grammar, verbs.frames, verbs.at
    supposing = grammar.has("supposing") | grammar.spelt("case") & np.roll(grammar.spelt("in"), 1)
    supposing[verbs.start[verbs.inverted & ~verbs.question]] = True
    word = preceding(supposing, at)
    near = (word >= verbs.opening) & (verbs.between(word, verbs.start) <= 0)
    condition = near & (following(grammar.has("conjunction"), word) >= verbs.start)
    consequence = verbs.any(verbs.frame[supposing[frames.start] & ~verbs.core])
    # "If it breaks, I will leave": the first clause after the comma.
    comma = following(grammar.spelt(","), word)
    opens = supposing[verbs.opening] & (word == verbs.opening) & (comma < at)
    return condition | consequence | opens & (verbs.between(comma, at) == 0)


def _modal(verbs: Verbs, denied: Bools) -> Bools:
    """Not "I can't log in" or "they won't pay", which tell of a failure or a refusal."""
    grammar = verbs.grammar
    speaker = grammar.has("speaker")[verbs.start]
    able = verbs.helped_by(grammar.has("able"))
    able &= denied | (speaker | ~verbs.subject) & verbs.helped_by(grammar.spelt("can"))
    refusing = verbs.helped_by(grammar.has("willing")) & denied & ~speaker
    perfect = verbs.helped_by(grammar.spelt("have", "'ve"))
    had = grammar.spelt("'d") & ~np.roll(grammar.has("be") | grammar.spelt("have"), -1)
    pluperfect = verbs.helped_by(had) & ~verbs.uninflected
    return verbs.helped_by(grammar.has("modal")) & ~pluperfect & (perfect | ~able & ~refusing)


def _asked(verbs: Verbs) -> Bools:
    """Not "why was it closed?" or "who closed it?", which take the closing for granted."""
    grammar, start, at = verbs.grammar, verbs.start, verbs.at
    wh, why = grammar.has("question")[start], grammar.has("why")[start]
    own = preceding(grammar.has("speaker"), at) > start
    advice = own & verbs.helped_by(grammar.has("do", "modal")) & ~why
    marked = grammar.ending("?")[verbs.sentence[:, 1] - 1]
    elided = (
        marked & ~verbs.subject & ~wh & (verbs.holder < 0) & ~verbs.helped_by(grammar.has("not"))
    )
    return verbs.question & (~wh | advice) | elided


def _commanded(verbs: Verbs) -> Bools:
    grammar = verbs.grammar
    bare = verbs.uninflected & ~verbs.subject & ~verbs.infinitive & ~verbs.governed
    other = grammar.has("finite") & ~grammar.spelt("do", "dont")
    bare &= ~verbs.helped_by(other) & ~verbs.are(STATIVE)
    return bare | grammar.has("please")[verbs.before] & verbs.uninflected


def _intended(verbs: Verbs) -> Bools:
    """An infinitive is an aim, unless the word before it tells how it came out."""
    grammar, before = verbs.grammar, verbs.before
    lead = before - 1 - grammar.has("not")[before - 1]
    told = grammar.has("implying", "failure")[lead] | verbs.under(frozenset({"take", "force"}))
    gerund = grammar.has("preposition")[before] & grammar.ending("ing")[verbs.at]
    return verbs.infinitive & ~told | gerund & grammar.has("unrealised")[before - 1]
