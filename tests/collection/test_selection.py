"""A selection reads as the whole does, and each of its counts is one of the exported table."""

import pickle
import threading
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import purport
from purport import InputError, report

SHOPS = ["Black  Dot", "black dot", "North", "South", None]


@pytest.fixture(scope="module", params=["document", "sentence"])
def whole(request, tickets):
    texts = [None if at % 11 == 0 else tickets[at % 170] for at in range(200)]
    table = {
        "shop": [SHOPS[at * at % 7 % 5] for at in range(200)],
        "stars": [1 + at * 7 % 13 % 5 for at in range(200)],
        "day": [f"2025-{1 + at % 6:02}-{1 + at % 28:02}" for at in range(200)],
    }
    return purport.cluster(texts, 8, table=table, unit=request.param, encoder=None)


@given(
    shop=st.sampled_from([None, "black dot", "North"]),
    stars=st.integers(1, 5),
    month=st.integers(1, 5),
    detail=st.sampled_from(["broad", "normal", "fine"]),
)
@settings(max_examples=12)
def test_each_count_is_pandas_count_on_the_exported_table(whole, shop, stars, month, detail):
    where = [f"stars<={stars}", *[f"shop={shop}"] * bool(shop)]
    part = whole.select(where, since=f"2025-{month:02}", detail=detail)
    every = pd.DataFrame(whole.select(detail=detail).to_table(wide=True).columns)
    shops = every["shop"].fillna("").str.lower().str.split().str.join(" ")
    chosen = (every["stars"] <= stars) & (every["day"] >= f"2025-{month:02}")
    rows = every[chosen & (shops == shop.lower() if shop else True)]
    assert part.to_frame()["id"].tolist() == part.ids == rows["id"].tolist()
    assert part.labels.tolist() == rows["cluster"].fillna(-1).tolist()
    rows = rows[rows["text"].notna()]
    assert (list(part), part.with_text) == (rows["id"].tolist(), len(rows))
    if rows.empty:
        return
    assert [(c.id, c.name) for c in part.clusters] == [
        (c.id, c.name) for c in whole.select(detail=detail).clusters
    ]
    trends, table = part.trends(per="month"), part.crosstab("stars")
    for at, cluster in enumerate(part.clusters):
        own = rows[rows[cluster.name] == 1]
        assert cluster.size == part.sizes()[cluster.id] == len(own)
        assert sorted(each.id for each in part.documents(cluster)) == own["id"].tolist()
        assert part.breakdown("stars", cluster) == Counter(own["stars"].astype(str))
        assert list(table.counts[at]) == [sum(own["stars"] == int(v)) for v in table.values]
        months = own["day"].str[:7]
        assert list(trends[at].counts) == [sum(months == each) for each in trends.periods]
    members = {c.id: set(rows["id"][rows[c.name] == 1]) for c in part.clusters}
    for each in part.statements():
        assert each.size == len(set(each.ids)) and set(each.ids) <= set(part)
        assert members[each.cluster] & set(each.ids)
    for each in part.findings(date="day", by="stars").subjects:
        assert each.size == len(members[each.cluster]) and each.quote.id in members[each.cluster]
    for hits in (part.search("refund", 300), part.similar(part[0], 300), part.matches("my order")):
        assert {each.id for each in hits} <= set(part)


def test_a_selection_has_its_share_of_the_same_statements_and_duplicates(whole):
    part = whole.select({"shop": "North"})
    expected = {s.text: [id for id in s.ids if id in part] for s in whole.statements()}
    found = {each.text: list(each.ids) for each in part.statements()}
    shared = {text: ids for text, ids in expected.items() if len(ids) > 1}
    assert {text: found[text] for text in found.keys() & expected.keys()} == shared != {}
    groups = ([id for id in group if id in part] for group in whole.duplicates())
    assert sorted(map(list, part.duplicates())) == sorted(each for each in groups if each[1:])


def test_within_takes_what_select_takes_or_gives(whole):
    part = whole.select("stars=5")
    for within in (part, list(part), {"stars": 5}, "stars=5", ["stars>4", "stars<=5"]):
        assert whole.sizes(within) == part.sizes()
    assert part.select("shop=North") == whole.select(["stars=5", "shop=North"]) != []
    assert pickle.loads(pickle.dumps(part)) == list(part)
    with pytest.raises(InputError, match="no column 'star'"):
        whole.sizes("star=5")


