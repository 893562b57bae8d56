"""Statements through a collection: counted exactly, kept in its file, and following its changes."""

import csv
import json

import pytest

import purport
from purport import InputError

# Model-written.
CLOSED = [
    "The bank closed my account.",
    "My account was shut by the bank without warning.",
    "I closed my bank account.",
    "The bank did not close my account.",
]


def ids_of(statements):
    return {id for each in statements for id in each.ids}


def test_each_statement_counts_documents_of_its_cluster_with_a_quote_each(collection):
    collection.add([collection.documents(0, n=1)[0].text] * 2, ["copy 1", "copy 2"])
    found = collection.statements()
    assert [each.size for each in found] == sorted((each.size for each in found), reverse=True)
    assert collection.statements(n=3) == found[:3]
    assert collection.statements(2) == [each for each in found if each.cluster == 2]
    assert {"copy 1", "copy 2"} <= ids_of(found)
    for each in found:
        assert each.size == len(set(each.ids)) == len(each.quotes)
        for id, start, end in each.quotes:
            document = collection.document(id)
            assert document.cluster == each.cluster and document.text[start:end].strip()


def test_filters_go_by_role_and_follow_add_move_and_remove(collection, path):
    def closed(**more):
        return collection.statements(who="bank", did="close", what="account", **more)

    assert closed() == []
    collection.add(CLOSED, ["a", "b", "mine", "not"])
    assert (ids_of(closed(denied=False)), ids_of(closed(denied=True))) == ({"a", "b"}, {"not"})
    collection.move(["a", "b", "not"], 7)
    assert {each.cluster for each in closed()} == {7}
    assert collection.statements(7)
    collection.remove("b")
    assert ids_of(closed()) == {"a", "not"}
    assert b"shut by the bank" not in path.read_bytes()


def test_sentences_are_labelled_once_and_that_is_no_change(collection, path):
    revision, found = collection.revision, collection.statements()
    assert collection.revision == revision
    again = purport.open(path)
    assert again.statements(progress=pytest.fail) == found
    assert again.statements(what="card", progress=pytest.fail)


def test_they_can_be_asked_for_while_others_are_held_off(collection):
    with collection.unchanged():
        assert collection.statements(0)


def test_bad_arguments_are_refused(collection):
    for options in ({"n": -1}, {"denied": "yes"}, {"cluster": 99}, {"who": 3}):
        with pytest.raises(InputError):
            collection.statements(**options)


def test_the_command_prints_writes_and_gives_json(run, path, collection, tmp_path):
    (first,) = collection.statements(n=1)
    assert first.text in run("statements", path, "-n", 1, "-o", "said.csv").stdout
    with (tmp_path / "said.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["id"] for row in csv.DictReader(file)] == list(first.ids)
    found = json.loads(run("statements", path, first.cluster, "--json").stdout)["statements"]
    assert found[0]["quotes"][0] == first.quotes[0]._asdict()
    assert "No document" in run("statements", path, "--did", "levitate").stdout
