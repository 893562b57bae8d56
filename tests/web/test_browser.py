"""The app and the report, in a real browser."""

import re

from playwright.sync_api import expect

import purport
from purport import report

HOSTILE = "<img src=x onerror=window.ran=1></script><script>window.ran=1</script>\"'&amp;"
INKED = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((value) => value > 0);
}"""


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    press(page.get_by_role("dialog"), name)
    expect(page.get_by_role("dialog")).to_have_count(0)


def expect_map(place):
    expect(place.locator(".map .labels > *").first).to_be_visible()
    assert place.locator(".map canvas").evaluate(INKED)


def test_from_the_example_to_a_search(page, client):
    page.goto(str(client.base_url))
    press(page, "Try the example")
    expect(page.get_by_role("checkbox", name="text", exact=True)).to_be_checked()
    page.get_by_label("Detail").select_option(label="A set number")
    page.get_by_label("Number of clusters").fill("8")
    press(page, "Find clusters")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(page.get_by_text("291 documents in 8 clusters")).to_be_visible()
    expect_map(page)
    page.locator(".map").press("+")
    expect(page.locator(".map")).to_have_attribute("data-zoom", "1.60")

    name = page.locator(".bar .label").first.inner_text()
    page.locator("a.bar").first.press("Enter")
    expect(page.locator("h1")).to_have_text(name)
    page.get_by_label("Break down by").select_option("month")
    expect(page.locator(".bar", has_text="2025-01")).to_be_visible()
    page.locator("a.text").first.click()
    expect(page.locator(".role.verb").first).to_be_visible()
    expect(page.locator(".prose mark").first).to_be_visible()
    expect(page.get_by_text("The score comes from")).to_be_visible()
    page.get_by_role("button", name="What they share").first.click()
    expect(page.get_by_text("Their similarity is")).to_be_visible()
    confirm(page, "Close")
    page.go_back()
    expect(page.get_by_label("Break down by")).to_have_value("month")

    page.keyboard.press("/")
    page.keyboard.type("refund\n")
    group = page.locator(".groups a").nth(1)
    size = int(group.locator(".count").inner_text())
    group.click()
    expect(page.locator(".row")).to_have_count(size)


def test_edits_and_downloads(page, client, folder, tmp_path):
    page.goto(f"{client.base_url}#/c/tickets/cluster/0")
    press(page, "Rename")
    page.keyboard.type("Mine\n")
    expect(page.locator("h1")).to_have_text("Mine")
    page.locator(".row input").first.check()
    press(page, "Move")
    page.get_by_role("radio").first.check()
    confirm(page, "Move")
    press(page, "Merge")
    press(page.get_by_role("dialog"), "Merge")
    expect(page.get_by_role("alert")).to_have_text("Tick at least one cluster.")
    page.get_by_role("dialog").get_by_role("checkbox").first.check()
    confirm(page, "Merge")
    press(page, "Split")
    confirm(page, "Split")
    press(page, "Set number")
    page.get_by_label("Number of clusters").fill("3")
    confirm(page, "Cluster again")
    expect(page.get_by_text("291 documents in 3 clusters")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("Undone: Clustered everything")).to_be_visible()

    (tmp_path / "later.csv").write_text("id,text\n9001,My card was declined again\n")
    press(page, "Add")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=re.compile("^Files Such")).click()
    chooser.value.set_files(tmp_path / "later.csv")
    press(page, "Add documents")
    expect(page.get_by_text(re.compile("^292 documents in"))).to_be_visible()
    press(page, "Download")
    page.get_by_role("button", name=re.compile("^Table")).click()
    page.get_by_label("Format").select_option("csv")
    with page.expect_download() as download:
        confirm(page, "Download")
    assert download.value.suggested_filename == "tickets-clusters.csv"
    assert b"9001,My card was declined again" in download.value.path().read_bytes()
    with purport.open(folder / "tickets.purport") as collection:
        assert [edit.kind for edit in collection.history] == [
            "rename",
            "move",
            "merge",
            "split",
            "add",
        ]


def test_a_folder_a_drop_and_a_cancelled_job(page, client, tmp_path):
    (tmp_path / "notes" / "old").mkdir(parents=True)
    (tmp_path / "notes" / "old" / "cats #1.txt").write_text("Cats purr.")
    page.goto(str(client.base_url))
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a folder")
    chooser.value.set_files(tmp_path / "notes")
    expect(page.get_by_role("cell", name="old/cats #1.txt")).to_be_visible()
    press(page, "Cancel")

    expect(page.get_by_text("Drop a file or a folder here")).to_be_visible()
    dropped = page.evaluate_handle("""() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["asked,told\\nwhere is it now,it is on its way"], "pairs.csv"));
      return transfer;
    }""")
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.get_by_text("Tick the column that holds the text.")).to_be_visible()
    expect(page.get_by_role("button", name="Find clusters")).to_be_disabled()
    page.get_by_role("checkbox", name="told").check()
    # Other work keeps the new job waiting for long enough to cancel it.
    ahead = [client.ok("POST", "/api/collections/tickets/recluster", json={}) for _ in range(7)]
    press(page, "Find clusters")
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator("h1")).to_have_text("Cancelled")
    for job in reversed(ahead):
        client.ok("DELETE", f"/api/jobs/{job['id']}")
    page.get_by_role("link", name="Back to the preview").click()
    expect(page.get_by_role("checkbox", name="told")).to_be_checked()


def test_a_doubtful_first_row_is_asked_about(page, client, tmp_path):
    (tmp_path / "a.csv").write_text("Anna,Thanks\nBob,it came very late\nCy,it never came at all\n")
    page.goto(str(client.base_url))
    with page.expect_file_chooser() as chooser:
        press(page, "Choose files")
    chooser.value.set_files(tmp_path / "a.csv")
    expect(page.get_by_text("whether row 1 is a header")).to_be_visible()
    expect(page.get_by_role("button", name="Find clusters")).to_be_disabled()
    page.get_by_label("Header row").fill("0")
    page.keyboard.press("Tab")
    expect(page.get_by_role("cell", name="Thanks")).to_be_visible()
    expect(page.get_by_role("button", name="Find clusters")).to_be_enabled()


def test_text_stays_text_everywhere(page, client, folder, tmp_path):
    texts = [f"😀😀 Cats purr loudly. {HOSTILE}", "Dogs bark at night."]
    table = {HOSTILE: [HOSTILE, ""]}
    collection = purport.cluster(texts, 1, [HOSTILE, "b"], encoder=None, table=table)
    collection.rename(0, HOSTILE)
    collection.save(folder / "odd.purport")
    collection.report(tmp_path / "odd.html")

    def check(place=page):
        expect(place.locator(".loading, [aria-busy]")).to_have_count(0)
        expect(place.get_by_text(HOSTILE).locator("visible=true").first).to_be_visible()
        assert place.locator("main img").count() == 0
        assert place.locator("body").evaluate("() => window.ran") is None

    page.goto(f"{client.base_url}#/c/odd")
    page.locator(".map .labels a").click()
    page.get_by_label("Break down by").select_option(HOSTILE)
    check()
    page.locator("a.text", has_text="Cats").click()
    expect(page.locator(".prose")).to_have_text(texts[0])
    assert any("Cats" in each for each in page.locator(".prose mark").all_text_contents())
    check()
    page.get_by_role("searchbox", name="Search").fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"“{HOSTILE}”")
    check()
    page.goto((tmp_path / "odd.html").as_uri())
    expect_map(page)
    check()
    (tmp_path / "cell.html").write_text(report.size_chart(collection)._repr_html_(), "utf-8")
    page.goto((tmp_path / "cell.html").as_uri())
    check(page.frame_locator("iframe"))


def test_a_dot_on_a_crowded_map_opens_its_document(page, client, folder):
    purport.cluster(["Cats purr.", "Dogs bark."] * 2000, 2, encoder=None).save(folder / "a.purport")
    page.goto(f"{client.base_url}#/c/a")
    expect_map(page)
    box = page.locator(".map .labels a", has_text=re.compile("cat", re.IGNORECASE)).bounding_box()
    page.locator(".map .labels").evaluate("labels => labels.hidden = true")
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".tip")).to_contain_text("Cats purr.")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".prose")).to_have_text("Cats purr.")


def test_the_report_and_a_notebooks_charts_are_drawn(page, saved, tmp_path):
    with purport.open(saved) as collection:
        collection.report(tmp_path / "report.html")
        count, months = len(collection.clusters), len(collection.breakdown("month"))
        charts = {
            ".tree .dot": (report.tree_chart(collection), count),
            ".map canvas": (report.map_chart(collection), 1),
            ".bar .behind": (report.concept_chart(collection, 0), len(collection.concepts(0))),
            ".bar .value": (report.breakdown_chart(collection, "month"), months),
        }
    page.goto((tmp_path / "report.html").as_uri())
    expect_map(page)
    expect(page.locator(".overview a.bar")).to_have_count(count)
    page.locator(".overview a.bar").last.click()
    expect(page.locator(".cluster").last).to_be_in_viewport()
    for selector, (chart, expected) in charts.items():
        page.goto("about:blank")
        page.set_content(chart._repr_html_())
        expect(page.frame_locator("iframe").locator(selector)).to_have_count(expected)


def test_a_token_the_reference_and_a_wrong_address(page, serve):
    client = serve(token="0123456789abcdef")
    page.goto(f"{client.base_url}#/c/missing")
    page.get_by_label("Token").fill("0123456789abcdef")
    press(page, "Continue")
    expect(page.get_by_text("There is no collection 'missing'.")).to_be_visible()
    page.goto(f"{client.base_url}#/upload/..%2Fcollections%2Ftickets")
    expect(page.get_by_text("There is no page at this address.")).to_be_visible()
    page.get_by_role("link", name="API").click()
    operation = page.locator(".opblock", has_text="/service/list")
    operation.locator(".opblock-summary-control").click()
    press(operation, "Execute")
    expect(operation.locator(".live-responses-table")).to_contain_text("Lingo")
