"""Files that released versions wrote open whole, and so do those of another analysis."""

import ctypes
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from importlib.resources import files
from pathlib import Path, PureWindowsPath

import pytest
import xxhash

import purport
from purport import CollectionError, ModelError
from purport.collection import peek
from purport.store import database, schema

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def old(tmp_path):
    return lambda name: shutil.copyfile(RELEASED / f"{name}.purport", tmp_path / "old.purport")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def seen(collection):
    names = [[each.id, each.name] for each in collection.clusters + collection.themes]
    return {"labels": collection.labels.tolist(), "names": names}


def test_format_1_opens_whole_and_is_updated_by_the_first_change(old):
    path, stages = old("format_1"), []
    before = path.read_bytes()
    assert (peek(path).documents, peek(path).clusters, path.read_bytes()) == (40, 11, before)
    collection = purport.open(path, progress=lambda stage, *_: stages.append(stage))
    assert stages
    assert collection.ids == [f"t{number}" for number in range(1, 40)] + ["later"]
    assert collection.document("t1").columns["day"] == date(2025, 1, 2)
    assert collection.cluster(0).name == "Given a name"
    assert collection.themes
    assert collection.search("zeppelin", 1)[0].id == "later"

    assert collection.statements() is not None
    with pytest.raises(purport.InputError):
        collection.rename(1, "Given a name")
    assert collection.outdated
    assert path.read_bytes() == before

    other, table = purport.open(path), collection.to_table()
    collection.rename(1, "Mine")
    assert (collection.outdated, other.outdated, other.cluster(1).name) == (False, False, "Mine")
    assert sql(path, "PRAGMA user_version") == [(schema.VERSION,)]
    other.undo()
    assert collection.to_table() == table

    updated = path.read_bytes()
    assert len(purport.open(path, progress=pytest.fail).clusters) == 11
    assert path.read_bytes() == updated


def test_the_commands_say_what_becomes_of_an_old_file(old, run):
    path = old("format_1")
    before = path.read_bytes()
    assert "left as it is" in run("show", path).stderr
    assert path.read_bytes() == before
    assert "can no longer open it" in run("remove", path, "later").stderr
    assert b"zeppelin" not in path.read_bytes()
    assert run("show", path).stderr == ""


def test_an_old_file_is_followed_as_its_own_version_changes_it(old):
    collection = purport.open(path := old("format_1"))
    sql(path, "UPDATE clusters SET name = 'Changed' WHERE id = 0")
    sql(path, """UPDATE meta SET value = '"another"' WHERE name = 'revision'""")
    assert (collection.cluster(0).name, collection.outdated) == ("Changed", True)
    collection.save(copy := path.with_name("copy.purport"))
    assert not purport.open(copy).outdated
    assert sql(path, "PRAGMA user_version") == [(1,)]


def test_new_texts_are_read_as_the_updated_ones_were(old):
    collection = purport.open(old("format_1_encoder"))
    originals = {f"copy of {id}": collection.document(id) for id in collection.ids}
    collection.add([f"{each.text} And." for each in originals.values()], list(originals))
    for copy, original in originals.items():
        (nearest,) = collection.similar(copy, 1)
        assert nearest.id == original.id


def test_old_edits_undo_as_they_did_and_can_be_redone(old):
    states = json.loads((RELEASED / "format_1_edited.json").read_text())
    collection = purport.open(old("format_1_edited"))
    assert collection.settings.stop_words == ("please",)
    found = [seen(collection)]
    while collection.history:
        collection.undo()
        found.append(seen(collection))
    assert found == states
    while collection.undone:
        collection.redo()
    assert seen(collection) == states[0]


@pytest.mark.parametrize("looks", [False, True])
def test_format_2_keeps_its_tree_and_every_edit_whatever_the_level(old, looks):
    states = json.loads((RELEASED / "format_2_edited.json").read_text())
    collection = purport.open(path := old("format_2_edited"))

    def now():
        if looks:
            fine = collection.select(detail="fine")
            above = {each.id: each.parent for each in collection.subclusters}
            assert [above.get(id, id) for id in fine.labels] == collection.labels.tolist()
            assert all(each.size for each in collection.subclusters)
        return seen(collection) | {"names": sorted(seen(collection)["names"])}

    assert (now(), collection.detail) == (states[2], "normal")
    assert collection.statements()
    assert path.read_bytes() == (RELEASED / "format_2_edited.purport").read_bytes()
    for state in states[1::-1]:
        collection.redo()
        assert now() == state
    for state in states[1:]:
        collection.undo()
        assert now() == state
    for state in states[-2::-1]:
        collection.redo()
        assert now() == state
    assert purport.open(path).search("refund")


