import pickle
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import purport
from purport import CollectionError, InputError
from purport.settings import DEFAULT_ENCODER
from purport.vectors.methods import METHODS

FEW = ["The card was declined.", "My card failed again.", "The parcel is late.", "A late parcel."]


def change(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql)


def test_a_collection_is_the_same_fresh_stored_and_opened(source, tmp_path, state):
    collection = purport.cluster(source, k=13, encoder=None)
    fresh = collection.ids, collection.clusters, collection.to_table()
    collection.save(tmp_path / "x.purport")
    assert (collection.ids, collection.clusters, collection.to_table()) == fresh
    opened = purport.open(tmp_path / "x.purport")
    assert state(opened) == state(collection)
    assert opened.settings == collection.settings
    assert [path.name for path in tmp_path.iterdir()] == ["x.purport"]


@pytest.mark.parametrize("method", [m for m in METHODS if "-" not in m] + ["related-wup"])
def test_every_kind_of_space_survives_the_file(method, tickets, tmp_path):
    collection = purport.cluster(tickets[:40], k=3, method=method, encoder=None)
    collection.save(tmp_path / "x.purport")
    opened = purport.open(tmp_path / "x.purport")
    assert opened.assign(tickets[:40]).tolist() == collection.labels.tolist()
    np.testing.assert_array_equal(opened.place(tickets[40:60]), collection.place(tickets[40:60]))
    assert opened.explain(0).score == pytest.approx(opened.scores[0], abs=0.005)
    assert opened.matches(tickets[0], 1)[0].id == 0
    assert opened.add(tickets[40:45]).added == 5


def test_columns_and_texts_come_back_as_they_were(tmp_path):
    texts = ["  Cafe\u0301 card\r\ndeclined ", None, "", "half an emoji \ud83d", "a\0b parcel"]
    table = {
        "when": [date(2025, 1, 2), None, None, None, None],
        'a "b".c': [Decimal("1.10"), 2**70, True, [1, {"$": 2}], b"\xff"],
    }
    ids = ["a", 7, "007", "x y", -1]
    purport.cluster(texts, ids=ids, table=table, encoder=None).save(tmp_path / "x.purport")
    opened = purport.open(tmp_path / "x.purport")
    columns = opened.to_table().columns
    assert list(columns) == ["id", "text", *table, "cluster", "cluster_name", "score"]
    assert (columns["id"], columns["text"], opened.ids) == (ids, texts, ids)
    assert {name: columns[name] for name in table} == table
    assert (opened.labels < 0).tolist() == [False, True, True, False, False]
    assert opened.document("7").id == 7


def test_a_data_frame_gives_its_columns():
    frame = pd.DataFrame(
        {"key": [5, 6, 7, 8], "body": FEW, "day": pd.to_datetime(["2025-01-01", None] * 2)}
    )
    collection = purport.cluster(frame["body"], 2, frame["key"], table=frame, encoder=None)
    assert collection.text_columns == ["body"]
    result = collection.to_frame()
    assert list(result) == ["key", "body", "day", "cluster", "cluster_name", "score"]
    assert result["day"].isna().tolist() == [False, True, False, True]
    assert result["cluster"].tolist() == collection.labels.tolist()


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([30, 10, 20, 0]),
        pd.Index(list("dcba"), name="key"),
        pd.date_range("2025-01-01", periods=4, tz="Europe/Paris")[::-1],
        pd.period_range("2025-01", periods=4, freq="M"),
        pd.MultiIndex.from_product([["b", "a"], [2, 1]], names=["x", None]),
        pd.RangeIndex(4),
    ],
    ids=lambda index: type(index).__name__,
)
def test_to_frame_keeps_the_index(index, tmp_path):
    frame = pd.DataFrame({"body": FEW, "month": pd.Period("2025-01", "M")}, index)
    collection = purport.cluster(frame["body"], 2, table=frame, encoder=None)
    frame["found"] = collection.to_frame()["cluster"]
    assert frame["found"].tolist() == collection.labels.tolist()
    assert collection.breakdown("month") == {"2025-01": 4}

    collection.remove(collection.ids[1])
    collection.save(tmp_path / "x.purport")
    opened = purport.open(tmp_path / "x.purport")
    assert opened.to_frame().index.equals(index.delete(1))
    assert opened.to_frame().index.names == index.names
    opened.add(["A new parcel"])
    assert len(opened.to_frame()) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ids": [1, 2, 3]}, "3 ids for 4 texts"),
        ({"ids": [1, 2, 3, "1"]}, "more than once"),
        ({"ids": [1, 2, 3, None]}, "cannot be an id"),
        ({"table": {"a": [1]}}, "1 rows for 4 texts"),
        ({"table": {"a": [object()] * 4}}, "cannot be kept"),
        ({"table": [1, 2, 3, 4]}, "data frame"),
    ],
)
def test_bad_ids_and_tables_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        purport.cluster(FEW, encoder=None, **options)


