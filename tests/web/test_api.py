import csv
import io
import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import openpyxl
import pytest

import purport
from purport.web import limits
from purport.web.registry import Registry

TICKETS = "/api/collections/tickets"
LATER = "id,text,product\n9001,My card was declined again,app\n9002,Where is my parcel?,home\n"


def test_an_upload_becomes_a_file_that_outlives_the_server(client, folder, tickets_file, saved):
    upload = client.upload({"tickets.csv": tickets_file.read_bytes()})
    preview = client.ok("POST", f"/api/uploads/{upload}/preview")
    assert (preview["text"], preview["documents"], preview["problem"]) == (["text"], 291, None)
    job = client.finished(client.ok("POST", "/api/collections", json={"upload": upload}))
    assert (job["state"], job["collection"]) == ("done", "tickets 2")
    assert client.get(f"/api/uploads/{upload}").status_code == 404
    assert {path.name for path in folder.iterdir()} == {"tickets.purport", "tickets 2.purport"}
    with purport.open(folder / "tickets 2.purport") as made, purport.open(saved) as expected:
        assert made.labels.tolist() == expected.labels.tolist()


def test_a_folder_keeps_its_paths_and_lists_what_it_skips(client):
    notes = {"notes/a/one.txt": "Cats purr.", "notes/two.txt": "Dogs bark.", "notes/x.png": "?"}
    preview = client.ok("POST", f"/api/uploads/{client.upload(notes)}/preview")
    assert preview["rows"] == [["a/one.txt", "Cats purr."], ["two.txt", "Dogs bark."]]
    assert [reason.split(":")[0] for reason in preview["reasons"]] == ["notes/x.png"]


def test_an_unclear_text_column_is_shown_and_a_failed_job_keeps_its_upload(client):
    upload = client.upload({"pairs.csv": "asked,told\nwhere is it now,it is on its way\n"})
    preview = client.ok("POST", f"/api/uploads/{upload}/preview")
    assert (preview["columns"], preview["text"]) == (["asked", "told"], [])
    job = client.finished(client.ok("POST", "/api/collections", json={"upload": upload}))
    assert job["state"] == "failed"
    assert job["message"].startswith("pairs.csv: It is not plain which column")
    assert client.ok("GET", f"/api/uploads/{upload}")["files"] == 1


def test_jobs_wait_up_to_a_limit_and_can_be_cancelled(client, folder, monkeypatch):
    monkeypatch.setattr(limits, "JOBS", 2)
    uploads = [client.upload({"later.csv": LATER}) for _ in range(3)]
    *started, refused = (client.post("/api/collections", json={"upload": id}) for id in uploads)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "5")
    for answer in reversed(started):
        assert client.ok("DELETE", f"/api/jobs/{answer.json()['id']}")["state"] == "cancelled"
    assert [path.name for path in folder.iterdir()] == ["tickets.purport"]
    client.ok("DELETE", f"/api/uploads/{uploads[0]}")


def test_a_cancelled_change_leaves_the_collection_free_and_as_it_was(client):
    before = client.ok("GET", TICKETS)
    job = client.ok("POST", f"{TICKETS}/recluster", json={"k": 2})
    assert client.ok("DELETE", f"/api/jobs/{job['id']}")["state"] == "cancelled"
    assert client.ok("GET", TICKETS) == before
    client.ok("POST", f"{TICKETS}/rename", json={"cluster": 0, "name": "Mine"})


def test_a_very_long_document_is_given_but_not_marked(client, monkeypatch):
    monkeypatch.setattr(limits, "MARKED_CHARACTERS", 10)
    for part, status in [("", 200), ("/marks", 413), ("/explanation", 413)]:
        assert client.get(f"{TICKETS}/document{part}?id=1001").status_code == status


def test_browsing_gives_what_the_library_gives(client, saved):
    def get(path, **values):
        return client.ok("GET", TICKETS + path, params=values)

    with purport.open(saved) as collection:
        first = collection.clusters[0]
        assert [each["name"] for each in get("")["clusters"]] == [
            each.name for each in collection.clusters
        ]
        page = get("/documents", cluster=0, start=1, n=2)
        assert page["total"] == first.size
        assert [each["excerpt"] for each in page["documents"]] == list(first.examples[1:3])
        counts = {each.concept: each.documents for each in collection.concepts(0)}
        assert {e["concept"]: e["documents"] for e in get("/clusters/0")["frequencies"]} == counts
        months = get("/breakdown", column="month", cluster=0)["values"]
        assert {e["value"]: e["documents"] for e in months} == collection.breakdown("month", 0)
        assert get("/document", id="1001")["columns"]["product"] == "app"
        assert get("/document/marks", id="1001")["sentences"][0]["frames"]
        assert get("/document/explanation", id="1001")["score"] == collection.explain("1001").score
        similar = [hit["id"] for hit in get("/document/similar", id="1001")]
        assert similar == [hit.id for hit in collection.similar("1001")]
        found = get("/search", q="refund", n=30, group=True)
        assert [hit["id"] for hit in found["hits"]] == [
            hit.id for hit in collection.search("refund", 30)
        ]
        grouped = sorted(at for group in found["groups"] for at in group["members"])
        assert grouped == list(range(len(found["hits"])))
        assert get("/map")["clusters"] == collection.labels.tolist()


