"""The phrases that could name a cluster: noun phrases, and short clauses, affirmed or denied."""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of
from purport.naming.context import (
    ADJECTIVE,
    APART,
    DENIAL,
    NOUN,
    OBJECT,
    STATE,
    TIGHT,
    VERB,
    Context,
)
from purport.naming.keywords import Keywords

LONGEST_PHRASE = 3
# A clause sums a cluster up only if its predicate has this salience. Others merely tell of things.
CLAUSE_SALIENCE = 0.17
# A predicate that is less informative than this ("said") sums nothing up.
LIGHT_VERB = 0.4
# A word is denied if this share of its uses are negated,
DENIED_SHARE = 0.5
# and from this share on, it is not affirmed either.
DISPUTED_SHARE = 0.35

# How well a use reads as a name, beside a whole noun phrase.
CLAUSE = 0.8  # "change pin", "card declined", "card not arrived", "charged twice"
SHORTENED = 0.3  # "cell carcinoma" in "squamous cell carcinoma"; "not working"
NARRATIVE = 0.005  # "shook head", "patients studied"
TITLE = 0.002  # "coach Andy Robinson"
FRAGMENT = 0.01  # "credit card" in "credit card payment"
BARE_ADJECTIVE = 0.004  # and a participle: "broken"
BARE_VERB = 0.001
MISLEADING = 1e-15  # "arrived" where it did not, or "de": only if nothing else is left


@dataclass(frozen=True)
class Candidates:
    """The distinct phrases. The same words in another order or form are the same phrase."""

    parts: Ints
    """A row of keywords for each phrase, filled up with -1."""
    length: Ints
    denied: Bools
    bare: Bools
    """One word, which is seldom a noun."""
    documents: Floats
    """How many hold it, copies included."""
    fluency: Floats
    """How well it reads as a name, up to 1."""
    claims: Floats
    """How many documents say what it says happened, or 0 if it only names a subject."""
    bounds: Ints
    """Of each phrase's uses in the next three arrays."""
    start: Ints
    """Where among `Keywords.places` a use starts."""
    use_fluency: Floats
    use_documents: Ints
    """The copies of its text, for the first use in that text, and otherwise 0."""


def find_candidates(keys: Keywords, context: Context, document: Ints) -> Candidates:
    """`document` is that of each of the keywords' places."""
    found = []
    start, link = np.arange(len(keys.places)), np.append(context.link, [APART])
    for size in range(1, LONGEST_PHRASE + 1):
        if size > 1:
            start = start[link[start + size - 1] != APART]
        at = start + np.arange(size)[:, None]
        fluency, denied, claim = _read(keys, context, at)
        words = np.sort(keys.row[at], axis=0) if size > 1 else keys.row[at]
        kept = (fluency > 0) & (words[1:] != words[:-1]).all(axis=0)
        rows = np.full((LONGEST_PHRASE, np.count_nonzero(kept)), -1)
        rows[:size] = words[:, kept]
        found.append((rows, start[kept], fluency[kept], denied[kept], claim[kept]))
    parts, start, fluency, denied, claim = map(np.hstack, zip(*found, strict=True))
    key = 2 * ((len(keys.stem) + 1) ** np.arange(LONGEST_PHRASE) @ (parts + 1)) + denied
    order = np.argsort(key, kind="stable")
    start, fluency = start[order], fluency[order]
    opens = np.diff(key[order], prepend=0) != 0
    phrase = np.cumsum(opens) - 1
    copies, parts = keys.copies[start], parts[:, order[opens]]
    new_document = opens | (np.diff(document[start], prepend=-1) != 0)
    uses, length = np.bincount(phrase, copies), (parts >= 0).sum(axis=0)
    documents, denied = np.bincount(phrase, copies * new_document), denied[order[opens]]
    return Candidates(
        parts=parts.T,
        length=length,
        denied=denied,
        bare=(length == 1)
        & (np.bincount(phrase, copies * (context.pos[start] == NOUN)) < uses / 2),
        documents=documents.astype(float),
        fluency=np.bincount(phrase, copies * fluency) / uses,
        claims=np.bincount(phrase, copies * claim[order]) / uses * np.where(denied, 1, documents),
        bounds=bounds_of(np.bincount(phrase)),
        start=start,
        use_fluency=fluency,
        use_documents=copies * new_document,
    )


