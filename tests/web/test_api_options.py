"""Units, levels, languages, the user's own knowledge and code books, through the REST API."""

import csv
import io

import purport
from purport import files

TICKETS = "/api/collections/tickets"
GERMAN = [
    "Mein Paket ist nicht angekommen, und ich warte seit zwei Wochen.",
    "Wo ist mein Paket? Es wurde nicht geliefert.",
    "Ich habe mein Passwort vergessen und kann mich nicht anmelden.",
    "Das Passwort wird nicht angenommen, obwohl es richtig ist.",
]


def clustered(client, contents, **options):
    body = {"upload": client.upload(contents), **options}
    return client.finished(client.ok("POST", "/api/collections", json=body))


def test_the_options_of_a_new_collection_reach_it(client, folder, tickets_file):
    terms = client.upload({"terms.csv": "term,synonyms,parent\nparcel,package,consignment\n"})
    options = {"unit": "sentence", "detail": "broad", "across": "product", "vocabulary": terms}
    seeds = ["refund", "volcanoes"]
    job = clustered(client, {"a.csv": tickets_file.read_bytes()}, seeds=seeds, **options)
    assert job["notes"][0] == "No cluster was found for these subjects: volcanoes."
    with purport.open(folder / "a.purport") as made:
        assert (made.unit, made.detail, made.settings.across) == ("sentence", "broad", "product")
        assert made.cluster("refund").size > 10
        hit = made.search("consignment", 1)[0]
        assert hit.passage[slice(*hit.marks[0])].lower().startswith(("parcel", "package"))


def test_a_vocabulary_is_only_ever_what_was_sent(client, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "own.csv").write_text("term\nparcel\n")
    body = {
        "upload": client.upload({"a.txt": "Cats purr."}),
        "vocabulary": str(tmp_path / "own.csv"),
    }
    assert client.post("/api/collections", json=body).status_code == 404
    body["vocabulary"] = client.upload({"~/own.csv": "word,kind\ncat,pet\n"})
    job = client.finished(client.ok("POST", "/api/collections", json=body))
    assert job["message"].startswith("Cannot read the vocabulary ~/own.csv: it has no column")


def test_a_collection_moves_between_levels_and_names_come_back(client):
    def level(detail):
        done = client.ok("POST", f"{TICKETS}/detail", json={"detail": detail})
        found = client.ok("GET", TICKETS)
        assert found["detail"] == detail
        return done["summary"], [each["name"] for each in found["clusters"]]

    _, fine = level("fine")
    smallest = client.ok("GET", TICKETS)["clusters"][-1]["id"]
    client.ok("POST", f"{TICKETS}/rename", json={"cluster": smallest, "name": "Mine"})
    summary, broad = level("broad")
    assert len(broad) < len(fine)
    assert "Mine" not in broad and "broad level" in summary
    assert "Mine" in level("fine")[1]
    assert client.post(f"{TICKETS}/detail", json={"detail": "finest"}).status_code == 400


def test_the_language_is_previewed_chosen_and_a_column(client):
    english = [f"My parcel has not come, and I have waited for {n} weeks." for n in range(2, 5)]
    contents = {"a.csv": files.to_bytes(files.Table({"text": GERMAN + english}), "csv")}
    preview = client.ok("POST", f"/api/uploads/{client.upload(contents)}/preview")
    assert preview["languages"] == ["de", "en"]
    assert clustered(client, contents, language="de,en")["state"] == "done"
    made = client.ok("GET", "/api/collections/a")
    assert made["note"].startswith("Read as German and English.")
    assert made["columns"][-1] == "language"
    assert client.ok("GET", "/api/collections/a/columns")["groups"] == ["language"]
    german = client.ok("GET", '/api/collections/a?filter={"where": {"language": "de"}}')
    assert german["with_text"] == len(GERMAN)
    values = client.ok("GET", "/api/collections/a/breakdown?column=language")["values"]
    assert [each["documents"] for each in values] == [4, 3]


def test_one_passage_moves_and_starts_a_cluster(client, survey):
    path = "/api/collections/survey"
    id = next(id for id in survey.ids if len({m.cluster for m in survey.memberships(id)}) > 1)
    *others, last = client.ok("GET", f"{path}/document?id={id}")["memberships"]
    body = {"ids": [id], "at": [last["start"]], "name": "Mine"}
    (new,) = client.ok("POST", f"{path}/clusters", json=body)["clusters"]
    assert [m.cluster for m in survey.memberships(id)] == [*(m["cluster"] for m in others), new]
    (listed,) = client.ok("GET", f"{path}/documents?cluster={new}")["documents"]
    assert listed["excerpt"] == survey.document(id).text[last["start"] : last["end"]]


def test_a_code_book_codes_a_file_and_a_bad_one_names_its_row(client):
    texts = "text,n\nMy parcel never came,1\nn/a,2\nI forgot my password. My parcel is late.,3\n"
    path = f"/api/uploads/{client.upload({'later.csv': texts})}/codes"

    def coded(book):
        body = {"codebook": client.upload({"codes.csv": book}), "multi": True, "text": ["text"]}
        return client.finished(client.ok("POST", path, json=body))

    assert "row 3" in coded("code,description\nA,parcel\n,password\n")["message"].lower()
    assert client.get(path).status_code == 404
    assert coded("code,description\nA,parcel\nB,password\n")["message"] == "Coded 2 documents."
    table = client.get(f"{path}/table?wide=true").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    assert [set(row["predicted"].split("; ")) for row in rows] == [{"A"}, {""}, {"A", "B"}]
