"""Passages as the unit, clusters made by hand, and answers that say nothing."""

import json
from collections import Counter
from dataclasses import astuple

import pytest

import purport
from purport import InputError, files

# Model-written.
PARCELS = [
    f"My parcel {how}." for how in ("is late", "never came", "was delivered late", "is lost")
]
LOGINS = [f"My password {how}." for how in ("is wrong", "was rejected", "needs a reset", "expired")]
BOTH = [f"{parcel}\n\n{login}" for parcel, login in zip(PARCELS, LOGINS[::-1], strict=True)]


@pytest.fixture(params=["paragraph", "sentence"])
def cut(request, tmp_path):
    texts = [*BOTH, None, PARCELS[0], f"{LOGINS[0]}\n\n{LOGINS[1]}"]
    made = purport.cluster(texts, 2, unit=request.param, table={"plan": list("aabbcab")})
    fresh = made.to_table(wide=True), made.clusters
    made.save(tmp_path / "x.purport")
    opened = purport.open(tmp_path / "x.purport")
    assert (opened.to_table(wide=True), opened.clusters) == fresh
    return opened


def passages(collection, id):
    text = collection.document(id).text
    return [(text[each.start : each.end], each.cluster) for each in collection.memberships(id)]


def check_counts(collection):
    table = collection.to_table(wide=True).columns
    named = Counter(name for cell in table["clusters"] if cell for name in cell.split("; "))
    for each in collection.clusters:
        assert each.size == named[each.name] == sum(table[each.name])
        assert each.size == len(collection.documents(each))
        listed = collection.passages(each)
        assert len(listed) == collection.sizes(passages=True)[each.id]
        assert Counter((p.id, p.text) for p in listed) == Counter(
            (id, text)
            for id in collection.ids
            for text, cluster in passages(collection, id)
            if cluster == each.id
        )
        assert collection.passages(each, 1, 2) == listed[1:3]
        assert each.size == sum(collection.breakdown("plan", each).values())
    for id, label in zip(collection.ids, collection.labels, strict=True):
        assert label in ([each.cluster for each in collection.memberships(id)] or [-1])


def test_a_document_is_in_the_cluster_of_each_passage(cut):
    parcel, login = cut.labels[5], cut.labels[6]
    assert passages(cut, 0) == [(PARCELS[0], parcel), (LOGINS[3], login)]
    assert (cut.memberships(4), cut.with_text, cut.document(0).text) == ([], 6, BOTH[0])
    assert [each.size for each in cut.clusters] == [5, 5]
    assert sorted(hit.id for hit in cut.search("password", cluster=login)) == [0, 1, 2, 3, 6]
    assert cut.marks(0).text == BOTH[0]
    assert cut.explain(0, at=len(BOTH[0]) - 1).cluster == login
    quotes = [quote for each in cut.statements(login, what="password") for quote in each.quotes]
    assert quotes and all("password" in cut.document(id).text[a:b] for id, a, b in quotes)
    check_counts(cut)


def test_passages_follow_adding_moving_undoing_and_removing(cut, state):
    before, text = state(cut), "My parcel is stuck at the zeppelin depot.\n\nMy password is wrong."
    (id,) = cut.add([text], table={"plan": ["z"]}).ids
    assert [cluster for _, cluster in passages(cut, id)] == [cut.labels[5], cut.labels[6]]
    assert cut.add([text], [id]).skipped == 1
    new = cut.new_cluster("Depot", id, at=3)
    assert [cluster for _, cluster in passages(cut, id)] == [new, cut.labels[6]]
    assert cut.labels[-1] == new
    check_counts(cut)
    after = state(cut)
    assert [cut.undo().kind, cut.undo().kind, state(cut)] == ["new", "add", before]
    assert [cut.redo().kind, cut.redo().kind, state(cut)] == ["add", "new", after]
    with pytest.raises(InputError, match="They start at 0"):
        cut.move(id, 0, at=999)
    cut.add([PARCELS[1]], [0], replace=True)
    cut.remove(id)
    assert passages(cut, 0) == [(PARCELS[1], cut.labels[5])]
    assert b"zeppelin" not in cut.path.read_bytes()
    check_counts(cut)


