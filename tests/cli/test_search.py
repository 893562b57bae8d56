import json

import pytest

import purport

HOSTILE = "Turntable \x1b[31mwobbles\x1b[0m at -5 degrees \u202e and\nthen stops."


@pytest.fixture(scope="module")
def saved(tickets, tmp_path_factory):
    path = tmp_path_factory.mktemp("search") / "tickets.purport"
    texts = [*tickets[:120], HOSTILE]
    purport.cluster(texts, ids=[*range(120), "odd"], encoder=None).save(path)
    return path


def test_search_shows_marked_passages_as_plain_text(run, saved):
    lines = run("search", saved, "-5 degrees turntables", "-n2").stdout.splitlines()
    assert lines[0] == "2 hits"
    assert lines[2].startswith("odd | ")
    assert lines[3].strip() == (
        "[Turntable] \ufffd[31mwobbles\ufffd[0m at -[5 degrees] \ufffd and then stops."
    )


def test_search_as_json_in_one_cluster(run, saved):
    result = run("search", saved, "order", "--cluster", "1", "-n", "3", "--json")
    with purport.open(saved) as collection:
        expected = collection.search("order", 3, cluster=1)
    hits = json.loads(result.stdout)["hits"]
    assert [(hit["id"], hit["cluster"]) for hit in hits] == [(hit.id, 1) for hit in expected]


def test_search_in_groups(run, saved):
    result = json.loads(run("search", saved, "order", "--group", "--json").stdout)
    members = sorted(member for group in result["groups"] for member in group["members"])
    assert members == list(range(len(result["hits"])))
    assert len(members) > 10
    assert result["groups"][0]["name"] in run("search", saved, "order", "--group").stdout


def test_a_query_that_finds_nothing_is_no_error(run, saved):
    assert run("search", saved, "*", "--group").stdout == "0 hits in 0 groups\n"


def test_similar(run, saved):
    hits = json.loads(run("similar", saved, "3", "-n", "4", "--json").stdout)["hits"]
    assert len(hits) == 4
    assert 3 not in [hit["id"] for hit in hits]
    assert "nobody" in run("similar", saved, "nobody", code=2).stderr


def test_search_tells_of_a_correction_of_copies_and_of_no_match(run, tickets, tmp_path):
    path = tmp_path / "copies.purport"
    texts = [*["My password was stolen."] * 12, *tickets[:60]]
    purport.cluster(texts, encoder=None).save(path)
    shown = run("search", path, "stolen pasword").stdout
    assert shown.startswith("Searched for: stolen password\n10 hits")
    assert shown.count("was [stolen]") == 1
    assert "and 11 others with this text" in shown
    marked = ["only near in meaning" in line for line in shown.splitlines() if " | " in line]
    hits = purport.open(path).search("stolen pasword", copies=False)
    assert marked == [not hit.matched for hit in hits]
    assert "No document searched has these words" in run("search", path, "xqzvk wrtpl").stdout
