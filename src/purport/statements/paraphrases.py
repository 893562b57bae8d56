"""The statements of short texts: groups of near vectors, each worded by its most typical clause.

A short text says about one thing, and its vector tells which. A group keeps the texts that bear
its wording out. Those that do not, or that deny or reverse it, are grouped again.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, owners, unit
from purport.clustering.cells import cells_of
from purport.clustering.knn_graph import links_to, neighbours_of
from purport.concepts.claims import Claims
from purport.concepts.clauses import Trait
from purport.statements.meanings import encoded, tones_of
from purport.statements.wording import UNFIT, Draft, tidied

# Average linkage takes the square of its texts in time, so larger clusters are cut into cells.
CELL = 1000
# Each vector is averaged with this many nearest, and groups join up to this cosine distance.
NEIGHBOURS = 6
DISTANCE = 0.7
ROUNDS = 4
WEAKEST = 0.0
TONE_PULL = 1.0
# The most typical texts of a group offer their clauses, and the best few of those are tried.
SPEAKERS = 40
TRIED = 4
# A wording of more characters than this loses by the square of its length.
SHORT_WORDING = 55
# A word that the group holds less than this is one text's own detail, and a wording loses by it.
USUAL_WORD = 0.4
# What a clause's merit as a wording is multiplied by, for each trait.
FLUENCY = {Trait.CARRIER: 0.3, Trait.VAGUE: 0.6, Trait.VERBLESS: 0.6}
# A sentence bears a wording out if the mean of their cosine and its share of the words is this.
LEAST_SUPPORT = 0.5
# Tones on either side of neutral, each this far from it, contradict one another.
CLEAR_TONE = 0.3


@dataclass(frozen=True)
class _Offer:
    """A possible wording for a group of texts."""

    text: str
    clause: int
    merit: float
    held: Floats
    """The share of its words that each sentence holds, for each of the group's clauses."""


