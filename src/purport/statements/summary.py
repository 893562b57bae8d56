"""From one cluster's clauses to its statements."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import one_blas_thread
from purport.concepts.clauses import Clauses, Trait
from purport.statements.filters import RoleFilter
from purport.statements.material import Draft, Material

# A text of at most this many characters says about one thing.
SHORT_TEXT = 300
# The claims of long texts that are worded, in each cluster.
MOST_CLAIMS = 100
# A longer sentence is quoted by its clause alone.
LONGEST_QUOTE = 400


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
    from purport.statements.paraphrases import paraphrases
    from purport.statements.propositions import propositions, telling

    material, copies = Material(clauses, texts), np.asarray(copies)
    lengths = np.bincount(clauses.text, clauses.sentence[:, 1] * 0, len(clauses))
    np.maximum.at(lengths, clauses.text, clauses.sentence[:, 1])
    foreign = np.bincount(clauses.text, ~clauses.has(Trait.FOREIGN), len(clauses)) == 0
    short = np.flatnonzero((lengths > 0) & ((lengths <= SHORT_TEXT) | foreign))
    drafts = []
    with one_blas_thread():
        part = Material(clauses.take(short), [texts[row] for row in short.tolist()])
        number = material.clauses_in(short)
        for draft in paraphrases(part, np.asarray(vectors[short], np.float32)):
            drafts.append(Draft(draft.text, int(number[draft.clause]), number[draft.members]))
        chosen = np.flatnonzero(telling(clauses) & (lengths > SHORT_TEXT)[clauses.text])
        drafts += propositions(material, chosen, copies, 2, MOST_CLAIMS)
    groups = _finished(clauses, copies, drafts)
    return [group for group in groups if group.size > 1] or groups[:1]


def matching(
    clauses: Clauses, texts: Sequence[str], copies: Ints, wanted: RoleFilter
) -> list[Group]:
    """The statements of the clauses that pass a filter, single ones too, the largest first."""
    from purport.statements.propositions import propositions

    copies = np.asarray(copies)
    drafts = propositions(Material(clauses, texts), wanted.select(clauses), copies, 1, None)
    return _finished(clauses, copies, drafts)


def _finished(clauses: Clauses, copies: Ints, drafts: Iterable[Draft]) -> list[Group]:
    merged: dict[str, Draft] = {}
    for draft in drafts:
        if known := merged.get(draft.text.lower()):
            draft = replace(known, members=np.append(known.members, draft.members))
        merged[draft.text.lower()] = draft
    groups = []
    for draft in merged.values():
        first = np.sort(np.unique(clauses.text[draft.members], return_index=True)[1])
        members = draft.members[first]
        sentence, rows = clauses.sentence[members], clauses.text[members]
        quotes = np.where(np.diff(sentence) > LONGEST_QUOTE, clauses.span[members], sentence)
        denied = bool(clauses.traits[draft.clause] & Trait.DENIED)
        groups.append(
            Group(draft.text, denied, "neutral", int(copies[rows].sum()), rows, *quotes.T.copy())
        )
    return sorted(groups, key=lambda group: (-group.size, group.text))
