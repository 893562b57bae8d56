"""Columns' types, several choices, and conditions. The tables are model-written or generated."""

import json
import operator
import sqlite3
from contextlib import closing
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import purport
from purport import files
from purport.collection import columns
from purport.columns.column import Column
from purport.columns.values import membership
from purport.errors import InputError
from purport.findings import by_value, over_time
from purport.findings.groups import Groups
from purport.findings.results import excerpt

DEVICES = ["Phone", "Laptop", "Tablet", "Watch"]
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def collected(table, texts=None):
    count = len(next(iter(table.values())))
    texts = texts or [f"parcel {at} is late" for at in range(count)]
    return purport.cluster(texts, k=1, encoder=None, table=table)


def ask(collection, function, *arguments):
    with collection._reading() as db:
        return function(db, *arguments)


def matching(collection, where, since=None, until=None):
    chosen, phrases = ask(collection, columns.matching, where, None, since, until, None)
    return np.flatnonzero(chosen).tolist(), phrases


def grouped(labels):
    count, names = len(labels), [f"g{at}" for at in range(labels.max() + 1)]
    held = membership(labels, np.arange(count), (len(names), count))
    shown, texts = np.ones(len(names), bool), np.arange(count, dtype=np.uint64)
    return Groups(names, names, list(range(len(names))), shown, held, texts)


@pytest.mark.parametrize(
    ("kind", "name", "cells"),
    [
        ("choices", "uses", ["Laptop, Phone", "Phone, Laptop", "Phone", ""]),
        ("choices", "uses", ["A;B", "A;C", "B;C", "A", "C"]),
        ("choices", "uses", [["web", "api"], ["web"], []]),
        ("choices", "uses", ["1,2,4", "1", "2", "4", "1,3,4", "3", "2,3,4"]),
        ("category", "who", ["Smith, John", "Jones, Mary", "John, Elton", "Smith, Mary"]),
        ("category", "city", ["Portland, OR", "Portland, ME", "Salem, OR", "Portland"]),
        ("category", "city", ["Leeds, UK", "York, UK", "Bath, UK", "UK", "Leeds"]),
        ("category", "agree", ["Yes, always", "Yes, sometimes", "No, never", "Yes", "No"]),
        ("category", "why", ["Late, and cold.", "Good food, slow staff.", "Fine"]),
        ("category", "pay", ["$1,000 to $2,000", "$2,000 to $3,000", "under $1,000"]),
        ("number", "paid", ["1,200", "200", "1", "3,400"]),
        ("number", "rating", ["1 out of 5", "4.5 out of 5"]),
        ("category", "rating", ["4 out of 5", "4 out of 10"]),
        ("id", "tweet", ["5.70E+17", "5.69E+17"]),
        ("id", "tweet_id", [5.7e17, 5.69e17]),
        ("category", "Store ID", [11, 12, 13]),
        ("date", "opened", ["14/03/2025", "01/04/2025"]),
    ],
)
def test_kinds(kind, name, cells):
    assert Column(name, cells * 10).find_type().kind == kind


def test_columns_that_do_not_repeat_are_not_offered():
    table = {
        "tweet_id": ["5.70E+17", "5.69E+17"] * 30,
        "row": list(range(60)),
        "ref": [f"T-{at}" for at in range(60)],
        "note": [f"call back, on line {at}" for at in range(60)],
        "paid": [at * 7 % 61 + 0.5 for at in range(60)],
        "same": ["x"] * 60,
        "plan": ["free", "pro"] * 30,
    }
    c = collected(table)
    kinds = [c.column_types[name].kind for name in table]
    assert kinds == ["id", "id", "id", "text", "number", "category", "category"]
    assert ask(c, columns.group_columns) == ["plan", "paid"]
    c.set_column("plan", "id")
    c.set_column("tweet_id", "category")
    assert ask(c, columns.group_columns) == ["tweet_id", "paid"]


def test_repeated_columns_are_one_list_and_are_exported_as_they_came(tmp_path):
    lines = ["web,urgent,ok,ok", "urgent,,ok,bad", "api,web,bad,bad", ",,bad,ok"] * 3
    rows = [f"{line},parcel {at} is late" for at, line in enumerate(lines)]
    (path := tmp_path / "jira.csv").write_text("\n".join(["Labels,Labels,Was,Was,text", *rows]))
    c = purport.cluster(files.read([path]), k=1, encoder=None)
    assert c.breakdown("Labels") == {"urgent": 6, "web": 6, "": 3, "api": 3}
    assert c.breakdown("Was") == {"bad": 6, "ok": 6}
    assert ask(c, columns.group_columns) == ["Labels", "Was", "Was_2"]
    assert matching(c, "labels=web") == ([0, 2, 4, 6, 8, 10], ["Labels includes web"])
    assert c.to_table().header_row()[:2] == ["Labels", "Labels"]
    assert c.to_table().columns["Labels"][:3] == ["web", "urgent", "api"]


