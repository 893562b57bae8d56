"""What survey tools and databases of publications export."""

import csv
import io

import pytest

import purport
from purport import files
from purport.errors import InputError

ANSWERS = ["my parcel never came", "the app will not open", "I was charged twice for it"]
SURVEYS = {
    "Qualtrics": [
        ["ResponseId", "Q1", "Q2"],
        ["Response ID", "How likely are you to recommend us?", "Why did you write to us today?"],
        ['{"ImportId":"_recordId"}', '{"ImportId":"QID1"}', '{"ImportId":"QID2_TEXT"}'],
    ],
    "Qualtrics for Excel": [
        ["ResponseId", "Q1", "Q2"],
        ["Response ID", "How likely are you to recommend us?", "Why did you write to us today?"],
    ],
    "SurveyMonkey": [
        ["Respondent ID", "", "Why did you write to us today?"],
        ["", "Phone", "Open-Ended Response"],
    ],
}


def survey(name, above=()):
    out = io.StringIO()
    rows = [[f"R{at}", str(at), answer] for at, answer in enumerate(ANSWERS)]
    csv.writer(out).writerows([*above, *SURVEYS[name], *rows])
    return out.getvalue()


@pytest.mark.parametrize("name", SURVEYS)
@pytest.mark.parametrize("above", [(), [["Spring survey"], []]])
def test_a_surveys_header_rows_are_no_documents(save, name, above):
    source = files.read([save("a.csv", survey(name, above))])
    assert (source.texts, source.text_columns) == (ANSWERS, (SURVEYS[name][0][2],))
    assert source.table.header_rows() == SURVEYS[name]


def test_a_column_may_be_added_to_a_survey(save):
    content = "".join(
        f"{line},code {at}\n" for at, line in enumerate(survey("Qualtrics").splitlines())
    )
    assert files.read([save("a.csv", content)]).texts == ANSWERS


@pytest.mark.parametrize(("name", "format"), [("Qualtrics", "csv"), ("SurveyMonkey", "xlsx")])
def test_they_come_back_through_a_saved_collection(save, tmp_path, name, format):
    source = files.read([save("a.csv", survey(name))])
    purport.cluster(source, k=2, encoder=None).save(tmp_path / "a.purport")
    with purport.open(tmp_path / "a.purport") as collection:
        files.write(collection.to_table(), tmp_path / f"out.{format}")
    back = files.read([tmp_path / f"out.{format}"])
    assert back.texts == ANSWERS
    assert [row[:3] for row in back.table.header_rows()] == SURVEYS[name]
    assert back.table.result_columns() == ["cluster", "cluster_name", "score"]


RIS = (
    "Provider: A database\n\nTY  - JOUR\nTI  - Soil and wheat\nAU  - Aa, B.\nAU  - Cc, D.\n"
    "AB  - Drought cut 5% of\nTYPE 2 yields\nAB  - in Århus. © 2021 A Press. All rights reserved.\n"
    "XY  - odd\nER  - \n\nTY  - BOOK\nT1  - Naps & recall\nN2  - [No abstract available]\n"
)
EXPORTS = {
    "a.ris": RIS,
    "ris.txt": RIS.partition("\n\n")[2].replace("ER  - \n", ""),
    "savedrecs.txt": (
        "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Aa, B.\n   Cc, D.\nTI Soil and\n"
        "   wheat\nAB Drought cut 5% of TYPE 2\n   yields in Århus. (C) 2021 A Press.\nER\n\n"
        "PT B\nTI Naps & recall\nER\n\nEF"
    ),
    "tabs.txt": (
        'PT\tAU\tTI\tSO\tAB\tPY\nJ\tAa, B.; Cc, D.\tSoil and wheat\t"FARM" NEWS\t'
        "Drought cut 5% of TYPE 2 yields in Århus.\t2020\t\nB\t\tNaps & recall\t\t\t2021\t\n"
    ),
    "a.nbib": (
        "PMID- 1\nOWN - NLM\nTI  - Soil and \n      wheat\nAB  - Drought cut 5% of TYPE 2 yields \n"
        "      in Århus.\nAU  - Aa, B.\nAU  - Cc, D.\n\nPMID- 2\nBTI - Naps & recall\n"
    ),
    "a.bib": (
        '% A remark\n@string{naps = "Naps \\& recall"}\n'
        "@article{k, Title = {Soil and {wheat}}, author = {Aa, B.; Cc, D.}, note={a}, note={b},\n"
        " abstract = {Drought cut 5% of \\TYPE{} 2\n  \\emph{yields} in {\\AA}rhus.}}\n"
        "@book{k, title = naps, year = 2021}\n"
    ),
    "scopus.csv": (
        'Authors,Title,Abstract,References\n"Aa, B.; Cc, D.",Soil and wheat,© 2018 Elsevier Ltd '
        f"Drought cut 5% of TYPE 2 yields in Århus.,{'a long list of other papers; ' * 9}\n"
        ",Naps & recall,[No abstract available],\n"
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_records_text_is_its_title_and_abstract(save, tmp_path, name):
    texts = ["Soil and wheat\n\nDrought cut 5% of TYPE 2 yields in Århus.", "Naps & recall"]
    save(f"in/{name}", EXPORTS[name].replace("\n", "\r\n").encode("utf-8-sig"))
    for source in files.read([save(name, EXPORTS[name])]), files.read([tmp_path / "in"]):
        assert source.texts == texts
        assert "Aa, B.; Cc, D." in source.table.row(0).values()
    files.write(source.table, tmp_path / "out.csv")
    assert files.read([tmp_path / "out.csv"]).texts == texts


def test_no_field_is_left_out(save):
    ris, bib = (files.read([save(name, EXPORTS[name])]) for name in ("a.ris", "a.bib"))
    assert ris.column("XY") == ["odd", None]
    assert ris.column("abstract")[0].endswith("All rights reserved.")
    assert (bib.column("note"), bib.column("citation_key")) == (["a; b", None], ["k", "k"])


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"From $5 to $6 in M\"{u}nster", "From $5 to $6 in Münster"),
        (r"\texttt{a} \mbox{b} \textsf{c} m\textsuperscript{2} \odd{e}", "a b c m2 e"),
        (r"R&D at p \textless 0.05, \#1", "R&D at p <0.05, #1"),
        (r"The $\alpha$ of {\em this} C:\temp", "The α of this C:temp"),
    ],
)
def test_latex_loses_no_word(save, latex, text):
    assert files.read([save("a.bib", f"@misc{{k, title={{{latex}}}}}")]).texts == [text]


def test_titles_alone_are_the_text_unless_another_column_is_prose(save):
    head, row = (
        "Title,Authors,Year,Publisher",
        'On naps,"Aa B, Cc D, Ee F, Gg H, Ii J",2020,A Press',
    )
    assert files.read([save("a.csv", f"{head}\n{row}\n")]).texts == ["On naps"]
    review = "I could not put it down " * 5
    path = save("b.csv", f"{head},Review\n{row},{review}\n")
    assert files.read([path]).text_columns == ("Review",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.bib", "@misc{a, title={x}}\n@misc{b, title={never closed,\n@misc{c,}", "line 2"),
        ("a.ris", "just words", "no record of RIS"),
    ],
)
def test_a_broken_export_is_refused(save, name, content, message):
    with pytest.raises(InputError, match=message):
        files.read([save(name, content)])
