"""A column's values, folded and cut into ranges."""

import re
from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.columns.column import Column


def read_values(cells, name):
    column = Column(name, cells)
    return column.values(column.find_type().kind)


def counts(cells):
    values = read_values(cells, "column")
    return list(zip(values.labels, values.counts.tolist(), strict=True))


def test_case_and_outer_spaces_do_not_count():
    cells = ["uk", "UK", " UK", None, " ", "Côte", "CO\u0302TE", "Côte", "uK "]
    assert counts(cells) == [("UK", 4), ("Côte", 3), ("", 2)]


def test_ratings_years_and_codes_are_kept():
    assert counts([5, "5", 5.0, 1, 3, 3, "n/a"]) == [("1", 1), ("3", 2), ("5", 3), ("n/a", 1)]
    assert counts(list(range(1990, 2025))) == [(str(year), 1) for year in range(1990, 2025)]
    assert len(counts([f"0{code}" for code in range(1000, 1030)])) == 30


@pytest.mark.parametrize("heading", ["id", "Store ID", "storeId", "postcode", "Ticket #"])
def test_numbers_that_name_things_are_kept(heading):
    assert len(read_values(list(range(100))[::-1], heading).labels) == 100


def test_many_numbers_are_cut_at_round_ones():
    labels = ["under 20", "20 to 39", "40 to 59", "60 to 79", "80 or more"]
    assert counts(list(range(100))[::-1]) == [(label, 20) for label in labels]
    assert counts([0] * 500 + list(range(1, 30))) == [("under 1", 500), ("1 or more", 29)]


@pytest.mark.parametrize(("marks", "form"), [(",.", "${}"), (".,", "{} €")])
def test_money_is_a_number(marks, form):
    amounts = [at * 50.25 for at in range(100)]
    cells = [form.format(f"{each:,.2f}".translate(str.maketrans(",.", marks))) for each in amounts]
    assert counts(cells) == counts(amounts)


def test_a_few_dates_take_their_order():
    cells = ["Mar 2025", "Dec 2024", "Mar 2025", "Feb 2025", None]
    assert counts(cells) == [("Dec 2024", 1), ("Feb 2025", 1), ("Mar 2025", 2), ("", 1)]


def test_days_become_periods():
    days = [date(2025, 1, 1) + timedelta(day) for day in range(365)]
    assert counts(days) == list(Counter(f"{day:%Y-%m}" for day in days).items())


@given(
    st.sampled_from([st.integers(-50, 1400), st.floats(-1e6, 1e6), st.floats(0, 1)]).flatmap(
        lambda numbers: st.lists(numbers, min_size=13, max_size=60, unique=True)
    )
)
def test_each_number_lies_in_the_range_that_names_it(numbers):
    values = Column("column", numbers).values("number")
    for number, code in zip(numbers, values.codes, strict=True):
        label = values.labels[code]
        ends = [float(each) for each in re.findall(r"-?\d[\d.e+-]*", label.replace(",", ""))]
        assert label.startswith("under") or number >= ends[0]
        assert "more" in label or (number < ends[-1] if "under" in label else number <= ends[-1])
