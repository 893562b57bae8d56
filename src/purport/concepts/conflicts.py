"""Whether one text denies or reverses another, though their words are nearly the same."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from purport._runtime.arrays import Bools
from purport.concepts.analysis import analyse
from purport.concepts.claims import Claim, Claims
from purport.concepts.clause_finding import clauses_of


def conflicts(text: str, others: Sequence[str]) -> Bools:
    """Which of the other texts deny what `text` says, or swap its roles.

    One does if it contradicts a clause of `text`, and has no clause that agrees with that one.
    """
    analysis = analyse([text, *others]).with_roles()
    claims = Claims(clauses_of(analysis), analysis.texts)
    ours, *theirs = (
        list(map(claims.claim, range(start, end))) for start, end in pairwise(claims.clauses.bounds)
    )
    return np.array([_contradicts(claims, ours, each) for each in theirs], bool)


def _contradicts(claims: Claims, ours: list[Claim], theirs: list[Claim]) -> bool:
    said = set(theirs)
    return any(
        {_agreement(claims, claim, other) for other in said} - {0} == {-1}
        for claim in set(ours) - said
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
