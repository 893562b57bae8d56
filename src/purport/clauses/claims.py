"""Clauses as claims, which may agree with, deny or reverse one another."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, Ints, ranges, unit
from purport.clauses.grammar import COPULAS, LIGHT_VERBS, NUMBERS, PRONOUNS, plain
from purport.clauses.records import Clauses, Trait, root_keys
from purport.clauses.related_words import common_words, relations
from purport.language import ENGLISH

# Word vectors with the first cosine are unrelated, and with the second stand for one another.
LIKENESS = (0.25, 0.8)
_WORD = re.compile(r"\d[\d.,/]{0,40}\d|.[\w+#&]{0,40}?(?=n['’]t|[^\w+#&]|$)|.", re.DOTALL)


class Claim(NamedTuple):
    """A clause's head words, as places in `Claims.spellings`, or -1."""

    predicate: int
    """The verb, or what a copula says of its subject."""
    who: int
    what: int
    whom: int
    denied: bool


@dataclass(frozen=True)
class Claims:
    """Some texts with their clauses. What is looked up about their words is kept."""

    clauses: Clauses
    texts: Sequence[str]

    @cached_property
    def _distinct(self) -> tuple[Ints, Ints, Ints]:
        return np.unique(self.clauses.word, return_index=True, return_inverse=True)

    @property
    def word(self) -> Ints:
        """The place in `spellings` of each of the clauses' words."""
        return self._distinct[2]

    @cached_property
    def spellings(self) -> list[str]:
        """One word for each distinct key, in lower case."""
        first, clauses = self._distinct[1], self.clauses
        places = zip(
            clauses.word_text[first].tolist(), clauses.word_start[first].tolist(), strict=True
        )
        matches = (_WORD.match(self.texts[text], start) for text, start in places)
        words = (plain(match[0]) if match else "" for match in matches)
        return [PRONOUNS.get(word, word) for word in words]

    @cached_property
    def numeric(self) -> Bools:
        """Which of `spellings` are numbers."""
        return np.array([word[:1].isdigit() or word in NUMBERS for word in self.spellings], bool)

    @cached_property
    def specific(self) -> Bools:
        """Which of `spellings` are numbers, names or terms, which no other word can stand for."""
        return self.numeric | ~common_words(self.spellings) & ~self._functional

    @cached_property
    def _functional(self) -> Bools:
        """Pronouns, and verbs such as "be". A short form, as in "it's", is cut at its mark."""
        stopped = (word in ENGLISH.stop_words or word[:1] in "'" for word in self.spellings)
        return np.fromiter(stopped, bool, len(self.spellings))

    @cached_property
    def _vectors(self) -> Floats:
        return ENGLISH.word_vectors(self.spellings)

    @cached_property
    def weights(self) -> Floats:
        """How much each of `spellings` tells: a number or an unknown word, as much as most."""
        lengths = np.linalg.norm(self._vectors, axis=1)
        lengths[(lengths == 0) | self.numeric] = lengths.mean() if lengths.any() else 1
        return np.sqrt(lengths) * ~self._functional

    @cached_property
    def _relations(self) -> sparse.coo_array:
        words = zip(self.spellings, self.numeric.tolist(), strict=True)
        return relations(["" if numeric else word for word, numeric in words]).tocoo()

    @cached_property
    def _related(self) -> dict[tuple[int, int], int]:
        pairs = self._relations
        places = zip(pairs.row.tolist(), pairs.col.tolist(), strict=True)
        return dict(zip(places, pairs.data.tolist(), strict=True))

    def relation(self, first: int, second: int) -> int:
        """1 for words that mean the same, -1 for opposites, and 0 for others or an absent one."""
        return self._related.get((first, second), 0)

    def likeness(self, rows: Ints, columns: Ints) -> Floats:
        """How far each of some distinct words stands for each of others, from 0 to 1."""
        cosines = self._directions[rows] @ self._directions[columns].T
        likeness = ((cosines - LIKENESS[0]) / (LIKENESS[1] - LIKENESS[0])).clip(0, 1)
        places = np.full((2, len(self.spellings)), -1)
        places[0, rows], places[1, columns] = np.arange(len(rows)), np.arange(len(columns))
        row, column = places[0, self._relations.row], places[1, self._relations.col]
        both = (row >= 0) & (column >= 0)
        likeness[row[both], column[both]] = self._relations.data[both] > 0
        return likeness

    @cached_property
    def _directions(self) -> Floats:
        return unit(self._vectors) * ~self.numeric[:, None]

    @cached_property
    def heads(self) -> Ints:
        keys = np.column_stack([self.clauses.verb, self.clauses.heads])
        known = np.append(self._distinct[0], 0)
        places = np.searchsorted(known[:-1], keys)
        verb, who, what, whom = np.where((known[places] == keys) & (keys > 0), places, -1).T
        described = is_copular(self.clauses)
        predicate = np.where(described, np.where(whom < 0, what, whom), verb)
        predicate[self.clauses.has(Trait.MATRIX)] = -1
        return np.column_stack(
            [predicate, np.where(who == what, -1, who), what, np.where(described, -1, whom)]
        )

    def claim(self, clause: int) -> Claim:
        """A clause that only carries another has no predicate."""
        predicate, who, what, whom = self.heads[clause].tolist()
        return Claim(predicate, who, what, whom, bool(self.clauses.traits[clause] & _DENIED))

    def polarity(self, first: Claim, second: Claim) -> int:
        """Of claims about one matter: 1 if they agree, -1 if one denies or reverses the other."""
        sense = self.relation(first.predicate, second.predicate)
        if sense > 0 and self._swapped(first, second):
            return -1
        if self.relation(first.what, second.what) < 0:
            sense = -sense
        return sense if first.denied == second.denied else -sense

    def _swapped(self, first: Claim, second: Claim) -> bool:
        """Whether both have an agent, and one's is on the receiving end in the other."""
        differ = min(first.who, second.who) >= 0 and self.relation(first.who, second.who) <= 0
        return differ and any(
            max(self.relation(one.who, other.what), self.relation(one.who, other.whom)) > 0
            for one, other in ((first, second), (second, first))
        )

    def clauses_in(self, texts: Ints) -> Ints:
        """The numbers of these texts' clauses."""
        return ranges(self.clauses.bounds[texts], self.clauses.bounds[texts + 1])

    def quoted(self, clause: int, span: Iterable[int]) -> str:
        """A span of a clause's text."""
        return self.texts[self.clauses.text[clause]][slice(*span)]


_DENIED = int(Trait.DENIED)


def is_light(verbs: Ints) -> Bools:
    """Which of these keys are of verbs that say nothing without an object."""
    return np.isin(verbs, root_keys(LIGHT_VERBS))


def is_copular(clauses: Clauses) -> Bools:
    """Which clauses describe their subject, with a verb such as "be" or with none."""
    return np.isin(clauses.verb, [0, *root_keys(COPULAS)]) & (clauses.heads[:, 0] == 0)