def test_a_choice_is_tested_against_the_rows_without_it():
    random = np.random.default_rng(0)
    labels = random.integers(0, 3, 400)
    has = random.random((400, 4)) < 0.4
    has[:, 1] |= (labels == 2) & (random.random(400) < 0.7)
    cells = [", ".join(np.array(DEVICES)[row]) for row in has]
    values = Column("uses", cells).values("choices")
    (found,) = by_value.differences(grouped(labels), values, "uses")
    square = pd.crosstab(labels == 2, has[:, 1]).to_numpy()
    assert (found.cluster, found.value, found.size) == (2, "Laptop", square[1, 1])
    assert found.p == pytest.approx(stats.fisher_exact(square, "greater").pvalue, rel=1e-9, abs=0)
    table = by_value.crosstab(grouped(labels), values, "uses", None)
    assert (table.documents, table.sizes.tolist()) == (400, np.bincount(labels).tolist())
    assert table.totals[table.values.index("Phone")] == has[:, 0].sum()


def test_a_selection_against_the_rest():
    groups, chosen = grouped(np.repeat([0, 1, 0, 1], [30, 20, 5, 95])), np.arange(150) < 50
    (found,) = by_value.against_the_rest(groups, chosen, "rating is at most 2")
    assert str(found) == (
        "g0 is 60% of documents where rating is at most 2 (30 of 50), against 5% elsewhere."
    )
    table = by_value.crosstab_against_the_rest(groups, chosen, "low")
    assert (table.values, table.counts.tolist()) == (("low", "the rest"), [[30, 5], [20, 95]])
    assert table.marked.tolist() == [[True, False], [False, False]]
    for same in (chosen | True, chosen & False):
        assert by_value.against_the_rest(groups, same, "low") == []


@pytest.mark.parametrize("seed", range(4))
def test_counts_and_conditions_agree_with_pandas(seed):
    random, count = np.random.default_rng(seed), 150
    frame = pd.DataFrame(
        {
            "model": random.choice(
                ["Black  Dot", "black dot ", "<5", '"Oak"', "x" * 900, ""], count
            ),
            "rating": random.integers(1, 6, count),
            "paid": np.where(
                random.random(count) < 0.1, np.nan, random.gamma(2, 900, count).round(2)
            ),
            "day": pd.Timestamp("2025-01-01")
            + pd.to_timedelta(random.integers(0, [20, 100, 400, 1500][seed], count), "D"),
            "uses": [list(random.permutation(DEVICES)[: random.integers(4)]) for _ in range(count)],
        }
    )
    table = {name: frame[name].tolist() for name in frame}
    table |= {
        "day": frame.day.dt.strftime("%d/%m/%Y").tolist(),
        "uses": list(map(", ".join, frame.uses)),
    }
    c = collected(table, [None if at % 9 == 0 else f"parcel {at}" for at in range(count)])

    def agree(where, wanted):
        assert matching(c, where)[0] == np.flatnonzero(wanted).tolist(), where

    rows = np.flatnonzero((np.arange(count) % 9 > 0) & (random.random(count) < 0.6))
    for name in table:
        values = ask(c, columns.values_in, name, None, rows)
        for label, size in ask(c, columns.breakdown, name, rows).items():
            for where in (f"{name}={label}", {name: label}):
                chosen = np.intersect1d(matching(c, where)[0], rows).tolist()
                assert (len(chosen), chosen) == (size, rows[values.places(label)].tolist())
    exploded = frame.uses[rows].explode().fillna("").value_counts().to_dict()
    assert ask(c, columns.breakdown, "uses", rows) == exploded
    paid, day = frame.paid.dropna().iloc[0], frame.day[0]
    for sign, test in SIGNS.items():
        agree(f"rating {sign} 2", test(frame.rating, 2))
        agree(f"paid{sign}{paid:,}", test(frame.paid, paid))
        agree(f"day{sign}'{day:%d/%m/%Y}'", test(frame.day, day))
        agree(f"day{sign}{day:%Y-%m}", test(frame.day.dt.to_period("M"), day.to_period("M")))
    dot = frame.model.str.contains("ot")
    phone, watch = (frame.uses.map({each}.issubset) for each in ("Phone", "Watch"))
    agree(
        ["model=Black Dot", {"rating": [1, 2.0]}, "rating==5"], dot & frame.rating.isin([1, 2, 5])
    )
    agree(["model != 'BLACK  DOT'", "model!="], ~dot & (frame.model != ""))
    agree(["uses=phone", "uses=watch"], phone | watch)
    agree(["uses=phone", "uses!=watch"], phone & ~watch)
    agree("paid=", frame.paid.isna())
    agree({"paid": paid}, frame.paid == paid)
    agree(f"day={day:%G-W%V}", frame.day.dt.to_period("W") == day.to_period("W"))
    agree(["model=nobody's"], [])
    agree({"model": []}, [])


