"""One cluster's clauses with what is looked up about their words, each on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from purport._runtime.arrays import Floats, Ints, ranges, unit
from purport.concepts.clauses import Clauses
from purport.concepts.conflicts import Claim, claims_of, spellings
from purport.concepts.grammar import PRONOUNS
from purport.language import ENGLISH

# Word vectors with this cosine are unrelated, and those with the second stand for one another.
LIKENESS = (0.2, 0.7)


@dataclass(frozen=True)
class Draft:
    """A statement in the making: its wording, and for each member the clause that says it."""

    text: str
    clause: int
    """The clause that the wording is taken from."""
    members: Ints


@dataclass(frozen=True)
class Material:
    clauses: Clauses
    texts: Sequence[str]

    @cached_property
    def spelling(self) -> dict[int, str]:
        """A word for each key, in the order of the keys."""
        return spellings(self.clauses, self.texts)

    @cached_property
    def claims(self) -> list[Claim | None]:
        return claims_of(self.clauses, self.spelling)

    @cached_property
    def word(self) -> Ints:
        """Each word's place in `spelling`."""
        return np.unique(self.clauses.word, return_inverse=True)[1]

    @cached_property
    def _vectors(self) -> Floats:
        return ENGLISH.word_vectors(list(self.spelling.values()))

    @cached_property
    def weights(self) -> Floats:
        """How much each distinct word tells. A word that the vectors lack counts as a usual one."""
        lengths = np.linalg.norm(self._vectors, axis=1)
        lengths[lengths == 0] = lengths.mean() if lengths.any() else 1
        return lengths * [word not in PRONOUNS for word in self.spelling.values()]

    def likeness(self, rows: Ints, columns: Ints) -> Floats:
        """How far each distinct word stands for each other, from 0 to 1."""
        cosines = unit(self._vectors[rows]) @ unit(self._vectors[columns]).T
        scaled = (cosines - LIKENESS[0]) / (LIKENESS[1] - LIKENESS[0])
        return np.maximum(scaled.clip(0, 1), rows[:, None] == columns)

    def clauses_in(self, texts: Ints) -> Ints:
        return ranges(self.clauses.bounds[texts], self.clauses.bounds[texts + 1])

    def quoted(self, clause: int, span: Ints) -> str:
        return self.texts[self.clauses.text[clause]][span[0] : span[1]]