def _read(keys: Keywords, context: Context, at: Ints) -> tuple[Floats, Bools, Floats]:
    """For the run of words in each column of `at`: its fluency, denial and claim.

    A claim is 1 if affirmed. A denial is put in many ways, so it counts every document that
    denies its predicate.
    """
    salient = keys.salience[keys.row[at]] >= CLAUSE_SALIENCE
    first, last = at[0], at[-1]
    pos, link, participle = context.pos[at], context.link[at[1:]], context.participle[at]
    noun, verb, tight = pos == NOUN, pos == VERB, link == TIGHT
    modifier = noun | (pos == ADJECTIVE) | (verb & participle)
    negated = context.negated[at]
    negative = (context.negation[at] > 0) & (negated >= DENIED_SHARE)
    if len(at) == 1:
        action, denied = np.zeros(len(first), bool), negative[0]
        claim = denied & salient[0]
        fluency = np.where(noun[0], 1, np.where(modifier[0] | denied, BARE_ADJECTIVE, BARE_VERB))
        fluency[claim & ~noun[0]] = SHORTENED
    else:
        noun_phrase = noun[-1] & modifier.all(axis=0) & tight.all(axis=0)
        noun_phrase &= ~(noun[:-1] & verb[1:]).any(axis=0)
        action = verb[0] & noun[-1] & modifier[1:].all(axis=0) & tight[1:].all(axis=0)
        action &= tight[0] | (link[0] == OBJECT)
        subject = noun[-2] & modifier[:-1].all(axis=0) & tight[:-1].all(axis=0)
        predicate = subject & (verb[-1] | (pos[-1] == ADJECTIVE))
        denial = predicate & (link[-1] == DENIAL) & negative[-1]
        state = denial | (predicate & (link[-1] == STATE))
        event = subject & verb[-1] & tight[-1] & ~context.base[last] & ~context.gerund[last]
        outcome = verb[-2] & participle[-2] & context.outcome[last] & tight[-1] & (len(at) == 2)
        # "ATM ate" is half a claim.
        whole = ~(verb[-1] & context.transitive[last])
        state, event = state & whole, event & whole
        narrative = action | state | event | outcome
        denied = denial | (negative[0] & (action | noun_phrase | outcome))
        action &= context.base[first] | context.gerund[first] | denied
        event &= keys.informativeness[keys.row[last]] >= LIGHT_VERB
        claim = ((state | event | outcome) & salient[-1]) | (denied & ~denial & salient[0])
        titled = noun_phrase & noun[0] & ~context.capital[first] & context.capital[last]
        fluency = np.select(
            [titled, noun_phrase, claim | (action & salient[0]), narrative],
            [TITLE, 1, CLAUSE, NARRATIVE],
        )
        fluency[(context.link[first] == TIGHT) & (context.pos[first - 1] != VERB)] *= SHORTENED
    fluency[context.cut_before[first] | (context.cut_after[last] & noun[-1])] *= FRAGMENT

    # "change pin" is the subject where some could not do that; "pin changed" would be untrue.
    disputed = negated >= np.where(noun, DENIED_SHARE, DISPUTED_SHARE)
    disputed[0] &= ~action | (negated[0] >= DENIED_SHARE)
    misleading = disputed.any(axis=0) & ~denied
    # In an English text, "Los Angeles" needs its foreign word.
    proper = context.capital[at[:2]].all(axis=0) & ~context.in_foreign_text[first]
    misleading |= context.foreign[last] | context.foreign[first] & ~proper
    misleading |= context.reversed[first] >= DISPUTED_SHARE
    fluency[misleading] *= MISLEADING
    # A denied phrase's predicate is its last word only in a state: "card not arrived".
    head = np.where(denied & (context.link[last] != DENIAL), first, last)
    denials = context.negated[head] * keys.documents[keys.row[head]]
    return fluency, denied, (claim & ~misleading & (len(at) > 1)) * np.where(denied, denials, 1)
