import io
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from email.message import EmailMessage
from zoneinfo import ZoneInfo

import docx
import openpyxl
import polars as pl
import pytest
import xlwt

from purport import files
from purport.errors import InputError

PROSE = [["id", "message"], [1, "my parcel is very late"], [2, "the card was not taken"]]
TEXTS = [row[1] for row in PROSE[1:]]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_sheet_with_titles_margins_and_typed_values(tmp_path):
    rows = [
        ["Ticket report"],
        ["Exported", date(2025, 1, 2)],
        [],
        [None, "id", "message", "day", "code"],
        [None, 1, TEXTS[0], date(2025, 1, 1), "007"],
        [],
        [None, 2, TEXTS[1], None, "#N/A"],
    ]
    source = files.read([workbook(tmp_path / "a.XLSX", Data=rows)], id="id")
    assert source.ids == ["1", "2"]
    assert source.table.columns == {
        "id": [1, 2],
        "message": TEXTS,
        "day": [date(2025, 1, 1), None],
        "code": ["007", "#N/A"],
    }


def test_the_only_sheet_with_prose_is_read(tmp_path):
    cover = [["About this export"], ["It was made by the help desk last week."]]
    totals = [["n", "sum"], [1, 2]]
    path = workbook(
        tmp_path / "a.xlsx", Cover=cover, Totals=totals, Hidden=PROSE, Data=PROSE, Blank=[]
    )
    source = files.read([path])
    assert source.texts == TEXTS
    assert "'Data' was read" in source.notes[0]


def test_several_likely_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", May=PROSE[:2], June=PROSE)
    with pytest.raises(InputError, match=r"'May', 'June'.*`sheet="):
        files.read([path])
    with pytest.raises(InputError, match="no sheet 'July'"):
        files.read([path], sheet="July")
    assert files.read([path], sheet=" june").texts == files.read([path], sheet="2").texts == TEXTS


