import shutil
from collections import Counter
from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import purport
from purport import InputError, LossError
from purport._runtime.arrays import unit
from purport.collection import division


def others(collection, ids):
    return [each for each in collection.clusters if each.id not in ids]


def near_copies(collection, cluster):
    return [f"{each.text} Please help." for each in collection.documents(cluster, n=5)]


def test_many_clusters_have_themes(collection):
    clusters, themes = collection.clusters, collection.themes
    assert 2 <= len(themes) <= 5
    assert len({each.name for each in clusters + themes}) == len(clusters + themes)
    for theme in themes:
        children = [each for each in clusters if each.parent == theme.id]
        assert len(children) > 1
        assert theme.size == sum(each.size for each in children) == len(collection.documents(theme))
    assert {each.parent for each in clusters} <= {None, *(theme.id for theme in themes)}


def test_rename_takes_a_cluster_or_theme_by_id_or_name(collection):
    collection.rename(collection.clusters[2].name.upper(), "  Billing\n<b> ")
    collection.rename(collection.themes[0], "Money")
    assert (collection.cluster("2").name, collection.themes[0].name) == ("Billing <b>", "Money")


def test_merge_is_followed(collection):
    rest, size = others(collection, [4, 1]), collection.cluster(4).size + collection.cluster(1).size
    texts = near_copies(collection, 1)
    collection.rename(1, "Mine")
    assert collection.cluster(1).size >= collection.cluster(4).size
    assert collection.merge([4, 1]) == 4
    assert (collection.cluster(4).name, collection.cluster(4).size) == ("Mine", size)
    assert others(collection, [4]) == rest
    assert set(collection.assign(texts)) == set(collection.add(texts).labels) == {4}


@pytest.mark.parametrize("given", [None, "Gardening"])
def test_a_merge_is_not_named_for_its_small_part(given):
    # Model-written. The animals share no word, so only the few tulips set the merge apart.
    kinds = "cat dog horse cow goat pig sheep rabbit lion tiger bear wolf fox deer zebra mouse"
    animals = [f"It is a {each}." for each in kinds.split()]
    tulips = [f"My tulip bulbs {how}." for how in ("rot", "froze", "sprout", "split")]
    bills = [f"The invoice is {how}." for how in ("wrong", "late", "unpaid", "missing")]
    collection = purport.cluster([*animals, *tulips, *bills], 3)
    large, small = (collection.cluster(int(collection.labels[at])) for at in (0, 16))
    assert (large.size, small.size, "tulip" in small.name) == (16, 4, True)
    if given:
        collection.rename(small, given)
    merged = collection.cluster(collection.merge([small, large]))
    assert merged.id == small.id
    assert merged.name == (f"{large.name} & {given}" if given else large.name)
    assert collection.history[-1].summary.endswith(f" into “{merged.name}”")


@pytest.mark.parametrize("sample", [division.SAMPLE, 40])
def test_split_parts_two_subjects_again(collection, sample, monkeypatch):
    monkeypatch.setattr(division, "SAMPLE", sample)
    labels = collection.labels
    collection.merge([0, 1], name="Both")
    rest = others(collection, [0])
    kept, new = collection.split(0, 2)
    assert (kept, collection.cluster(0).name) == (0, "Both")
    assert new > max(theme.id for theme in collection.themes)
    assert others(collection, [0, new]) == rest
    agreement = ((labels == 0) == (collection.labels == 0))[labels < 2].mean()
    assert max(agreement, 1 - agreement) > 0.8
    assert set(collection.assign(near_copies(collection, new))) == {new}


def test_move_takes_copies_along_and_is_followed(collection):
    document = collection.documents(0, n=1)[0]
    collection.add([document.text], ["copy"])
    assert collection.move(document.id, 5) == 2
    assert collection.document("copy").cluster == 5
    assert collection.assign([document.text, f"{document.text} Thanks"]).tolist() == [5, 5]
    assert collection.move("copy", 5) == 0
    assert [edit.kind for edit in collection.history] == ["add", "move"]


def members(collection):
    return {c.name: {each.id for each in collection.documents(c)} for c in collection.clusters}


def test_recluster_keeps_moves_merges_and_the_names_that_fit(source):
    collection = purport.cluster(source, 10)
    for id in range(10):
        collection.rename(id, f"Name {id}")
    moved, beside = collection.documents(0, n=1)[0].id, collection.documents(5, n=1)[0].id
    collection.move(moved, 5)
    collection.merge([8, 9])
    assert collection.cluster(8).name == "Name 8 & Name 9"
    merged = members(collection)["Name 8 & Name 9"]
    named = members(collection)
    for k in (9, 10, 6):
        with pytest.raises(LossError) if k == 6 else nullcontext() as refusal:
            assert len(collection.recluster(k)) == k
        if refusal:
            assert len(collection.recluster(k, force=True)) == k
        nodes = collection.clusters + collection.themes + collection.subclusters
        shown = {each.name: each for each in nodes if each.name in named}
        assert shown.keys() == {
            name for name in named if not refusal or name not in str(refusal.value)
        }
        for name, node in shown.items():
            ids = {each.id for each in collection.documents(node)}
            assert len(ids & named[name]) >= 2 / 3 * max(len(ids), len(named[name]))
        named = {name: {each.id for each in collection.documents(n)} for name, n in shown.items()}
        assert collection.document(moved).cluster == collection.document(beside).cluster
        assert collection.document(moved).moved
        assert len({collection.document(id).cluster for id in merged}) == 1


