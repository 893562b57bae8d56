"""An analyst's work in a real browser: statements, findings, filters, search and code books."""

import csv
import io
import json
import re

import pytest
from playwright.sync_api import expect

import purport

PHONE = {"width": 390, "height": 700}
# How far from the text's left edge each of its paragraphs starts, as a share of its width.
INDENTS = """prose => {
  const walker = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
  const { left, width } = prose.getBoundingClientRect();
  const found = {};
  for (let text; (text = walker.nextNode()); ) {
    const range = new Range();
    range.selectNode(text);
    found[/[a-z]/.test(text.data) ? "latin" : "other"] ??= /\\p{L}/u.test(text.data)
      ? (range.getBoundingClientRect().left - left) / width
      : null;
  }
  return found;
}"""


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def search(page, q):
    page.get_by_role("searchbox", name="Search").fill(q)
    page.keyboard.press("Enter")


def downloaded(page, format):
    page.get_by_label("Format").select_option(format)
    with page.expect_download() as download:
        press(page.get_by_role("dialog"), "Download")
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def test_statements_lead_to_quotes_and_the_search_box_asks_who_did_what(page, client, shop):
    first = shop.statements(0)[0]
    page.goto(f"{client.base_url}#/c/shop/cluster/0")
    expect(page.locator(".said strong").first).to_have_text(first.text)
    page.locator(".statement summary").first.click()
    page.locator(".statement a.text").first.click()
    id, start, end = first.quotes[0]
    expect(page.locator("mark.found").first).to_be_visible()
    marked = "".join(page.locator("mark.found").all_text_contents())
    assert marked == shop.document(id).text[start:end]
    page.go_back()
    expect(page.locator(".statement[open] .row")).to_have_count(min(first.size, 10))
    search(page, "what:parcel denied")
    found = shop.statements(what="parcel", denied=True)
    expect(page.locator(".said strong")).to_have_text([each.text for each in found])


def test_a_sentence_is_counted_and_leads_to_what_else_its_documents_say(page, client, shop):
    (found,) = shop.statements(says="my parcel has not arrived")
    page.goto(f"{client.base_url}#/c/shop/statements")
    page.locator(".says-form input").fill(found.text)
    page.get_by_role("button", name="Count").click()
    expect(page.locator(".said strong")).to_have_text([found.text])
    expect(page.locator(".statement[open] .row")).to_have_count(min(found.size, 10))
    page.get_by_role("link", name="What else they say").click()
    others = shop.select(says=found.text).statements(n=30)
    expect(page.locator(".said strong")).to_have_text([each.text for each in others])


def test_findings_lead_to_evidence_under_a_filter(page, client, shop):
    risen, northern = shop.cluster(1), shop.cluster(2)
    page.goto(f"{client.base_url}#/c/shop/trends")
    expect(page.locator(".time:has(.direction.new) .name")).to_have_text([risen.name])
    page.get_by_role("link", name="By group").click()
    expect(page.locator("tr:has(.marked) th")).to_have_text([northern.name])
    page.get_by_role("link", name="Duplicates").click()
    expect(page.locator(".row .text").first).to_have_text("Where is my parcel?")
    page.get_by_role("link", name="Findings").click()
    page.get_by_role("link", name="where region is north").click()
    expect(page.locator("h1")).to_have_text(northern.name)

    page.get_by_role("link", name="Overview").first.click()
    press(page, "Filter")
    page.get_by_label("From").fill("2025-07-01")
    press(page, "Apply")
    ids = shop.select({"region": "north"}, since="2025-07-01")
    expect(page.locator(".filters")).to_contain_text(f"{len(ids)} of {len(shop)} documents")
    sizes = sorted((shop.sizes(ids)[each.id] for each in shop.clusters), reverse=True)
    expect(page.locator(".bar .count")).to_have_text(list(map(str, sizes)))
    press(page, "Download")
    page.get_by_role("button", name=re.compile("^Table")).click()
    assert len(downloaded(page, "csv")) == len(ids)


