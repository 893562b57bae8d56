"""Trends, differences and duplicates of a collection, from Python and the command line."""

import csv
import json
import math
from collections import Counter
from datetime import date, timedelta

import pytest

import purport
from purport.errors import InputError

# Model-written. The three subjects share no word.
SUBJECTS = {
    "refund": "My refund has not been paid. R{}",
    "parcel": "The courier lost parcel {} again.",
    "login": "Lovely app, great login screen in version {}!",
}
MONTHS = [1, 2, 3, 5, 6]


def rows():
    """Refunds grow, logins start in May, and April is empty. The North has most refunds."""
    found = []
    for step, month in enumerate(MONTHS):
        sizes = {"refund": 6 + 10 * step, "parcel": 60 - 8 * step, "login": 20 * (month > 3)}
        for subject, size in sizes.items():
            for at in range(size):
                day = date(2025, month, 1) + timedelta(len(found) % (15 if month == 6 else 28))
                north = at % 5 > 0 if subject == "refund" else at % 5 == 0
                region = ["North", "north ", "North"][at % 3] if north else "South"
                found.append((SUBJECTS[subject].format(len(found)), f"{day:%d/%m/%Y}", region))
    return [*found, (None, "01/04/2025", "North"), (SUBJECTS["parcel"].format("x"), "tbc", "")]


def collected(rows):
    texts, days, regions = map(list, zip(*rows, strict=True))
    table = {"day": days, "region": regions, "ref": [f"T-{at}" for at in range(len(rows))]}
    collection = purport.cluster(texts, k=3, encoder=None, table=table)
    for each in collection.clusters:
        collection.rename(each, next(name for name in SUBJECTS if name in each.examples[0]) + "s ")
    return collection


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("trends") / "x.purport"
    collected(rows()).save(path)
    return path


@pytest.fixture
def collection(saved, tmp_path):
    with purport.open(saved) as original:
        original.save(tmp_path / "x.purport")
    with purport.open(tmp_path / "x.purport") as copy:
        yield copy


def directions(found):
    return {each.name: each.direction for each in found}


def assert_counts_are_the_exported_table_s(collection):
    exported = [row for row in collection.to_table().rows() if row["cluster"] is not None]
    months = Counter((r["cluster"], f"{r['day'][6:]}-{r['day'][3:5]}") for r in exported)
    for trend in collection.trends():
        for period, count, share in zip(trend.periods, trend.counts, trend.shares, strict=True):
            total = sum(size for (_, month), size in months.items() if month == period)
            assert count == months[trend.cluster, period]
            assert share == count / total if total else math.isnan(share)
    regions = Counter((r["cluster"], r["region"].strip().title()) for r in exported)
    table = collection.crosstab("region")
    assert table.counts.tolist() == [[regions[c, v] for v in table.values] for c in table.clusters]
    for each in collection.differences("region"):
        assert each.size == regions[each.cluster, each.value]
        overall = collection.cluster(each.cluster).size / len(exported)
        assert each.lift == pytest.approx(each.size / each.total / overall)


def test_directions_periods_and_sentences(collection):
    found = collection.trends()
    assert directions(found) == {"refunds": "rising", "parcels": "falling", "logins": "new"}
    assert (found.column, found.per) == ("day", "month")
    assert found.periods == tuple(f"2025-0{month}" for month in range(1, 7))
    assert found.partial == (False,) * 5 + (True,)
    assert found.notes == ("Left out 1 document whose 'day' is not a date, such as 'tbc'.",)
    assert str(found.findings[0]) == (
        f"“refunds” rose from {6 / 66:.1%} of documents in Jan 2025 (6 of 66) "
        f"to {46 / 94:.0%} in Jun 2025 (46 of 94)."
    )
    assert_counts_are_the_exported_table_s(collection)


