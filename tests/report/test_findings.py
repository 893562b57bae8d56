"""Findings, and the report's counts, against the exported table."""

import json
import re
from collections import Counter

import lxml.html
import numpy as np
import pytest

import purport
from purport import files, report
from purport.collection import finder
from purport.errors import InputError
from purport.findings.results import SHORT_QUOTE

SAID = {
    "parcel": ["My parcel {} has not arrived.", "The parcel {} has still not arrived."],
    "password": ["I forgot the password of login {}.", "I have forgotten my password {}."],
    "refund": ["Please refund my payment {}.", "I want a refund of payment {}."],
}


@pytest.fixture(scope="module")
def rows():
    """Parcels and non-answers rise, refunds fall, and passwords and non-answers come by phone."""
    random, rows = np.random.default_rng(0), []
    for number in range(480):
        month = number // 80 + 1
        weights = np.array([month**2, 12, (7 - month) ** 2, month**2 / 2])
        subject = random.choice([*SAID, "none"], p=weights / weights.sum())
        text = random.choice(SAID.get(subject, ["n/a"])).format(1000 + number)
        phoned = random.random() < (0.8 if subject in ("password", "none") else 0.2)
        rows.append(
            {
                "text": "" if number % 40 == 0 else str(text),
                "sent": f"2025-{month:02}-{number % 80 // 3 + 1:02}",
                "channel": ("Phone" if number % 5 else "phone ") if phoned else "Web",
                "secret": f"secret-{number % 3}",
            }
        )
    return files.Table.from_rows(rows)


@pytest.fixture(scope="module")
def collection(rows):
    found = purport.cluster(rows.columns["text"], 3, encoder=None, table=rows)
    for each in found.clusters:
        for word in (word for word in SAID if word in each.examples[0]):
            found.rename(each, word)
    return found


@pytest.fixture(scope="module")
def found(collection):
    return collection.findings(date="sent", by="channel")


def charts(page, kind):
    return [json.loads(each) for each in page.xpath(f"//*[@data-chart='{kind}']/@data-data")]


def test_what_was_planted_is_found_and_non_answers_are_no_finding(collection, found):
    assert {each.name for each in found.subjects} == set(SAID)
    directions = {each.name: each.kind for each in found.changes}
    assert directions["parcel"] in ("rising", "new")
    assert directions["refund"] == "falling"
    assert (found.differences[0].name, found.differences[0].value) == ("password", "Phone")
    assert "no answer" not in {each.name for each in (*found.changes, *found.differences)}
    assert f"“no answer” holds {collection.cluster('no answer').size} documents" in found.notes[0]
    assert found.notes[1].endswith("which moves every subject's share.")


def test_each_quote_is_from_a_document_that_the_finding_counts(collection, found):
    for each in (*found.subjects, *found.changes, *found.differences):
        document = collection.document(each.quote.id)
        assert document.cluster == each.cluster
        assert document.text[each.quote.start : each.quote.end] == each.quote.text
        if each.kind == "difference":
            assert document.columns["channel"].strip().title() == each.value
        elif each.kind != "subject":
            assert (document.columns["sent"] < "2025-04") == (each.kind == "falling") or (
                each.name == "password"
            )


def test_the_pages_counts_are_those_of_the_exported_table(collection):
    page = lxml.html.fromstring(report.html(collection, date="SENT", by=["channel", "Channel"]))
    rows = [row for row in collection.to_table().rows() if row["cluster_name"]]
    sizes = Counter(row["cluster_name"] for row in rows)
    for item in page.find_class("subject"):
        name, size, share = re.match(
            r"“(.*)” .* (\d+) .* \((\d+)%", item[0].text_content()
        ).groups()
        assert (int(size), int(share)) == (sizes[name], round(100 * sizes[name] / len(rows)))
    (times,), (heat,) = charts(page, "times"), charts(page, "heat")
    months = Counter((row["cluster_name"], row["sent"][:7]) for row in rows)
    channels = Counter((row["cluster_name"], row["channel"].strip().title()) for row in rows)
    for cells, lines, heads in (
        (months, times["series"], times["periods"]),
        (channels, heat["rows"], heat["values"]),
    ):
        expected = {name: [cells[name, head] for head in heads] for name in sizes}
        assert {line["name"]: line["counts"] for line in lines} == expected
    targets = {f"#{id}" for id in page.xpath("//@id")}
    assert targets >= set(page.xpath("//a/@href"))


def test_it_holds_no_column_that_was_not_named(collection):
    assert not re.search("secret|2025-0|Phone", report.html(collection))
    html = report.html(collection, by="channel")
    assert "Phone" in html
    assert not re.search("secret|2025-0", html)


def test_it_says_when_nothing_differs(collection):
    assert "No subject differs by secret" in report.html(collection, by="secret")


