import csv
import io
import json
import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from purport import files
from purport.errors import InputError, LimitError
from purport.files import Table, formats
from purport.files.parts import Options

TRICKY = [
    "007",
    "NA",
    "null",
    "=1+1",
    "'=1+1",
    "'tis",
    "-5",
    " x ",
    "a\r\nb\r",
    "\x1b\0",
    "_x0041_",
    "<r>a</r>",
    "a;b;c",
    "{=A1}",
    "\uffff",
]
texts = st.text(st.characters(codec="utf-8"), max_size=8) | st.sampled_from(TRICKY)
floats = st.floats(allow_nan=False, allow_infinity=False)
nested = st.recursive(
    st.none() | st.booleans() | st.integers() | floats | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
moments = st.datetimes(datetime(1901, 1, 1), datetime(2200, 1, 1)).map(
    lambda moment: moment.replace(second=1, microsecond=moment.microsecond // 1000 * 1000)
)
HELD = {
    "csv": [texts],
    "tsv": [texts],
    "json": [nested],
    "jsonl": [nested],
    "xlsx": [
        st.none() | texts.filter(bool) | st.booleans() | st.integers(-(10**14), 10**14) | floats,
        st.dates(date(1900, 3, 1)),
        moments,
    ],
    "parquet": [
        st.none() | kind
        for kind in (
            texts, st.booleans(), st.integers(-(2**63), 2**63 - 1), floats, st.dates(), st.times(),
            st.datetimes(), st.binary(max_size=9).map(b"\xff".__add__),
            st.decimals(-999, 999, places=2),
            st.lists(st.integers(0, 9)), st.fixed_dictionaries({"a": texts}),
        )
    ],
}  # fmt: skip


@st.composite
def tables(draw, format):
    """Any table that the format holds, with a last column that keeps each row from being empty."""
    rows = draw(st.integers(1, 5))
    names = draw(st.lists(texts.filter(str.strip), max_size=4, unique=True))
    kinds = [draw(st.sampled_from(HELD[format])) for _ in names]
    columns = [draw(st.lists(kind, min_size=rows, max_size=rows)) for kind in kinds]
    return Table({**dict(zip(names, columns, strict=True)), "text": ["some words"] * rows})


def through(table, format):
    """The table written and read back, by the same reader but without starting a process."""
    reader = formats.FORMATS[formats.EXTENSIONS[format]].read
    return reader(files.to_bytes(table, format), Options()).table


@pytest.mark.parametrize("format", files.OUTPUT_FORMATS)
@given(data=st.data())
def test_any_table_comes_back_equal(format, data):
    table = data.draw(tables(format))
    assert through(table, format).columns == table.columns


@pytest.mark.parametrize("format", [*files.OUTPUT_FORMATS, "csv.gz", "JSONL.GZ"])
def test_files_on_disk_come_back_equal(tmp_path, format):
    table = Table({"id": ["007", "12345678901234567890"], "text": ["NA", "Café, null"]})
    files.write(table, tmp_path / f"out.{format}")
    assert files.read([tmp_path / f"out.{format}"]).table == table
    assert [path.name for path in tmp_path.iterdir()] == [f"out.{format}"]


@given(
    st.dictionaries(
        texts | st.just("$"),
        nested | st.floats() | st.decimals() | st.dates() | st.times() | st.timedeltas()
        | st.datetimes(timezones=st.none() | st.just(UTC)) | st.binary(),
    )
)  # fmt: skip
@example({"$": {"$": ["date", "2020-01-01"]}, "a": [math.nan, 10**40, "\ud83d", {"d": date.min}]})
def test_a_row_survives_json_with_its_types(row):
    text = files.row_to_json(row)
    json.loads(text, parse_constant=pytest.fail)
    back = files.row_from_json(text)
    assert repr(back).replace(", fold=1", "") == repr(row).replace(", fold=1", "")


def test_new_columns_never_replace_old_ones():
    table = Table({"Score": [1, 2], "score_2": [3, 4]}).with_columns({"score": np.array([5, 6])})
    assert table.take([1]).columns == {"Score": [2], "score_2": [4], "score_3": [6]}
    assert type(table.columns["score_3"][0]) is int


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_empty_and_repeated_headers_come_back(save, format):
    table = files.read([save("a.csv", ",text,note,note\n0,a,b,c\n")]).table
    assert through(table, format).header_row() == ["", "text", "note", "note"]
    assert list(through(table, "jsonl").columns) == ["column_1", "text", "note", "note_2"]


def test_csv_runs_no_formula_and_opens_in_excel():
    run = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "- a list"]
    kept = ["-5", "+1.5", "-1,5", "-1e-3", "-5%", "-", "é = e", "'quoted"]
    data = files.to_bytes(Table({"=head": [*run, *kept, -5]}), "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    cells = [row[0] for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))]
    assert cells == [f"'{cell}" for cell in ["=head", *run]] + kept + ["-5"]


def test_a_workbook_holds_text_where_excel_would_change_a_value():
    given = {
        "=1+1": "=1+1",
        "https://example.com": "https://example.com",
        12345678901234567890: "12345678901234567890",
        Decimal("0.1234567890123456789"): "0.1234567890123456789",
        date(1850, 1, 2): "1850-01-02",
        datetime(2025, 1, 2, tzinfo=UTC): "2025-01-02T00:00:00+00:00",
        time(1, 2, 3, 4): "01:02:03.000004",
        math.inf: "inf",
    }
    data = files.to_bytes(Table({"=head": list(given)}), "xlsx")
    cells = openpyxl.load_workbook(io.BytesIO(data)).active["A"]
    assert [cell.value for cell in cells] == ["=head", *given.values()]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_a_workbook_keeps_times_and_every_digit():
    table = Table(
        {
            "text": [0.1 + 0.2, True],
            "at": [datetime(2025, 1, 2), datetime(2025, 1, 2, 3, 4, 5)],
            "took": [timedelta(hours=30), time(9, 30)],
        }
    )
    assert repr(through(table, "xlsx")) == repr(table)


@pytest.mark.parametrize(
    ("values", "back"),
    [
        ([1, "a", None], ["1", "a", None]),
        ([1, True], ["1", "true"]),
        ([10**30], [str(10**30)]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([{"a": 1}, {"b": 2}], ['{"a": 1}', '{"b": 2}']),
        ([[1, "a"], []], ['[1, "a"]', "[]"]),
        ([{}], ["{}"]),
        ([Decimal("1e400")], ["1E+400"]),
    ],
)
def test_parquet_holds_as_text_what_fits_no_one_type(values, back, capfd):
    table = Table({"value": values, "text": ["a"] * len(values)})
    assert through(table, "parquet").columns["value"] == back
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("values", "name", "error", "message"),
    [
        ([None] * 1_048_576, "a.xlsx", LimitError, "1,048,575 rows"),
        (["cut \ud83d"], "a.csv", InputError, r"Write \.jsonl"),
    ],
    ids=["rows", "surrogate"],
)
def test_what_a_format_cannot_hold_is_an_error(save, values, name, error, message):
    table, path = Table({"text": values}), save(name, "old")
    with pytest.raises(error, match=message):
        files.check_output(path, [], table=table)
    with pytest.raises(error, match=message):
        files.write(table, path)
    assert [other.read_text() for other in path.parent.iterdir()] == ["old"]


def test_replacing_is_whole_or_nothing_and_keeps_links_and_modes(save, tmp_path):
    path, link = save("report.html", "old"), tmp_path / "link.html"
    link.symlink_to(path)
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), files.replacing(link) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    with files.replacing(link) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    assert sorted(tmp_path.iterdir()) == [link, path]


def test_outputs_are_checked_before_the_work(save, tmp_path):
    source = save("in/a.csv", "text\na\n")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name, inputs, message in [
        ("out.docx", [], "one of: .csv"),
        ("out.xlsx.gz", [], "one of"),
        ("gone/out.csv", [], "folder does not exist"),
        ("in", [], "is a folder"),
        ("x" * 300 + ".csv", [], "cannot be written"),
        ("in/../in/a.csv", ["-", source], "one of the inputs"),
        ("soft.csv", [source], "one of the inputs"),
        ("hard.csv", [source], "one of the inputs"),
        ("hard.csv", [source.parent], "one of the inputs"),
    ]:
        with pytest.raises(InputError, match=message):
            files.check_output(tmp_path / name, inputs)
    earlier = save("in/out.csv", "text,cluster,cluster_name,score\na,0,A,1\n")
    files.check_output(earlier, [source.parent])
    files.check_output(tmp_path / "in/report.html", [source.parent], extensions=["html"])
    assert sorted(source.parent.iterdir()) == [source, earlier]


def test_a_file_on_standard_input_is_an_input(save, monkeypatch):
    path = save("a.csv", "text\na\n")
    with path.open() as stream, pytest.raises(InputError, match="one of the inputs"):
        monkeypatch.setattr("sys.stdin", stream)
        files.check_output(path, ["-"])
