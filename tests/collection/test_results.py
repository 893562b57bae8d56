import json
import pickle

import pytest

import purport
from purport import classification, files

RESULTS = {
    "clusters": lambda c: c.clusters,
    "themes": lambda c: c.themes,
    "subclusters": lambda c: c.subclusters,
    "documents": lambda c: c.documents(0),
    "passages": lambda c: c.passages(0),
    "memberships": lambda c: c.memberships(1001),
    "statements": lambda c: c.statements(0),
    "hits": lambda c: c.search("refund"),
    "matches": lambda c: c.matches("my refund is late"),
    "concepts": lambda c: c.concepts(0),
    "differences": lambda c: c.differences("product"),
    "duplicates": lambda c: c.duplicates(),
    "edits": lambda c: c.history,
    "trends": lambda c: c.trends(),
}


@pytest.fixture(scope="module")
def whole(source):
    whole = purport.cluster(source, k=8, encoder=None)
    copy = whole.document(1001)
    whole.add(
        [copy.text],
        [1],
        table={name: [cell] for name, cell in copy.columns.items() if name != "id"},
    )
    return whole


def check_forms(result, tmp_path):
    table, frame, ready = result.to_table(), result.to_frame(), result.to_dict()
    assert list(frame.columns) == list(table.columns)
    assert len(frame) == len(table)
    assert json.loads(json.dumps(ready, allow_nan=False)) == ready
    for name in ("x.csv", "x.xlsx", "x.parquet"):
        files.write(table, tmp_path / name)
    return table


@pytest.mark.parametrize("key", RESULTS)
def test_a_list_stays_a_list_and_has_each_form(whole, key, tmp_path):
    found = RESULTS[key](whole)
    items = list(found)
    assert items
    assert found == items == pickle.loads(pickle.dumps(found))
    assert found[:1] + found[1:] == items
    assert len(found.to_dict()[key]) == len(items)
    table = check_forms(found, tmp_path)
    assert found[:0].to_table().columns == {name: [] for name in table.columns}


def test_the_other_results_have_each_form(whole, tickets, source, tmp_path):
    counts = whole.breakdown("product")
    assert counts == dict(counts) == json.loads(json.dumps(counts)) == counts.to_dict()
    assert pickle.loads(pickle.dumps(counts)).to_table() == counts.to_table()
    assert check_forms(counts, tmp_path).columns["count"] == list(counts.values())
    assert check_forms(whole.sizes(), tmp_path).columns["cluster"] == list(whole.sizes())
    assert sum(check_forms(whole.crosstab("product"), tmp_path).columns["count"]) == 292
    found = whole.findings(date=whole.date_columns[0], by="product")
    assert check_forms(found, tmp_path).columns["summary"] == list(
        map(str, found.subjects + found.changes + found.differences)
    )
    for why in (whole.explain(1001), whole.explain(1001, whole.similar(1001)[0].id)):
        assert check_forms(why, tmp_path).columns["credit"] == [r.credit for r in why.concepts]
    groups = purport.group_results(tickets[:30], encoder=None)
    assert check_forms(groups, tmp_path).columns["members"] == [list(g.members) for g in groups]
    classes = source.column("product")
    compared = purport.compare(tickets, classes, method="tfidf", algorithm="kmeans", repeats=1)
    assert list(check_forms(compared, tmp_path).rows()) == compared.rows()


def test_documents_are_rows_of_the_exported_table(whole):
    exported = {row["document_id"]: row for row in whole.to_table(ids=True).rows()}
    listed = whole.documents(whole.themes[0])
    assert list(listed.to_table().rows()) == [exported[each.id] for each in listed]


def test_quotes_are_of_the_moment_that_they_were_found(collection):
    said = collection.statements(0)
    name, quote = collection.cluster(0).name, said[0].quotes[0]
    collection.merge([1, 0], name="Both")
    row = said.to_table().row(0)
    assert row["cluster_name"] == name
    assert row["quote"] == collection.document(quote.id).text[quote.start : quote.end]
    added = collection.add(["A new text in its place", None], [quote.id, 1], replace=True)
    assert added.to_frame()["cluster"].dtype == "Int64"
    assert added.to_dict()["documents"][1] == dict.fromkeys(added.to_table().columns) | {"id": 1}
    with pytest.raises(purport.InputError, match="Ask again"):
        said.to_table()


def test_a_prediction_has_each_form(tmp_path):
    found = classification.predict(["My parcel is late", None], ["delivery", "password"])
    assert check_forms(found, tmp_path).columns["predicted"] == ["delivery", None]