def test_names_and_values_with_signs_and_their_phrases():
    table = {"a": ["b=c", "<5", ""], "a=b": ["x", "c", "c"], "n<": [1, 2, 3]}
    c = collected(table | {"day": ["2025-01-31", "2025-02-01", "2025-03-01"]})
    assert matching(c, "a=b=c") == ([1, 2], ["a=b is c"])
    assert matching(c, ['a="b=c"', "a="]) == ([0, 2], ["a is b=c or empty"])
    assert matching(c, "a=<5") == ([1], ["a is <5"])
    assert matching(c, "'n<' <= 2") == ([0, 1], ["n< is at most 2"])
    assert matching(c, None, "2025-02", "2025-02") == (
        [1],
        ["day is from 2025-02", "day is up to 2025-02"],
    )
    for where, message in [
        ("dya>1", "Did you mean 'day'"),
        ("a<5", "neither numbers nor dates"),
        ("n< > many", "'many' is not one"),
        ("day>soon", "such as 2025-03-15"),
        ("day", "not a condition"),
        (7, "not a condition"),
    ]:
        with pytest.raises(InputError, match=message) as caught:
            c.select(where)
        assert "--" not in caught.value.problem


def test_a_part_has_the_periods_of_the_whole_and_its_own_notes():
    days = [f"2025-{month:02}-{day}" for month in range(1, 13) for day in (10, 11)]
    c = collected({"day": [*days, "tbc", "soon", ""]})
    dates = ask(c, columns.dates_in, "day", None, np.array([2, 3, 25]))
    found = over_time.trends(grouped(np.zeros(3, int)), dates, "day", None)
    assert (found.periods, found.totals) == (("2025-02",), (2,))
    assert found.notes == ("Left out 1 document whose 'day' is not a date, such as 'soon'.",)
    dates = ask(c, columns.dates_in, "day", None, np.array([26]))
    with pytest.raises(InputError, match="None of those"):
        over_time.trends(grouped(np.zeros(1, int)), dates, "day", None)


def test_a_long_value_may_be_given_as_it_is_shown():
    start = "The parcel was left outside " * 20
    c = collected({"why": [f"{start}again", "Late"]})
    assert c.select({"why": excerpt(c.crosstab("why").values[1])}) == [0]
    c.add(["a box"], table={"why": [f"{start}twice"]})
    with pytest.raises(InputError, match="2 values start"):
        c.select({"why": excerpt(start)})


def test_months_with_no_year_can_be_compared():
    c = collected({"month": ["November", "December", "January"]})
    assert [c.select(each) for each in ("month=Dec", "month>November")] == [[1], [1, 2]]


def test_the_order_of_dates_is_set_once_and_can_be_undone(tmp_path):
    collected({"day": ["03/04/2025", "04/03/2025"]}).save(path := tmp_path / "x.purport")
    with purport.open(path) as c:
        c.set_column("day", day_first=True)
    with purport.open(path) as c:
        assert astuple(c.column_types["day"]) == ("date", True)
        assert (c.select(since="2025-04"), c.select(since="2025-04", day_first=False)) == ([0], [1])
        assert c.undo().summary == "Set the column “day” to day first"
        with pytest.raises(InputError, match="day first or month first"):
            c.select(since="2025-04")
        c.redo()
        c.add(["parcel lost"], table={"day": ["04/25/2025"]})
        with pytest.raises(InputError, match=r"added since are month first.*04/25/2025"):
            c.trends()
        c.set_column("day", day_first=False)
        assert c.select(since="2025-04") == [1, 2]


def test_found_types_are_stored_without_text_and_follow_the_rows(tmp_path):
    table = {"score": ["1", "2"], "day": ["14/03/2025", "02/03/2025"]}
    collected(table).save(path := tmp_path / "x.purport")
    with purport.open(path) as c:
        assert (c.column_types["score"].kind, c.column_types["day"].day_first) == ("number", True)
    with closing(sqlite3.connect(path)) as file:
        (entry,) = file.execute("SELECT value FROM meta WHERE name = 'column_types'").fetchone()
    assert ["date", True, None] in json.loads(entry)["found"].values()
    assert "/03/" not in entry
    assert "score" not in entry
    with purport.open(path) as c:
        c.add(["a box", "a bag"], table={"score": ["low", "high"], "day": ["03/25/2025"] * 2})
        assert (c.column_types["score"].kind, c.column_types["day"].day_first) == ("category", None)


def test_a_type_that_cannot_be_set_changes_nothing():
    c = collected({"plan": ["free", "pro"]})
    for options, message in [
        ({"type": "numbre"}, "Did you mean 'number'"),
        ({"type": "number"}, "no numbers"),
        ({"type": "date"}, "not one of dates"),
        ({"day_first": True}, "Only dates"),
        ({}, "nothing to set"),
    ]:
        with pytest.raises(InputError, match=message):
            c.set_column("plan", **options)
    with pytest.raises(InputError, match="no edit to undo"):
        c.undo()
