"""Whether one text denies or reverses another, though their words are nearly the same."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools
from purport.concepts.analysis import analyse
from purport.concepts.clause_finding import clauses_of
from purport.concepts.clauses import Clauses, Trait, root_keys
from purport.concepts.grammar import COPULAS, PRONOUNS, plain
from purport.concepts.related_words import relation

_WORD = re.compile(r".[\w+#&]{0,40}?(?=n['’]t|[^\w+#&]|$)|.", re.DOTALL)
_COPULAS = frozenset(root_keys(COPULAS).tolist())


@dataclass(frozen=True)
class Claim:
    """A clause as its head words, each "" if it is absent."""

    predicate: str
    """The verb, or what a copula says of its subject."""
    who: str
    what: str
    whom: str
    denied: bool


def spellings(clauses: Clauses, texts: Sequence[str]) -> dict[int, str]:
    """For each key, one word that has it, in lower case."""
    keys, first = np.unique(clauses.word, return_index=True)
    places = zip(clauses.word_text[first].tolist(), clauses.word_start[first].tolist(), strict=True)
    words = (plain(match[0]) if (match := _WORD.match(texts[t], at)) else "" for t, at in places)
    return {key: PRONOUNS.get(word, word) for key, word in zip(keys.tolist(), words, strict=True)}


def claims_of(clauses: Clauses, spelling: dict[int, str]) -> list[Claim | None]:
    """Each clause's claim, or None if it only carries another or has no predicate."""
    found: list[Claim | None] = []
    for verb, heads, carrier, denied in zip(
        clauses.verb.tolist(),
        clauses.heads.tolist(),
        clauses.has(Trait.CARRIER).tolist(),
        clauses.has(Trait.DENIED).tolist(),
        strict=True,
    ):
        who, what, whom = (spelling.get(head, "") for head in heads)
        predicate = spelling.get(verb, "")
        if not who and (verb in _COPULAS or not verb):
            predicate, whom = whom or what, ""
        elif who == what:
            who = ""
        found.append(
            Claim(predicate, who, what, whom, denied) if predicate and not carrier else None
        )
    return found


def agreement(first: Claim, second: Claim) -> int:
    """1 if two claims say the same, -1 if one denies or reverses the other, and else 0."""
    sense = relation(first.predicate, second.predicate)
    ours, theirs = (first.who, first.what, first.whom), (second.who, second.what, second.whom)
    if sense >= 0 and _swapped(ours, theirs):
        return -1
    if not sense or not _share_a_participant(ours, theirs):
        return 0
    return sense if first.denied == second.denied else -sense


def _same(first: str, second: str) -> bool:
    return bool(first and second) and relation(first, second) > 0


def _swapped(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether each one's agent is on the receiving end in the other."""
    return not _same(ours[0], theirs[0]) and all(
        any(_same(one[0], each) for each in other[1:])
        for one, other in ((ours, theirs), (theirs, ours))
    )


def _share_a_participant(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether they may be about the same thing. "It" may be anything."""
    our_object, their_object = ours[1] or ours[0], theirs[1] or theirs[0]
    return (
        bool({our_object, their_object} & {"", "it", "they"})
        or any(_same(our_object, each) for each in theirs)
        or any(_same(their_object, each) for each in ours)
    )


def contradicts(ours: Iterable[Claim | None], theirs: Sequence[Claim | None]) -> bool:
    """Whether one of our claims is denied or reversed by one of theirs, and shared by none."""
    return any(
        {agreement(claim, other) for other in theirs if other} - {0} == {-1}
        for claim in ours
        if claim
    )


def conflicts(text: str, others: Sequence[str]) -> Bools:
    """Which of the other texts deny what `text` says, or swap its roles."""
    texts = [text, *others]
    clauses = clauses_of(analyse(texts).with_roles())
    claims = claims_of(clauses, spellings(clauses, texts))
    ours, *theirs = (
        claims[start:end] for start, end in zip(clauses.bounds, clauses.bounds[1:], strict=False)
    )
    return np.array([contradicts(ours, each) for each in theirs], bool)