def test_recluster_says_beforehand_what_must_go(collection, state):
    collection.rename(12, "Mine")
    before, own = state(collection), members(collection)["Mine"]
    with pytest.raises(LossError, match=r"“Mine”.*`force="):
        collection.recluster(2)
    assert state(collection) == before
    collection.recluster(2, force=True)
    assert (len(collection.clusters), collection.themes) == (2, [])
    assert "Mine" not in members(collection)
    collection.undo()
    assert members(collection)["Mine"] == own

    collection.merge(collection.clusters)
    with pytest.raises(LossError, match="merges"):
        collection.recluster(5)


def test_a_named_theme_keeps_its_name(collection):
    theme = collection.themes[0]
    collection.rename(theme, "Mine")
    collection.recluster(13)
    assert collection.cluster("Mine").size == theme.size


def test_automatic_names_and_concepts_follow_a_move(collection):
    first, second = collection.clusters[0], collection.clusters[1]
    collection.move([each.id for each in collection.documents(second)], first)
    assert second.id not in [each.id for each in collection.clusters]
    own = [each.id for each in collection.documents(first) if not each.moved]
    collection.move(own, 2)
    now = collection.cluster(first.id)
    assert now.name != first.name
    assert set(now.concepts) & set(second.concepts)
    assert not set(now.concepts) & set(first.concepts)


def test_undo_takes_back_only_the_edit_that_it_names(collection):
    collection.rename(0, "One")
    collection.rename(1, "Two")
    last = collection.history[-1].number
    collection.undo(last)
    with pytest.raises(InputError, match="no longer the next"):
        collection.undo(last)
    assert collection.redo(last).summary.endswith("“Two”")
    collection.undo()
    collection.rename(2, "Three")
    assert collection.undone == []
    with pytest.raises(InputError, match="no longer the next"):
        collection.undo(last)
    assert [collection.cluster(id).name for id in (0, 2)] == ["One", "Three"]


def test_a_split_that_is_stopped_is_not_saved(collection, state):
    def stop(stage, done, total):
        if done == total:
            raise KeyboardInterrupt

    before = state(collection)
    with pytest.raises(KeyboardInterrupt):
        collection.split(0, progress=stop)
    assert state(collection) == before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda c: c.rename(99, "x"), "no cluster 99"),
        (lambda c: c.rename(0, " "), "cannot be a name"),
        (lambda c: c.rename(0, "x" * 999), "at most"),
        (lambda c: c.rename(0, c.clusters[1].name), "already the name of a cluster"),
        (lambda c: c.merge([1, 1]), "two or more"),
        (lambda c: c.merge([1, c.themes[0]]), "is a theme"),
        (lambda c: c.split(0, 1), "from 2 up"),
        (lambda c: c.split(0, 999), "cannot make 999"),
        (lambda c: c.recluster(2.5), "whole number"),
        (lambda c: c.move(["1001", "nope"], 0), "no document"),
        (lambda c: c.undo(), "no edit"),
    ],
)
def test_a_bad_edit_changes_nothing(collection, path, edit, message):
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        edit(collection)
    assert path.read_bytes() == before


def apply(collection, kind, a, b):
    clusters, ids = collection.clusters, collection.ids
    one, other = clusters[a % len(clusters)], clusters[b % len(clusters)]
    steps = {
        "rename": lambda: collection.rename(one, f"name {a}"),
        "merge": lambda: collection.merge([one, other]),
        "split": lambda: collection.split(one, 2 + b % 2),
        "move": lambda: collection.move(
            [each.id for each in collection.documents(one, n=b)], other
        ),
        "recluster": lambda: collection.recluster(2 + a % 14, force=True),
        "add": lambda: collection.add([f"refund {a} for parcel {b}", one.name]),
        "remove": lambda: collection.remove(ids[a : a + b]),
        "undo": collection.undo,
    }
    try:
        steps[kind]()
    except InputError:
        return


def steps(*kinds):
    number = st.integers(0, 60)
    return st.lists(st.tuples(st.sampled_from(kinds), number, number), min_size=2, max_size=6)


EDITS = ("rename", "merge", "split", "move", "recluster")


@settings(max_examples=8)
@given(steps(*EDITS))
def test_undoing_every_edit_restores_everything(master, tmp_path_factory, state, edits):
    with purport.open(shutil.copy(master, tmp_path_factory.mktemp("undo"))) as collection:
        before = state(collection)
        for edit in edits:
            apply(collection, *edit)
        while collection.history:
            collection.undo()
        assert state(collection) == before


@settings(max_examples=15)
@given(steps(*EDITS, "add", "remove", "undo", "undo"))
def test_running_totals_equal_a_recount(master, tmp_path_factory, changes):
    with purport.open(shutil.copy(master, tmp_path_factory.mktemp("totals"))) as collection:
        for change in changes:
            apply(collection, *change)
        clusters, themes, points = collection.clusters, collection.themes, collection.points()
        assert {each.id: each.size for each in clusters if each.size} == Counter(points.labels)
        assert len({each.name for each in clusters + themes}) == len(clusters + themes)
        assert {each.parent for each in clusters} <= {None, *(each.id for each in themes)}
        texts = [each.text for each in collection.documents()]
        first = np.unique(texts, return_index=True)[1]
        own = first[points.labels[first] == points.labels[-1]]
        others = [at for at in own if at != len(texts) - 1]
        score = points.vectors[-1] @ unit(points.vectors[others].sum(axis=0))
        assert collection.explain(points.ids[-1]).score == pytest.approx(score, abs=1e-4)
