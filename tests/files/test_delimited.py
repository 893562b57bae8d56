import csv
import gzip
import io
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from purport import files
from purport.errors import InputError
from purport.files.content import decode

ROWS = [
    ["007", "The café’s parcel, sadly, never came.", "home"],
    ["008", 'It said "declined"; I paid £5 twice', "app"],
    ["009", "Two lines\nin one cell are fine", "app"],
    ["010", "Please cancel my plan now", ""],
]
TEXTS = [row[1] for row in ROWS]


def table(name, delimiter=",", end="\r\n", above=(), pad=0, **style):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator=end, **style)
    writer.writerows(row + [""] * pad for row in [*above, ["id", name, "product"], *ROWS])
    return out.getvalue()


WAYS = {
    "clean": table,
    "byte-order mark": lambda n: table(n).encode("utf-8-sig"),
    "UTF-16": lambda n: table(n, "\t").encode("utf-16"),
    "UTF-16 big-endian": lambda n: ("\ufeff" + table(n)).encode("utf-16-be"),
    "Windows-1252": lambda n: table(n).encode("cp1252"),
    "semicolons": lambda n: table(n, ";"),
    "pipes": lambda n: table(n, "|"),
    "sep line": lambda n: "sep=;\r\n" + table(n, ";"),
    "LF": lambda n: table(n, end="\n"),
    "CR": lambda n: table(n, end="\r", quoting=csv.QUOTE_ALL),
    "CR CR LF": lambda n: table(n, end="\r\r\n"),
    "title": lambda n: table(n, above=[["Tickets, all queues"], []]),
    "unquoted title": lambda n: "Tickets, all queues\n\n" + table(n, ";"),
    "padded titles": lambda n: table(
        n, above=[["Report", "", ""], ["Exported:", "2025-01-02", ""]]
    ),
    "empty rows": lambda n: "\r\n,,\r\n" + table(n) + ",,\r\n \r\n\r\n",
    "trailing columns": lambda n: table(n, pad=3),
    "header case": lambda n: table(f" {n.upper()} "),
    "decomposed": lambda n: unicodedata.normalize("NFD", table(n)),
    "backslashes": lambda n: table(n, doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "gzip": lambda n: gzip.compress(table(n).encode()),
    "code fence": lambda n: f"```csv\r\n{table(n)}```\r\n",
    "DOS end mark": lambda n: table(n) + "\x1a",
}


@pytest.mark.parametrize("name", ["text", "message"])
@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_clean_result(save, way, name):
    source = files.read([save("Tickets.CSV", WAYS[way](name))], id="ID")
    assert source.texts == TEXTS
    assert source.ids == ["007", "008", "009", "010"]
    assert source.column("Product") == ["home", "app", "app", ""]
    assert len(source.table.columns) == 3


@given(
    st.text("ab ,\n\r\t\x1b\0é€’ßÉ£…日😀Ж\u0301", max_size=12).map("x".__add__),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
@example("€", "utf-8")
@example("a+b-c +AGE- ~{", "utf-8")
def test_short_unicode_files_decode(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.lists(st.sampled_from(["café", "It’s", "£5", "Größe", "€", "…", "São", "½"]), min_size=1))
def test_english_from_windows_decodes(tickets, words):
    text = "\n".join([*tickets[:5], *(f"The note said {word} and no more" for word in words)])
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("encodings", "texts"),
    [
        (
            "cp1250 iso8859-2",
            ["Przesyłka wciąż nie dotarła", "Proszę o zwrot pieniędzy, śpieszę się"],
        ),
        ("cp1251 koi8-r cp866", ["Посылка до сих пор не пришла", "Верните мне деньги за заказ"]),
        ("cp1253", ["Το δέμα μου δεν έχει έρθει ακόμα", "Θέλω τα χρήματά μου πίσω"]),
        ("cp1254", ["Kargom hâlâ gelmedi, çok üzgünüm", "Şifremi değiştiremiyorum, yardım edin"]),
        ("cp1255", ["החבילה שלי עדיין לא הגיעה", "אני רוצה את הכסף שלי בחזרה"]),
        ("cp1256", ["لم يصل الطرد حتى الآن", "أريد استرداد المبلغ كاملا"]),
        ("cp1257", ["Mano siuntinys vis dar neatėjo", "Prašau grąžinti pinigus už užsakymą"]),
        ("cp1252 mac-roman cp850", ["Das Päckchen kam zu spät", "Die Größe ist für mich falsch"]),
        ("cp932 euc-jp", ["荷物がまだ届いていません", "返金をお願いします"]),
        ("gb18030", ["我的包裹还没有送到", "请尽快给我退款"]),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_older_encodings_give_the_clean_result(save, name, encodings, texts):
    content = "id;text\r\n" + "".join(f"{at};{text}\r\n" for at, text in enumerate(texts))
    for encoding in encodings.split():
        source = files.read([save(name, content.encode(encoding))])
        assert source.texts == texts
        assert "`encoding=" in source.notes[0]


def test_an_accent_at_the_end_of_a_long_windows_file(save):
    path = save("a.csv", ("text\n" + "plain words\n" * 50_000 + "café\n").encode("cp1252"))
    assert files.read([path]).texts[-1] == "café"


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le", "shift_jis", "UTF-8-sig"])
def test_any_other_encoding_can_be_named(save, encoding):
    path = save("a.csv", "id,text\n1,Привет\n".encode(encoding))
    assert files.read([path], encoding=encoding).texts == ["Привет"]


def test_a_cell_of_a_megabyte_leaves_the_csv_module_as_it_was(save):
    before, long = csv.field_size_limit(), "word, " * 200_000 + "end"
    assert files.read([save("a.csv", f'id;body\n1;"{long}"\n2;b\n')]).texts == [long, "b"]
    assert csv.field_size_limit() == before


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        # One column, pasted with its commas.
        ("text\nHello, world\nGood, thanks\n", {"text": ["Hello, world", "Good, thanks"]}),
        ("note\nHi, you\nGood, thanks\nok\n", {"note": ["Hi, you", "Good, thanks", "ok"]}),
        ("note\nHi, you\nGood, thanks\n", {"note": ["Hi, you", "Good, thanks"]}),
        ('note\n"Wow" she said\nok\n', {"note": ['"Wow" she said', "ok"]}),
        ("My export\n\ntext\nlate\nlost\n", {"text": ["late", "lost"]}),
        ("note\n\nlate\nlost\n", {"note": ["late", "lost"]}),
        ("note\nemail\ntext\nphone\n", {"note": ["email", "text", "phone"]}),
        ("May survey\n\nNote\nit came very late\n", {"Note": ["it came very late"]}),
        ("# Exported: May\n# By: desk\nNote\nlate\nlost\n", {"Note": ["late", "lost"]}),
        ('| Wo | Was |\n|--|--|\n| a \\| b | "c |\n', {"Wo": ["a | b"], "Was": ['"c']}),
        ("Run by,desk,\nid,note,to\n1,a,b\n", {"id": ["1"], "note": ["a"], "to": ["b"]}),
        (
            "note,\nit came very late,a\nok,b\n",
            {"note": ["it came very late", "ok"], "column_2": ["a", "b"]},
        ),
        # pandas leaves its index unnamed.
        (",body\n0,late\n1,lost\n", {"column_1": ["0", "1"], "body": ["late", "lost"]}),
        (",body\na,late\nb,lost\n", {"column_1": ["a", "b"], "body": ["late", "lost"]}),
        ("0,1\n5,my card is gone\n", {"0": ["5"], "1": ["my card is gone"]}),
        ("id,via\na1,text\na2,mail\n", {"id": ["a1", "a2"], "via": ["text", "mail"]}),
        ("a,a,a_2\n1,2,3\n", {"a": ["1"], "a_3": ["2"], "a_2": ["3"]}),
        (
            "1,It came late.\n2,It broke\n",
            {"column_1": ["1", "2"], "column_2": ["It came late.", "It broke"]},
        ),
        ("id,2024,note\na,5,fine\n", {"id": ["a"], "2024": ["5"], "note": ["fine"]}),
        ("Survey\nid,2024,note\na,5,fine\n", {"id": ["a"], "2024": ["5"], "note": ["fine"]}),
        ('id, text\n1, "a, b"\n', {"id": ["1"], "text": ["a, b"]}),
        (
            'id\ttext\n1\t"Wow" she said\n2\tok\n',
            {"id": ["1", "2"], "text": ['"Wow" she said', "ok"]},
        ),
        ("Price, net;Note\n1,5;ok\n2;fine\n", {"Price, net": ["1,5", "2"], "Note": ["ok", "fine"]}),
        (
            "Survey\nWho,Tell us what you think.\nx1,It was very late\nx2,It was all good\n",
            {
                "Who": ["x1", "x2"],
                "Tell us what you think.": ["It was very late", "It was all good"],
            },
        ),
    ],
)
def test_the_header_and_delimiter_are_found(save, content, columns):
    assert files.preview([save("a.csv", content)]).table.columns == columns


LABELLED = [
    ("billing", "I was charged twice."),
    ("delivery", "Where is my parcel?"),
    ("billing", "Refund please"),
    ("question", "the app will not open"),
    ("login", "I cannot sign in to my account."),
    ("delivery", "Thanks"),
]


@pytest.mark.parametrize("first", range(len(LABELLED)))
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_table_without_a_header_keeps_its_first_row_or_asks(tmp_path, first, extension):
    (label, text), *rest = rows = LABELLED[first:] + LABELLED[:first]
    path = tmp_path / f"a.{extension}"
    files.write(files.Table({label: [row[0] for row in rest], text: [r[1] for r in rest]}), path)
    options = {}
    if label not in dict(rest):
        with pytest.raises(InputError, match="header_row=0"):
            files.read([path])
        assert "header_row=0" in files.preview([path]).notes[0]
        options = {"header_row": 0}
    assert files.read([path], **options).texts == [text for _, text in rows]


@pytest.mark.parametrize(
    "header",
    [
        "label,message",
        "Grund,Nachricht",
        "Gegend,Customer Comments",
        "Gegend,body_en",
        "Name,What could we do better?",
        "Gegend,Anliegen",
        "Gegend,What could we do better?",
    ],
)
def test_a_header_over_words_alone_is_still_found(save, header):
    body = "north,It came very late.\nsouth,the box was broken\nwest,All good so far\n"
    source = files.read([save("a.csv", f"{header}\n{body * 20}")])
    assert (list(source.table.columns), source.notes) == (header.split(","), [])


FIRST_TEXTS = [
    "Thanks",
    "Slow response",
    "n/a",
    "Do you ship abroad?",
    "Two lines\n\nof a complaint",
]
OTHER_TEXTS = ["It came very late.", "ok", "the box was broken open", "Where is my parcel?"]


@pytest.mark.parametrize("text", FIRST_TEXTS)
@pytest.mark.parametrize(
    ("beside", "kept"),
    [
        (["T-1", "T-2", "T-3", "T-4", "T-5"], True),
        (["2025-01-02", "2025-01-03", "2025-02-04", "2025-02-05", "2025-03-06"], True),
        (["a@example.com", "b@example.com", "c@example.com", "d@example.com", "e@a.org"], True),
        (["1", "2", "3", "4", "5"], True),
        (["n/a", "2", "3", "4", "5"], False),
        (["", "vip", "", "urgent", ""], False),
        (["Anna", "Bob", "Carl", "Dina", "Emil"], False),
        (None, False),
    ],
)
def test_no_first_document_is_taken_for_a_header_or_a_title(save, text, beside, kept):
    texts, out = [text, *OTHER_TEXTS], io.StringIO()
    csv.writer(out).writerows(zip(texts, beside, strict=True) if beside else zip(texts))
    path = save("a.csv", out.getvalue())
    try:
        assert files.read([path]).texts == texts
    except InputError as error:
        assert "header_row=0" in str(error) and not kept
        assert files.read([path], header_row=0).texts == texts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "```\nid,text\n1,late\n2,lost\n```"),
        ("a.csv", "```csv\rtext\rlate\rlost\r"),
        ("a.tsv", 'Here is "it":\n\n~~~tsv\nid\ttext\n1\tlate\n2\tlost\n~~~\n\nAnything else?\n'),
        ("a.csv", "| id | text |\n|---|:-:|\n| 1 | late |\n| 2 | lost |\n"),
        ("a.txt", "```\nNo | text\n--- | ---\nx | late\ny | lost\n```\n"),
        ("a.json", '```json\n["late", "lost"]\n```\n'),
        ("a.txt", "```csv\nid,text\n1,late\n2,lost\n```\n"),
        ("a.txt", "```\nlate\nlost\n```\n"),
    ],
)
def test_markdown_round_a_table_is_no_row(save, name, content):
    assert files.read([save(name, content)]).texts == ["late", "lost"]


