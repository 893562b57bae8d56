"""Every record of citations or mail comes through, or an error names its line."""

import random
from email.message import EmailMessage

import pytest

from purport.errors import InputError, LimitError
from purport.files import formats
from purport.files.parts import Options


def read(extension, content):
    """The columns, read in this process so that many files cost no workers."""
    data = content.encode() if isinstance(content, str) else content
    return formats.FORMATS[formats.EXTENSIONS[extension]].read(data, Options()).table.columns


def ris_record(random, at):
    dash = random.choice(["  - ", "  – ", " - ", "\t- "])
    lines = [f"TY{dash}JOUR", f"TI{dash}Title {at}", f"AB{dash}Of", f"TYPE {at}", f"PY{dash}2021//"]
    if random.random() < 0.3:
        lines.insert(2, f"PMID- {at}")
    return [*lines, f"ER{dash}"]


def pubmed_record(random, at):
    return [f"PMID- {at}", f"TI  - Title {at}", "AB  - Of ", f"      TYPE {at}", "SO  - A journal"]


def web_of_science_record(random, at):
    return ["PT J", "TI Title", f"   {at}", "AB Of", f"   TYPE {at}", "PY 2021", "ER"]


@pytest.mark.parametrize("record", [ris_record, pubmed_record, web_of_science_record])
@pytest.mark.parametrize("seed", range(3))
def test_tagged_records_are_whole_with_a_first_or_last_line_missing(record, seed):
    chance, lines, ended = random.Random(seed), [], False
    for at in range(40):
        own = record(chance, at)
        if ended and chance.random() < 0.3:
            del own[0]
        elif not (ended := own[-1].startswith("ER") and chance.random() < 0.7):
            own = [line for line in own if not line.startswith("ER")]
        lines += [chance.choice(["", "\ufeff"]) + own[0], *own[1:], *[""] * chance.randrange(3)]
        lines += [f"Record {at + 2} of 40"] * (ended and chance.random() < 0.3)
    columns = read("ris", ["\n", "\r\n", "\r"][seed].join(lines))
    assert columns["title"] == [f"Title {at}" for at in range(40)]
    assert columns["abstract"] == [f"Of TYPE {at}" for at in range(40)]


def test_joined_ris_files_and_their_cells():
    one = "TY  - JOUR\nTI  -Tides\nPMID- 7\nPY  - 2021//\nKW  - sea\nmoon\nER  - "
    columns = read("ris", one + one)
    cells = {"title": "Tides", "pmid": "7", "year": "2021//", "keywords": "sea; moon"}
    assert {name: columns[name] for name in cells} == {n: [v, v] for n, v in cells.items()}


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("@article\n{k, title={A}}", "A"),
        ("@ ARTICLE (k(1), Title = {A (b)} )", "A (b)"),
        ("@misc{k, % the key\n year=2020, % a {, title={B}\n title={A 5% b} % done\n}", "A 5% b"),
        ('@string(c = "Co" # {ral}) @misc{k, title = C # " " # "reefs" # 2}', "Coral reefs2"),
        ('@preamble{"\\x{}" # "y"} @misc{k, title={A}}', "A"),
        ("@comment{\n@misc{k, title={B}}\n}\n% @misc{k, title={C}}\n@misc{k, title={A}}", "A"),
        ("By me@example (at work)\n@misc{de la Rue 2020, funding_text 1={x}, title={A},}", "A"),
        ("@misc{title={A}}", "A"),
        ("@misc{k, year={2020}\n title={A}}", "A"),
        ('@misc{k, title="M\\"uller {"}said{"}, so"}', 'Müller "said", so'),
        ("@misc{k, file={C:\\papers\\}, title={A}}", "A"),
        ("@misc{k, note={b\\\\}, title={A \\{ b}}", "A { b"),
        ("@misc{k, title={A}, subtitle={B}}", "A: B"),
        ("@misc{k, title={See \\href{http://a.org/~b#c}{this}.}}", "See this <http://a.org/~b#c>."),
        ("@misc{k, title={A \\href}}", "A \\href"),
        ("@misc{k, title={Run \\verb|ls -l| ~5 times}}", "Run ls -l ~5 times"),
        ("@misc{k, title={For $5 it \\emph{runs} in $n^2$ time}}", "For $5 it runs in n^2 time"),
        ("@misc{k, title={$5-$9 or 7$ or $2^n$ of $\\alpha $ it}}", "$5-$9 or 7$ or 2^n of α it"),
    ],
)
def test_a_bibtex_entry_and_its_neighbours_are_whole(entry, title):
    text = f"@misc{{k, title={{First}}}}\n{entry}\n@misc{{k, title={{Last}}}}\n"
    assert read("bib", text.replace("\n", "\r\n"))["title"] == ["First", title, "Last"]


