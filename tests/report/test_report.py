from html import escape

import lxml.html
import pytest

import purport
from purport import files, report
from purport.errors import InputError


@pytest.fixture(scope="module")
def collection(tickets):
    ids = [f"ticket-{number}" for number in range(60)]
    table = {"customer": [f"customer-{number}" for number in range(60)]}
    return purport.cluster(tickets[:60], 4, ids, encoder=None, table=table)


def test_it_holds_only_the_text_that_it_says(collection, tickets):
    html = report.html(collection)
    page = lxml.html.fromstring(html)
    quotes = {quote.rstrip("…") for quote in page.xpath("//blockquote/text()")}
    assert quotes >= {text for each in collection.clusters for text in each.examples}
    assert all(any(quote in ticket for ticket in tickets[:60]) for quote in quotes)
    assert "up to 400 characters" in page.text_content()
    assert "ticket-" not in html
    assert "customer-" not in html


def test_a_long_document_is_cut_between_words():
    html = report.html(purport.cluster(["Cats purr. " * 50 + "It is so."], encoder=None))
    *_, quote = lxml.html.fromstring(html).xpath("//blockquote/text()")
    assert quote == "Cats purr. " * 36 + "Cats…"


def test_it_is_written_only_as_html_and_is_never_read_as_a_document(collection, tmp_path):
    with pytest.raises(InputError, match=r"\.html"):
        collection.report(tmp_path / "tickets.csv")
    collection.report(tmp_path / "report.html")
    (tmp_path / "note.txt").write_text("Cats purr.")
    assert files.read([tmp_path]).ids == ["note.txt"]


def test_a_notebooks_summary_is_a_table_of_text():
    collection = purport.cluster(["<b>Cats</b> purr.", "Dogs bark."], 1, encoder=None)
    collection.rename(0, "<i>pets</i>")
    table = lxml.html.fromstring(collection._repr_html_())
    assert table.findtext("caption") == "2 documents in 1 cluster"
    assert [cell.text_content() for cell in table.iter("td")][:3] == ["0", "<i>pets</i>", "2"]


def test_a_collection_with_no_documents_left_has_a_report():
    collection = purport.cluster(["Cats purr."], encoder=None)
    collection.remove(collection.ids)
    assert "0 documents in 0 clusters" in report.html(collection)


def test_few_large_clusters_are_reported_with_their_subclusters(tickets):
    whole = purport.cluster(tickets, 2, encoder=None)
    page, summary = report.html(whole), report.summary_html(whole)
    assert all(escape(each.name) in page for each in whole.subclusters)
    assert f"↳ {escape(max(whole.subclusters, key=lambda each: each.size).name)}" in summary
    assert "Within it: " not in report.html(purport.cluster(tickets, 10, encoder=None))
