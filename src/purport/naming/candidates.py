"""The phrases that could name a cluster: noun phrases, and verbs with an argument."""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of
from purport.naming.context import ADJECTIVE, APART, NOUN, OBJECT, STATE, TIGHT, VERB, Context
from purport.naming.keywords import KeyWords

LONGEST_PHRASE = 3
# A clause sums a cluster up only if its verb has this worth there. Others merely tell of things.
CLAUSE_WORTH = 0.17

# How well a use reads as a name, beside a whole noun phrase.
CLAUSE = 0.8  # "change pin", "card declined"
SHORTENED = 0.3  # "cell carcinoma" in "squamous cell carcinoma"
NARRATIVE = 0.02  # "shook head", "patients studied"
TITLE = 0.02  # "coach Andy Robinson"
FRAGMENT = 0.01  # "credit card" in "credit card payment"
BARE_ADJECTIVE = 0.004  # and a participle: "broken"
BARE_VERB = 0.001
MISLEADING = 1e-9  # "arrived" where it did not, or "de": only if nothing else is left


@dataclass(frozen=True)
class Candidates:
    """The distinct phrases. The same words in another order or form are the same phrase."""

    parts: Ints
    """A row of key words for each phrase, filled up with -1."""
    length: Ints
    documents: Ints
    """How many hold it."""
    fluency: Floats
    """How well it reads as a name, up to 1."""
    bounds: Ints
    """Of each phrase's uses in the next two arrays."""
    start: Ints
    """Where among `KeyWords.places` a use starts."""
    use_fluency: Floats


def find_candidates(keys: KeyWords, context: Context, document: Ints) -> Candidates:
    """`document` is that of each of the key words' places."""
    starts, rows, fluencies = [], [], []
    start, joint = np.arange(len(keys.places)), np.append(context.joint, APART)
    for length in range(1, LONGEST_PHRASE + 1):
        if length > 1:
            start = start[joint[start + length - 1] != APART]
        at = start + np.arange(length)[:, None]
        fluency = _fluency(context, at, keys.worth[keys.row[at]] >= CLAUSE_WORTH)
        words = np.sort(keys.row[at], axis=0) if length > 1 else keys.row[at]
        kept = (fluency > 0) & (words[1:] != words[:-1]).all(axis=0)
        rows.append(np.full((LONGEST_PHRASE, np.count_nonzero(kept)), -1))
        rows[-1][:length] = words[:, kept]
        starts.append(start[kept])
        fluencies.append(fluency[kept])
    parts = np.hstack(rows)
    key = (len(keys.stem) + 1) ** np.arange(LONGEST_PHRASE) @ (parts + 1)
    order = np.argsort(key, kind="stable")
    start, fluency = np.concatenate(starts)[order], np.concatenate(fluencies)[order]
    opens = np.diff(key[order], prepend=0) != 0
    phrase = np.cumsum(opens) - 1
    uses, parts = np.bincount(phrase), parts[:, order[opens]]
    return Candidates(
        parts=parts.T,
        length=(parts >= 0).sum(axis=0),
        documents=np.bincount(phrase[opens | (np.diff(document[start], prepend=-1) != 0)]),
        fluency=np.bincount(phrase, fluency) / uses,
        bounds=bounds_of(uses),
        start=start,
        use_fluency=fluency,
    )


def _fluency(context: Context, at: Ints, weighty: Bools) -> Floats:
    """Of the runs of words in the columns of `at`. `weighty` has the same shape."""
    first, last = at[0], at[-1]
    pos, joint, participle = context.pos[at], context.joint[at[1:]], context.participle[at]
    noun, verb, tight = pos == NOUN, pos == VERB, joint == TIGHT
    modifier = noun | (pos == ADJECTIVE) | (verb & participle)
    if len(at) == 1:
        action = np.zeros(len(first), bool)
        fluency = np.where(noun[0], 1, np.where(modifier[0], BARE_ADJECTIVE, BARE_VERB))
    else:
        noun_phrase = noun[-1] & modifier.all(axis=0) & tight.all(axis=0)
        noun_phrase &= ~(noun[:-1] & verb[1:]).any(axis=0)
        action = verb[0] & noun[-1] & modifier[1:].all(axis=0) & tight[1:].all(axis=0)
        action &= tight[0] | (joint[0] == OBJECT)
        subject = noun[-2] & modifier[:-1].all(axis=0) & tight[:-1].all(axis=0)
        state = subject & (verb[-1] | (pos[-1] == ADJECTIVE)) & (joint[-1] == STATE)
        narrative = action | state | (subject & participle[-1] & tight[-1])
        action &= context.plain[first]
        clause = (action & weighty[0]) | (state & weighty[-1])
        titled = noun_phrase & noun[0] & ~context.capital[first] & context.capital[last]
        fluency = np.select([titled, noun_phrase, clause, narrative], [TITLE, 1, CLAUSE, NARRATIVE])
        fluency[(context.joint[first] == TIGHT) & (context.pos[first - 1] != VERB)] *= SHORTENED
    fluency[context.cut_before[first] | (context.cut_after[last] & noun[-1])] *= FRAGMENT

    # "change pin" is the subject whether or not that could be done; "pin changed" is a claim.
    misleading = (context.negated[first] & ~action) | context.negated[at[1:]].any(axis=0)
    # In an English text, "Los Angeles" needs its foreign word.
    proper = context.capital[at[:2]].all(axis=0) & ~context.abroad[first]
    misleading |= context.reversed[first] | context.foreign[last] | context.foreign[first] & ~proper
    fluency[misleading] *= MISLEADING
    return fluency