def test_a_breakdown_sums_the_rare_values(client):
    found = client.ok("GET", f"{TICKETS}/breakdown", params={"column": "id"})
    assert len(found["values"]) + found["other_documents"] == 291


def test_each_edit_reaches_the_file_and_can_be_undone(client, folder):
    def state():
        return [client.ok("GET", TICKETS + path)["clusters"] for path in ("", "/map")]

    before = state()
    client.ok("POST", f"{TICKETS}/rename", json={"cluster": 0, "name": "Mine"})
    client.ok("POST", f"{TICKETS}/merge", json={"clusters": [1, 2]})
    parts = client.ok("POST", f"{TICKETS}/split", json={"cluster": 3, "k": 2})["clusters"]
    client.ok("POST", f"{TICKETS}/move", json={"ids": [1003], "cluster": parts[1]})
    assert client.ok("GET", f"{TICKETS}/map")["clusters"][2] == parts[1]
    client.finished(client.ok("POST", f"{TICKETS}/recluster", json={"k": 4, "force": True}))
    with purport.open(folder / "tickets.purport") as collection:
        assert len(collection.clusters) == 4
        kinds = [edit.kind for edit in collection.history]
    assert kinds == ["rename", "merge", "split", "move", "recluster"]
    for _ in kinds:
        client.ok("POST", f"{TICKETS}/undo")
    assert state() == before


def test_no_edit_is_lost_while_a_job_changes_the_same_collection(client, folder):
    upload = client.upload({"later.csv": LATER})
    job = client.ok("POST", f"{TICKETS}/documents", json={"upload": upload})

    def work(number):
        client.ok("GET", f"{TICKETS}/search", params={"q": "card"})
        client.ok("POST", f"{TICKETS}/rename", json={"cluster": number % 5, "name": f"n{number}"})

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, range(40)))
    assert client.finished(job)["message"].startswith("Added 2 of 2 documents.")
    with purport.open(folder / "tickets.purport") as collection:
        assert (len(collection), len(collection.history)) == (293, 41)


def test_downloads(client, tmp_path, tickets):
    table = client.get(f"{TICKETS}/table").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    assert [row["text"] for row in rows] == tickets
    assert all(row["cluster_name"] for row in rows)
    report = client.get(f"{TICKETS}/report")
    assert report.headers["content-disposition"] == "attachment; filename*=UTF-8''tickets.html"
    assert "291 documents" in report.text
    (tmp_path / "copy.purport").write_bytes(client.get(f"{TICKETS}/file").content)
    with purport.open(tmp_path / "copy.purport") as copy:
        assert len(copy) == 291


def test_a_server_started_on_a_file_offers_and_edits_only_that(serve, saved, tmp_path):
    file = tmp_path / "mine.purport"
    shutil.copy(saved, file)
    client = serve(file=file)
    assert [each["name"] for each in client.ok("GET", "/api/collections")] == ["mine"]
    assert client.get(TICKETS).status_code == 404
    assert client.delete("/api/collections/mine").status_code == 409
    client.ok("POST", "/api/collections/mine/rename", json={"cluster": 0, "name": "Mine"})
    with purport.open(file) as collection:
        assert collection.cluster(0).name == "Mine"


def test_a_damaged_collection_is_listed_and_can_be_deleted(client, folder):
    (folder / "broken.purport").write_text("not a collection")
    client.ok("DELETE", TICKETS)
    (listed,) = client.ok("GET", "/api/collections")
    assert "not a Purport collection" in listed["problem"]
    client.ok("DELETE", "/api/collections/broken")
    assert not list(folder.iterdir())


def test_a_name_keeps_its_vowel_signs_and_dots(client, tmp_path):
    for file, title in [("Papers v1.2 final/a.txt", "Papers v1.2 final"), ("v1.2.csv.gz", "v1.2")]:
        assert client.ok("GET", f"/api/uploads/{client.upload({file: 'x'})}")["title"] == title
    registry = Registry(tmp_path, None)
    for wanted, kept in [
        ("ग्राहकों की शिकायतें", "ग्राहकों की शिकायतें"),
        ("Papers v1.2 final", "Papers v1.2 final"),
        ("𠀀" * 60, "𠀀" * 55),
        ("..", "collection"),
    ]:
        with registry.draft() as draft:
            draft.touch()
            assert registry.keep(draft, wanted) == kept
        assert registry.path(kept).is_file()


