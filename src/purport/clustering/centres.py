"""Clusters as centres: how well a document fits its own, and where a new document belongs.

Three rules place a document, each where the others cannot serve:

- Within a run, Fisher's linear discriminant. It makes the algorithm's last pass, so documents
  outside the sample get the same boundaries, at a cost that does not grow with the sample.
- After the run, a vote of the nearest documents (`place`, `vote`). A user's moves and merges leave
  clusters that no linear rule describes, and a vote follows them with nothing to fit again.
- The nearest centre, where clusters are being formed and have only centres so far.
"""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.parallel import blocks, thread_map
from purport.clustering.neighbours import nearest

# A new document goes where its nearest known ones are, so clusters of any shape, and a user's
# edits, are followed. Votes fall off so steeply that a near copy outvotes all the others.
VOTERS = 12
VOTE_SHARPNESS = 10.0
# Added to the spread within clusters, as a share of its mean, so that no slight direction decides.
DAMPING = 0.7
# Vectors that a thread takes at a time.
BLOCK_VECTORS = 4096
# A sum this short is what rounding leaves of no vectors.
ROUNDING = 0.01


def sums_of(vectors: Floats, labels: Ints) -> Floats:
    """The sum of each cluster's vectors, with a row for every label up to the highest."""
    members = sparse.csc_array(
        (np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)),
        shape=(int(labels.max()) + 1, len(labels)),
    )
    sums = members @ vectors
    return sums.toarray() if sparse.issparse(sums) else sums


def fits(vectors: Floats, labels: Ints, sums: Floats, copies: Ints | None = None) -> Floats:
    """Each text's score: its cosine to its cluster's centre, from 0 to 1.

    Give `copies` for texts that are in the `sums`, as for `of_the_others`.
    """
    centres = unit(sums)[labels] if copies is None else of_the_others(vectors, sums[labels], copies)
    return np.einsum("ij,ij->i", vectors, centres).clip(0, 1)


def of_the_others(vectors: Floats, sums: Floats, copies: Ints) -> Floats:
    """Each text's cluster's centre, without that text unless it has several `copies`.

    Otherwise a stray would score high in a small cluster, and 1 in a cluster of its own.
    """
    rest = (sums - vectors * (copies < 2)[:, None]).astype(np.float32, copy=False)
    length = np.linalg.norm(rest, axis=1, keepdims=True)
    return rest / np.where(length > ROUNDING, length, np.inf)


def centres_of(vectors: Floats, labels: Ints) -> Floats:
    """`sums_of` for vectors that may lie on disk."""
    sums = np.zeros((int(labels.max()) + 1, vectors.shape[1]), np.float32)
    for block in blocks(len(labels), BLOCK_VECTORS):
        part = sums_of(np.asarray(vectors[block], np.float32), labels[block])
        sums[: len(part)] += part
    return sums


def scores_of(vectors: Floats, labels: Ints, copies: Ints) -> Floats:
    """How well each document fits its cluster. The vectors may lie on disk."""
    rows, sums = blocks(len(labels), BLOCK_VECTORS), centres_of(vectors, labels)

    def scored(at: slice) -> Floats:
        return fits(np.asarray(vectors[at], np.float32), labels[at], sums, copies[at])

    return np.concatenate(thread_map(scored, rows))


def discriminants(vectors: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """The weights and offsets of a linear score for each cluster.

    It is the mean of Fisher's discriminant and of the cosine to the centre in the same metric. By
    the first alone, a loose cluster near the corpus's mean would draw every doubtful document.
    """
    sizes = np.bincount(labels)
    means = sums_of(vectors, labels) / sizes[:, None]
    spread = (vectors.T @ vectors - (means.T * sizes) @ means) / len(vectors)
    spread += (DAMPING * spread.diagonal().mean() + 1e-6) * np.eye(len(spread))
    centre = sizes @ means / len(vectors)
    weights = np.linalg.solve(spread, (means - centre).T)
    lengths = np.sqrt(((means - centre).T * weights).sum(axis=0).clip(1e-12))
    weights *= (1 + lengths.mean() / lengths) / 2
    return weights, (np.log(sizes) - lengths**2 / 2) / 2 - centre @ weights


def place(vectors: Floats, known: Floats, labels: Ints) -> Ints:
    """The cluster of each vector, given the `known` vectors and their `labels`."""
    if not len(vectors):
        return labels[:0]
    shape = (len(vectors), len(known))
    neighbours, similarity = nearest(lambda rows: vectors[rows] @ known.T, shape, VOTERS)
    return vote(labels[neighbours], similarity)


def vote(labels: Ints, similarity: Floats) -> Ints:
    """Each row's winning label, from its neighbours' labels and similarities, nearest first."""
    votes = np.exp(VOTE_SHARPNESS * similarity)
    totals = ((labels[:, :, None] == labels[:, None, :]) * votes[:, None, :]).sum(axis=2)
    return labels[np.arange(len(labels)), totals.argmax(axis=1)]