def test_with_no_column_a_selection_is_compared_with_the_rest(source):
    collection = purport.cluster(source, 10, encoder=None)
    first = collection.differences("product")[0]
    part = collection.select({"product": first.value})
    found = next(each for each in part.differences() if each.cluster == first.cluster)
    assert (found.size, found.total, found.elsewhere) == (first.size, len(part), first.elsewhere)
    assert f"where product is {first.value} (" in found.summary
    with pytest.raises(InputError, match="no other documents"):
        collection.differences()


def test_tone_chooses_the_documents_that_it_counts(whole):
    table = whole.crosstab("stars", of="tone")
    assert [len(whole.select(tone=name)) for name in table.names] == table.sizes.tolist()


def test_a_report_says_what_it_holds_and_renames_nothing(whole):
    part = whole.select("stars<=2")
    page = report.html(part, by="shop")
    assert f"documents where stars is at most 2: {len(part)} of {whole.with_text}." in page
    assert all(each.name.replace("&", "&amp;") in page for each in part.clusters if each.size)
    with pytest.raises(InputError, match="No document passes"):
        report.html(whole.select("stars>9"))


def test_a_saved_selection_holds_its_rows_alone(whole, tmp_path):
    (part := whole.select("shop=North")).save(tmp_path / "x.purport")
    with purport.open(tmp_path / "x.purport") as saved:
        assert (saved.ids, saved.labels.tolist()) == (part.ids, part.labels.tolist())
    assert b"South" not in (tmp_path / "x.purport").read_bytes()
    assert len(whole) == 200


def test_a_selection_follows_edits_and_gains_no_rows(collection):
    part = collection.select({"month": "2025-02"})
    collection.rename(0, "Mine")
    collection.add(["One more"], table={"month": ["2025-02"]})
    collection.remove(part[0])
    assert (part.cluster(0).name, part.ids) == ("Mine", part[1:])


@pytest.mark.parametrize("method", ["statements", "findings"])
def test_long_work_ends_while_another_keeps_editing(collection, path, method):
    stages = []
    collection.remove(collection.ids[0])  # The kept statements go with it.

    def rename(*step):
        """From another connection, each time that the work reports."""
        stages.append(step)
        editor = threading.Thread(target=purport.open(path).rename, args=(0, f"No. {len(stages)}"))
        editor.start()
        editor.join()

    assert getattr(collection, method)(progress=rename)
    assert 0 < len(stages) == len(set(stages))
    assert purport.open(path).statements(progress=lambda *_: pytest.fail("It was not kept."))


def test_sizes_lists_and_search_keep_within_the_chosen(collection):
    chosen = collection.select({"month": "2025-02"})
    counts = Counter(collection.document(id).cluster for id in chosen)
    sizes = collection.sizes(chosen)
    assert {each.id: sizes[each.id] for each in collection.clusters if sizes[each.id]} == counts
    assert collection.sizes() == {c.id: c.size for c in collection.clusters + collection.themes}
    own = [each for each in collection.documents(0) if each.id in chosen]
    assert collection.documents(0, 1, 3, within=chosen) == own[1:4]
    hits = collection.search("refund", 300, within=chosen)
    assert sorted(hit.id for hit in hits) == sorted(chosen)
    hits = collection.search("refund", 300, 0, within=chosen)
    assert {hit.id for hit in hits} == {each.id for each in own}
    assert collection.search("refund", within=[]) == collection.documents(within=[]) == []


def test_copies_fold_and_a_typo_is_shown():
    texts = ["I forgot my password."] * 30 + ["Reset the password, please.", "The box was torn."]
    collection = purport.cluster(texts, k=2, encoder=None)
    hits = collection.search("forgot pasword", 2, copies=False)
    assert [(hit.id, hit.copies) for hit in hits] == [(0, 29), (30, 0)]
    assert collection.search("forgot", 1, within=[4, 5, 31], copies=False)[0].copies == 1
    assert collection.correction("forgot pasword") == "forgot password"
    assert collection.correction("forgot password") is None


def test_duplicates_are_found_beside_edits_and_kept_until_the_documents_change(tickets, tmp_path):
    purport.cluster([*tickets[:40], tickets[7]], 3, encoder=None).save(path := tmp_path / "x")
    with purport.open(path) as one, purport.open(path) as other:
        found = one.duplicates(progress=lambda *step: other.rename(0, f"At {step}"))
        assert found == [(7, 40)] and other.history
        assert other.duplicates(progress=lambda *step: pytest.fail("sought again")) == found
        other.remove(2)
        other.add([tickets[9]], repeats="keep")
        assert one.duplicates() == [(7, 40), (9, 41)]
