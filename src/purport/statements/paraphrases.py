"""The statements of short texts: groups of near vectors, each worded by its most typical clause.

A short text says about one thing, and its vector tells which. The roles then choose the wording,
and turn out the texts that deny it, reverse it or do not bear it out. Those are grouped again.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, unit
from purport.clustering.cells import cells_of
from purport.clustering.knn_graph import links_to, neighbours_of
from purport.concepts.clauses import Trait
from purport.concepts.conflicts import agreement
from purport.statements.material import Draft, Material
from purport.statements.wording import UNFIT, tidied

# Average linkage takes the square of its texts in time, so larger clusters are cut into cells.
CELL = 1000
# Each vector is averaged with this many nearest, and groups join up to this cosine distance.
NEIGHBOURS = 6
DISTANCE = 0.7
CENTRING = 0.0
ROUNDS = 3
# The most typical texts of a group, whose clauses may word it.
SPEAKERS = 40
# A wording of more characters than this loses by the square of its length.
SHORT_WORDING = 55
# A member's cosine to the wording's text, plus the share of the wording that it holds, reach this.
LEAST_SUPPORT = 0.55


def paraphrases(material: Material, vectors: Floats) -> Iterator[Draft]:
    """Drafts that share no text. `vectors` has a row for each of the material's texts."""
    for rows in cells_of(vectors, CELL):
        for _ in range(ROUNDS):
            drafts = [_draft(material, vectors, rows[each]) for each in _near(vectors[rows])]
            drafts = [draft for draft in drafts if draft]
            yield from drafts
            taken = [material.clauses.text[draft.members] for draft in drafts]
            rows = np.setdiff1d(rows, np.concatenate([rows[:0], *taken]))
            if not drafts or not len(rows):
                break


def _near(vectors: Floats) -> list[Ints]:
    if len(vectors) < 2:
        return [np.arange(len(vectors))]
    points = unit(vectors - CENTRING * vectors.mean(axis=0))
    if (count := min(NEIGHBOURS, len(points) // 3)) > 1:
        points = unit(links_to(neighbours_of(points, count)) @ points)
    distances = (1 - points @ points.T)[np.triu_indices(len(points), 1)].clip(0)
    labels = fcluster(linkage(distances, "average"), DISTANCE, "distance")
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)[1:-1]))


def _draft(material: Material, vectors: Floats, rows: Ints) -> Draft | None:
    clauses = material.clauses
    typical = vectors[rows] @ unit(vectors[rows].sum(axis=0))
    order = np.argsort(-typical, kind="stable")
    rows, typical = rows[order], typical[order].clip(0.01)
    own = material.clauses_in(rows)
    bounds = bounds_of(np.diff(clauses.bounds)[rows])
    member = np.repeat(np.arange(len(rows)), np.diff(bounds))
    offered = own[: bounds[min(SPEAKERS, len(rows))]]

    # How far each clause holds each word of the offered ones.
    holder, place = clauses.words_in(clauses.span, offered)
    words, column = np.unique(material.word[place], return_inverse=True)
    uses = np.zeros((len(offered), len(words)), np.float32)
    uses[holder, column] = 1
    weighed = uses * material.weights[words]
    by_sentence = _held(material, own, clauses.sentence, words)
    by_text = np.maximum.reduceat(by_sentence, bounds[:-1])
    total = weighed.sum(axis=1)
    shares = weighed / total.clip(1e-9)[:, None]
    common = by_text.mean(axis=0)
    mass = common**2 * material.weights[words]
    covered = _held(material, offered, clauses.span, words) @ mass / mass.sum().clip(1e-9)
    of_text = total / (by_text[member[: len(offered)]] >= 1).dot(material.weights[words]).clip(1e-9)
    merit = (0.01 + shares @ common * covered * np.sqrt(of_text)) * typical[member[: len(offered)]]
    merit *= _fluency(material, offered)
    best = int(np.argmax(merit))
    if not merit[best]:
        return None
    chosen = int(offered[best])

    support = by_text @ shares[best] + vectors[rows] @ vectors[clauses.text[chosen]]
    stance = _stances(material, chosen, own)
    against = (np.minimum.reduceat(stance, bounds[:-1]) < 0) & (
        np.maximum.reduceat(stance, bounds[:-1]) < 1
    )
    kept = (support >= LEAST_SUPPORT) & ~against
    kept[member[best]] = True
    showing = by_sentence @ shares[best] + 0.5 * stance
    shown = own[np.lexsort([-showing, member])[bounds[:-1]]]
    shown[member[best]], support[member[best]] = chosen, np.inf
    members = shown[kept][np.argsort(-support[kept], kind="stable")]
    question = bool(clauses.traits[chosen] & Trait.QUESTION)
    return Draft(tidied(material.quoted(chosen, clauses.span[chosen]), question), chosen, members)


def _held(material: Material, clauses: Ints, spans: Ints, words: Ints) -> Floats:
    """For each clause and word, the likeness of the nearest word in the clause's span."""
    holder, place = material.clauses.words_in(spans, clauses)
    used, row = np.unique(material.word[place], return_inverse=True)
    held = np.zeros((len(clauses), len(words)), np.float32)
    if len(holder) and len(words):
        first = np.flatnonzero(np.diff(holder, prepend=-1))
        held[holder[first]] = np.maximum.reduceat(material.likeness(used, words)[row], first)
    return held


def _fluency(material: Material, offered: Ints) -> Floats:
    """How well each clause would read alone, from 0 to 1."""
    clauses = material.clauses
    traits, spans = clauses.traits[offered], clauses.span[offered]
    fluency = np.minimum(1, SHORT_WORDING / (spans[:, 1] - spans[:, 0])) ** 2
    fluency *= np.where(traits & Trait.WHOLE, 1, 0.05)
    for trait, share in ((Trait.CARRIER, 0.3), (Trait.VAGUE, 0.5), (Trait.VERBLESS, 0.7)):
        fluency *= np.where(traits & trait, share, 1)
    unfit = [
        UNFIT.search(material.quoted(*each)) is not None
        for each in zip(offered, spans, strict=True)
    ]
    return fluency * np.where(unfit, 0.01, 1)


def _stances(material: Material, chosen: int, own: Ints) -> Ints:
    claims = material.claims
    if (claim := claims[chosen]) is None:
        return np.zeros(len(own), np.int64)
    return np.array(
        [agreement(claim, other) if (other := claims[at]) else 0 for at in own.tolist()]
    )
