"""Whether one English text denies another's very clause, or turns round who did what in it.

The words are then the same, which misleads the entailment model more often than the role labeller.
"""

from collections.abc import Sequence
from typing import NamedTuple

from purport.clauses.extraction import clauses_of
from purport.clauses.records import Trait, root_keys
from purport.concepts.analysis import analyse

_WRITER = frozenset(root_keys(["i", "we"]).tolist())


class Proposition(NamedTuple):
    """The keys of a clause's verb and of the heads of its roles, which are 0 if absent."""

    verb: int
    who: int
    what: int
    complement: int
    denied: bool

    def opposes(self, other: "Proposition") -> bool:
        """Given one with the same verb."""
        if self.who != other.who and all([self.who, self.what, other.who]):
            if self.what == other.what:
                return (self.who in _WRITER) != (other.who in _WRITER)
            return (self.who, self.what) == (other.what, other.who)
        same = (self.what or self.who) == (other.what or other.who)
        return same and self.complement == other.complement and self.denied != other.denied


def propositions(texts: Sequence[str]) -> list[set[Proposition]]:
    """Those of each text."""
    found: list[set[Proposition]] = [set() for _ in texts]
    if texts:
        clauses = clauses_of(analyse(texts).with_roles())
        columns = (clauses.text, clauses.verb, *clauses.heads.T, clauses.has(Trait.DENIED))
        for text, *own in zip(*(each.tolist() for each in columns), strict=True):
            found[text].add(Proposition(*own))
    return found


def reverses(ours: set[Proposition], theirs: set[Proposition]) -> bool:
    """Whether they use one of our verbs, and oppose us each time."""
    uses = ([one.opposes(other) for other in theirs if other.verb == one.verb] for one in ours)
    return any(each and all(each) for each in uses)
