"""Whether one text denies or reverses another, though their words are nearly the same."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from purport._runtime.arrays import Bools
from purport.clauses.claims import Claim, Claims
from purport.clauses.extraction import clauses_of
from purport.clauses.records import Trait
from purport.concepts.analysis import analyse
from purport.language import text_codes

# A claim with its mood. Only claims of one mood conflict: "I cannot pay" does not deny "how do I
# pay?" or "pay a bill".
_Said = tuple[Claim, int]
_TELLS, _ASKS, _COMMANDS = range(3)
# Texts with more claims than this, beside those that they share, are not nearly the same.
MOST_CLAIMS = 200


def conflicts(text: str, others: Sequence[str]) -> Bools:
    """Which of the other texts deny what `text` says, or swap its roles.

    One does if it contradicts a clause of `text`, and has no clause that agrees with that one.
    Only English is judged.
    """
    if text_codes([text]) != ["en"]:
        return np.zeros(len(others), bool)
    analysis = analyse([text, *others]).with_roles()
    clauses = clauses_of(analysis)
    claims = Claims(clauses, analysis.texts)
    subjectless = (clauses.span[:, 0] == clauses.predicate[:, 0]) & ~clauses.has(Trait.VERBLESS)
    commands = subjectless & clauses.has(Trait.WHOLE) & (clauses.who[:, 1] == 0)
    moods = np.select([clauses.has(Trait.QUESTION), commands], [_ASKS, _COMMANDS], _TELLS).tolist()
    ours, *theirs = (
        dict.fromkeys((claims.claim(at), moods[at]) for at in range(start, end))
        for start, end in pairwise(clauses.bounds.tolist())
    )
    return np.array([_contradicts(claims, ours, each) for each in theirs], bool)


def _contradicts(claims: Claims, ours: dict[_Said, None], theirs: dict[_Said, None]) -> bool:
    own = [each for each in ours if each not in theirs][:MOST_CLAIMS]
    return any(
        {_agreement(claims, claim, other) for other, its in theirs if its == mood} - {0} == {-1}
        for claim, mood in own
    )


def _agreement(claims: Claims, first: Claim, second: Claim) -> int:
    polarity = claims.polarity(first, second)
    return polarity if polarity and _share_a_participant(claims, first, second) else 0


def _share_a_participant(claims: Claims, first: Claim, second: Claim) -> bool:
    """Whether two claims may be about one thing. "It" may be anything."""
    for one, other in ((first, second), (second, first)):
        matter = one.what if one.what >= 0 else one.who
        if matter < 0 or claims.spellings[matter] in ("it", "they"):
            return True
        if any(claims.relation(matter, each) for each in (other.who, other.what, other.whom)):
            return True
    return False