def test_a_large_collections_statements_are_of_a_sample_and_say_so(rows, monkeypatch):
    monkeypatch.setattr(finder, "LARGE", 15_000)
    collection = purport.cluster(rows.columns["text"], 3, encoder=None)
    whole = collection.statements()
    found = collection.findings()
    read = int(re.search(r"a random sample of (\d+) documents", found.notes[-1])[1])
    said = [each.statements[0] for each in found.subjects if each.statements]
    assert 60 < read < 15_000 / finder.TEXT_COST
    assert sum(each.read for each in said) <= read
    assert all(each.size <= each.read for each in said)
    assert f"in a sample of {said[0].read}" in report.html(collection)
    assert collection.statements() == whole


def test_with_sentences_a_document_counts_once_in_each_of_its_clusters():
    texts = [
        f"My parcel {n} has not arrived at the house. I forgot the password of my login {n}."
        for n in range(20)
    ]
    collection = purport.cluster(texts, 2, encoder=None, unit="sentence")
    found = collection.findings()
    assert [each.size for each in found.subjects] == [20, 20]
    assert all(each.quote.text.count(".") == 1 for each in found.subjects)
    assert "may add up to more than 100%" in report.html(collection)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"date": "snet"}, "sent"),
        ({"date": "channel"}, "not one of dates"),
        ({"by": "id"}, "no groups"),
        ({"by": 3}, "named by a string"),
    ],
)
def test_a_bad_column_is_refused_before_any_work(collection, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        collection.report(tmp_path / "a.html", **options, progress=pytest.fail)
    assert not list(tmp_path.iterdir())


def test_the_commands_take_columns_and_refuse_bad_ones_first(run, rows, tmp_path):
    files.write(rows, tmp_path / "a.csv")
    start = ["cluster", "a.csv", "--encoder", "none", "-k", "3", "--save", "a.purport"]
    assert "--report" in run(*start, "--by", "channel", code=2).stderr
    assert "dates" in run(*start, "--report", "a.html", "--date", "channel", code=2).stderr
    assert not (tmp_path / "a.purport").exists()
    run(*start, "--report", "a.html", "--date", "sent", "--by", "channel", "--by", "secret")
    page = lxml.html.parse(tmp_path / "a.html")
    assert [each["column"] for each in charts(page, "heat")] == ["channel", "secret"]
    run("export", "a.purport", "--report", "a.html", "--date", "sent")
    page = lxml.html.parse(tmp_path / "a.html")
    assert (len(charts(page, "times")), charts(page, "heat")) == (1, [])


def test_a_quote_shows_its_subject_and_copies_are_told():
    opening = "I am writing to you about something that happened to me earlier in the week. " * 2
    texts = [f"{opening}My laptop was stolen from room {n} of the hotel." for n in range(12)]
    texts += ["Win a free cruise today by sending us your address."] * 30
    collection = purport.cluster(texts, 1, encoder=None)
    collection.new_cluster("stolen laptops", range(12))
    spam, thefts = collection.findings().subjects
    assert spam.summary.endswith("30 documents (71%), but of only 1 distinct text.")
    assert thefts.summary.endswith("12 documents (29%).")
    assert "laptop" in thefts.quote.text[:SHORT_QUOTE]


def test_a_right_to_left_name_or_value_keeps_its_own_direction(rows):
    table = {"فرع": ["هاتف" if "pass" in text else "موقع" for text in rows.columns["text"]]}
    collection = purport.cluster(rows.columns["text"], 3, encoder=None, table=table)
    page = lxml.html.fromstring(report.html(collection, by="فرع"))
    for line in (page.find_class("difference")[0][0], page.find_class("told")[0]):
        assert line.get("dir") is None
        assert line.xpath("a//bdi")
        assert line.xpath("bdi/text()") in (["فرع", "هاتف"], ["فرع", "موقع"])


def test_quotes_leave_out_markup_and_signatures():
    said = "The box &amp; the lamp in order {} arrived broken, and I would like a new one sent out."
    filler = "I am writing to you about something that happened to me earlier in the week. " * 2
    texts = [
        f"<p>Dear team,</p><p>{filler}{said.format(n)}</p><p>Kind regards,<br>Alex Example</p>"
        for n in range(3)
    ]
    collection = purport.cluster(texts, 1, encoder=None)
    collection.rename(0, "broken lamp")
    quote = collection.findings().subjects[0].quote
    assert texts[quote.id][quote.start : quote.end] == said.format(quote.id)
    assert quote.text == said.format(quote.id).replace("&amp;", "&")
    shown = lxml.html.fromstring(report.html(collection)).xpath("//blockquote/text()")
    assert not re.search("<p>|&amp;|Alex", " ".join(shown))
