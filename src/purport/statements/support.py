"""Whether a short text bears a wording out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from purport import encoder
from purport._runtime.arrays import Floats, Ints, bounds_of, owners
from purport.concepts.claims import Claims
from purport.concepts.clauses import Trait
from purport.statements.meanings import NEUTRAL, tone
from purport.statements.wording import Draft, spoken

# A text lacks a number, a name or a term if its nearest word is less like it than this.
LEAST_LIKENESS = 0.5


def encoded(texts: Sequence[str]) -> Floats:
    return encoder.load(encoder.DEFAULT).encode(texts)


@dataclass(frozen=True)
class Wording:
    """A clause as a statement's text, with its vector and tone."""

    clause: int
    text: str
    meaning: Floats
    tone: float


class Support:
    """Judges wordings against the sentences of short texts, each of which has a clause."""

    def __init__(self, claims: Claims, vectors: Floats) -> None:
        self.claims, self.clauses, self.vectors = claims, claims.clauses, vectors
        places = self.clauses.text << 32 | self.clauses.sentence[:, 0]
        _, first, self._sentence = np.unique(places, return_index=True, return_inverse=True)
        quotes = [claims.quoted(at, self.clauses.sentence[at]) for at in first.tolist()]
        self._meanings = encoded(quotes)
        self.tones = np.nan_to_num(tone(quotes))[self._sentence]
        """That of each clause's sentence."""

    def wordings(self, clauses: list[int]) -> list[Wording]:
        texts = [spoken(self.claims, clause) for clause in clauses]
        return list(map(Wording, clauses, texts, encoded(texts), tone(texts).tolist()))

    def held(self, spans: Ints, clauses: Ints, words: Ints) -> Floats:
        """For each clause and distinct word, the likeness of the nearest word in its span."""
        holder, place = self.clauses.words_in(spans, clauses)
        held = np.zeros((len(clauses), len(words)), np.float32)
        if len(holder) and len(words):
            used, row = np.unique(self.claims.word[place], return_inverse=True)
            first = np.flatnonzero(np.diff(holder, prepend=-1))
            held[holder[first]] = np.maximum.reduceat(self.claims.likeness(used, words)[row], first)
        return held

    def near(self, wording: Wording, clauses: Ints, least: float) -> Ints:
        """The texts of those of the clauses whose sentences have this cosine to the wording."""
        cosines = self._meanings[self._sentence[clauses]] @ wording.meaning
        return np.unique(self.clauses.text[clauses[cosines >= least]])

    def draft(self, wording: Wording, rows: Ints, least: float) -> Draft:
        """The texts with this much support for a wording, less those that contradict it.

        Support is the mean of a sentence's cosine to the wording and its share of the words.
        """
        claims, clauses = self.claims, self.clauses
        own, bounds = claims.clauses_in(rows), bounds_of(np.diff(clauses.bounds)[rows])
        if not len(own):
            return Draft(wording.text, own)
        support = self._support(wording, own)
        claim = claims.claim(wording.clause)
        polarity = np.array([claims.polarity(claim, claims.claim(at)) for at in own.tolist()])
        best = np.lexsort([-support - polarity / 4, owners(bounds)])[bounds[:-1]]
        denies = np.minimum.reduceat(polarity, bounds[:-1]) < 0
        if abs(wording.tone) > NEUTRAL and not clauses.traits[wording.clause] & Trait.FOREIGN:
            denies |= self.tones[own[best]] * np.sign(wording.tone) < -NEUTRAL
        kept = best[(support[best] >= least) & ((polarity[best] > 0) | ~denies)]
        kept = np.union1d(kept, np.flatnonzero(own == wording.clause))
        return Draft(wording.text, own[kept[np.argsort(-support[kept], kind="stable")]])

    def _support(self, wording: Wording, own: Ints) -> Floats:
        claims, clauses, source = self.claims, self.clauses, np.array([wording.clause])
        if clauses.traits[wording.clause] & Trait.FOREIGN:
            support = self.vectors[clauses.text[own]] @ self.vectors[clauses.text[wording.clause]]
            support += FOREIGN_ALLOWANCE
        else:
            words = np.unique(claims.word[clauses.words_in(clauses.span, source)[1]])
            held, weights = self.held(clauses.sentence, own, words), claims.weights[words]
            support = self._meanings[self._sentence[own]] @ wording.meaning
            if weights.any():
                support = (support + held @ weights / weights.sum()) / 2
            support[held[:, claims.specific[words]].min(axis=1, initial=1) < LEAST_LIKENESS] = 0
        return np.where(own == wording.clause, 2, support)


FOREIGN_ALLOWANCE = 0.1