def test_the_order_of_day_and_month_is_asked_and_can_be_changed(page, client, folder):
    table = {"when": ["01/02/2025", "01/06/2025"]}
    purport.cluster(["Cats purr."] * 2, encoder=None, table=table).save(folder / "a.purport")
    page.goto(f"{client.base_url}#/c/a/trends?per=month")
    press(page, "Day first")
    expect(page.locator(".time")).to_contain_text("2025-06")
    assert client.awaited("/api/collections/a/trends", per="month")["periods"][-1] == "2025-06"
    page.get_by_label("Dates").select_option("Month first")
    expect(page.locator(".time")).to_contain_text("2025-01")


def test_lists_are_filtered_and_back_keeps_the_page_as_it_was(page, client, shop):
    names = sorted((each.name for each in shop.clusters), key=str.casefold)
    page.goto(f"{client.base_url}#/c/shop")
    page.get_by_label("Order").first.select_option("By name")
    expect(page.locator(".bar .label").first).to_have_text(names[0])
    press(page, "Merge")
    page.get_by_role("dialog").get_by_label("Filter by name").fill(names[-1])
    expect(page.locator(".choices li")).to_have_count(sum(names[-1] in each for each in names))
    page.keyboard.press("Enter")  # which must not merge
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Cancel")
    page.locator(".map").press("+")
    page.locator(".tree summary .count").first.click()
    link = page.locator(".tree a.name").last
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()

    page.get_by_label("Break down by").select_option("branch")
    expect(page.locator(".bar", has_text="branch").first).to_be_visible()
    page.go_back()
    expect(page.locator(".map")).to_have_attribute("data-zoom", "1.60")
    expect(page.locator(".bar .label").first).to_have_text(names[0])
    expect(page.locator(".tree details:not([open])")).to_have_count(1)
    assert page.evaluate("scrollY") == top > 0


