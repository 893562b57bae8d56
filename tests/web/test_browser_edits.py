"""In a real browser, the app loses nothing and says what it did."""

import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

import purport
from purport.web import processes

TICKETS = "/api/collections/tickets"
RAGGED = 'id,text\n1,Where is my parcel?\n2,"It never came\n3,a,b,c\n'


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def history(client):
    return [edit["kind"] for edit in client.ok("GET", TICKETS)["history"]]


def rename(client, cluster, name):
    client.ok("POST", f"{TICKETS}/rename", json={"cluster": cluster, "name": name})


@pytest.fixture
def held_job(client, monkeypatch):
    """A job that holds the example until the event that this gives is set, and then fails."""
    started, release, run = threading.Event(), threading.Event(), processes.run

    async def held(*arguments):
        started.set()
        with ThreadPoolExecutor(1) as pool:
            await asyncio.wrap_future(pool.submit(release.wait))
        return await run(*arguments)

    monkeypatch.setattr(processes, "run", held)
    client.ok("POST", f"{TICKETS}/recluster", json={"k": 5000})
    assert started.wait(60)
    yield release
    release.set()


@pytest.fixture
def answers(folder):
    """Two clusters of 30 documents and one of 13 copies, and 27 rows with no text."""
    texts = [
        f"{'Cats purr and meow' if n < 30 else 'Dogs bark and growl'}{'!' * n}" for n in range(60)
    ]
    collection = purport.cluster([*texts, *["Too expensive"] * 13, *[""] * 27], 3, encoder=None)
    for id, name in [(0, "My cats"), (30, "My dogs"), (60, "Price")]:
        collection.rename(int(collection.labels[id]), name)
    assert {each.name: each.size for each in collection.clusters} == {
        "My cats": 30,
        "My dogs": 30,
        "Price": 13,
    }
    collection.save(folder / "answers.purport")
    return collection


def test_undo_takes_back_the_edit_that_it_names_and_redo_repeats_it(page, client):
    rename(client, 0, "First")
    page.goto(f"{client.base_url}#/c/tickets")
    expect(button(page, "Redo")).to_be_disabled()
    rename(client, 1, "Second")  # as another tab would
    button(page, "Undo").click()
    expect(page.locator(".toast[data-kind=problem]")).to_be_visible()
    expect(button(page, "Undo")).to_have_attribute("title", re.compile("Second"))
    assert history(client) == ["rename", "rename"]

    # The second click comes after the page has been drawn again.
    button(page, "Undo").click()
    expect(button(page, "Undo")).to_have_attribute("title", re.compile("First"))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "Redo").click()
    expect(page.locator(".bar .label", has_text="Second")).to_be_visible()
    assert history(client) == ["rename", "rename"]


def test_a_cancelled_split_is_not_saved(page, client, monkeypatch):
    started, release, split = threading.Event(), threading.Event(), purport.Collection.split

    def slow(*arguments, **options):
        started.set()
        release.wait(60)
        return split(*arguments, **options)

    monkeypatch.setattr(purport.Collection, "split", slow)
    page.goto(f"{client.base_url}#/c/tickets/cluster/0")
    button(page, "Split").click()
    button(page.get_by_role("dialog"), "Split").click()
    assert started.wait(60)
    with page.expect_response(f"**{TICKETS}"):
        button(page, "Cancel").click()
    release.set()
    rename(client, 1, "Later")  # which waits for the split to end
    assert history(client) == ["rename"]