def test_a_move_is_counted_as_it_is_done(cut, run):
    parcel, login = cut.labels[5], cut.labels[6]
    # Document 5 repeats the first passage of document 0.
    assert astuple(cut.count_move(0, login, at=0)) == (2, 2, 1, ())
    assert astuple(cut.count_move([0, 0, 5], login, at=[0, 1, 0])) == (2, 2, 0, ())
    assert astuple(cut.count_move(0)) == (2, 3, 1, ())
    assert astuple(cut.count_move(6, login)) == (0, 0, 0, ())
    assert astuple(cut.count_move([0, 1, 2, 3], login)) == (5, 5, 1, (parcel,))
    told = run("edit", cut.path, "move", 0, login, "--at", 0)
    assert "Moved 2 passages" in told.stdout
    assert "1 more went too" in told.stderr
    assert {(p.id, p.start) for p in cut.passages(login) if p.moved} == {(0, 0), (5, 0)}
    assert [p.id for p in cut.passages(login, within=[0, 4])] == [0, 0]
    check_counts(cut)


def test_the_commands_follow_passages(run, tmp_path):
    files.write(files.Table({"text": BOTH}), tmp_path / "in.csv")
    options = ["-k", 2, "--unit", "sentence", "--save", "x.purport", "--wide", "-o", "out.csv"]
    assert "more than the documents" in run("cluster", "in.csv", *options).stdout
    out = files.read([tmp_path / "out.csv"]).table
    assert list(out.columns)[:5] == ["text", "cluster", "cluster_name", "score", "clusters"]
    assert [set(values) for values in list(out.columns.values())[5:]] == [{"1"}, {"1"}]
    assert LOGINS[3] in run("explain", "x.purport", 1).stdout
    shown = json.loads(run("show", "x.purport", 0, "--json").stdout)["documents"]
    assert {each["passage"] for each in shown} in (set(PARCELS), set(LOGINS))
    placed = json.loads(run("assign", "x.purport", "in.csv", "--json").stdout)["documents"]
    assert [each["clusters"] for each in placed] == out.columns["clusters"]
    for command in (["assign", "-o", "placed.csv"], ["add", "--repeats", "keep"]):
        said = run(command[0], "x.purport", "in.csv", *command[1:]).stdout
        assert all(f"{len(BOTH)} in {cluster}." in said for cluster in (0, 1))


def test_a_cluster_made_by_hand_is_followed_and_kept(collection, garden):
    ids = collection.add(garden[:3]).ids
    id = collection.new_cluster("Garden", ids)
    assert collection.assign([f"{garden[0]} Why?"]).tolist() == [id]
    collection.recluster(12)
    assert {each.id for each in collection.documents("Garden")} == set(ids)
    book = collection.codebook()
    assert set(book.columns["code"]) == {each.name for each in collection.clusters}
    assert set(garden[:3]) <= set(book.columns["example"])


@pytest.mark.parametrize("options", [{}, {"method": "tfidf", "algorithm": "ward"}])
def test_non_answers_have_one_cluster_that_k_leaves_out(options):
    texts = [*PARCELS, *LOGINS, "No refund", *["n/a", "None.", "-"] * 9]
    collection = purport.cluster(texts, 2, **options)
    last = collection.clusters[-1]
    assert (last.id, last.name, last.size) == (2, "no answer", 27)
    assert (collection.no_answer, set(collection.scores[9:])) == (2, {0})
    assert collection.assign(["N/A!", "My parcel? None came."]).tolist() == [
        2,
        collection.labels[0],
    ]
    assert len(collection.recluster(3)) == 3
    assert collection.cluster("no answer") == last


def test_add_makes_the_cluster_of_non_answers(collection, state):
    before = state(collection)
    added = collection.add(["n/a", "none", "My parcel is late again"])
    assert [collection.cluster(id).name == "no answer" for id in added.labels] == [
        True,
        True,
        False,
    ]
    collection.undo()
    assert state(collection) == before
    assert collection.assign(["n/a"]).tolist() == [-1]
    assert [each.name for each in purport.cluster(["-", "n/a"]).clusters] == ["no answer"]


@pytest.mark.parametrize("k", [2, 3, 4])
def test_a_text_that_fits_nothing_scores_low(k):
    late = [f"My parcel is {days} days late." for days in ("two", "three", "six", "ten")]
    locked = [f"I {verb} my password." for verb in ("forgot", "lost", "must reset", "mistyped")]
    collection = purport.cluster([*late, *locked, *["Great app!"] * 3, "Owls hunt at dusk."], k)
    assert collection.scores[-1] < 0.3 < collection.scores[:4].min()
    assert collection.scores[-1] < collection.scores[-2]
    assert max(0, collection.explain(11).score) == pytest.approx(collection.scores[-1], abs=0.01)
    added = collection.add(["Simmer the onions in butter.", "My parcel is a week late."])
    assert added.scores[0] < 0.3 < added.scores[1]
