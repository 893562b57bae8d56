import json
import subprocess
import sys
from decimal import Decimal
from importlib.resources import files as package_files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport import files
from purport.errors import InputError

LONG = "my parcel has still not come after all this time"


def test_the_bundled_example():
    source = files.read([str(package_files("purport") / "data" / "tickets.csv")], id="id")
    assert list(source.table.columns) == ["id", "text", "product", "month"]
    assert len(set(source.texts)) == len(source.table) > 250
    assert source.notes == []


@pytest.mark.parametrize(
    ("rows", "column"),
    [
        ([{"Text ": "a", "body": LONG}], "Text "),
        ([{"subject": "parcel not here", "body": LONG}], "body"),
        ([{"url": "https://example.com/" + "a/" * 99, "note": "it came late"}], "note"),
        (
            [
                {"queue": "Orders and late parcels", "note": f"it is {'very ' * n}late"}
                for n in range(9)
            ],
            "note",
        ),
        ([{"city": "New York", "note": "荷物がまだ届いていません"}], "note"),
        ([{"city": "New York", "note": "កញ្ចប់របស់ខ្ញុំមិនទាន់មកដល់"}], "note"),
        ([{"liked": LONG, "disliked": LONG + " too"}], None),
        ([{"id": "1", "city": "New York"}], None),
        ([{"a": 1, "b": 2}], None),
    ],
)
def test_the_text_column_is_chosen_only_when_plain(save, rows, column):
    path = save("a.json", json.dumps(rows))
    assert files.preview([path]).text_column == column
    if column is None:
        with pytest.raises(InputError, match=f"`text=.*{', '.join(rows[0])}"):
            files.read([path])
    else:
        assert files.read([path]).text_columns == (column,)


def test_text_columns_join_and_the_table_keeps_what_came(save):
    path = save("a.csv", 'Re\u0301sume\u0301,Full Text\nA," b\r\nc "\n,\x1b[31md\x1b[0m\0\n')
    source = files.read([path], text=["résumé", "full_text"])
    assert source.texts == ["A\n\nb\nc", "d"]
    assert source.column("full text") == [" b\r\nc ", "\x1b[31md\x1b[0m\0"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": ["txet"]}, "Did you mean 'text'"),
        ({"text": ["Note"]}, "could be 'note' or 'NOTE'"),
        ({"id": "nope"}, "no column 'nope'"),
        ({"id": "id"}, "row 2 repeats the id '1' of row 1"),
        ({"id": "note"}, "row 2 has no 'note'"),
        ({"delimiter": "ab"}, "`delimiter="),
        ({"header_row": 9}, "header_row="),
        ({"encoding": "rot13"}, "no encoding"),
    ],
)
def test_bad_options_name_the_cause(save, options, message):
    with pytest.raises(InputError, match=message):
        files.read([save("a.csv", "id,text,note,NOTE\n1,a,x,y\n1,b,,z\n")], **options)


def test_bad_inputs_name_the_cause(save, tmp_path):
    for inputs, message in [
        ([], "no input"),
        ([""], "not a path"),
        ([tmp_path / "gone.csv"], "gone.csv: There is no such file"),
        ([tmp_path], "no text"),
        (["https://example.com/a.csv"], "fetches nothing"),
    ]:
        with pytest.raises(InputError, match=message):
            files.read(inputs)
    with pytest.raises(InputError, match=r"does not read \.pptx"):
        files.read([save("a.pptx", "")])


def test_inputs_join_by_column_name(save):
    first, second = (
        save("a.csv", "ID,Text\n1,a\n"),
        save("b.jsonl", '{"text": "b", "id": 2, "n": 5}'),
    )
    source = files.read([first, second, first], id="id")
    assert source.table.columns == {"ID": ["1", 2], "Text": ["a", "b"], "n": [None, 5]}
    assert (source.ids, source.text_columns, source.paths) == (
        ["1", "2"],
        ("Text",),
        [first, second],
    )
    assert "twice" in source.skipped[0].reason


