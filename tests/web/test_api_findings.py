"""Statements, trends, duplicates, filters and search, through the REST API."""

import csv
import io
import json
import time

import numpy as np
import pytest

import purport
from purport import files

SHOP = "/api/collections/shop"
NORTH = {"where": {"region": ["NORTH"]}, "since": "2025-Q3"}


def test_statements_are_labelled_by_a_job_and_come_with_their_quotes(client, folder):
    with purport.open(folder / "tickets.purport") as collection:
        collection.remove(collection.ids[0])  # The kept statements go with it.
    path = "/api/collections/tickets/statements"
    assert client.get(path, params={"cluster": 0}).status_code == 202
    found = client.awaited(path, cluster=0, quotes=2)["statements"]
    with purport.open(folder / "tickets.purport") as collection:
        expected = collection.statements(0)
        assert [(s["text"], s["size"]) for s in found] == [(s.text, s.size) for s in expected]
        for quote in found[0]["quotes"]:
            assert (
                quote["text"]
                == collection.document(quote["id"]).text[quote["start"] : quote["end"]]
            )


def test_statements_are_chosen_by_role_and_by_tone(client, shop):
    def texts(**values):
        return [
            s["text"] for s in client.awaited(f"{SHOP}/statements", n=200, **values)["statements"]
        ]

    expected = shop.statements(what="parcel", denied=True)
    assert expected and texts(what="parcel", denied=True) == [s.text for s in expected]
    negative = [s.text for s in shop.statements() if s.tone == "negative"]
    assert negative and texts(tone="negative") == negative


def test_a_sentence_is_counted_and_filters_other_lists(client, shop):
    says = "my parcel has not arrived"
    (expected,), (found,) = (
        shop.statements(says=says),
        client.awaited(f"{SHOP}/statements", says=says)["statements"],
    )
    assert (found["text"], found["size"], found["entailed"]) == (says, expected.size, True)
    listed = client.awaited(f"{SHOP}/documents", filter=json.dumps({"says": says}), n=200)
    assert {each["id"] for each in listed["documents"]} == set(expected.ids)
    refused = client.get(f"{SHOP}/statements", params={"says": says, "who": "I"})
    assert (refused.status_code, "not by both" in refused.json()["message"]) == (400, True)


def test_planted_changes_and_differences_are_found(client, shop):
    assert client.ok("GET", f"{SHOP}/columns") == {"dates": ["day"], "groups": ["region", "branch"]}
    series = client.awaited(f"{SHOP}/trends", per="quarter")["series"]
    assert [each["cluster"] for each in series if each["direction"] == "new"] == [1]
    differences = client.awaited(f"{SHOP}/differences", column="region")
    assert [(each["cluster"], each["value"]) for each in differences] == [(2, "north")]
    heat = client.awaited(f"{SHOP}/crosstab", column="region")
    assert dict(zip(heat["values"], heat["totals"], strict=True)) == shop.breakdown("region")
    found = client.awaited(f"{SHOP}/findings", date="day", by="region")
    assert (found["changes"][0]["kind"], found["changes"][0]["cluster"]) == ("new", 1)
    assert [each["cluster"] for each in found["differences"]] == [2]
    tones = client.awaited(f"{SHOP}/trends", of="tone")["series"]
    assert sum(each["size"] for each in tones) == len(shop)
    (first,) = client.awaited(f"{SHOP}/duplicates", n=1)["groups"]
    assert first["ids"] == list(shop.duplicates()[0])


def test_a_filter_applies_to_sizes_the_map_search_and_every_download(client, shop, tmp_path):
    def get(path, **values):
        answer = client.get(SHOP + path, params={"filter": json.dumps(NORTH), **values})
        assert answer.status_code == 200, answer.text
        return answer

    passing = [
        each
        for each in shop.documents()
        if each.columns["region"] == "north" and each.columns["day"] >= "2025-07"
    ]
    ids = [each.id for each in passing]
    sizes = {each["id"]: each["size"] for each in get("").json()["clusters"]}
    assert sizes == {c.id: sum(d.cluster == c.id for d in passing) for c in shop.clusters}
    assert get("/map").json()["ids"] == ids
    assert get("/documents").json()["total"] == len(ids)
    hits = {hit["id"] for hit in get("/search", q="refund").json()["hits"]}
    assert hits and hits <= set(ids)
    said = client.awaited(f"{SHOP}/statements", filter=json.dumps(NORTH), quotes=50)["statements"]
    quoted = {quote["id"] for each in said for quote in each["quotes"]}
    assert quoted and quoted <= set(ids)
    rows = csv.DictReader(io.StringIO(get("/table").content.decode("utf-8-sig"), newline=""))
    assert [row["text"] for row in rows] == [each.text for each in passing]
    assert f"{len(ids)} of {shop.with_text} documents" in get("/report").text
    (tmp_path / "part.purport").write_bytes(get("/file").content)
    with purport.open(tmp_path / "part.purport") as part:
        assert part.ids == ids
    assert b"xylophone" not in (tmp_path / "part.purport").read_bytes()