def test_a_tour_of_the_levels_changes_nothing(page, client, shop):
    shop.rename(0, "Mine")
    revision = shop.revision
    page.goto(f"{client.base_url}#/c/shop")
    for level in ("Broad", "Fine", "Normal"):
        press(page, level)
        expect(page.get_by_role("button", name=level, pressed=True)).to_be_visible()
        nodes = sorted(shop.select(detail=level.lower()).clusters, key=lambda each: -each.size)
        expect(page.locator(".bar .label")).to_have_text([each.name for each in nodes])
    assert shop.revision == revision
    page.locator("a.bar", has_text="Mine").click()
    part = next(each for each in shop.subclusters if each.parent == 0)
    page.locator(".card", has_text="Subclusters").locator(f"[data-cluster='{part.id}']").click()
    expect(page.locator("h1")).to_have_text(part.name)
    press(page, "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill("A part of mine")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("A part of mine")
    expect(page.locator(".trail")).to_contain_text("Mine")


def test_a_stale_tab_merges_nothing_that_it_does_not_show(page, client, shop):
    page.goto(f"{client.base_url}#/c/shop")
    press(page, "Merge")
    for box in page.get_by_role("dialog").get_by_role("checkbox").all()[:2]:
        box.check()
    shop.split(0, 2)
    labels = shop.labels.tolist()
    press(page.get_by_role("dialog"), "Merge")
    expect(page.locator(".toast")).to_contain_text("it was edited elsewhere")
    expect(page.locator("a.bar")).to_have_count(15)
    assert shop.labels.tolist() == labels


def test_few_large_clusters_are_shown_with_their_subclusters(page, client, folder, tickets):
    (whole := purport.cluster(tickets, 2, encoder=None)).save(folder / "two.purport")
    page.goto(f"{client.base_url}#/c/two")
    shown = page.locator(".card", has_text="The clusters are large").locator("a.name")
    expect(shown).to_have_count(len(whole.subclusters))
    assert set(shown.all_text_contents()) == {each.name for each in whole.subclusters}


@pytest.mark.parametrize("of", ["clusters", "statements", "tone"])
def test_a_cell_opens_and_downloads_just_the_documents_that_it_counts(page, client, shop, of):
    filter = {"where": {"region": ["north", "south"]}, "since": "2025-03-01"}
    table = shop.select(**filter).crosstab("region", of=of)
    row = int(table.sizes.argmax())
    page.goto(f"{client.base_url}#/c/shop/groups?by=region&of={of}&filter={json.dumps(filter)}")
    page.locator(".heat tbody tr").first.locator("td a").first.click()
    expect(page.locator(".chip")).to_have_count(3 + (of == "tone"))
    card = page.locator("section.card", has_text="1 statement" if of == "statements" else "Tick")
    press(card, "Save as a table")
    assert len(downloaded(page, "csv")) == table.counts[row][table.counts[row] > 0][0]


@pytest.mark.parametrize("view", ["findings", "trends?per=week"])
def test_a_change_opens_the_documents_of_the_periods_that_it_counts(page, client, shop, view):
    page.goto(f"{client.base_url}#/c/shop/{view}")
    link = page.locator("a", has_text=re.compile("is new:|” rose from")).first
    counts = re.findall(r"\((\d+) of (\d+)\)", link.inner_text())
    count, total = max(counts, key=lambda pair: int(pair[0]))
    link.click()
    expect(page.locator(".lead")).to_contain_text(f"{count} documents")
    expect(page.locator(".filters")).to_contain_text(f"{total} of ")


def test_a_filter_is_compared_with_the_rest(page, client, shop):
    page.goto(f"{client.base_url}#/c/shop/groups")
    press(page, "Filter")
    page.get_by_role("dialog").get_by_label("north").check()
    press(page, "Apply")
    expect(page.locator(".filters")).to_be_visible()
    page.get_by_label("Column").select_option("The filter against the rest")
    (found,) = shop.select({"region": "north"}).differences()
    page.locator(".sentences a", has_text=found.summary).click()
    expect(page.locator(".lead")).to_contain_text(f"{found.size} documents")


def test_every_value_of_a_breakdown_can_be_opened(page, client, shop):
    everything = shop.merge([each.id for each in shop.clusters])
    page.goto(f"{client.base_url}#/c/shop/cluster/{everything}")
    page.get_by_label("Break down by").select_option("branch")
    press(page, "Show them")
    values = page.locator("a.bar", has_text="Mutual")
    expect(values).to_have_count(50)
    assert values.last.locator(".label").evaluate("e => e.scrollWidth <= e.clientWidth")
    value = values.last.locator(".label").inner_text()
    values.last.click()
    expect(page.locator("ol.rows > .row")).to_have_count(shop.breakdown("branch")[value])


def test_search_and_documents_on_a_phone(page, client, shop):
    page.set_viewport_size(PHONE)
    page.goto(f"{client.base_url}#/c/shop")
    search(page, "zxqv wklp")
    expect(page.locator("h1")).to_have_text("Nothing matches “zxqv wklp”")
    search(page, "where is my parcel")
    expect(page.get_by_text("and 4 others with this text")).to_be_visible()
    search(page, "xylophoen")
    expect(page.locator("h1")).to_have_text("“xylophone”")
    expect(page.locator(".row mark").first).to_be_in_viewport()
    page.locator("a.text").first.click()
    expect(page.locator("mark.found")).to_have_text("xylophone")
    expect(page.locator("mark.found")).to_be_in_viewport()

    search(page, last := shop.ids[-1])
    page.locator(".card", has_text="The document with this id").locator("a.text").click()
    expect(page.locator(".prose")).to_contain_text("Where is it?")
    indents = page.locator(".prose").evaluate(INDENTS)
    assert indents["latin"] < 0.1 and indents["other"] > 0.5
    page.get_by_label("Compare with another").fill("T-0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Documents for “T-0”")).to_be_visible()
    page.get_by_role("button", name="What they share").first.click()
    score = shop.explain(last, "T-0").score
    expect(page.get_by_role("dialog")).to_contain_text(f"Their similarity is {score:.2f}")


