"""Whether a short text entails a wording."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from purport import encoder
from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, segment_ids
from purport.clauses.claims import Claims, is_copular, is_light
from purport.clauses.records import Clauses, Trait
from purport.sentiment import NEUTRAL, english_tone
from purport.statements.wording import Draft, spoken

# A text lacks a number, a name or a term if its nearest word is less like it than this.
LEAST_LIKENESS = 0.5
# Whatever the words, support lies at most this far above the cosine. It lies at most a quarter as
# far below, and further by this share of the difference in tone.
LEEWAY = 0.1
OTHER_TONE = 0.1
# Other languages are judged by the stored vectors, whose cosines are lower for being centred.
CENTRED_ALLOWANCE = 0.25
# A tone above this is praise.
PRAISE = 2 * NEUTRAL
# What a sentence loses for its mood beside the wording's. Each tells, asks, or asks why. "Why was I
# charged?" tells that I was, but "how do I pay?" is another question than "why must I pay?".
OTHER_MOOD = np.array([[0, 0.05, 0], [0.05, 0, 0.25], [0, 0.25, 0]])
_TELLS, _ASKS, _ASKS_WHY = range(3)
_WHY = re.compile(r"(?i)\b(?:why|how come|reason|purpose)\b")


def encoded(texts: Sequence[str]) -> Floats:
    return encoder.load(encoder.DEFAULT).encode(texts)


def tones_of(clauses: Clauses, places: Sequence[int], wordings: Sequence[str]) -> Floats:
    """The tone of each of these clauses' wordings, or NaN if it is not in English."""
    foreign = (clauses.traits[list(places)] & Trait.FOREIGN).tolist()
    return english_tone(["" if own else text for own, text in zip(foreign, wordings, strict=True)])