def test_a_bad_filter_is_explained(client, shop):
    for filter, words in [
        ("{", "not valid"),
        ('{"where": {"regoin": "north"}}', "Did you mean 'region'"),
        ('{"since": "soon"}', "soon"),
        ('{"were": {}}', "were"),
    ]:
        answer = client.get(SHOP, params={"filter": filter})
        assert (answer.status_code, words in answer.json()["message"]) == (400, True), answer.text


def test_search_tells_of_gibberish_typos_ids_and_copies(client, shop):
    def search(q):
        return client.ok("GET", f"{SHOP}/search", params={"q": q, "copies": False})

    assert not any(hit["matched"] for hit in search("zxqv wklp")["hits"])
    found = search("pasword")
    assert found["correction"] == "password"
    assert "password" in found["hits"][0]["passage"]
    assert search(" T-7 ")["document"]["id"] == "T-7"
    same = [
        hit
        for hit in search("where is my parcel")["hits"]
        if hit["passage"] == "Where is my parcel?"
    ]
    assert [hit["copies"] for hit in same] == [4]


def test_an_edit_leaves_the_rest_of_the_map_in_place(client, shop):
    def places():
        drawn = client.ok("GET", f"{SHOP}/map")
        return np.column_stack([drawn["x"], drawn["y"]])

    before, others = places(), shop.labels < 12
    client.ok("POST", f"{SHOP}/merge", json={"clusters": [12, 13]})
    assert np.median(np.hypot(*(places() - before)[others].T)) < 0.03 * before.max()


@pytest.mark.parametrize("detail", ["broad", "fine"])
def test_every_list_follows_the_filter_and_the_level_and_can_be_downloaded(client, shop, detail):
    part, revision = shop.select(**NORTH, detail=detail), shop.revision
    node = max(part.clusters, key=lambda each: each.size).id
    for path, values, result in [
        ("/documents", {"cluster": node}, part.documents(node)),
        ("/passages", {"cluster": node}, part.passages(node)),
        ("/breakdown", {"column": "branch"}, part.breakdown("branch")),
        ("/search", {"q": "refund"}, part.search("refund")),
        ("/document/similar", {"id": part[0]}, part.similar(part[0])),
        ("/statements", {}, part.statements()),
        ("/statements", {"what": "parcel"}, part.statements(what="parcel")),
        ("/duplicates", {}, part.duplicates()),
        ("/findings", {"date": "day"}, part.findings(date="day")),
        ("/trends", {}, part.trends()),
        ("/differences", {}, part.differences()),
        ("/crosstab", {"of": "tone"}, part.crosstab(of="tone")),
        ("", {}, part),
    ]:
        asked = {"filter": json.dumps(NORTH), "detail": detail, **values}
        while (answer := client.get(f"{SHOP}{path}/table", params=asked)).status_code == 202:
            client.finished(answer.json())
        assert answer.content == files.to_bytes(result.to_table(), "csv"), path
    asked = {"filter": json.dumps(NORTH), "detail": detail}
    assert client.awaited(f"{SHOP}/trends", **asked)["totals"] == list(part.trends().totals)
    book = client.get(f"{SHOP}/codebook", params=asked).content
    assert book == files.to_bytes(part.codebook(), "csv")
    assert shop.revision == revision


def test_long_work_ends_while_another_client_keeps_renaming(client):
    path = "/api/collections/tickets"
    for listed in ("statements", "duplicates", "findings"):
        for turn in range(600):
            client.ok("POST", f"{path}/rename", json={"cluster": 0, "name": f"{listed} {turn}"})
            if (answer := client.get(f"{path}/{listed}")).status_code != 202:
                break
            time.sleep(0.05)
        assert answer.status_code == 200, answer.text
    assert answer.json()["subjects"][0]["name"] == f"findings {turn}"