def test_a_delete_that_waits_can_be_cancelled_and_a_failure_is_told_anywhere(
    page, client, held_job
):
    page.goto(str(client.base_url))
    button(page, "Delete tickets").click()
    with page.expect_request(f"**{TICKETS}"):
        button(page.get_by_role("dialog"), "Delete").click()
    with page.expect_response("**/api/collections"):
        button(page, "Cancel").click()
    page.goto("about:blank")
    held_job.set()
    rename(client, 0, "Still here")

    page.goto(f"{client.base_url}#/c/tickets/cluster/0")
    expect(page.locator("h1")).to_have_text("Still here")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("did not work.*5,000 clusters"))
    button(page, "Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert client.ok("GET", "/api/jobs")[0]["dismissed"]


def test_the_move_dialog_counts_copies_and_keeps_ticks_across_pages(page, client, answers):
    page.goto(f"{client.base_url}#/c/answers")
    page.locator("a.bar", has_text="My cats").click()
    page.locator(".row input").first.check()
    button(page, "Next").click()
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    page.locator(".row input").first.check()
    button(page, "Previous").click()
    expect(page.get_by_text("Page 1 of 2")).to_be_visible()
    expect(page.locator(".row input").first).to_be_checked()
    button(page, "Move").click()
    dialog = page.get_by_role("dialog", name="Move 2 documents")
    expect(dialog.locator(":checked")).to_have_count(0)
    dialog.get_by_role("radio", name="My dogs").check()
    button(dialog, "Move").click()
    expect(page.get_by_text("28 documents, 38% of all with text")).to_be_visible()
    expect(page.locator(".row input:checked")).to_have_count(0)

    page.goto(f"{client.base_url}#/c/answers/cluster/{answers.cluster('Price').id}")
    expect(page.locator("h1")).to_have_text("Price")
    page.locator(".row input").first.check()
    button(page, "Move").click()
    dialog = page.get_by_role("dialog", name="Move 13 documents")
    expect(dialog).to_contain_text(re.compile("12 more documents.*“Price” will be left with no"))
    dialog.get_by_role("radio", name="My cats").check()
    button(dialog, "Move").click()
    expect(page.get_by_text("All have been moved or removed.")).to_be_visible()
    page.goto(f"{client.base_url}#/c/answers/document?id={answers.ids[60]}")
    expect(page.get_by_text("You moved it here.")).to_be_visible()


def test_emptying_a_cluster_that_has_no_given_name_leads_to_the_destination(page, client, folder):
    collection = purport.cluster(["Cats purr.", "Cats purr.", "Dogs bark."], 2, encoder=None)
    collection.save(folder / "pets.purport")
    page.goto(f"{client.base_url}#/c/pets/cluster/1")
    page.locator(".row input").check()
    button(page, "Move").click()
    page.get_by_role("radio").check()
    button(page.get_by_role("dialog"), "Move").click()
    expect(page.get_by_text("3 documents, 100% of all")).to_be_visible()
    expect(page.locator(".row", has_text="Dogs bark.")).to_contain_text("Moved here by you")


def test_counts_and_shares_leave_out_rows_with_no_text(page, client, answers, tmp_path):
    answers.report(tmp_path / "report.html")
    summary = "73 documents in 3 clusters, and 27 rows with no text"
    assert summary in answers._repr_html_()
    page.goto(str(client.base_url))
    expect(page.locator(".row", has_text="answers")).to_contain_text("73 documents")
    for address in (f"{client.base_url}#/c/answers", (tmp_path / "report.html").as_uri()):
        page.goto(address)
        expect(page.get_by_text(summary)).to_be_visible()
        expect(page.locator(".overview .share")).to_have_text(["41%", "41%", "18%"])
        expect(page.locator(".tree .count").first).to_have_text("73")
    expect(page.get_by_text("13 documents (18%)", exact=True)).to_be_visible()


def test_the_preview_shows_the_overlap_and_asks_about_doubtful_rows(page, client, answers):
    again = answers.document(answers.ids[29]).text
    upload = client.upload({"later.csv": f"text\n{again}\nThe bird sings at dawn.\n"})
    page.goto(f"{client.base_url}#/upload/{upload}?to=answers")
    expect(page.locator("h2").first).to_have_text("1 of 2 rows is new")
    expect(button(page, "Add documents")).to_be_disabled()
    page.get_by_label("They are new").check()
    button(page, "Add documents").click()
    expect(page.get_by_text(re.compile("^75 documents in"))).to_be_visible()
    button(page, "Undo").click()
    expect(page.get_by_text(re.compile("^73 documents in"))).to_be_visible()


def test_ids_that_start_again_are_added_as_new(page, client, answers):
    upload = client.upload({"later.csv": "id,text\n0,The bird sings at dawn.\n1,Owls hoot.\n"})
    page.goto(f"{client.base_url}#/upload/{upload}?to=answers")
    expect(page.get_by_text("2 rows are there under the same id")).to_be_visible()
    expect(button(page, "Add documents")).to_be_disabled()
    page.get_by_label("The ids start again").check()
    button(page, "Add documents").click()
    expect(page.get_by_text(re.compile("^75 documents in"))).to_be_visible()


def test_enter_in_a_reading_option_previews_and_the_text_column_is_in_sight(page, client):
    header = ",".join(f"a long column name {n}" for n in range(12))
    rows = "".join(f"{'1,' * 12}My parcel number {n} never came\n" for n in range(9))
    upload = client.upload({"wide.csv": f"{header},comment\n{rows}"})
    page.goto(f"{client.base_url}#/upload/{upload}")
    expect(page.get_by_text("Purport will read “comment”.")).to_be_visible()
    expect(page.get_by_role("checkbox", name="comment")).to_be_in_viewport()
    page.get_by_text("The file looks wrong?").click()
    page.get_by_label("Header row").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="comment")).to_be_visible()
    assert client.ok("GET", "/api/jobs") == []