@dataclass(frozen=True)
class Wording:
    """A clause as a statement's text, with its vector and tone."""

    clause: int
    span: Ints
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
        english = ~self.clauses.has(Trait.FOREIGN)[first]
        quotes = [
            quote * readable for quote, readable in zip(quotes, english.tolist(), strict=True)
        ]
        self._meanings = encoded(quotes)
        self.tones = np.nan_to_num(english_tone(quotes))[self._sentence]
        """That of each clause's sentence."""
        self._moods = np.array(list(map(mood_of, quotes)), np.int64)[self._sentence]
        self._denied = self.clauses.has(Trait.DENIED)
        self._denying = (np.bincount(self._sentence, self._denied) > 0)[self._sentence]
        self.brief = _brief(self.clauses)
        predicate, _, what, _ = claims.heads.T
        self.light = is_light(self.clauses.verb) & ~is_copular(self.clauses)
        """Which clauses have a verb that says nothing without its object."""
        self._predicates = np.where(self.light, what, predicate)

    def wordings(self, spans: list[tuple[int, Ints]]) -> list[Wording]:
        """For each clause and span."""
        texts = [spoken(self.claims, *each) for each in spans]
        tones = tones_of(self.clauses, [clause for clause, _ in spans], texts)
        found = zip(spans, texts, encoded(texts), np.nan_to_num(tones).tolist(), strict=True)
        return [Wording(*span, text, meaning, score) for span, text, meaning, score in found]

    def held(self, clauses: Ints, spans: Ints, words: Ints) -> Floats:
        """For each clause and distinct word, the likeness of the nearest word in its span."""
        holder, place = self.clauses.words_in(clauses, spans)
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
        """The texts with this much support for a wording, less those that contradict it."""
        claims, clauses = self.claims, self.clauses
        own, bounds = claims.clauses_in(rows), bounds_of(np.diff(clauses.bounds)[rows])
        if not len(own):
            return Draft(wording.text, own)
        support = self._support(wording, own)
        claim = claims.claim(wording.clause)
        polarity = np.array([claims.polarity(claim, claims.claim(at)) for at in own.tolist()])
        # "Won't come back" denies "will go back", though WordNet does not link the verbs.
        if claim.predicate >= 0:
            used, place = np.unique(claims.heads[own, 0], return_inverse=True)
            alike = claims.likeness(used.clip(0), np.array([claim.predicate]))[:, 0] * (used >= 0)
            opposed = self._denied[own] != claim.denied
            polarity[(polarity == 0) & (alike[place] >= LEAST_LIKENESS) & opposed] = -1
        # Of a sentence's clauses, the one with the most of the wording's words speaks for it.
        words = self._words(wording)
        shares = self.held(own, clauses.span[own], words) @ claims.weights[words]
        best = np.lexsort([-shares, -support - polarity / 4, segment_ids(bounds)])[bounds[:-1]]
        denies = np.minimum.reduceat(polarity, bounds[:-1]) < 0
        if not clauses.traits[wording.clause] & Trait.FOREIGN:
            denies |= self._at_odds(wording, own[best])
        # The same verb outweighs those signs, unless it is one like "have", which says nothing.
        agrees = (polarity[best] > 0) & ~self.light[wording.clause]
        kept = best[(support[best] >= least) & (agrees | ~denies)]
        kept = np.union1d(kept, np.flatnonzero(own == wording.clause))
        return Draft(wording.text, own[kept[np.argsort(-support[kept], kind="stable")]])

    def _words(self, wording: Wording) -> Ints:
        place = self.clauses.words_in(np.array([wording.clause]), wording.span[None])[1]
        return np.unique(self.claims.word[place])

    def _at_odds(self, wording: Wording, own: Ints) -> Bools:
        """Which clauses go another way than the wording, by their tone or by a denial."""
        tones, moods, mood = self.tones[own], self._moods[own], mood_of(wording.text)
        # Praise is entailed only by praise, but a complaint may be put as a plain fact.
        odd = (wording.tone > PRAISE) & (tones < NEUTRAL)
        odd |= (abs(wording.tone) > NEUTRAL) & (tones * np.sign(wording.tone) < -NEUTRAL)
        complains = self._denied[own] | (tones < -NEUTRAL)
        if self._denied[wording.clause]:
            # "Still no refund" is not entailed by "refund processed".
            odd |= ~complains & ~self._denying[own] & (moods != _ASKS_WHY)
        elif mood == _ASKS:
            # "The rate was wrong" does not ask what the rate is.
            odd |= complains & (moods == _TELLS)
        elif wording.tone >= -NEUTRAL and mood == _TELLS:
            # "I will never return" shares no word with "I would come back".
            odd |= self._denied[own] & (tones < NEUTRAL)
        return odd

    def _support(self, wording: Wording, own: Ints) -> Floats:
        """The mean of a sentence's cosine to the wording, its share of the words, and its hold on
        the predicate. A sentence that is very near needs no word of it."""
        claims, clauses = self.claims, self.clauses
        if clauses.traits[wording.clause] & Trait.FOREIGN:
            support = self.vectors[clauses.text[own]] @ self.vectors[clauses.text[wording.clause]]
            return np.where(own == wording.clause, 2, support + CENTRED_ALLOWANCE)
        support = cosines = self._meanings[self._sentence[own]] @ wording.meaning
        words = self._words(wording)
        held, weights = self.held(own, clauses.sentence[own], words), claims.weights[words]
        if np.count_nonzero(weights) > 1:
            share = held @ weights / weights.sum()
            predicate = words == self._predicates[wording.clause]
            by_words = (
                cosines + share + (held[:, predicate][:, 0] if predicate.any() else share)
            ) / 3
            by_meaning = cosines - OTHER_TONE * abs(self.tones[own] - wording.tone) - LEEWAY / 4
            support = np.maximum(np.minimum(by_words, cosines + LEEWAY), by_meaning)
        support = support - OTHER_MOOD[mood_of(wording.text), self._moods[own]]
        support[held[:, claims.specific[words]].min(axis=1, initial=1) < LEAST_LIKENESS] = 0
        return np.where(own == wording.clause, 2, support)


def mood_of(text: str) -> int:
    """A text's row and column in `OTHER_MOOD`."""
    return text.endswith("?") * (1 + bool(_WHY.search(text)))


def _brief(clauses: Clauses) -> Ints:
    """Each clause's span less what follows its objects, where it is whole without that."""
    parts = (clauses.predicate, clauses.who, clauses.what, clauses.complement)
    end = np.max([spans[:, 1] for spans in parts], axis=0)
    incomplete = (clauses.heads[:, 2] > 0) & (clauses.complement[:, 1] == 0)
    incomplete |= clauses.has(Trait.QUESTION) & (clauses.span[:, 1] - end < len(" through"))
    incomplete |= clauses.has(Trait.MATRIX) | is_light(clauses.verb) & (
        end == clauses.predicate[:, 1]
    )
    return np.column_stack(
        [
            clauses.span[:, 0],
            np.where(incomplete, clauses.span[:, 1], end.clip(max=clauses.span[:, 1])),
        ]
    )
