"""Text is never garbled, cut or merged without an error that names the line."""

import time
import unicodedata

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from hypothesis import given
from hypothesis import strategies as st

from purport import files
from purport._runtime.unicode import normalized
from purport.errors import InputError


@pytest.mark.parametrize("good", [1, 200])
def test_a_stray_byte_garbles_no_other_row(save, good):
    path = save("a.csv", ("text\n" + "the café\n" * good).encode() + b"Charged \xa35 twice\n")
    with pytest.raises(InputError, match=f"Line {good + 2} .*`encoding="):
        files.read([path])
    source = files.read([path], encoding="utf-8")
    assert source.texts == ["the café"] * good + ["Charged \ufffd5 twice"]
    assert f"Line {good + 2} " in source.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"He said \\"no\\" to me"\n2,Cannot open C:\\temp\\new\n',
        'id,text\n1,"Best phone ever\n2,It is late\n3,The screen is 15"\n',
        'text,id\n"Best phone ever,T-8\nThe screen is 15",T-9\n',
        'kind,text\nspam,"Win now\nham,It is 15"\nham,See you\n',
    ],
)
def test_quotes_and_backslashes_that_would_lose_text_name_their_line(save, content):
    with pytest.raises(InputError, match="line 2 "):
        files.read([save("a.csv", content)])


def test_stray_quotes_between_tabs_are_text(save):
    path = save("a.tsv", 'id\ttext\n7\t"Best phone ever\n2\tIt is late\n5\tThe screen is 15"\n')
    assert files.read([path]).texts == ['"Best phone ever', "It is late", 'The screen is 15"']


@pytest.mark.parametrize(
    ("delimiter", "cell"),
    [(",", "Hello\nThanks, me"), (",", "I paid\n1,000"), ("\t", "No\n\tat f")],
)
def test_a_cell_may_have_lines_that_are_as_wide_as_a_row(save, delimiter, cell):
    path = save("a.csv", f'id{delimiter}text\n1{delimiter}"{cell}"\n2{delimiter}ok\n')
    assert files.read([path]).texts == [cell, "ok"]


def parts(kind, *bodies):
    inside = "".join(f"--{kind}\n{body}\n" for body in bodies)
    return f"Content-Type: multipart/{kind}; boundary={kind}\n\n{inside}--{kind}--\n"


PICTURE = "Content-Type: image/png\nContent-Disposition: inline\n\nabc"
FORWARD = "Content-Type: message/rfc822\nContent-Disposition: attachment\n\nSubject: x\n\nIt broke."
DOCUMENTS = {
    "latin.eml": (
        "Subject: Déjà\nContent-Type: text/plain; charset=iso-8859-1\n\nça marche".encode(
            "latin-1"
        ),
        "Déjà\n\nça marche",
    ),
    "raw.eml": (
        "Subject: Café problem\n\nIt is shut.".encode("latin-1"),
        "Café problem\n\nIt is shut.",
    ),
    "utf8.eml": ("Subject: Café =?utf-8?q?=C3=A9t=C3=A9?=\n\nShut.", "Café été\n\nShut."),
    "inline.eml": (
        parts(
            "mixed",
            parts("alternative", "Content-Type: text/html\n\n<p>Rich", "\nPlain"),
            PICTURE,
            "\nAfter",
            FORWARD,
        ),
        "Plain\n\nAfter",
    ),
    "forward.eml": (parts("mixed", "\n", FORWARD), "It broke."),
    "one.mbox": (
        "From a@example.com Thu Jan  2 00:00:00 2025\nSubject: A\n\nHi\n\nFrom my notes\nDate: May",
        "A\n\nHi\n\nFrom my notes\nDate: May",
    ),
    "latin.html": ('<meta charset="iso-8859-1">ça marche'.encode("latin-1"), "ça marche"),
    "faq.html": (
        "<header><h1>Returns</h1><p>Read this.</p></header><h3><button>How?</button></h3>"
        '<div hidden>By post.</div><section id="cookies">Mix it.<aside>A tip.</aside></section>',
        "Returns\n\nRead this.\n\nHow?\n\nBy post.\n\nMix it.\n\nA tip.",
    ),
    "tags.md": (
        "Run <script> or a Promise<object>, <b>now</b>.\n\n<style>p {}</style>\n\n<title>\n\nEnd.",
        "Run <script> or a Promise<object>, now.\n\n<title>\n\nEnd.",
    ),
}


def test_documents_give_all_their_text(save):
    source = files.read([save(name, content) for name, (content, _) in DOCUMENTS.items()])
    assert dict(zip(source.ids, source.texts, strict=True)) == {
        name: text for name, (_, text) in DOCUMENTS.items()
    }


def test_a_pdfs_line_end_hyphen_stays_unless_it_breaks_a_word(save, pdf):
    lines = ["A well-known COVID-", "19 test, well-", "known in non-", "English deliv-", "eries."]
    assert files.read([save("a.pdf", pdf(lines))]).texts == [
        "A well-known COVID-19 test, well-known in non-English deliveries."
    ]


def test_words_hidden_text_is_not_read(tmp_path):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.add_paragraph("By its style. ", "Secret").add_run("Shown again.").font.hidden = False
    document.add_paragraph("Seen").add_run(" unseen").font.hidden = True
    document.save(tmp_path / "a.docx")
    assert files.read([tmp_path / "a.docx"]).texts == ["Shown again.\n\nSeen"]


@given(
    st.lists(st.text("\u0301\u0316\u0344\u0f73\u034f\u093e\uff9e→", min_size=25, max_size=45)),
    st.sampled_from(["NFC", "NFKC"]),
)
def test_normalising_agrees_with_the_standard_library(runs, form):
    text = "é" + "a".join(runs)
    assert normalized(text, form) == unicodedata.normalize(form, text)


def test_a_long_run_of_combining_marks_is_read_quickly(save):
    path = save("a.csv", "id,text\n1,x" + "\u0301\u0316" * 200_000 + "\n")
    start = time.process_time()
    assert files.read([path]).texts == ["x" + "\u0316" * 200_000 + "\u0301" * 200_000]
    assert time.process_time() - start < 10