def test_differences_come_strongest_first(collection):
    found = collection.differences(" Region")
    assert [(each.name, each.value) for each in found][:1] == [("refunds", "North")]
    assert [each.lift for each in found] == sorted((each.lift for each in found), reverse=True)
    assert collection.differences("region", "refunds") == found[:1]
    assert collection.crosstab("region").marked.sum() == len(found)
    assert collection.crosstab("region", most=1).values == ("South",)


def test_copies_are_counted_but_are_one_piece_of_evidence():
    even = [
        (text.format(f"{month}{at}"), f"15/0{month}/2025", ["North", "South"][at % 2])
        for text in SUBJECTS.values()
        for month in MONTHS
        for at in range(10)
    ]
    collection = collected([*even, *[(even[0][0], "15/06/2025", "North")] * 300])
    assert collection.trends().findings == collection.differences("region") == []
    assert collection.trends(cluster="refunds")[0].counts[-1] == 310
    assert collection.trends().copies == collection.crosstab("region").copies == 300
    assert_counts_are_the_exported_table_s(collection)


def test_they_follow_changes(collection):
    assert_counts_are_the_exported_table_s(collection)
    collection.add(
        [SUBJECTS["refund"].format(0)], table={"day": ["20/07/2025"], "region": ["West"]}
    )
    assert collection.trends().periods[-1] == "2025-07"
    assert (0, collection.ids[-1]) in collection.duplicates()
    collection.remove([0, 1, 2])
    collection.merge(["parcels", "logins"], "others")
    assert directions(collection.trends()) == {"refunds": "rising", "others": "falling"}
    assert_counts_are_the_exported_table_s(collection)


def test_statements(collection):
    found = collection.trends(of="statements", cluster="refunds")
    said = collection.statements("refunds")
    assert [(t.name, t.size) for t in found] == [(s.text, s.size) for s in said]
    assert found[0].direction == "rising"
    first = collection.differences("region", of="statements")[0]
    assert (first.name, first.value) == (said[0].text, "North")


def test_tone(collection):
    from purport.sentiment import tone, tone_labels

    found = collection.trends(of="tone")
    assert directions(found)["positive"] == "new"
    tones = Counter(tone_labels(tone(text for text, _, _ in rows() if text)))
    table = collection.crosstab("region", of="tone")
    assert Counter(dict(zip(table.names, table.sizes, strict=True))) == tones
    within = collection.crosstab("region", "logins", of="tone")
    assert (within.documents, within.counts[2].sum()) == (40, 40)
    assert directions(collection.trends(of="tone", cluster="logins"))["positive"] is None


def test_a_document_counts_once_in_each_of_its_clusters():
    refund, parcel, login = (text.format for text in SUBJECTS.values())
    texts = [f"{refund(at)}\n\n{parcel(at)}\n\n{refund(-at - 1)}" for at in range(20)]
    texts += [f"{refund(at)}\n\n{login(at)}" for at in range(20)]
    table = {"month": ["Jan 2025"] * 20 + ["Feb 2025"] * 21}
    c = purport.cluster([*texts, texts[-1]], k=3, encoder=None, unit="paragraph", table=table)
    assert sorted(each.shares for each in c.trends()) == [(0, 1), (1, 0), (1, 1)]
    praise = c.memberships(39)[1].cluster
    assert c.crosstab("month", praise, of="tone").counts.tolist() == [[0], [0], [21]]
    assert any(group[-2:] == (39, 40) for group in c.duplicates())


def test_the_language_stands_as_a_column(collection):
    table = collection.crosstab("Language")
    assert (table.values, table.totals.tolist()) == (("en",), [collection.with_text])


@pytest.mark.parametrize("name", ["plan", "a.b [0]", 'say "é"', "$", "text"])
def test_any_name_of_a_column_and_any_value(name):
    cells = ["Yes", "yes ", "x"] if name == "text" else [True, "TRUE", 2**70]
    table = None if name == "text" else {name: cells}
    c = purport.cluster(["Yes", "yes ", "x"], encoder=None, table=table)
    assert [(value.lower(), size) for value, size in c.breakdown(name).items()] == [
        (str(cells[0]).lower(), 2),
        (str(cells[2]), 1),
    ]