class Paraphrases:
    """Finds the statements of some short texts, each of which has a clause."""

    def __init__(self, claims: Claims, vectors: Floats) -> None:
        self.claims, self.clauses, self.vectors = claims, claims.clauses, vectors
        places = self.clauses.text << 32 | self.clauses.sentence[:, 0]
        _, first, sentence = np.unique(places, return_index=True, return_inverse=True)
        quotes = [claims.quoted(at, self.clauses.sentence[at]) for at in first.tolist()]
        self.meanings = encoded(quotes)[sentence]
        """The vector of each clause's sentence."""
        self.tones = tones_of(self.meanings)
        self.foreign = self.clauses.has(Trait.FOREIGN)

    def drafts(self) -> Iterator[Draft]:
        """Drafts that share no text."""
        for rows in cells_of(self.vectors, CELL):
            for turn in range(ROUNDS):
                groups = [rows[each] for each in _near(self.vectors[rows])]
                groups = [self._typical_first(each) for each in groups if len(each) > 1 or not turn]
                offers = [self._offers(group) for group in groups]
                meanings = iter(encoded([offer.text for each in offers for offer in each]))
                for group, tried in zip(groups, offers, strict=True):
                    drafts = [self._draft(group, offer, next(meanings)) for offer in tried]
                    merits = [
                        offer.merit * len(draft.members)
                        for offer, draft in zip(tried, drafts, strict=True)
                    ]
                    best = drafts[int(np.argmax(merits))]
                    rows = np.setdiff1d(rows, self.clauses.text[best.members])
                    yield best
                if len(rows) < 2:
                    break

    def _typical_first(self, rows: Ints) -> Ints:
        return rows[np.argsort(-self.vectors[rows] @ self.vectors[rows].sum(axis=0), kind="stable")]

    def _offers(self, rows: Ints) -> list[_Offer]:
        """The clauses whose words the group holds most, and that hold most of the group's."""
        claims, clauses = self.claims, self.clauses
        own, bounds = claims.clauses_in(rows), bounds_of(np.diff(clauses.bounds)[rows])
        offered = own[: bounds[min(SPEAKERS, len(rows))]]
        speaker = owners(bounds)[: len(offered)]
        holder, place = clauses.words_in(clauses.sentence, own)
        used, row = np.unique(claims.word[place], return_inverse=True)
        words = np.unique(row[holder < len(offered)])
        likeness, weights = claims.likeness(used, used[words]), claims.weights[used[words]]
        by_sentence = _greatest(likeness[row], holder, len(own))
        by_text = np.maximum.reduceat(by_sentence, bounds[:-1])
        common = by_text.mean(axis=0)

        holder, place = clauses.words_in(clauses.span, offered)
        row = np.searchsorted(used, claims.word[place])
        uses = np.zeros((len(offered), len(words)), np.float32)
        uses[holder, np.searchsorted(words, row)] = 1
        weight = uses @ weights
        shares = uses * weights / weight.clip(1e-9)[:, None]
        mass = common**2 * weights
        covered = _greatest(likeness[row], holder, len(offered)) @ mass / mass.sum().clip(1e-9)
        # A text's vector speaks for a clause as far as the clause is the whole text.
        extent = weight / ((by_text[speaker] >= 1) @ weights).clip(1e-9)
        typical = self.vectors[rows] @ unit(self.vectors[rows].sum(axis=0))
        merit = (shares @ common * covered * np.sqrt(extent) + 0.01) * typical[speaker].clip(0.01)
        merit *= np.exp(uses @ (np.log(np.minimum(1, common / USUAL_WORD)) * (weights > 0)) / 2)
        merit *= self._fluency(offered)
        merit *= np.exp(-TONE_PULL * abs(self.tones[offered] - np.median(self.tones[own])))
        offers = []
        for at in np.argsort(-merit, kind="stable")[: min(TRIED, len(rows))].tolist():
            clause = int(offered[at])
            span = claims.quoted(clause, clauses.span[clause])
            text = tidied(span, bool(clauses.traits[clause] & Trait.QUESTION))
            needed = by_sentence[:, (uses[at] > 0) & claims.specific[used[words]]]
            weakest = by_sentence[:, shares[at] > 0].min(axis=1, initial=1)
            held = (1 - WEAKEST) * (by_sentence @ shares[at]) + WEAKEST * weakest
            held[needed.min(axis=1, initial=1) < 0.5] = -1
            offers.append(_Offer(text, clause, merit[at], held))
        return offers

    def _fluency(self, offered: Ints) -> Floats:
        """How well each clause would read alone, from 0 to 1."""
        traits, spans = self.clauses.traits[offered], self.clauses.span[offered]
        fluency = np.minimum(1, SHORT_WORDING / (spans[:, 1] - spans[:, 0])) ** 2
        fluency *= np.where(traits & Trait.WHOLE, 1, 0.02)
        for trait, share in FLUENCY.items():
            fluency *= np.where(traits & trait, share, 1)
        texts = map(self.claims.quoted, offered.tolist(), spans.tolist())
        return fluency * [0.01 if UNFIT.search(text) else 1 for text in texts]

    def _draft(self, rows: Ints, offer: _Offer, meaning: Floats) -> Draft:
        """The texts that bear a wording out, each by its sentence that does so best."""
        claims = self.claims
        own = claims.clauses_in(rows)
        bounds = bounds_of(np.diff(self.clauses.bounds)[rows])
        support = (offer.held + self.meanings[own] @ meaning) / 2
        if self.foreign[offer.clause]:
            support = (
                self.vectors[self.clauses.text[own]] @ self.vectors[self.clauses.text[offer.clause]]
            )
        claim = claims.claim(offer.clause)
        polarity = np.array([claims.polarity(claim, claims.claim(at)) for at in own.tolist()])
        agrees = np.maximum.reduceat(polarity, bounds[:-1]) > 0
        denies = np.minimum.reduceat(polarity, bounds[:-1]) < 0
        support[own == offer.clause] = np.inf
        best = np.lexsort([-support - polarity / 4, owners(bounds)])[bounds[:-1]]
        tone = float(tones_of(meaning[None])[0])
        if abs(tone) > CLEAR_TONE and not self.foreign[offer.clause]:
            denies |= self.tones[own[best]] * np.sign(tone) < -CLEAR_TONE
        kept = best[
            (support[best] >= LEAST_SUPPORT) & (agrees | ~denies) | (own[best] == offer.clause)
        ]
        return Draft(offer.text, own[kept[np.argsort(-support[kept], kind="stable")]])


def _near(vectors: Floats) -> list[Ints]:
    """Groups by average linkage, after each vector is averaged over its nearest neighbours."""
    if len(vectors) < 2:
        return [np.arange(len(vectors))]
    if (count := min(NEIGHBOURS, len(vectors) // 3)) > 1:
        vectors = unit(links_to(neighbours_of(vectors, count)) @ vectors)
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].clip(0)
    labels = fcluster(linkage(distances, "average"), DISTANCE, "distance")
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)[1:-1]))


def _greatest(values: Floats, owner: Ints, count: int) -> Floats:
    """The greatest of each owner's consecutive rows, or zeros if it has none."""
    greatest = np.zeros((count, values.shape[1]), np.float32)
    if values.size:
        first = np.flatnonzero(np.diff(owner, prepend=-1))
        greatest[owner[first]] = np.maximum.reduceat(values, first)
    return greatest
