"""Dates as people write them, and their calendar periods."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest
from babel.dates import format_date, format_datetime
from hypothesis import given
from hypothesis import strategies as st

from purport.columns.date_forms import EPOCH
from purport.columns.dates import holds_dates, read_dates
from purport.columns.periods import periods_of
from purport.errors import InputError, LimitError
from purport.language import NAMES


def spans(cells, day_first=None):
    dates = read_dates(cells, "when", day_first)
    days = zip(dates.first.tolist(), dates.last.tolist(), strict=True)
    return [tuple(str(EPOCH + timedelta(day)) for day in pair) for pair in days]


def periods(cells, per=None):
    return periods_of(read_dates(cells, "when"), per, "when")


def daily(first, count, step=1):
    return [date.fromisoformat(first) + timedelta(day) for day in range(0, count, step)]


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-03-14", " 2025/3/14 ", "2025.03.14", "20250314", "2025年3月14日", "14/03/2025"),
        *("3/14/25", "14.03.2025 09:30", "3/14/2025 9:30:00 PM", "3/14/2025, 9:30 pm EST"),
        *("14 March 2025", "March 14th, 2025", "14-Mar-25", "14. März 2025", "14 de marzo de 2025"),
        *("Friday, March 14, 2025 at 9:30 AM", "Fri, 14 Mar 2025 23:30:00 -0800 (PST)"),
        *("Fri Mar 14 20:19:24 +0000 2025", "Fri Mar 14 2025 20:19:24 GMT+0100 (Central European)"),
        *("2025-03-14T23:59:59-08:00", "2025-03-14T00:00:00.123Z", "20250314T101500Z"),
        *("2025/03/14 10:15:00 AM GMT+1", "14/Mar/25 10:15 AM", "Fri 14/03/2025", "14MAR2025"),
        *("2025/03/14/", "2025/03/14/Spring", "14MAR2025:09:30:00", "14MAR25:09:30:00"),
        *("14/Mar/2025:09:30:00 +0000", "Mar 14, 2025, 9:30\u202fPM", "9:30 AM - 14 Mar 2025"),
        *("le 14 mars 2025 à 9h30", "14. Mrz 2025 um 9 Uhr", "vie, 14 mar 2025", "2025.03.14(금)"),
        "09:30, 14/03/2025",
        *(
            "2025년 3월 14일 금요일",
            "2025. 3. 14. 오후 5:30",
            "２０２５年３月１４日",
            "2025-03-14Z",
        ),
        *(45730, 45730.75, "45730,75", 1741953600, 1741953600123, "20250314101500"),
        *(date(2025, 3, 14), datetime(2025, 3, 14, 23, 59, tzinfo=UTC)),
    ],
)
def test_a_day(cell):
    assert spans([cell]) == [("2025-03-14", "2025-03-14")]


@pytest.mark.parametrize(
    ("cells", "first", "last"),
    [
        (["Feb 2024", "February, 2024", "2024-02", "02/2024", "Feb-24", 202402], "02-01", "02-29"),
        (["2024-Q2", "Q2 2024", "2024q2", "2Q24", "2024년 2분기"], "04-01", "06-30"),
        (["2024/02//", "2024/02/", "2024년 2월", "févr. 2024", "2024 Feb"], "02-01", "02-29"),
        (["2024 Apr-Jun", "April/June 2024", "2024 Apr-2024 Jun"], "04-01", "06-30"),
        ([2024, "2024", 2024.0, "2024//", "2024///", "2024///Winter", "2024년"], "01-01", "12-31"),
        (["2024-W02"], "01-08", "01-14"),
    ],
)
def test_a_longer_span(cells, first, last):
    assert spans(cells) == [(f"2024-{first}", f"2024-{last}")] * len(cells)


@given(
    st.lists(st.dates(date(2000, 1, 1), date(2015, 1, 1)), min_size=1, max_size=20),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y %I:%M %p", "%b %d, %Y", "%d-%b-%y", "%Y%m%d"]),
)
def test_what_is_written_is_read_back(days, form):
    cells = [day.strftime(form) for day in days]
    assert spans(cells, form.startswith("%d")) == [(str(day), str(day)) for day in days]


def some_days(seed, count=24, within=700):
    draw = random.Random(seed)
    return [datetime(2024, 1, 1) + timedelta(draw.uniform(0, within)) for _ in range(count)]


@pytest.mark.parametrize("locale", [*NAMES, *"en_GB en_CA de_AT fr_CA pt_PT zh_Hant ar_SY".split()])
def test_what_the_cldr_writes_is_read_back(locale):
    days = some_days(locale)
    for length in ("short", "medium", "long", "full"):
        for write in (format_date, format_datetime):
            if (locale, write) == ("yo", format_datetime):  # It has seconds of one digit.
                continue
            cells = [write(day, length, locale=locale) for day in days]
            assert spans(cells) == [(str(day.date()),) * 2 for day in days], cells[0]
            assert holds_dates(cells, "date" if length == "short" else "x")


def test_the_column_tells_which_month_a_name_is():
    assert spans(["14 listopada 2025", "2 grudnia 2025"])[0][0] == "2025-11-14"
    assert spans(["14. listopada 2025.", "2. prosinca 2025."])[0][0] == "2025-10-14"
    assert spans(["14 listopada 2025"])[0][0] == "2025-11-14"
    assert spans(["mar, 14 ene 2025", "mar, 4 mar 2025"])[0][0] == "2025-01-14"


def test_months_may_run_over_new_year():
    assert spans(["2023 Dec-Jan", "Dec/Jan 2024"]) == [("2023-12-01", "2024-01-31")] * 2


@pytest.mark.parametrize(
    "form",
    [
        *("{small} out of 5", "{small} out of 10", "{small}/5", "{small}/10", "{small} of {big}"),
        *("{small} stars", "{small} sur 10", "{small} min {big}", "{small}-{big}", "{big}%"),
        *("{small}.{digit}.{digit}", "{small}.{small}.{big}", "{big}.{small}.{small}", "v{small}"),
        *("PRO-{big}", "SET-{year}", "Pro {year}", "INV-{year}-{small}", "{year}", "#{year}"),
        *("{name}", "{name} {big}", "${big}.{big}", "{year},{big} €", "{year}.{big}"),
    ],
)
def test_other_columns_are_not_dates(form):
    draw, names = random.Random(form), "April Marc Jan Mayo Ana Olu Wei Juliette Tom".split()
    limits = {"small": (1, 5), "digit": (0, 9), "big": (10, 28), "year": (1990, 2030)}
    rows = [{key: draw.randint(*each) for key, each in limits.items()} for _ in range(50)]
    assert not holds_dates([form.format(**row, name=draw.choice(names)) for row in rows], "x")


@given(st.lists(st.text("0123456789 -/.:QWTJan²٣", max_size=14) | st.floats() | st.integers()))
def test_any_cell_is_placed_or_told(cells):
    dates = read_dates([*cells, *["2025-01-31"] * 4 * len(cells), "2025-01-31"], "when", True)
    assert len(dates.rows) + dates.blank + len(dates.unread + dates.far) == 5 * len(cells) + 1


def test_one_date_settles_the_order_of_all():
    assert spans(["03/04/2025", "13/04/2025"])[0][0] == "2025-04-03"
    assert spans(["03/04/2025", "04/13/2025"])[0][0] == "2025-03-04"
    assert spans([f"25-01-{day:02}" for day in range(1, 32)])[0][0] == "2025-01-01"


@pytest.mark.parametrize("form", ["%y-%m-%d", "%y/%m/%d", "%d-%m-%y", "%d.%m.%y", "%m/%d/%y"])
def test_the_column_tells_where_a_short_year_is(form):
    columns = [some_days(seed, 30, within) for seed in range(5) for within in (60, 400, 2000)]
    columns.append([date(2020 + at // 12, 1 + at % 12, 15) for at in range(60)])
    for days in columns:
        read = [first for first, _ in spans([day.strftime(form) for day in days])]
        assert read == [day.strftime("%Y-%m-%d") for day in days]
    assert spans(["25-01-08", "25-02-15", "25-03-22"])[0][0] == "2025-01-08"


def test_a_year_in_doubt_is_asked_for_and_either_answer_works():
    cells = ["25-01-08", "25-01-09", "25-01-10"]
    with pytest.raises(InputError, match=r"year first or last.*`day_first=False` if the year is"):
        spans(cells)
    assert (spans(cells, True)[0][0], spans(cells, False)[0][0]) == ("2008-01-25", "2025-01-08")


@pytest.mark.parametrize("placeholder", ["9999-12-31", "31/12/2999", "0001-01-01", "1900-01-01"])
@pytest.mark.parametrize("copies", [1, 20, 200])
def test_a_placeholder_is_left_out_however_common(placeholder, copies):
    cells = [*daily("2025-01-01", 20), *[placeholder] * copies]
    assert holds_dates(cells, "x")
    assert read_dates(cells, "when").far == [placeholder] * copies
    assert periods(cells, "year").labels == ["2025"]


@pytest.mark.parametrize("cells", [["03/04/2025", "05/04/2025"], ["13/04/2025", "04/13/2025"]])
def test_an_order_in_doubt_names_its_option(cells):
    with pytest.raises(InputError, match="`day_first=True` or `day_first=False`") as caught:
        spans(cells)
    assert caught.value.option == "day_first"


def test_what_is_left_out_is_told():
    cells = [*daily("2025-01-01", 20), None, " ", "tbc", "31/02/2025", "1900-01-01", "9999-12-31"]
    assert read_dates(cells, "when").notes("when") == [
        "Left out 2 documents with nothing in 'when'.",
        "Left out 2 documents whose 'when' is not a date, such as 'tbc', '31/02/2025'.",
        "Left out 2 documents whose 'when' is far from all the others, such as '1900-01-01', "
        "'9999-12-31'.",
    ]


@pytest.mark.parametrize(
    "cells",
    [["red", "May", "blue"], [None], [], [1, 2, 3], ["10:30"], ["4 out of 5"], ["9999-12-31"]],
)
def test_another_kind_of_column_is_refused(cells):
    with pytest.raises(InputError, match="not one of dates"):
        spans(cells)


def test_numbers_are_dates_only_under_such_a_heading():
    assert holds_dates([45730, 45731], "Created")
    assert not holds_dates([45730, 45731], "ticket")
    assert holds_dates(["Jan 2025", None], "wave")


@pytest.mark.parametrize(
    ("days", "per"), [(14, "day"), (110, "week"), (181, "month"), (730, "month"), (1500, "quarter")]
)
def test_the_period_suits_the_span(days, per):
    assert periods(daily("2025-01-01", days)).per == per


def test_the_period_is_no_finer_than_the_dates():
    assert periods(["Jan 2025", "Feb 2025"]).labels == ["2025-01", "2025-02"]
    assert periods(["2024-Q4", "2025-Q2"]).labels == ["2024-Q4", "2025-Q1", "2025-Q2"]
    firsts = periods(["2025-01-01", "2025-02-01", "2025-03-01"])
    assert (firsts.per, firsts.partial) == ("month", [False] * 3)
    with pytest.raises(InputError, match="do not tell the week"):
        periods(["Jan 2025", "Feb 2025"], "week")


def test_months_with_no_year_run_over_new_year():
    assert periods(["January", "nov", "February"]).labels == ["Nov", "Dec", "Jan", "Feb"]


def test_weeks_are_those_of_iso_8601():
    assert periods(["2024-12-29", "2024-12-30"], "week").labels == ["2024-W52", "2025-W01"]


def test_a_part_period_is_marked_but_not_for_a_weekend():
    assert periods(daily("2025-01-20", 50), "month").partial == [True, False, True]
    weekdays = [day for day in daily("2025-03-01", 92) if day.weekday() < 5]
    assert periods(weekdays, "month").partial == [False] * 3


def test_a_bad_period_is_refused():
    with pytest.raises(InputError, match="Did you mean 'month'"):
        periods(["2025-01-02"], "months")
    with pytest.raises(LimitError, match="longer `per="):
        periods(daily("1950-01-02", 20_000, 100), "day")
