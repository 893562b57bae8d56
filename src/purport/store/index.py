"""The analysis that a collection keeps of its texts, and search's view of it."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from purport.arrays import Floats, Ints, Keys, owners
from purport.search.corpus import index_entries
from purport.settings import Settings
from purport.store import postings, spaces, texts, vectors
from purport.store.database import Database
from purport.store.postings import POSTING, Entries
from purport.vectors.embedding import Embedding, Space
from purport.vectors.projection import unit_rows

# A cluster of up to this many texts is searched whole; a larger one, among the nearest of all.
WHOLE_CLUSTER = 4000
# One query can afford more cells than each of a batch can.
QUERY_CELLS = 96


def add(db: Database, batches: Iterable[tuple[Ints, Embedding]]) -> None:
    """Index embedded texts, given the number of each, or -1 for one to leave out."""
    waiting: dict[str, list[Entries]] = {"words": [], "concepts": []}

    def flush(least: int) -> None:
        for name, parts in waiting.items():
            if sum(len(part.keys) for part in parts) >= least:
                postings.append(db, name, postings.joined(parts))
                parts.clear()

    measured = []
    for numbers, embedding in batches:
        keys, counts = index_entries(embedding)
        measured.append(np.stack([numbers, counts.sum(axis=1).astype(np.int64)]))
        waiting["words"].append(_entries("words", numbers, keys, counts, count=counts.data))
        tf, ctf = embedding.concepts.tf, embedding.concepts.ctf
        values = {"tf": tf.data, "ctf": ctf.data, "weight": concept_weights(embedding)}
        waiting["concepts"].append(
            _entries("concepts", numbers, embedding.concepts.keys, tf, **values)
        )
        flush(postings.SEGMENT_POSTINGS)
    flush(1)
    numbers, sizes = np.hstack(measured)
    _set_lengths(db, numbers[numbers >= 0], sizes[numbers >= 0])


def delete(db: Database, numbers: Ints) -> None:
    postings.delete(db, numbers)
    left = lengths(db).copy()
    left[numbers] = 0
    db.run("DELETE FROM lengths")
    db.run("INSERT INTO lengths VALUES (0, ?)", left.tobytes())


def concept_weights(embedding: Embedding) -> Floats:
    """The method's weight for each entry of `concepts.tf`, with each text's at length 1."""
    tf, weights = embedding.concepts.tf, unit_rows(embedding.weights)
    if np.array_equal(tf.indptr, weights.indptr) and np.array_equal(tf.indices, weights.indices):
        return weights.data
    return weights[owners(tf.indptr), tf.indices]


def lengths(db: Database) -> Ints:
    """Each text's length in words, by its number; 0 for a number that names none."""
    found = np.zeros(db.get("next_text"), "<u4")
    for first, data in db.run("SELECT first, lengths FROM lengths").fetchall():
        with db.decoding():
            part = np.frombuffer(data, "<u4")
            found[first : first + len(part)] += part
    return found


def _set_lengths(db: Database, numbers: Ints, values: Ints) -> None:
    if len(numbers):
        part = np.zeros(np.ptp(numbers) + 1, "<u4")
        part[numbers - numbers.min()] = values
        db.run("INSERT INTO lengths VALUES (?, ?)", int(numbers.min()), part.tobytes())


def _entries(
    name: str, numbers: Ints, keys: Keys, matrix: sparse.csr_array, **values: np.ndarray
) -> Entries:
    number = np.repeat(numbers, np.diff(matrix.indptr))
    kept = number >= 0
    found = np.empty(np.count_nonzero(kept), POSTING[name])
    for field, column in {"text": number, **values}.items():
        found[field] = column[kept]
    return Entries(keys[matrix.indices[kept]], found)


class StoredCorpus:
    """`search.Corpus`, for use inside one transaction. Its rows are the texts' numbers."""

    def __init__(self, db: Database, joined: Sequence[int | None] = ()) -> None:
        """The `joined` clusters, a theme's, all pass for the first of them."""
        self._db = db
        self._joined = [id for id in joined if id is not None]

    @property
    def settings(self) -> Settings:
        return spaces.settings(self._db)

    @property
    def space(self) -> Space:
        return spaces.space(self._db)

    def totals(self) -> tuple[int, int]:
        return self._db.get("texts"), self._db.current("words", lambda: int(self._lengths().sum()))

    def df(self, keys: Keys) -> Ints:
        return postings.df(self._db, "words", keys)

    def postings(self, keys: Keys) -> sparse.csr_array:
        bounds, found = postings.find(self._db, "words", keys)
        shape = (len(keys), self._db.get("next_text"))
        with self._db.decoding():
            cells = (found["count"].astype(np.float32), found["text"].astype(np.int64), bounds)
            matrix = sparse.csr_array(cells, shape=shape)
            matrix.check_format()
        matrix.sort_indices()
        return matrix

    def lengths(self, rows: Ints) -> Ints:
        return self._lengths()[rows].astype(np.int64)

    def labels(self, rows: Ints) -> Ints:
        if len(rows) <= vectors.BLOCK_ROWS:
            found = texts.places(self._db, rows)["cluster"]
        else:
            found = self._db.current("labels by text", lambda: texts.all_labels(self._db))[rows]
        return (
            np.where(np.isin(found, self._joined), self._joined[0], found)
            if self._joined
            else found
        )

    def vectors(self, rows: Ints) -> Floats:
        return vectors.read(self._db, np.asarray(rows))

    def nearest(self, vector: Floats, count: int, cluster: int | None = None) -> Ints:
        if cluster is None:
            found = vectors.neighbours(self._db, vector[None], count, QUERY_CELLS)[0][0]
            return found[found >= 0]
        members = texts.members(self._db, self._joined or [cluster])
        if len(members) > WHOLE_CLUSTER:
            near = self.nearest(vector, max(8 * count, 1000))
            members = np.union1d(near[np.isin(near, members)], members[:count])
        return members[np.argsort(-(self.vectors(members) @ vector), kind="stable")[:count]]

    def texts(self, rows: Ints) -> Sequence[str]:
        return texts.contents(self._db, np.asarray(rows))

    def _lengths(self) -> Ints:
        return self._db.current("lengths", lambda: lengths(self._db))
