"""The statements of short texts: groups of near vectors, each worded by its most typical clause.

A short text makes one point as a rule, so its vector stands for that. A group keeps the texts that
entail its wording. Those that do not, or that deny or reverse it, are grouped again.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, segment_ids, unit
from purport.clauses.claims import Claims
from purport.clauses.records import Trait
from purport.clustering.cells import cells_of
from purport.clustering.knn_graph import links_to, neighbours_of
from purport.statements.support import Support, Wording
from purport.statements.wording import UNFIT, Draft

# Average linkage takes the square of its texts in time, so larger clusters are cut into cells.
CELL = 1000
# Each vector is averaged with this many nearest, and groups join up to this cosine distance.
NEIGHBOURS = 10
DISTANCE = 0.65
ROUNDS = 6
# The most typical texts of a group offer their clauses, and the best few of those are tried.
MOST_WORDINGS = 40
TRIED = 4
# A wording of more characters than this loses by the square of its length.
SHORT_WORDING = 55
# A word that the group holds less than this is one text's own detail, and a wording loses by it.
USUAL_WORD = 0.4
# What a wording's merit is multiplied by, for its faults.
FAIR, POOR, LAST_RESORT = 0.6, 0.3, 0.01
# The support that keeps a text in its own group's statement, and that puts it in another's.
LEAST_SUPPORT = 0.62
NEARLY_SAME = 0.8
_TURN = re.compile(r"(?i)\W*(?:because|as|since|but|yet)\b")


@dataclass(frozen=True)
class _Offer:
    """A span of a clause that may word a group."""

    clause: int
    span: Ints
    merit: float


def paraphrases(claims: Claims, vectors: Floats) -> Iterator[Draft]:
    """Drafts for texts that each have a clause, and a row of `vectors`."""
    support, text = Support(claims, vectors), claims.clauses.text
    for cell in cells_of(vectors, CELL):
        rows = cell
        found: list[tuple[Wording, Draft]] = []
        for turn in range(ROUNDS):
            groups = [rows[each] for each in _near(vectors[rows]) if len(each) > 1 or not turn]
            latest = _worded(support, groups)
            taken = [text[draft.members] for _, draft in latest]
            rows, found = np.setdiff1d(rows, np.concatenate([rows[:0], *taken])), found + latest
        # A text of another group may say the same in nearly the same words, beside its own point.
        own = claims.clauses_in(cell)
        for wording, draft in found:
            others = np.setdiff1d(support.near(wording, own, NEARLY_SAME), text[draft.members])
            more = support.draft(wording, others, NEARLY_SAME).members
            yield Draft(draft.text, np.append(draft.members, more[~_preambles(claims, more)]))


def _worded(support: Support, groups: list[Ints]) -> list[tuple[Wording, Draft]]:
    """Each group's best wording, and the members that it keeps."""
    offers = [_offers(support, group) for group in groups]
    wordings = iter(
        support.wordings([(offer.clause, offer.span) for each in offers for offer in each])
    )
    found = []
    for group, offered in zip(groups, offers, strict=True):
        tones = support.tones[support.claims.clauses_in(group)]
        tried = [(offer, next(wordings)) for offer in offered]
        drafts = [support.draft(wording, group, LEAST_SUPPORT) for _, wording in tried]
        merits = [
            offer.merit * len(draft.members) * np.exp(-2 * abs(wording.tone - tones)).mean()
            for (offer, wording), draft in zip(tried, drafts, strict=True)
        ]
        best = int(np.argmax(merits))
        found.append((tried[best][1], drafts[best]))
    return found


def _near(vectors: Floats) -> list[Ints]:
    """Groups by average linkage, after each vector is averaged over its nearest neighbours."""
    if len(vectors) < 2:
        return [np.zeros(1, np.int64)] * len(vectors)
    if (count := min(NEIGHBOURS, len(vectors) // 3)) > 1:
        vectors = unit(links_to(neighbours_of(vectors, count)) @ vectors)
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].clip(0)
    labels = fcluster(linkage(distances, "average"), DISTANCE, "distance")
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)[1:-1]))


