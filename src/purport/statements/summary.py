"""From one cluster's clauses to its statements."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Floats, Ints, running_sums
from purport._runtime.parallel import one_blas_thread
from purport._runtime.serialise import tagged
from purport.concepts.claims import Claims
from purport.concepts.clauses import Clauses, Trait
from purport.statements.filters import RoleFilter
from purport.statements.meanings import encoded, tones_of
from purport.statements.paraphrases import Paraphrases
from purport.statements.propositions import propositions, telling
from purport.statements.wording import Draft

# A text of at most this many characters says about one thing.
SHORT_TEXT = 300
# The claims of long texts that are worded, in each cluster.
MOST_CLAIMS = 60
# Wordings with this cosine are one statement, unless one denies or reverses the other.
SAME_WORDING = 0.85
# A longer sentence is quoted by its clause alone.
LONGEST_QUOTE = 400


@tagged("statement")
@dataclass(frozen=True)
class Group:
    """A statement. Its arrays have an entry for each text that makes it, the most typical first."""

    text: str
    denied: bool
    tone: str
    size: int
    """The documents that make it, copies included."""
    rows: Ints
    start: Ints
    """With `end`, the offsets of the quote that shows it."""
    end: Ints


def summarise(clauses: Clauses, texts: Sequence[str], copies: Ints, vectors: Floats) -> list[Group]:
    """One cluster's statements, the largest first. Each argument has a row for each of its texts.

    A statement has two documents or more, unless the cluster has no such statement.
    """
    claims, copies = Claims(clauses, texts), np.asarray(copies)
    lengths = np.bincount(
        clauses.text, np.diff(clauses.sentence).ravel() * _opens(clauses), len(clauses)
    )
    foreign = np.bincount(clauses.text, ~clauses.has(Trait.FOREIGN), len(clauses)) == 0
    short = np.flatnonzero((lengths > 0) & ((lengths <= SHORT_TEXT) | foreign))
    with one_blas_thread():
        part = (
            claims
            if len(short) == len(clauses)
            else Claims(clauses.take(short), [texts[row] for row in short.tolist()])
        )
        number = claims.clauses_in(short)
        drafts = [
            Draft(draft.text, number[draft.members])
            for draft in Paraphrases(part, np.asarray(vectors[short], np.float32)).drafts()
        ]
        shared = [draft for draft in drafts if copies[clauses.text[draft.members]].sum() > 1]
        if (lengths > SHORT_TEXT).any():
            shared += propositions(claims, np.flatnonzero(telling(claims)), copies, 2, MOST_CLAIMS)
        return _groups(claims, copies, shared or drafts[:1], SAME_WORDING)


def _opens(clauses: Clauses) -> np.ndarray:
    """Which clauses are the first of their sentence."""
    return np.diff(clauses.text << 32 | clauses.sentence[:, 0], prepend=-1) != 0


def matching(
    clauses: Clauses, texts: Sequence[str], copies: Ints, wanted: RoleFilter
) -> list[Group]:
    """The statements of the clauses that pass a filter, single ones too, the largest first."""
    claims, copies = Claims(clauses, texts), np.asarray(copies)
    return _groups(claims, copies, propositions(claims, wanted.select(clauses), copies, 1, None), 2)


def _groups(claims: Claims, copies: Ints, drafts: Iterable[Draft], same: float) -> list[Group]:
    clauses = claims.clauses
    drafts = sorted(drafts, key=lambda draft: -copies[clauses.text[draft.members]].sum())
    meanings = encoded([draft.text for draft in drafts])
    tones = tones_of(meanings)
    joined: dict[int, list[Ints]] = {}
    by_text: dict[str, int] = {}
    for at, draft in enumerate(drafts):
        into = by_text.get(draft.text.lower(), at)
        if into == at and same <= 1 and not clauses.traits[draft.members[0]] & Trait.FOREIGN:
            claim = claims.claim(draft.members[0])
            for other in np.flatnonzero(meanings[:at] @ meanings[at] >= same).tolist():
                theirs = claims.claim(drafts[other].members[0])
                polarity = claims.polarity(claim, theirs)
                if (
                    other in joined
                    and (polarity > 0 or not polarity and claim.denied == theirs.denied)
                    and tones[at] * tones[other] > -0.1
                ):
                    into = other
                    break
        by_text[draft.text.lower()] = into
        joined.setdefault(into, []).append(draft.members)
    groups = []
    for at, parts in joined.items():
        members = np.concatenate(parts)
        members = members[np.sort(np.unique(clauses.text[members], return_index=True)[1])]
        sentence, rows = clauses.sentence[members], clauses.text[members]
        quotes = np.where(np.diff(sentence) > LONGEST_QUOTE, clauses.span[members], sentence)
        denied = bool(clauses.traits[members[0]] & Trait.DENIED)
        groups.append(
            Group(
                drafts[at].text, denied, "neutral", int(copies[rows].sum()), rows, *quotes.T.copy()
            )
        )
    return sorted(groups, key=lambda group: (-group.size, group.text))
