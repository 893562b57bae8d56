"""The clauses that may word a statement, in groups of near ones."""

from dataclasses import dataclass

import numpy as np

from purport import encoder
from purport._runtime.arrays import Bools, Floats, Ints
from purport.clauses.grammar import LIGHT_VERBS
from purport.clauses.records import Clauses, Trait, root_keys
from purport.clustering.cells import cells_of
from purport.statements.groups import Texts
from purport.statements.wording import tidied
from purport.text.tokenizer import intern

# Vectors are compared within cells of about this many, so that the time grows as their number.
CELL = 1500


@dataclass(frozen=True)
class Candidates:
    """Distinct spans of clauses. Each array has an entry for each, but for the last two."""

    spans: list[str]
    traits: Ints
    full: Bools
    """Whether it has a verb and a subject, or asks for something, and is not in capitals."""
    vectors: Floats
    weights: Floats
    """The documents that have it."""
    source: Ints
    """A distinct sentence that has it."""
    span: Ints
    """For each use of a span, which it is."""
    place: Ints
    """For each use of a span, the place of its sentence."""

    @property
    def kinds(self) -> Ints:
        """Only spans of one kind can say the same."""
        return self.traits & (Trait.DENIED | Trait.QUESTION)

    def wording(self, at: int) -> str:
        return tidied(self.spans[at], bool(self.traits[at] & Trait.QUESTION))

    def denied(self, at: int) -> bool:
        return bool(self.traits[at] & Trait.DENIED)


def candidates_of(
    texts: Texts, rows: Ints, clauses: Clauses, chosen: Ints, spans: Ints
) -> Candidates:
    """Of a span of each of the chosen clauses. `rows` are the texts that the clauses are of."""
    row, traits = rows[clauses.text[chosen]], clauses.traits[chosen]
    written = [
        texts.messages[at][a:b] for at, (a, b) in zip(row.tolist(), spans.tolist(), strict=True)
    ]
    first, span = np.unique(intern([each.lower() for each in written])[1], True, True)[1:]
    distinct = [written[at] for at in first.tolist()]
    place = texts.sentences.at(row, clauses.predicate[chosen, 0])
    return Candidates(
        spans=distinct,
        traits=traits[first],
        full=_full(clauses)[chosen[first]] & ~np.fromiter(map(str.isupper, distinct), bool),
        vectors=encoder.load(encoder.DEFAULT).encode(distinct),
        weights=np.bincount(span, texts.copies[row]).astype(np.float32),
        source=texts.sentences.sentence[place[first]],
        span=span,
        place=place,
    )


def _full(clauses: Clauses) -> Bools:
    ends = np.stack([clauses.who[:, 1], clauses.what[:, 1]])
    subject = ((ends > clauses.span[:, 0]) & (ends <= clauses.predicate[:, 0])).any(axis=0)
    return np.asarray(subject | clauses.has(Trait.QUESTION | Trait.UNREAL)) & ~clauses.has(
        Trait.VERBLESS
    )


def brief(clauses: Clauses) -> Ints:
    """Each clause's span less what follows its objects: "it was declined", not "at the till"."""
    parts = (clauses.predicate, clauses.who, clauses.what, clauses.complement)
    end = np.max([spans[:, 1] for spans in parts], axis=0)
    incomplete = (clauses.heads[:, 2] > 0) & (clauses.complement[:, 1] == 0)
    incomplete |= clauses.has(Trait.MATRIX | Trait.QUESTION)
    incomplete |= np.isin(clauses.verb, root_keys(LIGHT_VERBS)) & (clauses.what[:, 1] < end)
    start, whole = clauses.span.T
    return np.column_stack([start, np.where(incomplete, whole, np.minimum(end, whole))])


def near_groups(vectors: Floats, weights: Floats, kinds: Ints | Bools, least: float) -> list[Ints]:
    """Leader clustering, in order of density. The heaviest group first, and its densest first.

    A group has vectors of one kind, with the `least` cosine or more to its first.
    """
    groups = []
    for cell in cells_of(vectors, CELL):
        cosines = vectors[cell] @ vectors[cell].T * (kinds[cell, None] == kinds[cell])
        np.fill_diagonal(cosines, 1)
        free = np.argsort(-((cosines - least).clip(0) ** 2 @ weights[cell]), kind="stable")
        while len(free):
            near = cosines[free[0], free] >= least
            groups.append(cell[free[near]])
            free = free[~near]
    return sorted(groups, key=lambda each: -weights[each].sum())
