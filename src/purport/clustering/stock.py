"""Stock answers: texts that many documents repeat, and that may deserve a cluster each.

The clustering sees each distinct text once, so that copies cannot bend it. This step comes after.
"""

from collections.abc import Callable

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport.clustering.centres import centres_of

# A stock answer has this many copies, and this share of the documents. Commoner texts count only as
# often as it does there, so that no flood of one hides the others.
FEWEST_COPIES = 3
LEAST_SHARE = 0.05
# A lesser one has this many times the usual text's copies, and this share. It leaves its cluster
# only if it does not fit there, and only if the number of clusters is free.
LESSER_COPIES = 5
LESSER_SHARE = 0.01
# Two stock answers with this cosine say the same.
ALIKE = 0.4
# One with less than this cosine to the centre of the rest of its cluster is not of their subject.
FITTING = 0.2
# Vectors are centred, so among real subjects some two have a negative cosine, and not this much.
ONE_SUBJECT = 0.1


def with_stock_answers(
    cluster: Callable[[Floats, int | None], Ints], vectors: Floats, k: int | None, copies: Ints
) -> Ints:
    """`cluster`'s labels, with stock answers apart from the texts that are unlike them.

    With a number for `k`, they get only the clusters that would otherwise cut a subject in two.
    """
    stock = _repeated(copies, FEWEST_COPIES, LEAST_SHARE)
    if k is not None and (not len(stock) or k in (1, len(vectors))):
        return cluster(vectors, k)
    labels = cluster(vectors, None)
    if k is None:
        lesser = _repeated(copies, LESSER_COPIES * np.median(copies), LESSER_SHARE)
        stock = np.append(stock, _misfits(vectors, labels, lesser[~np.isin(lesser, stock)]))
        if not len(stock):
            return labels
    if _is_one_subject(vectors, labels, stock):
        labels[:] = 0
    subjects, groups = int(labels.max()) + 1, _apart(vectors, labels, stock)
    if k is not None:
        groups = groups[: max(0, k - subjects)]
        if not groups:
            return cluster(vectors, k)
        if k > subjects + len(groups):
            subjects = k - len(groups)
            rest = np.setdiff1d(np.arange(len(vectors)), np.concatenate(groups))
            if len(rest) < subjects:
                return cluster(vectors, k)
            labels[rest] = cluster(vectors[rest], subjects)
    for label, rows in enumerate(groups, subjects):
        labels[rows] = label
    return labels


def _repeated(copies: Ints, fewest: float, share: float) -> Ints:
    """The rows with this many copies and this share of the documents, the commonest first."""
    rows = np.argsort(-copies, kind="stable")[: round(1 / share)]
    rows = rows[copies[rows] >= fewest]
    documents = np.array([np.minimum(copies, most).sum() for most in copies[rows]])
    return rows[copies[rows] >= share * documents]


def _misfits(vectors: Floats, labels: Ints, rows: Ints) -> Ints:
    """Those of the rows that are unlike the other rows of their clusters."""
    if not len(rows):
        return rows
    own = np.asarray(vectors[rows], np.float32)
    rest = unit(_without(vectors, labels, rows)[labels[rows]])
    return rows[np.einsum("ij,ij->i", own, rest) < FITTING]


def _is_one_subject(vectors: Floats, labels: Ints, stock: Ints) -> bool:
    """Whether the clusters are all alike, but for the stock answers in them."""
    sums = _without(vectors, labels, stock)
    centres = unit(sums[sums.any(axis=1)])
    return len(centres) > 1 and bool((centres @ centres.T).min() >= ONE_SUBJECT)


def _without(vectors: Floats, labels: Ints, rows: Ints) -> Floats:
    """Each cluster's sum without these rows. Quantised vectors leave exact zeros if it is empty."""
    sums = centres_of(vectors, labels)
    np.subtract.at(sums, labels[rows], vectors[rows])
    return sums


def _apart(vectors: Floats, labels: Ints, stock: Ints) -> list[Ints]:
    """The groups of rows that should leave their clusters, none of which they empty."""
    sums = centres_of(vectors, labels)
    groups: dict[int, Ints] = {}
    for label in np.unique(labels[stock]):
        leaders: list[int] = []
        for row in stock[labels[stock] == label]:
            if not (vectors[leaders] @ vectors[row] >= ALIKE).any():
                leaders.append(row)
        members, own = np.flatnonzero(labels == label), np.asarray(vectors[leaders], np.float32)
        fit = np.einsum("ij,ij->i", own, unit(sums[label] - own))
        # The other members stay, unless a stock answer that leaves says the same as they do.
        stays = fit.argmax() if fit.max() >= FITTING else -1
        cosines = np.asarray(vectors[members], np.float32) @ own.T
        leader = np.where(cosines.max(axis=1) >= ALIKE, cosines.argmax(axis=1), stays)
        leader[np.searchsorted(members, leaders)] = np.arange(len(leaders))
        stays = stays if (leader == stays).any() else 0
        groups |= {row: members[leader == at] for at, row in enumerate(leaders) if at != stays}
    return [groups[row] for row in stock if row in groups]