def test_the_preview_keeps_the_chosen_columns(page, client):
    rows = "".join(f"T{n},shop {n % 2},Late,My parcel number {n} never came\n" for n in range(9))
    upload = client.upload({"a.csv": f"clé,shop,résumé,comment\n{rows}"})
    page.goto(f"{client.base_url}#/upload/{upload}")
    page.get_by_role("checkbox", name="résumé").check()
    page.get_by_label("Id column").select_option("clé")
    page.get_by_text("Use what you know").click()
    page.get_by_label("Cluster across").select_option("shop")
    page.get_by_text("The file looks wrong?").click()

    def check(id, across, *text):
        expect(page.get_by_text("Purport will read “{}” and “{}”.".format(*text))).to_be_visible()
        expect(page.get_by_label("Id column")).to_have_value(id)
        expect(page.get_by_label("Cluster across")).to_have_value(across)
        expect(button(page, "Find clusters")).to_be_enabled()

    def change(label, value):
        page.get_by_label(label).fill(value)
        page.keyboard.press("Enter")

    change("Encoding", "latin-1")
    check("clÃ©", "shop", "rÃ©sumÃ©", "comment")
    change("Header row", "0")
    check("column_1", "column_2", "column_3", "column_4")
    change("Delimiter", ";")
    expect(page.locator("th")).to_have_count(1)
    change("Delimiter", "")
    page.reload()
    check("column_1", "column_2", "column_3", "column_4")


def test_passages_are_listed_and_moved_as_they_are_counted(page, client, folder):
    late = [f"My parcel {n} is late." for n in range(24)]
    texts = ["\n\n".join([*late[at::3], "My password is wrong."]) for at in range(3)]
    made = purport.cluster([*texts, "n/a"], 2, encoder=None, unit="paragraph")
    made.rename(int(made.labels[0]), "Parcels")
    made.rename(made.memberships(0)[-1].cluster, "Logins")
    made.save(folder / "cut.purport")
    page.goto(f"{client.base_url}#/c/cut")
    page.locator("a.bar", has_text="Parcels").click()
    expect(page.get_by_role("heading", name="24 passages")).to_be_visible()
    expect(page.locator("a.text", has_text="is late").first).to_be_visible()
    boxes = page.get_by_role("checkbox", name="a passage of document")
    expect(boxes).to_have_count(20)
    button(page, "Next").click()
    expect(boxes).to_have_count(4)
    for box in boxes.all():
        box.check()
    button(page, "Move").click()
    expect(page.get_by_role("dialog", name="Move 4 passages")).to_be_visible()

    page.goto(f"{client.base_url}#/c/cut/document?id=0")
    button(page, "Move passage").last.click()
    dialog = page.get_by_role("dialog", name="Move 3 passages of 3 documents")
    expect(dialog).to_contain_text(re.compile("2 more passages.*“Logins” will be left with no"))
    dialog.get_by_role("radio", name="Parcels").check()
    button(dialog, "Move").click()
    expect(page.locator(".toast")).to_contain_text("Moved 3 passages")

    page.goto(f"{client.base_url}#/c/cut")
    button(page, "Set number").click()
    expect(page.get_by_label("Number of clusters")).to_have_value("2")


def test_the_start_page_opens_a_saved_collection(page, client, saved):
    page.goto(str(client.base_url))
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    chooser.value.set_files(saved)
    expect(page.locator("h1")).to_have_text("tickets 2")
    page.goto(f"{client.base_url}#/")
    with page.expect_file_chooser() as chooser:
        button(page, "Open a collection").click()
    chooser.value.set_files(
        {"name": "a.purport", "mimeType": "text/plain", "buffer": b"a,b\n" * 99}
    )
    expect(page.get_by_role("alert")).to_have_text("a.purport is not a Purport collection.")


def test_files_that_a_job_left_out_are_told(page, client):
    upload = client.upload({"a.csv": "id,text\n1,My card was declined\n", "b.csv": RAGGED})
    job = client.finished(client.ok("POST", "/api/collections", json={"upload": upload}))
    assert job["message"] == "1 document in 1 cluster. 1 file was left out."
    assert (job["skipped"], job["reasons"][0][:6]) == (1, "b.csv:")
    page.goto(f"{client.base_url}#/job/{job['id']}")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"left out\.b\.csv: "))
    expect(page.get_by_role("alert")).not_to_contain_text("--")


def test_reclustering_asks_before_it_reverses_a_merge(page, client, answers):
    client.ok("POST", "/api/collections/answers/merge", json={"clusters": [0, 1]})
    page.goto(f"{client.base_url}#/c/answers")
    button(page, "Set number").click()
    page.get_by_label("Number of clusters").fill("4")
    button(page, "Cluster again").click()
    expect(page.locator("h1")).to_have_text("Some of your edits would go")
    expect(page.locator(".reasons")).to_contain_text("merges")
    assert len(client.ok("GET", "/api/collections/answers")["clusters"]) == 2
    button(page, "Cluster again anyway").click()
    expect(page.get_by_text("73 documents in 4 clusters")).to_be_visible()


def test_the_top_reason_is_marked_in_the_text(page, client):
    for id in range(1001, 1009):
        top = client.ok("GET", f"{TICKETS}/document/explanation?id={id}")["concepts"][0]["concept"]
        marks = client.ok("GET", f"{TICKETS}/document/marks?id={id}")
        start, end = next(each for each in marks["concepts"] if each["concept"] == top)["spans"][0]
        page.goto(f"{client.base_url}#/c/tickets/document?id={id}")
        expect(page.locator(".prose")).to_have_text(marks["text"])
        marked = "".join(page.locator(".prose mark").all_text_contents())
        assert marks["text"][start:end] in marked
