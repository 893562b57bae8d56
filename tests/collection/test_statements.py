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


def test_each_statement_is_counted_once_over_all_clusters_with_a_quote_each(collection):
    quoted = collection.document(collection.statements()[0].ids[0]).text
    collection.add([quoted] * 2, ["copy 1", "copy 2"])
    collection.move(["copy 1"], (collection.document("copy 2").cluster + 1) % 3)
    found = collection.statements()
    assert [each.size for each in found] == sorted((each.size for each in found), reverse=True)
    assert collection.statements(n=3) == found[:3]
    assert any({"copy 1", "copy 2"} <= set(each.ids) for each in found)
    assert len({each.text for each in found}) == len(found)
    for each in found:
        assert each.size == len(set(each.ids)) == len(each.quotes)
        clusters = [collection.document(id).cluster for id in each.ids]
        assert clusters.count(each.cluster) == max(map(clusters.count, clusters))
        assert all(collection.document(id).text[a:b].strip() for id, a, b in each.quotes)


def test_a_cluster_counts_the_whole_collections_statements_within_itself(collection):
    first = collection.statements()[0]
    inside = {each.id for each in collection.documents(first.cluster)}
    own = collection.statements(first.cluster)
    assert ids_of(own) <= inside
    assert {each.text: set(each.ids) for each in own}[first.text] == inside & set(first.ids)


def test_says_gives_the_count_of_the_list_and_selects_its_documents(collection):
    for listed in collection.statements(n=5):
        (asked,) = collection.statements(says=listed.text)
        assert (asked.text, asked.quotes) == (listed.text, listed.quotes)
        assert set(collection.select(says=listed.text)) == set(listed.ids)
    assert collection.statements(says="the giraffe ate my violin") == []


def test_says_follows_the_documents_and_leaves_no_removed_word(collection, path):
    collection.add(CLOSED, ["a", "b", "mine", "not"])
    assert ids_of(collection.statements(says="the bank closed my account")) == {"a", "b"}
    collection.remove("b")
    assert ids_of(collection.statements(says="the bank closed my account")) == {"a"}
    assert b"shut by the bank" not in path.read_bytes()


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
    says = [{"says": each} for each in ("", "?!", 3, "it broke and " * 20, "Карта не работает")]
    both = {"says": "it broke", "did": "break"}
    for options in ({"n": -1}, {"denied": "yes"}, {"cluster": 99}, {"who": 3}, both, *says):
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


def test_the_command_counts_a_sentence_and_offers_that_where_roles_find_little(
    run, path, collection
):
    collection.add(CLOSED, ["a", "b", "mine", "not"])
    says = ("--says", "the bank closed my account")
    printed = run("statements", path, *says).stdout
    assert "(2 documents)" in printed and CLOSED[1] in printed and CLOSED[2] not in printed
    hits = json.loads(run("search", path, "account", *says, "--json").stdout)["hits"]
    assert {each["id"] for each in hits} == {"a", "b"}
    assert "--says" in run("statements", path, "--who", "bank", "--did", "close").stderr