def test_no_slip_in_bibtex_costs_an_entry_silently():
    text = "".join(f'@misc{{k{n},\n  title = {{T{n}}},\n  note = "N{n}"\n}}\n' for n in range(3))
    slips = [text[:at] + text[at + 1 :] for at, sign in enumerate(text) if not sign.isalnum()]
    slips += [text[:at] + sign + text[at:] for at in range(len(text)) for sign in '{}"']
    for slip in slips:
        try:
            assert len(read("bib", slip)["title"]) == 3, slip
        except InputError as error:
            assert "line " in str(error).lower()


def test_strings_that_double_without_bound_are_refused():
    with pytest.raises(LimitError, match="expands"):
        read("bib", "@string{a = {haha}}" + "@string{a = a # a}" * 40)


STAMP = "From a@example.org Thu Jan  2 00:00:00 2025\n"
SEPARATORS = [
    STAMP,
    "From \n",
    "From\n",
    "From - Mon Jul 11 12:08:34 2011\n",
    "From 17@xxx Thu Jan 02 00:00:00 +0000 2025\n",
    "From Jo Bloggs 2025-01-02\n",
    f"{STAMP}>From - Sat Apr 12 2025 15:59:28\n",
    f"\ufeff{STAMP}",
]
BODIES = {
    "Plain.": "Plain.",
    "Hi\n\nFrom my notes\nDate: May": "Hi\n\nFrom my notes\nDate: May",
    "From now to Fri 3 Jan 2025 10:00\nwe shut": "From now to Fri 3 Jan 2025 10:00\nwe shut",
    ">From here\n>>From there": "From here\n>From there",
    f">{STAMP}From: b\nSubject: old": f"{STAMP}From: b\nSubject: old",
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_mailbox_gives_every_message(end):
    chance = random.Random(0)
    bodies = chance.choices(list(BODIES), k=60)
    box = "".join(
        f"{chance.choice(SEPARATORS) if at else STAMP}From: a\nSubject: {at}\n\n{body}"
        + "\n" * chance.randint(1, 2)
        for at, body in enumerate(bodies)
    )
    columns = read("mbox", box.replace("\n", end))
    assert columns["subject"] == list(map(str, range(60)))
    assert columns["text"] == [BODIES[body] for body in bodies]


@pytest.mark.parametrize("extension", ["mbox", "eml"])
def test_messages_that_lack_a_line_end_headers_or_parts(extension):
    box = (
        f"{STAMP}Subject: a\n\nOne.{STAMP}From: b\nSubject: b\n\nTwo.\n{STAMP}\nThree.\n"
        f"{STAMP}Content-Type: multipart/mixed; boundary=x\n\nFour."
    )
    assert read(extension, box)["text"] == ["One.", "Two.", "Three.", "Four."]


@pytest.mark.parametrize("encoding", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize(("delsp", "first"), [("Yes", "undelivered"), ("no", "undeliv ered")])
def test_flowed_text_is_joined(delsp, first, encoding):
    mail = EmailMessage()
    body = "undeliv \nered\n From me \n>> old \n>> er\n> new\n-- \nJo"
    mail.set_content(body, cte=encoding, params={"format": "flowed", "delsp": delsp})
    space = " " * (delsp == "no")
    assert read("eml", bytes(mail))["text"] == [
        f"{first}\nFrom me{space}\n>> old{space}er\n> new\n-- \nJo"
    ]


MULTIPART = "Content-Type: multipart/mixed; boundary=x\n\n--x\n\nOne.\n--x--\n"


@pytest.mark.parametrize(
    ("extension", "content", "line"),
    [
        ("ris", "TY  - JOUR\nTI  - A\nPY  - 2020\n\nTI  - B\nER  - ", 5),
        ("ris", "TY  - JOUR\nTI  - A\nER  - \nPT J\nTI B\nER", 4),
        ("ris", "TY  - JOUR\nTI  - A\nER  - \nTY: JOUR\nTI: B\nER:", 4),
        ("nbib", "PMID- 1\nTI  - A\nAB  - a\n\nOWN - NLM\nTI  - B", 6),
        ("ciw", "PT J\nTI A\nPY 2020\nAU B\nTI B\nER", 5),
        ("bib", "@misc{a, title={A}}\n\nmisc{b, title={B}}", 3),
        ("bib", "@misc{a, title={A}},\n abstract={B}}", 2),
        ("bib", "\n@misc{a title={A}}", 2),
        ("bib", "@misc{a, title={A {b}}\n@misc{b, title={B}}}}", 1),
        ("bib", "@misc{a, title={A}}\n@comment{\n@misc{b, title={B}}", 2),
        ("mbox", f"\n{STAMP}To: a\n\nA\n{STAMP}{MULTIPART}\nFrom: b\nSubject: b\n\nTwo.", 6),
    ],
)
def test_what_would_lose_a_record_names_its_line(extension, content, line):
    with pytest.raises(InputError, match=f"[Ll]ine {line} "):
        read(extension, content)