def _offers(support: Support, rows: Ints) -> list[_Offer]:
    """The clauses whose words the group holds most, and that hold most of the group's."""
    claims, clauses, vectors = support.claims, support.clauses, support.vectors[rows]
    typical = (vectors @ unit(vectors.sum(axis=0))).clip(0.01)
    order = np.argsort(-typical, kind="stable")
    rows, typical = rows[order], typical[order]
    own, bounds = claims.clauses_in(rows), bounds_of(np.diff(clauses.bounds)[rows])
    offered = own[: bounds[min(MOST_WORDINGS, len(rows))]]
    speaker = segment_ids(bounds)[: len(offered)]
    words = np.unique(claims.word[clauses.words_in(offered, clauses.sentence[offered])[1]])
    weights = claims.weights[words]
    by_text = np.maximum.reduceat(support.held(own, clauses.sentence[own], words), bounds[:-1])
    common = by_text.mean(axis=0)

    def uses_of(spans: Ints) -> Floats:
        uses = np.zeros((len(offered), len(words)), np.float32)
        holder, place = clauses.words_in(offered, spans)
        uses[holder, np.searchsorted(words, claims.word[place])] = 1
        return uses

    # "At checkout" goes from "my card was declined at checkout", unless the group says it too.
    spans, brief = clauses.span[offered], support.brief[offered]
    needed = (uses_of(spans) > uses_of(brief)) @ (common > USUAL_WORD)
    spans = np.where(needed[:, None], spans, brief)
    uses = uses_of(spans)
    weight, mass = uses @ weights, common**2 * weights
    precision = uses @ (common * weights) / weight.clip(1e-9)
    recall = support.held(offered, spans, words) @ mass / mass.sum().clip(1e-9)
    # A text's vector speaks for a clause as far as the clause is the whole text.
    extent = weight / ((by_text[speaker] >= 1) @ weights).clip(1e-9)
    merit = (precision * recall * np.sqrt(extent) + 0.01) * typical[speaker]
    merit *= np.exp(uses @ (np.log(np.minimum(1, common / USUAL_WORD)) * (weights > 0)) / 2)
    merit *= _fluency(claims, offered, spans)
    # "I need my card" fits any text on cards, and tells what none of them is about.
    verbs = claims.weights[claims.heads[offered, 0]] > 0
    telling = uses @ (weights > 0).astype(np.float32) - (support.light[offered] & verbs)
    merit *= np.where(telling < 2, POOR, 1)
    best = np.argsort(-merit, kind="stable")[: min(TRIED, len(rows))]
    return list(map(_Offer, offered[best].tolist(), spans[best], merit[best].tolist()))


def _fluency(claims: Claims, offered: Ints, spans: Ints) -> Floats:
    """How well each span would read alone, from 0 to 1."""
    traits = claims.clauses.traits[offered]
    fluency = np.minimum(1, SHORT_WORDING / (spans[:, 1] - spans[:, 0])) ** 2
    fluency *= np.where(traits & Trait.MATRIX | _preambles(claims, offered), POOR, 1)
    fluency *= np.where(traits & (Trait.VAGUE | Trait.VERBLESS), FAIR, 1)
    texts = map(claims.quoted, offered.tolist(), spans.tolist())
    unfit = np.array([UNFIT.search(text) is not None for text in texts])
    # A copula that lacks its complement: "the drinks are".
    ends = claims.clauses.what[offered, 1] <= claims.clauses.predicate[offered, 0]
    unfit |= (
        (claims.heads[offered, 0] == claims.heads[offered, 2])
        & ends
        & (traits & Trait.QUESTION == 0)
    )
    return fluency * np.where(unfit | (traits & Trait.WHOLE == 0), LAST_RESORT, 1)


def _preambles(claims: Claims, chosen: Ints) -> Bools:
    """Which clauses only lead up to the point, which a "because" or a "but" then makes."""
    places = zip(
        claims.clauses.text[chosen].tolist(), claims.clauses.span[chosen, 1].tolist(), strict=True
    )
    return np.array([bool(_TURN.match(claims.texts[row], end)) for row, end in places], bool)
