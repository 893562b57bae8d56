"""The analysis that a collection keeps of its texts, and search's view of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, Keys, segment_ids
from purport.search.corpus import index_entries
from purport.search.terms import count_terms
from purport.settings import Settings
from purport.store import embeddings, postings, spaces, texts, vectors
from purport.store.database import Database
from purport.store.postings import POSTING, Entries
from purport.vectors.embedding import Embedding, Space
from purport.vectors.projection import unit_rows
from purport.vectors.supplied import Encoding
from purport.vocabulary import Vocabulary

# A cluster of up to this many texts is searched whole; a larger one, among the nearest of all.
WHOLE_CLUSTER = 4000
# One query can afford more cells than each of a batch can.
QUERY_CELLS = 96


@dataclass(frozen=True)
class Batch:
    """What is kept of some texts' analysis. Its postings name a text by its place in the batch."""

    lists: dict[str, Entries]
    lengths: Ints


def batch_of(embedding: Embedding, vocabulary: Vocabulary | None = None) -> Batch:
    keys, counts = index_entries(embedding)
    sizes = counts.sum(axis=1).astype(np.int64)
    if vocabulary is not None:
        terms, uses = count_terms(vocabulary, embedding.analysis.tokens)
        keys, counts = np.append(keys, terms), sparse.hstack([counts, uses], "csr")
    tf, ctf = embedding.concepts.tf, embedding.concepts.ctf
    values = {"tf": tf.data, "ctf": ctf.data, "weight": concept_weights(embedding)}
    lists = {
        "words": _entries("words", keys, counts, count=counts.data),
        "concepts": _entries("concepts", embedding.concepts.keys, tf, **values),
    }
    return Batch(lists, sizes)


def add(db: Database, numbers: Ints, batches: Iterable[Batch]) -> None:
    """Index the texts with these numbers, which the batches hold in that order."""
    waiting: dict[str, list[Entries]] = {name: [] for name in POSTING}

    def flush(least: int) -> None:
        for name, parts in waiting.items():
            if sum(len(part.keys) for part in parts) >= least:
                postings.append(db, name, postings.joined(parts))
                parts.clear()

    first, done = int(numbers.min()), 0
    sizes = np.zeros(np.ptp(numbers) + 1, "<u4")
    for batch in batches:
        own = numbers[done : done + len(batch.lengths)]
        done += len(own)
        sizes[own - first] = batch.lengths
        for name, entries in batch.lists.items():
            numbered = entries.postings.copy()
            numbered["text"] = own[numbered["text"]]
            waiting[name].append(Entries(entries.keys, numbered))
        flush(postings.SEGMENT_POSTINGS)
    flush(1)
    db.run("INSERT INTO lengths VALUES (?, ?)", first, sizes.tobytes())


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
    return weights[segment_ids(tf.indptr), tf.indices]


def lengths(db: Database) -> Ints:
    """Each text's length in words, by its number; 0 for a number that names none."""
    found = np.zeros(db.get("next_text"), "<u4")
    for first, data in db.run("SELECT first, lengths FROM lengths").fetchall():
        with db.decoding():
            part = np.frombuffer(data, "<u4")
            found[first : first + len(part)] += part
    return found


def _entries(name: str, keys: Keys, matrix: sparse.csr_array, **values: np.ndarray) -> Entries:
    found = np.empty(matrix.nnz, POSTING[name])
    for field, column in {"text": segment_ids(matrix.indptr), **values}.items():
        found[field] = column
    return Entries(keys[matrix.indices], found)


class StoredCorpus:
    """`search.Corpus`, for use inside one transaction. Its rows are the texts' numbers."""

    def __init__(self, db: Database, chosen: Ints | None = None) -> None:
        """The `chosen` texts, the most typical first, pass for cluster 0 and the rest for none."""
        self._db = db
        self._chosen = chosen

    @property
    def settings(self) -> Settings:
        return spaces.settings(self._db)

    @property
    def space(self) -> Space:
        space = spaces.space(self._db)
        if self._db.encoder is None or not self.settings.supplied:
            return space
        return Encoding(space, self._db.encoder, embeddings.dimensions(self._db))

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
        if self._chosen is not None:
            return np.where(np.isin(rows, self._chosen), 0, -1)
        if len(rows) <= vectors.BLOCK_ROWS:
            return texts.places(self._db, rows)["cluster"]
        return self._db.current("labels by text", lambda: texts.all_labels(self._db))[rows]

    def vectors(self, rows: Ints) -> Floats:
        return vectors.read(self._db, np.asarray(rows))

    def nearest(self, vector: Floats, count: int, cluster: int | None = None) -> Ints:
        if cluster is None:
            return vectors.nearest_to(self._db, vector, count, QUERY_CELLS)
        members = texts.members(self._db, [cluster]) if self._chosen is None else self._chosen
        if len(members) > WHOLE_CLUSTER:
            near = self.nearest(vector, max(8 * count, 1000))
            members = np.union1d(near[np.isin(near, members)], members[:count])
        return members[np.argsort(-(self.vectors(members) @ vector), kind="stable")[:count]]

    def texts(self, rows: Ints) -> Sequence[str]:
        return texts.contents(self._db, np.asarray(rows))

    def _lengths(self) -> Ints:
        return self._db.current("lengths", lambda: lengths(self._db))