def test_a_passage_has_its_clusters_colour_and_moves_alone(page, client, survey):
    id = next(id for id in survey.ids if len({m.cluster for m in survey.memberships(id)}) == 2)
    first, *rest = survey.memberships(id)
    page.goto(f"{client.base_url}#/c/survey")
    expect(page.get_by_text("shares can add up to more than 100%")).to_be_visible()
    page.goto(f"{client.base_url}#/c/survey/document?id={id}")
    expect(page.locator(".passage")).to_have_count(1 + len(rest))
    colours = "all => new Set(all.map((each) => getComputedStyle(each).borderLeftColor)).size"
    assert page.locator(".passage").evaluate_all(colours) == 2
    page.get_by_role("button", name="Move passage").first.click()
    page.get_by_role("radio").last.check()
    press(page.get_by_role("dialog"), "Move")
    expect(page.locator(".toast")).to_contain_text("Moved")
    moved, *others = survey.memberships(id)
    assert moved.cluster != first.cluster
    assert [each.cluster for each in others] == [each.cluster for each in rest]


def test_from_a_new_cluster_to_next_months_codes(page, client, shop, tmp_path):
    page.goto(f"{client.base_url}#/c/shop/search?q=xylophone")
    page.locator(".row input").first.check()
    press(page, "New cluster")
    page.get_by_role("dialog").get_by_label("Name").fill("Instruments")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Instruments")
    press(page, "Download")
    page.get_by_role("button", name=re.compile("^Code book")).click()
    book = downloaded(page, "csv")
    assert {row["code"] for row in book} == {each.name for each in shop.clusters}
    kept = [row["example"] for row in book if row["code"] == shop.cluster(0).name]
    with (tmp_path / "codes.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("code", "example"), *(("Mine", text) for text in kept)])
    birds = [f"The heron nests by the {place}" for place in ("lake", "weir", "pond", "mill", "dam")]
    with (tmp_path / "later.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([text] for text in ("text", *kept, *birds))

    press(page, "Add")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=re.compile("^Files to code")).click()
    chooser.value.set_files(tmp_path / "later.csv")
    page.get_by_label("Code book", exact=True).set_input_files(tmp_path / "codes.csv")
    expect(page.get_by_text("codes.csv")).to_be_visible()
    press(page, "Code the documents")
    suggested = page.locator(".card", has_text="Suggested new codes")
    expect(suggested.locator(".said")).to_contain_text(["heron"])
    press(page, "Download the coded table")
    codes = [row["predicted"] for row in downloaded(page, "csv")]
    assert codes == ["Mine"] * len(kept) + ["other"] * len(birds)


def test_the_preview_takes_a_language_a_unit_seeds_and_a_vocabulary(page, client, folder, tmp_path):
    rows = [
        f"Das Paket {n} ist nicht angekommen. Ich warte auf die Rechnung.,{n % 2}" for n in range(6)
    ]
    upload = client.upload({"post.csv": "\n".join(["text,shop", *rows])})
    (tmp_path / "terms.csv").write_text("term,synonyms\nPaket,Sendung\n")
    page.goto(f"{client.base_url}#/upload/{upload}")
    expect(page.get_by_text("will be read as German")).to_contain_text("Roles and WordNet")
    page.get_by_label("What to group").select_option("sentence")
    page.get_by_label("Detail").select_option("fine")
    page.get_by_text("Use what you know").click()
    page.get_by_label("Subjects that you expect").fill("Rechnung")
    page.get_by_label("Cluster across").select_option("shop")
    page.get_by_label("Vocabulary", exact=True).set_input_files(tmp_path / "terms.csv")
    expect(page.get_by_text("terms.csv")).to_be_visible()
    press(page, "Find clusters")
    expect(page.get_by_role("alert")).to_contain_text("These words tell each row's shop")
    with purport.open(folder / "post.purport") as made:
        assert (made.unit, made.detail) == ("sentence", "fine")
        assert (made.settings.language, made.settings.across) == ("de", "shop")
        assert made.settings.seeds == ("Rechnung",)
        assert made.search("Sendung", 1)[0].matched