def test_a_long_text_goes_into_a_workbook(client, folder):
    purport.cluster(["Cats purr. " * 4000], encoder=None).save(folder / "long.purport")
    answer = client.get("/api/collections/long/table?format=xlsx")
    cell = openpyxl.load_workbook(io.BytesIO(answer.content)).worksheets[0]["B2"].value
    assert cell.startswith("Cats purr.")
    assert "cut" in cell[-300:].lower()


def test_an_edit_whose_client_has_gone_is_rolled_back(client, monkeypatch):
    gone, rename = threading.Event(), purport.Collection.rename

    def slow(*arguments):
        rename(*arguments)
        gone.wait(60)

    before = client.ok("GET", TICKETS)["clusters"]
    monkeypatch.setattr(purport.Collection, "rename", slow)
    with pytest.raises(httpx.ReadTimeout):
        client.post(f"{TICKETS}/rename", json={"cluster": 0, "name": "Mine"}, timeout=0.5)
    client.ok("GET", "/api/jobs")
    gone.set()
    assert client.post(f"{TICKETS}/undo").status_code == 400
    assert client.ok("GET", TICKETS)["clusters"] == before


def test_a_slow_opening_holds_up_no_other_request(client, folder, saved, monkeypatch):
    shutil.copy(saved, folder / "old.purport")
    started, release, real = threading.Event(), threading.Event(), purport.open

    def slow(path):
        if path.stem == "old":
            started.set()
            assert release.wait(60)
        return real(path)

    monkeypatch.setattr(purport, "open", slow)
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(client.ok, "GET", "/api/collections/old")
        assert started.wait(60)
        assert [each["with_text"] for each in client.ok("GET", "/api/collections")] == [291, 291]
        client.ok("GET", TICKETS)
        release.set()
    assert opening.result()["documents"] == 291


def test_odd_ids_and_half_characters_come_back(client, folder):
    ids = ["../a/b?c#d", 2**62, "blank"]
    table = {"note": ["cut \ud83d", float("inf"), None]}
    collection = purport.cluster(
        ["Cats purr.", "Dogs bark.", ""], None, ids, encoder=None, table=table
    )
    collection.save(folder / "odd.purport")
    found = [client.ok("GET", "/api/collections/odd/document", params={"id": id}) for id in ids]
    assert [each["id"] for each in found] == list(map(str, ids))
    assert [each["columns"]["note"] for each in found] == ["cut \ud83d", "inf", ""]
    assert found[2]["cluster"] is None
    assert len(client.ok("GET", "/api/collections/odd/breakdown?column=note")["values"]) == 2


def test_bad_requests_are_explained(client):
    for method, path, body, status, words in [
        ("GET", "/clusters/999", None, 400, "no cluster 999"),
        ("GET", f"/clusters/{10**30}", None, 400, "no cluster"),
        ("GET", "/document?id=nope", None, 400, "no document"),
        ("GET", "/documents?n=100000", None, 400, "query.n"),
        ("GET", "/breakdown?column=moth", None, 400, "Did you mean 'month'"),
        ("GET", "/table?format=doc", None, 400, "no format"),
        ("POST", "/rename", {"cluster": 0}, 400, "body.name"),
        ("POST", "/rename", {"cluster": 0, "name": "x" * 500}, 413, "at most 200"),
        ("POST", "/split", {"cluster": 0, "k": 5000}, 400, "Ask for at most"),
        ("POST", "/undo", None, 400, "no edit to undo"),
        ("POST", "/redo", None, 400, "no edit to redo"),
        ("POST", "/documents", {"upload": "nope"}, 404, "Send the files again"),
    ]:
        answer = client.request(method, TICKETS + path, json=body)
        assert answer.status_code == status, path
        assert set(answer.json()) - {"option"} == {"type", "message"}, path
        assert words in answer.json()["message"]
        assert not re.search("--|`show`|`purport", answer.json()["message"])


@pytest.mark.parametrize("text", ["\ud83d", "\0", "'\"; DROP TABLE texts; --", "😀 <b>"])
def test_no_string_is_an_unexpected_error(client, text):
    def post(path, **body):
        headers = {"Content-Type": "application/json"}
        return client.post(path, content=json.dumps(body), headers=headers).status_code

    assert post(f"{TICKETS}/rename", cluster=0, name=text) in (200, 400)
    assert post(f"{TICKETS}/move", cluster=0, ids=[text]) == 400
    assert post("/service/cluster", documents=[{"a": text}], parameters={"queryHint": text}) < 500
    for path in ("", "/report"):
        assert client.get(TICKETS + path).status_code == 200