def test_xls_and_text_that_calls_itself_xls(save, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate(PROSE):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(tmp_path / "a.xls")
    misnamed = save("b.xls", "".join(f"{id}\t{text}\n" for id, text in PROSE))
    assert files.read([tmp_path / "a.xls", misnamed]).texts == TEXTS * 2


def test_ods(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in PROSE
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert files.read([tmp_path / "a.ods"]).texts == TEXTS


def test_parquet_keeps_nanoseconds(tmp_path):
    at = pl.Series([1_000_000_001]).cast(pl.Datetime("ns"))
    pl.DataFrame({"text": ["a"], "at": at}).write_parquet(tmp_path / "a.parquet")
    assert files.read([tmp_path / "a.parquet"]).column("at") == ["1970-01-01 00:00:01.000000001"]


def test_parquet_from_another_library_keeps_its_types(tmp_path):
    frame = pl.DataFrame(
        {
            "text": pl.Series(["a", "b"] * 1000, dtype=pl.Categorical),
            "at": [datetime(2020, 6, 1, tzinfo=ZoneInfo("Europe/London")), None] * 1000,
            "took": [timedelta(-1, 5, 7), None] * 1000,
            "cost": [Decimal("-1.20"), None] * 1000,
            "more": [{"tags": ["x", None], "day": date(2020, 1, 1)}, None] * 1000,
        }
    )
    frame.write_parquet(tmp_path / "a.parquet")
    table = files.read([tmp_path / "a.parquet"]).table
    files.write(table, tmp_path / "b.parquet")
    back = pl.read_parquet(tmp_path / "b.parquet").to_dict(as_series=False)
    assert table.columns == back == frame.to_dict(as_series=False)


def test_pdf_pages_join_and_broken_words_mend(save, pdf):
    source = files.read(
        [save("a.pdf", pdf(["The café deliv-", "ery was late."], [], ["The end."]))]
    )
    assert source.texts == ["The café delivery was late.\n\nThe end."]
    assert "Some pages have no text" in source.notes[0]


def test_docx_holds_paragraphs_and_tables_in_order(tmp_path):
    document = docx.Document()
    document.add_heading("Late parcels")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "left", "right"
    paragraph = document.add_paragraph("One wo")
    paragraph.add_run("rd\tthen\nmore").bold = True
    document.save(tmp_path / "a.docx")
    assert files.read([tmp_path / "a.docx"]).texts == [
        "Late parcels\n\nleft\n\nright\n\nOne word then\nmore"
    ]


PAGES = {
    "a.html": (
        "<title>Shop</title><style>p {}</style><header>Logo</header><nav>Home</nav>"
        '<div class="has-sidebar"><h1>Late par<b>cels</b></h1><!-- no --><p>They came\n late &amp; '
        'wet.<br>Again.</p><div role="menu">Links</div><script>run()</script>'
        "<ul><li><a>A</a><li><a>B</a><li><a>C</a></ul></div><footer>Terms</footer>",
        "Late parcels\n\nThey came late & wet.\nAgain.",
    ),
    "b.htm": ("<title>Title</title><div>Chrome</div><main>Body</main>", "Title\n\nBody"),
    "c.html": ("<html><body>Café</body></html><p>after".encode("cp1252"), "Café\n\nafter"),
    "d.html": ('<meta charset="windows-1251"><p>Привет'.encode("cp1251"), "Привет"),
    "e.html": ('<meta charset="windows-1251"><p>Привет'.encode("utf-8-sig"), "Привет"),
    "f.html": ("<font>" * 500 + "deep", "deep"),
    "g.md": (
        "---\nlayout: post\n---\n# Title\n\nSee [the *docs*](https://example.com).\n\n- one\n- two",
        "Title\n\nSee the docs.\n\none\n\ntwo",
    ),
}


def test_pages_give_their_content_without_furniture(save):
    source = files.read([save(name, content) for name, (content, _) in PAGES.items()])
    assert dict(zip(source.ids, source.texts, strict=True)) == {
        name: text for name, (_, text) in PAGES.items()
    }


def message(subject, body, **style):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "help@example.com"
    mail.set_content(body, **style)
    return mail


def test_mail(save):
    first = message("Café", "Привет", charset="koi8-r", cte="base64")
    first.add_attachment("not the body", filename="notes.txt")
    second = message("Two", "<p>Only <b>HTML</b></p>", subtype="html")
    third = b"Subject: Three\nFrom: <@\n\nCaf\xe9\n>From here\nFrom there on\n"
    start = b"From help@example.com Thu Jan  2 00:00:00 2025\n"
    box = b"\n".join(start + bytes(mail) for mail in (second, third))
    source = files.read([save("a.eml", bytes(first)), save("b.mbox", box.replace(b"\n", b"\r\n"))])
    assert source.texts == [
        "Café\n\nПривет",
        "Two\n\nOnly HTML",
        "Three\n\nCafé\nFrom here\nFrom there on",
    ]
    assert source.ids == ["a.eml", "b.mbox#1", "b.mbox#2"]
    assert "Attachments are not read" in source.notes[0]


def test_carrot2_search_results(save):
    path = save(
        "a.xml",
        '<searchresult><query>q</query><document id="7"><title>A &amp; B</title><url>u</url>'
        '<snippet>It <b>is</b></snippet><field key="tag"><value value="x"/></field></document>'
        "<document><title>Only</title></document></searchresult>",
    )
    source = files.read([path])
    assert source.texts == ["A & B\n\nIt is", "Only"]
    assert (source.column("id"), source.column("tag")) == (["7", None], ["x", None])


def test_markup_reads_no_other_file(save):
    other = save("other.txt", "PRIVATE")
    doctype = f'<!DOCTYPE searchresult [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    body = "<searchresult><document><title>a &e;</title></document></searchresult>"
    with pytest.raises(InputError, match="entities"):
        files.read([save("a.xml", doctype + body)])
    assert "PRIVATE" not in files.read([save("a.html", doctype + body + "<p>&e;")]).texts[0]
    outside = save("e.dtd", '<!ENTITY e "PRIVATE">').as_uri()
    path = save("b.xml", f'<!DOCTYPE searchresult SYSTEM "{outside}">{body}')
    assert files.read([path]).texts == ["a &e;"]


def test_each_unreadable_file_gives_its_reason(save, pdf, tmp_path):
    other_zip = io.BytesIO()
    with zipfile.ZipFile(other_zip, "w") as archive:
        archive.writestr("a", "a")
    cases = {
        "scan.pdf": (pdf([]), "OCR"),
        "locked.pdf": (pdf(["a"], locked=True), "password"),
        "cut.pdf": (b"%PDF-1.4 and no more", "damaged"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        "cut.docx": (b"PK\x03\x04", "damaged"),
        "other.xlsx": (other_zip.getvalue(), "damaged"),
        "page.xls": ("<html><table>", "Save it from Excel"),
        "cut.parquet": (b"PAR1", "damaged"),
        "cut.xml": ("<searchresult><document>", "not well-formed"),
        "other.xml": ("<feed/>", "searchresult"),
        "not.eml": ("just words", "not mail"),
        "not.mbox": ("just words", "not an mbox"),
        "empty.html": ("", "no text"),
        "picture.png": (b"\x89PNG", "does not read .png"),
        "binary.txt": (bytes(range(128)) * 20, "binary"),
    }
    for name, (content, _) in cases.items():
        save(name, content)
    save("good.txt", "fine")
    source = files.read([tmp_path], text=["text"])
    reasons = {entry.path.name: entry.reason for entry in source.skipped}
    assert source.texts == ["fine"]
    assert reasons.keys() == cases.keys()
    for name, (_, reason) in cases.items():
        assert reason in reasons[name], name