def test_a_table_and_a_document_each_keep_their_text(save):
    inputs = [save("a.csv", f"id,body\n1,{LONG}\n"), save("b.txt", "one\ntwo")]
    assert files.read(inputs).ids is None
    source = files.read(inputs, text=["body"], id="id")
    assert (source.texts, source.ids) == ([LONG, "one\ntwo"], ["1", "b.txt"])


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a"}, {"text": "b"}, {}, {"text": null}]',
        '{"text": "a"}\r\n\r\n{"text": "b"}',
        '{\n "text": "a"\n}\n{\n "text": "b"\n}',
        '["a", "b"]',
        '{"count": 2, "data": {"tickets": [{"text": "a"}, {"text": "b"}], "users": [{"n": 1}]}}',
        '{"text": ["a", "b"], "n": [1, 2]}',
        '{"text": {"0": "a", "1": "b"}}',
        '{"columns": ["text"], "index": [0, 1], "data": [["a"], ["b"]]}',
        '{"t1": {"text": "a"}, "t2": {"text": "b"}}',
        '{"0": {"text": "a"}, "1": {"text": "b"}}',
    ],
)
def test_the_shapes_of_json(save, content):
    assert files.read([save("a.json", content)]).texts == ["a", "b"]


def test_one_record_with_a_list_in_it_is_one_row(save):
    path = save("a.jsonl", json.dumps({"body": LONG, "tags": ["x", "y"]}))
    assert files.read([path]).texts == [LONG]


def test_several_lists_need_a_choice(save):
    path = save("a.json", '{"open": [{"text": "a"}], "closed": [{"text": "b"}]}')
    with pytest.raises(InputError, match=r"'open', 'closed'.*`sheet="):
        files.read([path])
    assert files.read([path], sheet="Closed").texts == ["b"]


def test_json_loses_no_digit_key_or_half_character(save):
    line = '{"text": "a\\ud83d", "n": 0.12345678901234567890123, "n": 1e400}\n{"text": NaN}'
    source = files.read([save("a.jsonl", line)])
    assert source.texts == ["a\ufffd", None]
    assert source.table.row(0) == {
        "text": "a\ud83d",
        "n": Decimal("0.12345678901234567890123"),
        "n_2": Decimal("1e400"),
    }


def test_broken_json_names_its_line(save):
    with pytest.raises(InputError, match="line 2, column 10"):
        files.read([save("a.jsonl", '{"text": "a"}\n{"text": }\n')])


@given(
    st.text(',;\t"\n\r {}[]:1a\\#.\0é', max_size=40) | st.just("sep=,\n") | st.binary(max_size=20),
    st.sampled_from(["a.csv", "a.txt", "a.json"]),
)
def test_any_file_is_read_or_refused_cleanly(tmp_path_factory, content, name):
    path = tmp_path_factory.mktemp("any") / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        source = files.read([path])
    except InputError as error:
        assert name in str(error) or "no text" in str(error)
    else:
        assert len(source.texts) == len(source.table) > 0


def test_stop_words(save):
    path = save("words.txt", "# ours\r\nCafé, shop\r\n\r\nshop app # too\r\n".encode("utf-16"))
    assert files.read_words(path) == ["Café", "shop", "app"]
    with pytest.raises(InputError, match="built in"):
        files.read_words("english")


def test_printable():
    assert files.printable("a\r\n\tb\x1b[2J\x9b\u202ec\u2028👩\u200d🔧") == "a b�[2J��c 👩\u200d🔧"


def test_csv_and_json_import_no_heavy_library(save, tmp_path):
    script = (
        "import sys; from purport import files\n"
        "for name in 'a.csv', 'a.jsonl': files.write(files.read([name]).table, 'out-' + name)\n"
        "print(*{'arro3', 'rispy', 'pandas', 'lxml', 'xlsxwriter', 'docx'} & set(sys.modules))"
    )
    save("a.csv", "text\na\n"), save("a.jsonl", '{"text": "a"}')
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b""