def test_select(collection):
    wanted = [
        at
        for at, (text, day, region) in enumerate(rows())
        if text and day[3:5] in ("02", "03") and region.lower().startswith("n")
    ]
    assert collection.select({"region": "NORTH"}, since=date(2025, 2, 1), until="2025-Q1") == wanted
    assert collection.breakdown("region", within=wanted) == {"North": len(wanted)}
    assert collection.select({"region": [""]}) == [len(rows()) - 1]
    assert len(collection.select({"day": "2025-01"})) == 66
    assert len(collection.select()) == collection.with_text


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda c: c.differences("ref"), "makes no groups"),
        (lambda c: c.differences("regoin"), "Did you mean 'region'"),
        (lambda c: c.trends("region"), "not one of dates"),
        (lambda c: c.trends(of="tones"), "Did you mean 'tone'"),
        (lambda c: c.trends(["day"]), "named by a string"),
        (lambda c: c.select(since="soon"), "such as 2025-03-15"),
    ],
)
def test_slips(collection, ask, message):
    with pytest.raises(InputError, match=message):
        ask(collection)


def test_the_date_column_is_named_if_there_are_several_or_none():
    table = {"opened": ["2025-01-01"], "closed": ["2 Jan 2025"], "ticket": [45730]}
    with pytest.raises(InputError, match=r"dates: 'opened', 'closed'\. .*`date="):
        purport.cluster(["one"], encoder=None, table=table).trends()
    alone = purport.cluster(["one"], encoder=None, table=table)
    assert [each.counts for each in alone.trends("ticket")] == [(1,)]
    assert alone.differences("ticket") == alone.duplicates() == []
    with pytest.raises(InputError, match="No column holds dates"):
        purport.cluster(["one"], encoder=None).trends()


def written(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_trends_command(run, collection, tmp_path):
    result = run("trends", "x.purport", "-o", "t.csv")
    assert all(str(each) in result.stdout for each in collection.trends())
    assert "2025-06 (part)" in result.stdout
    assert "'tbc'" in result.stderr
    counts = [count for each in collection.trends() for count in each.counts]
    assert [int(row["count"]) for row in written(tmp_path / "t.csv")] == counts
    (only,) = json.loads(run("trends", "x.purport", "logins", "--json").stdout)["trends"]
    assert (only["direction"], only["shares"][:4]) == ("new", [0, 0, 0, None])
    assert "not one of dates" in run("trends", "x.purport", "--date", "ref", code=2).stderr


def test_the_breakdown_command(run, collection, tmp_path):
    result = run("breakdown", "x.purport", "--by", "region", "refunds", "-o", "b.csv")
    first = collection.differences("region")[0]
    assert str(first) in result.stdout
    marked = [row for row in written(tmp_path / "b.csv") if row["stands_out"] == "true"]
    assert [(row["value"], int(row["count"])) for row in marked] == [("North", first.size)]
    found = json.loads(run("breakdown", "x.purport", "--by", "region", "--json").stdout)
    assert found["differences"][0] == vars(first)


def test_the_duplicates_command(run, tmp_path):
    texts = ["No refund", "It broke.", None, "it broke", "no refund!", "It broke.", "A refund", ""]
    purport.cluster(texts, encoder=None).save(tmp_path / "x.purport")
    assert json.loads(run("duplicates", "x.purport", "--json").stdout) == {
        "duplicates": [[1, 3, 5], [0, 4]]
    }
    assert "5 documents in 2 groups" in run("duplicates", "x.purport", "-o", "d.csv").stdout
    assert [row["id"] for row in written(tmp_path / "d.csv")] == list("13504")
