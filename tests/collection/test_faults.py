"""The file is whole, before or after, whatever happens to the process or the disk."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import purport
from purport import CollectionError
from purport.settings import DEFAULT_ENCODER
from purport.store import database

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")

# A cache of a few pages makes SQLite write to the file long before the commit.
KILLED = """
import os, signal, sys, purport
from purport.store import database
database.CACHE_KIB = 16
collection = purport.open(sys.argv[1])
die = lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL)
collection._store()._connection.set_trace_callback(die)
exec(sys.argv[3])
"""


def is_sound(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def kill(path, statement, code):
    result = subprocess.run([sys.executable, "-c", KILLED, path, statement, code])
    assert result.returncode == -signal.SIGKILL


@posix
@pytest.mark.parametrize(
    "code",
    [
        "collection.add([f'parcel {n} is late' for n in range(200)])",
        "collection.remove(collection.ids[:99])",
        "collection.recluster(3)",
    ],
)
def test_a_killed_change_is_rolled_back(path, master, state, code):
    kill(path, "('revision'", code)
    assert path.read_bytes() != master.read_bytes()
    assert state(purport.open(path)) == state(purport.open(master))
    assert is_sound(path)


@posix
def test_a_removal_killed_before_its_clean_up_is_finished_by_the_next_change(path, tickets):
    kill(path, "VACUUM", "collection.remove('1001')")
    collection = purport.open(path)
    assert "1001" not in collection.ids
    collection.rename(0, "x")
    with collection._reading() as db:
        assert db.get("unscrubbed") is None
    assert tickets[0].encode() not in path.read_bytes()


@posix
def test_a_full_disk_loses_nothing(run, path, master, tickets_file, tmp_path):
    import resource

    def limited(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    lines = "".join(f"parcel {n} is late\n" for n in range(200))
    full = limited(path.stat().st_size)
    result = run("add", path, "-", stdin=lines, code=2, preexec_fn=full)
    assert "disk" in result.stderr
    assert "Nothing was changed" in result.stderr
    options = ["--encoder", "none", "--save", "new.purport"]
    result = run("cluster", tickets_file, *options, code=2, preexec_fn=limited(50_000))
    assert "disk" in result.stderr
    assert path.read_bytes() == master.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_a_cancelled_change_leaves_nothing(collection, state):
    def cancel(*_):
        raise KeyboardInterrupt

    before = state(collection)
    with pytest.raises(KeyboardInterrupt):
        collection.add(["A new text"], progress=cancel)
    assert state(collection) == before
    assert collection.add(["A new text"]).added == 1


@pytest.mark.parametrize("other", ["add", "refresh"])
def test_others_may_change_it_while_texts_are_read(collection, path, other):
    texts, waiting = ["My zeppelin is late", "My submarine is late"], [purport.open(path)]

    def meanwhile(*_):
        if waiting and other == "add":
            waiting.pop().add(texts[:1], ["theirs"])
        elif waiting:
            waiting.pop().refresh(DEFAULT_ENCODER)

    collection.add(texts, ["a", "b"], progress=meanwhile)
    assert collection.search("submarine", 1)[0].id == "b"
    assert collection.explain("b", "b").score == pytest.approx(1, abs=0.01)
    assert sum(each.size for each in collection.clusters) == len(collection)


def test_two_processes_write_at_once(path):
    code = """
import sys, purport
collection = purport.open(sys.argv[1])
input("ready")
for n in range(10):
    collection.add([f"parcel {sys.argv[2]} {n}"])
    collection.rename(sys.argv[2], f"name {sys.argv[2]} {n}")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", code, path, id], **pipes) for id in "01"]
    assert [writer.stdout.read(5) for writer in writers] == [b"ready"] * 2
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda writer: writer.communicate(b"\n"), writers))
    assert [writer.returncode for writer in writers] == [0, 0]
    collection = purport.open(path)
    assert len(set(collection.ids)) == sum(each.size for each in collection.clusters) == 291 + 20
    assert [each.name for each in collection.clusters[:2]] == ["name 0 9", "name 1 9"]
    assert len(collection.history) == 40
    assert is_sound(path)


def test_threads_share_a_fresh_collection(tickets):
    collection = purport.cluster(tickets[:80], 6, encoder=None)

    def use(number):
        collection.add([f"parcel {number} is late"], [f"new {number}"])
        collection.split(number, 2)
        collection.rename(number, f"name {number}")
        return collection.search(f"parcel {number} is late", 1)[0].id

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(use, range(4))) == [f"new {number}" for number in range(4)]
    assert len(collection.clusters) == 10
    assert sum(each.size for each in collection.clusters) == 84
    assert [each.name for each in collection.clusters[:4]] == [f"name {n}" for n in range(4)]


def test_a_writer_that_never_finishes_gets_a_clear_error(path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    collection, fresh = purport.open(path), purport.cluster(["a card"], encoder=None)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        for lock in ("IMMEDIATE", "EXCLUSIVE"):
            other.execute(f"BEGIN {lock}")
            with pytest.raises(CollectionError, match="another program"):
                collection.rename(0, "x")
            with pytest.raises(CollectionError, match="another program"):
                fresh.save(path, force=True)
            other.execute("ROLLBACK")
    assert len(collection) == 291