@pytest.mark.parametrize("wrapping", ["{}", "```csv\n{}```\n"])
def test_a_code_fence_in_a_cell_is_text(save, wrapping):
    code = "It fails:\n```\nrun()\n```\nWhy?"
    assert files.read([save("a.csv", wrapping.format(f'id,text\n1,"{code}"\n'))]).texts == [code]


def test_a_tick_box_column_may_repeat_its_header(save):
    path = save("a.csv", "Email,Why\nEmail,It came very late.\n,the box was broken\n")
    assert list(files.read([path]).table.columns) == ["Email", "Why"]


def test_options_settle_the_layout(save):
    path = save("a.csv", "a:b\nc:d\ne:f\n")
    assert files.preview([path], delimiter=":", header_row=2).table.columns == {
        "c": ["e"],
        "d": ["f"],
    }
    assert files.read([path], header_row=0).texts == ["a:b", "c:d", "e:f"]


def test_guesses_and_short_rows_are_noted_once(save):
    source = files.read([save("a.csv", "Report\nid,text,more\n1,a\n2,b\n3,,c\n")])
    assert source.texts == ["a", "b", None]
    title, short, empty = source.notes
    assert "header is row 2" in title
    assert "2 rows had fewer cells" in short
    assert empty == "1 of 3 rows has no text."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,fine\n2,late, again\n", "Line 3 has 3 cells.*`delimiter="),
        ("id,note\n1,fine\n2,late, again\n", "Line 3 has 3 cells"),
        ('id,text\n1,fine\n2,"never closed\n3,lost\n', "line 3 has a quote"),
        ("id,text\n1,a long enough line\n".encode("utf-16-le"), "`encoding="),
        (bytes(range(256)), "`encoding="),
        (gzip.compress(b"text\nhello\n")[:-9], "damaged or cut short"),
        ("```csv\ntext\na\n```\nAnd:\n```csv\ntext\nb\n```\n", "Line 1 is a Markdown code fence"),
        ("", "no text"),
        ("id,text\n", "no text"),
        ("id,text\n1,\n2, \n", "no text in 'text'"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(save, content, message):
    with pytest.raises(InputError, match=f"(?s)(?=.*{message})"):
        files.read([save("a.csv", content)])


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "Hello, world\r\n\r\nGood, thanks\rYes, do\n",
            ["Hello, world", "Good, thanks", "Yes, do"],
        ),
        ('"Quoted" start\nform\x0cfeed\n', ['"Quoted" start', "form\x0cfeed"]),
        ("id\tbody\n1\tit came late\n2\tit never came\n", ["it came late", "it never came"]),
        ("id,text\n1,late\n", ["late"]),
        (
            "spam\tWin a prize now\nham\tSee you at six\nspam\tOn my way home\n",
            ["Win a prize now", "See you at six", "On my way home"],
        ),
        ('{"text": "late"}\n{"text": "lost"}\n', ["late", "lost"]),
    ],
)
def test_a_text_file_or_standard_input_is_lines_unless_plainly_a_table(
    save, monkeypatch, content, texts
):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert files.read([save("a.txt", content)]).texts == files.read(["-"]).texts == texts


def test_lines_can_be_forced(save):
    assert files.read([save("a.txt", "id,text\n1,a\n")], lines=True).texts == ["id,text", "1,a"]