def test_save_overwrites_only_its_own_copy(path, tmp_path):
    collection, own = purport.cluster(FEW, encoder=None), tmp_path / "own.purport"
    collection.save(own)
    collection.rename(0, "mine")
    collection.save(own)
    assert purport.open(own).clusters[0].name == "mine"

    purport.open(own).rename(0, "theirs")
    watcher = purport.open(path)
    for taken in (own, path):
        before = taken.read_bytes()
        with pytest.raises(CollectionError, match="`force="):
            collection.save(taken)
        assert taken.read_bytes() == before
    collection.save(path, force=True)
    assert len(watcher) == 4
    assert watcher.search("parcel", 1)[0].id in (2, 3)
    assert b"iPhone" not in path.read_bytes()


def test_changes_reach_the_file_and_its_other_readers_at_once(collection, path):
    other = purport.open(path)
    assert other.clusters == collection.clusters
    assert not other.matches("zeppelin")
    collection.rename(0, "first")
    (id,) = collection.add(["My zeppelin never arrived"]).ids
    collection.save(path)
    assert other.clusters[0].name == "first"
    assert [match.id for match in other.matches("zeppelin")] == [id]
    assert other.revision == collection.revision


def newer(path):
    change(path, "PRAGMA user_version = 99")


def foreign(path):
    path.unlink()
    change(path, "CREATE TABLE other (x)")


def holed(path):
    data = bytearray(path.read_bytes())
    data[-3 * 8192 : -8192] = bytes(2 * 8192)
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "newer Purport"),
        (holed, "damaged"),
        (foreign, "not a Purport collection"),
        (lambda path: path.write_bytes(b""), "not a Purport collection"),
        (lambda path: path.write_text("id,text\n" * 500), "not a Purport collection"),
        (lambda path: path.write_bytes(path.read_bytes()[:40_000]), "damaged"),
        (lambda path: change(path, "DROP TABLE vectors"), "damaged"),
        (lambda path: change(path, "CREATE VIEW v AS SELECT 1"), "damaged"),
        (lambda path: change(path, "UPDATE vectors SET vector = x'00'"), "damaged"),
        (lambda path: change(path, "UPDATE clusters SET concepts = '['"), "damaged"),
        (lambda path: change(path, "UPDATE blocks SET df = x'01'"), "damaged"),
        (lambda path: change(path, "DELETE FROM space"), "damaged"),
        (lambda path: change(path, "DELETE FROM clusters"), "damaged"),
        (lambda path: change(path, "DELETE FROM meta WHERE name = 'dimensions'"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(CollectionError, match=message), purport.open(path) as collection:
        collection.explain("1001")
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_file_is_not_created(tmp_path):
    with pytest.raises(CollectionError, match="no such file"):
        purport.open(tmp_path / "a?b#.purport")
    assert not list(tmp_path.iterdir())


def test_a_file_cannot_name_a_class_from_elsewhere(path):
    change(path, "UPDATE space SET data = CAST(replace(data, 'eaning', 's:kill') AS BLOB)")
    with pytest.raises(CollectionError, match="damaged"):
        purport.open(path).assign(["something new"])


def test_another_version_of_the_encoder_is_never_mixed_in(path, tickets):
    change(path, "UPDATE meta SET value = json_set(value, '$.encoder', 'x') WHERE name = 'models'")
    collection = purport.open(path)
    collection.rename(0, "kept")
    collection.merge([1, 2])
    labels, names = collection.labels.tolist(), [each.name for each in collection.clusters]
    assert collection.assign(tickets).tolist() == labels
    for use in (collection.assign, collection.add):
        with pytest.raises(CollectionError, match=r"encoder.*refresh"):
            use(["something new"])

    collection.refresh()
    assert collection.labels.tolist() == labels
    assert [each.name for each in collection.clusters] == names
    assert collection.search(tickets[5], 1)[0].id == collection.ids[5]
    assert collection.add(["something new"]).added == 1
    assert [collection.undo().kind, collection.undo().kind] == ["add", "merge"]


def test_the_encoder_can_be_changed(collection, tickets):
    labels = collection.labels.tolist()
    collection.refresh(encoder=DEFAULT_ENCODER)
    assert collection.labels.tolist() == labels
    assert collection.explain("1001").encoder > 0


def test_a_closed_collection_says_so(collection):
    collection.close()
    with pytest.raises(CollectionError, match="closed"):
        collection.rename(0, "x")


def test_pickling_a_collection_points_to_save(collection):
    with pytest.raises(TypeError, match=r"save\(path\)"):
        pickle.dumps(collection)
