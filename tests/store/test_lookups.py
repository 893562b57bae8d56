"""The inverted lists and the cells, against a dictionary and a full scan."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport._runtime.arrays import quantise
from purport.store import postings, texts, vectors
from purport.store.database import Database

KEYS = np.array([0, 1, 2, 3, 2**40, 2**63, 2**64 - 2, 2**64 - 1], np.uint64)
batches = st.lists(st.lists(st.sets(st.integers(0, len(KEYS) - 1)), max_size=6), max_size=8)


@given(batches, st.sets(st.integers(0, 30)))
def test_inverted_lists_equal_a_dictionary(batches, removed):
    db, expected, number = Database.new(), defaultdict(list), 0
    with pytest.MonkeyPatch.context() as patch, db.writing():
        patch.setattr(postings, "BLOCK_POSTINGS", 3)
        patch.setattr(postings, "MERGED_POSTINGS", 25)
        for batch in batches:
            pairs = [(key, text) for text, keys in enumerate(batch, number) for key in keys]
            number += len(batch)
            found = np.array([(text, key) for key, text in pairs], postings.POSTING["words"])
            postings.append(db, "words", postings.Entries(KEYS[found["count"]], found))
            for key, text in pairs:
                expected[key] += [] if text in removed else [(text, key)]
        postings.delete(db, np.array(list(removed), int))
        for asked in ([], [2], [0, 3, 7], range(len(KEYS))):
            bounds, found = postings.find(db, "words", KEYS[list(asked)])
            assert found.tolist() == [posting for key in asked for posting in expected[key]]
            sizes = [len(expected[key]) for key in asked]
            assert np.diff(bounds).tolist() == sizes
            assert postings.df(db, "words", KEYS[list(asked)]).tolist() == sizes


def stored(points, at_first):
    db, numbers = Database.new(), np.arange(len(points))
    with db.writing():
        db.set(dimensions=points.shape[1], texts=0)
        places, keys = texts.placed(numbers, 0, 0), numbers.astype(np.uint64)
        texts.insert(db, keys, [""] * len(points), places, numbers * 0)
        first = numbers[:at_first]
        vectors.set_cells(db, first, vectors.write(db, first, points[first].astype(np.float16)))
        for rows in np.array_split(numbers[at_first:], 3):
            vectors.add(db, rows, points[rows])
            vectors.neighbours(db, points[:5], 1)
    return db


def blobs(count):
    random = np.random.default_rng(0)
    return quantise(
        random.normal(size=(40, 24))[np.arange(count) % 40] + random.normal(size=(count, 24)) / 2
    )


def test_few_cells_are_searched_exactly():
    points = blobs(2000)
    db = stored(points, 100)
    with db.writing():
        vectors.delete(db, np.arange(1000, 2000))
        assert db.value("SELECT count(*) FROM cells") > 3
        np.testing.assert_array_equal(vectors.read(db, np.arange(999, -1, -1)), points[999::-1])
        numbers, similarity = vectors.neighbours(db, points[-50:], 12)
    products = points[-50:] @ points[:1000].T
    np.testing.assert_array_equal(similarity, -np.sort(-products, axis=1)[:, :12])
    np.testing.assert_array_equal(similarity, np.take_along_axis(products, numbers, axis=1))


def test_many_cells_give_nearly_all_the_nearest_alone_or_together(monkeypatch):
    monkeypatch.setattr(vectors, "CELL_SIZE", 8)
    monkeypatch.setattr(vectors, "CACHE_BYTES", 20_000)
    points = blobs(3100)
    db, queries = stored(points[:3000], 2000), points[3000:]
    with db.reading():
        assert db.value("SELECT count(*) FROM cells") > 2 * vectors.EXACT_CELLS
        numbers, similarity = vectors.neighbours(db, queries, 12)
        alone = [vectors.neighbours(db, query[None], 12)[0][0] for query in queries[:5]]
    exact = -np.sort(-(queries @ points[:3000].T), axis=1)[:, 11:12]
    assert (similarity >= exact).mean() > 0.95
    np.testing.assert_array_equal(alone, numbers[:5])


def test_equal_vectors_still_make_small_cells():
    db = stored(np.zeros((1500, 4), np.float32), 300)
    with db.reading():
        assert max(db.column("SELECT count(*) FROM texts GROUP BY cell")) < 4 * vectors.CELL_SIZE
