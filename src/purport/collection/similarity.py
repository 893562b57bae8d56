"""The method's own similarity, for a collection's texts.

The store has a published method's weights at half precision, and no length factors. So its inverted
lists only put texts forward, and those are read again for `Embedding.similarities` to score.
"""

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.collection import assign
from purport.store import documents, passages, spaces, texts, vectors
from purport.store.database import Database
from purport.vectors.embedder import batches_of
from purport.vectors.embedding import Embedding
from purport.vectors.methods import METHODS
from purport.vectors.published.space import ExactEmbedding

# The most texts that are read again to find a few. With the length factor, the ten most similar of
# 3,000 Reuters stories were all among the 1,000 with the highest cosines for 99% of the stories.
MOST_READ = 5000
# Two cosines of stored weights that are this close, as a share, may be in the wrong order.
ROUNDING = 2 * float(np.finfo(np.float16).eps)


def by_vectors(db: Database) -> bool:
    """Whether the similarity is the product of the stored vectors, as the default method's is."""
    return METHODS[spaces.settings(db).method].dense


def ranked(
    db: Database, text: str, embedding: Embedding, cosines: Floats, n: int | None
) -> tuple[Ints, Floats]:
    """The texts of at least the `n` documents most like this text, and their scores, best first.

    `cosines` has the cosine of its weights to each text's, by number. That is the score, unless the
    method has a similarity of its own over those weights.
    """
    numbers = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines)]
    needed = len(numbers[:n])
    if n is not None and passages.exist(db):
        holders = [number for number, _ in documents.ids_of(db, numbers, n)]
        needed = int(np.flatnonzero(np.isin(numbers, holders)).max(initial=-1)) + 1
    if not isinstance(embedding, ExactEmbedding) or not needed:
        return numbers[:needed], cosines[numbers[:needed]].clip(0, 1)
    if embedding.weighed.length_factor is None:
        numbers = numbers[cosines[numbers] >= cosines[numbers[needed - 1]] * (1 - ROUNDING)]
    numbers = np.sort(numbers[: max(needed, MOST_READ)])
    scores = _read_again(db, text, numbers)
    order = np.argsort(-scores, kind="stable")
    return numbers[order], scores[order]


def nearest(db: Database, number: int, others: Ints) -> int:
    """Which of the other texts is most like this one."""
    if len(others) == 1:
        return int(others[0])
    own = np.array([number])
    if by_vectors(db):
        return int(others[(vectors.read(db, others) @ vectors.read(db, own)[0]).argmax()])
    return int(others[_read_again(db, texts.contents(db, own)[0], others).argmax()])


def parts(db: Database, number: int, other: int) -> tuple[float, dict[int, float]]:
    """A published method's similarity of two texts, and by key each shared concept's part of it."""
    pair = np.unique([number, other])
    embedding, last = assign.embedded(db, texts.contents(db, pair)), len(pair) - 1
    assert isinstance(embedding, ExactEmbedding)
    return float(embedding.similarities(slice(1))[0, last]), embedding.parts(0, last)


def _read_again(db: Database, text: str, numbers: Ints) -> Floats:
    contents = texts.contents(db, numbers)
    batches = (assign.embedded(db, [text, *contents[rows]]) for rows in batches_of(contents))
    return np.concatenate([each.similarities(slice(1))[0, 1:] for each in batches])
