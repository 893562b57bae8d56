"""The statements of short texts: groups of near vectors, each worded by its most typical clause.

A short text says about one thing, and its vector tells which. A group keeps the texts that bear
its wording out. Those that do not, or that deny or reverse it, are grouped again.
"""

import re
from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from purport._runtime.arrays import Floats, Ints, bounds_of, owners, unit
from purport.clustering.cells import cells_of
from purport.clustering.knn_graph import links_to, neighbours_of
from purport.concepts.claims import Claims
from purport.concepts.clauses import Trait
from purport.statements.support import Support, Wording
from purport.statements.wording import UNFIT, Draft

# Average linkage takes the square of its texts in time, so larger clusters are cut into cells.
CELL = 1000
# Each vector is averaged with this many nearest, and groups join up to this cosine distance.
NEIGHBOURS = 6
DISTANCE = 0.7
ROUNDS = 3
# The most typical texts of a group offer their clauses, and the best few of those are tried.
SPEAKERS = 40
TRIED = 4
# A wording of more characters than this loses by the square of its length.
SHORT_WORDING = 55
# A word that the group holds less than this is one text's own detail, and a wording loses by it.
USUAL_WORD = 0.4
# What a clause's merit as a wording is multiplied by, for each trait.
FLUENCY = {Trait.CARRIER: 0.3, Trait.VAGUE: 0.6, Trait.VERBLESS: 0.6}
# The support that keeps a text in its own group's statement, and that puts it in another's.
OWN_SUPPORT = 0.55
OTHER_SUPPORT = 0.85
REASONED = 0.3
# In "it should be banned because it is cruel", the reason is the point.
_REASON = re.compile(r"(?i)\W*(?:because|as|since)\b")


def paraphrases(claims: Claims, vectors: Floats) -> Iterator[Draft]:
    """Drafts for texts that each have a clause, and a row of `vectors`."""
    support = Support(claims, vectors)
    text = claims.clauses.text
    ends = claims.clauses.span[:, 1].tolist()
    reasoned = np.array(
        [bool(_REASON.match(claims.texts[row], end)) for row, end in zip(text.tolist(), ends, strict=True)], bool
    )
    for cell in cells_of(vectors, CELL):
        rows, found = cell, []
        for turn in range(ROUNDS):
            groups = [rows[each] for each in _near(vectors[rows]) if len(each) > 1 or not turn]
            offers = [_offers(support, group, reasoned) for group in groups]
            wordings = iter(support.wordings([clause for each in offers for clause in each]))
            latest = []
            for group, merits in zip(groups, offers, strict=True):
                tried = [(each := next(wordings), support.draft(each, group, OWN_SUPPORT)) for _ in merits]
                latest.append(max(tried, key=lambda pair: merits[pair[0].clause] * len(pair[1].members)))
            for wording, draft in latest:
                rows = np.setdiff1d(rows, text[draft.members])
            found += latest
        own = claims.clauses_in(cell)
        for wording, draft in found:
            if len(draft.members) > 1:
                others = np.setdiff1d(support.near(wording, own, 2 * OTHER_SUPPORT - 1), text[draft.members])
                more = support.draft(wording, others, OTHER_SUPPORT).members
                draft = Draft(draft.text, np.append(draft.members, more[~reasoned[more]]))
            yield draft


def _near(vectors: Floats) -> list[Ints]:
    """Groups by average linkage, after each vector is averaged over its nearest neighbours."""
    if len(vectors) < 2:
        return [np.zeros(1, np.int64)] * len(vectors)
    if (count := min(NEIGHBOURS, len(vectors) // 3)) > 1:
        vectors = unit(links_to(neighbours_of(vectors, count)) @ vectors)
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].clip(0)
    labels = fcluster(linkage(distances, "average"), DISTANCE, "distance")
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)[1:-1]))


def _offers(support: Support, rows: Ints, reasoned) -> dict[int, float]:
    """The merits of the clauses whose words the group holds most, and that hold most of its."""
    claims, clauses, vectors = support.claims, support.clauses, support.vectors[rows]
    typical = (vectors @ unit(vectors.sum(axis=0))).clip(0.01)
    order = np.argsort(-typical, kind="stable")
    rows, typical = rows[order], typical[order]
    own, bounds = claims.clauses_in(rows), bounds_of(np.diff(clauses.bounds)[rows])
    offered = own[: bounds[min(SPEAKERS, len(rows))]]
    speaker = owners(bounds)[: len(offered)]
    words = np.unique(claims.word[clauses.words_in(clauses.sentence, offered)[1]])
    weights = claims.weights[words]
    by_text = np.maximum.reduceat(support.held(clauses.sentence, own, words), bounds[:-1])
    common = by_text.mean(axis=0)
    uses = np.zeros((len(offered), len(words)), np.float32)
    holder, place = clauses.words_in(clauses.span, offered)
    uses[holder, np.searchsorted(words, claims.word[place])] = 1

    weight, mass = uses @ weights, common**2 * weights
    precision = uses @ (common * weights) / weight.clip(1e-9)
    recall = support.held(clauses.span, offered, words) @ mass / mass.sum().clip(1e-9)
    # A text's vector speaks for a clause as far as the clause is the whole text.
    extent = weight / ((by_text[speaker] >= 1) @ weights).clip(1e-9)
    merit = (precision * recall * np.sqrt(extent) + 0.01) * typical[speaker]
    merit *= np.exp(uses @ (np.log(np.minimum(1, common / USUAL_WORD)) * (weights > 0)) / 2)
    merit *= np.exp(-abs(support.tones[offered] - np.median(support.tones[own])))
    merit *= _fluency(claims, offered) * np.where(reasoned[offered], REASONED, 1)
    best = np.argsort(-merit, kind="stable")[: min(TRIED, (len(rows) + 1) // 2)]
    return dict(zip(offered[best].tolist(), merit[best].tolist(), strict=True))


def _fluency(claims: Claims, offered: Ints) -> Floats:
    """How well each clause would read alone, from 0 to 1."""
    traits, spans = claims.clauses.traits[offered], claims.clauses.span[offered]
    fluency = np.minimum(1, SHORT_WORDING / (spans[:, 1] - spans[:, 0])) ** 2
    fluency *= np.where(traits & Trait.WHOLE, 1, 0.02)
    for trait, share in FLUENCY.items():
        fluency *= np.where(traits & trait, share, 1)
    texts = map(claims.quoted, offered.tolist(), spans.tolist())
    return fluency * [0.01 if UNFIT.search(text) else 1 for text in texts]