def test_a_name_that_format_2_left_behind_goes_with_the_next_removal(old):
    collection = purport.open(path := old("format_2_passages"))
    assert len(collection.memberships("t1")) > 1
    assert collection.add(["Another one."]).ids == ["new-0"]
    collection.undo()
    collection.remove("t1")
    assert b"alpha bravo" not in path.read_bytes().lower()
    assert "delta echo" in collection.settings.masked


def test_old_moves_and_merges_are_kept_by_recluster(old):
    collection = purport.open(old("format_1_edited"))
    (moved,) = [each for each in collection.documents() if each.moved]
    typical, merged = collection.documents(1, n=1)[0], collection.labels == 2
    collection.recluster(12, force=True)
    assert collection.document(moved.id).cluster == collection.document(typical.id).cluster
    assert len(set(collection.labels[merged])) == 1


KILLED = """
import os, signal, sys, purport
from purport.store import database
database.CACHE_KIB, connect = 16, database._connect
def traced(path):
    connection = connect(path)
    if path is None:
        return connection
    die = lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL)
    connection.set_trace_callback(die)
    return connection
database._connect = traced
purport.open(sys.argv[1]).rename(0, "Never kept")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("moment", ["user_version =", "INTO lengths", "Never kept"])
def test_a_killed_update_loses_nothing(old, moment):
    path = old("format_1_edited")
    done = subprocess.run([sys.executable, "-c", KILLED, path, moment])
    assert done.returncode == -signal.SIGKILL
    assert sql(path, "PRAGMA user_version") == [(1,)]
    collection = purport.open(path)
    assert seen(collection) == json.loads((RELEASED / "format_1_edited.json").read_text())[0]
    assert len(collection.history) == 5
    assert collection.search("refund")


def without_privilege():
    """Root may write to anything, until it gives up CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="drops a Linux capability")
@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_file_is_read_and_left_alone(old, run, locked):
    path = old("format_1")
    before = path.read_bytes()
    (path if locked == "file" else path.parent).chmod(0o555)
    assert "later" in run("search", path, "zeppelin", preexec_fn=without_privilege).stdout
    refused = run("edit", path, "rename", 0, "x", code=2, preexec_fn=without_privilege)
    assert "old.purport" in refused.stderr and "read-only" in refused.stderr
    assert path.read_bytes() == before
    path.parent.chmod(0o755)


@pytest.mark.parametrize("changed", ["ANALYSIS_VERSION", "BUNDLED_MODELS"])
def test_another_analysis_is_rebuilt_on_opening(collection, path, tickets, monkeypatch, changed):
    collection.add(["My zeppelin is late"], ["new"])
    collection.merge([1, 2], "Mine")
    before = seen(collection)
    sql(path, "UPDATE space SET data = x'00'")
    monkeypatch.setattr(schema, changed, "other")
    rebuilt = purport.open(path)
    assert seen(rebuilt) == before
    assert rebuilt.search("zeppelin", 1)[0].id == "new"
    assert rebuilt.assign([f"{tickets[0]} Thanks."])[0] == rebuilt.labels[0]
    assert [rebuilt.undo().kind, rebuilt.undo().kind, len(rebuilt)] == ["merge", "add", 291]


def test_an_old_file_opens_without_its_encoder(old):
    path = old("format_1")
    sql(path, "UPDATE meta SET value = json_set(value, '$.encoder', '/gone') WHERE name='settings'")
    collection = purport.open(path)
    assert len(collection.to_table()) == 40
    with pytest.raises(ModelError, match="gone"):
        collection.search("zeppelin")
    collection.rename(0, "Mine")
    collection.refresh(None)
    assert collection.search("zeppelin", 1)[0].id == "later"


def test_a_damaged_old_file_is_left_alone(old):
    path = old("format_1")
    sql(path, "UPDATE edits SET before = '{'")
    before = path.read_bytes()
    with pytest.raises(CollectionError, match="damaged"):
        purport.open(path)
    assert path.read_bytes() == before


def test_a_change_of_bundled_model_is_recorded():
    """If this fails, set the constant to what it found, so that what is outdated is rebuilt."""
    digest, data = xxhash.xxh3_64(), Path(str(files("purport") / "data"))
    entailment = data / "encoder" / "entailment.onnx"
    assert xxhash.xxh3_64_hexdigest(entailment.read_bytes()) == schema.ENTAILMENT_MODEL
    for path in sorted([*data.glob("encoder/*"), *data.glob("roles/*")]):
        if path.suffix in (".onnx", ".npy") and path != entailment:
            digest.update(path.read_bytes())
    assert digest.hexdigest() == schema.BUNDLED_MODELS


def test_a_windows_network_path_names_no_host():
    assert database.uri(PureWindowsPath(r"\\host\share\a b.db")) == "file:////host/share/a%20b.db"
    assert database.uri(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db"
