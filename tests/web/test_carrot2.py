import re

import pytest

from purport.errors import InputError
from purport.web import limits
from purport.web.dictionaries import Dictionary, listed


@pytest.fixture
def cluster(client, tickets):
    def cluster(**parameters):
        documents = [{"title": text} for text in tickets[:80]]
        body = {"algorithm": "Lingo", "parameters": parameters, "documents": documents}
        return client.ok("POST", "/service/cluster", json=body)["clusters"]

    return cluster


def labels(clusters):
    return [label for each in clusters for label in each["labels"]]


def test_carrot2s_own_requests_work(client, public_data):
    for name, count in [("cluster-request", 3), ("cluster-request-dictionaries", 4)]:
        body = (public_data / "carrot2" / f"{name}.json").read_bytes()
        headers = {"Content-Type": "text/json"}
        clusters = client.ok("POST", "/service/cluster", content=body, headers=headers)["clusters"]
        assert sorted(at for each in clusters for at in each["documents"]) == list(range(count))
        assert "foo bar" not in labels(clusters)


def test_the_answer_has_carrot2s_form(cluster):
    clusters = cluster(preprocessing={"wordDfThreshold": 2})
    assert sorted(at for each in clusters for at in each["documents"]) == list(range(80))
    assert all(set(each) == {"labels", "documents", "clusters", "score"} for each in clusters)


@pytest.mark.parametrize(
    "parameters", [{}, {"queryHint": "love"}, {"queryHint": "love", "clusterCount": 10**30}]
)
def test_documents_that_say_only_the_query_are_one_cluster(client, parameters):
    titles = ["Love it!", "love it", "We love this", "LOVE", "Love the sound", "Love the alarm"]
    body = {"parameters": parameters, "documents": [{"title": title} for title in titles]}
    first = client.ok("POST", "/service/cluster", json=body)["clusters"][0]
    assert (first["labels"][0].lower(), first["documents"]) == ("love", [0, 1, 2, 3])


def test_parameters_have_their_effect(cluster):
    assert len(cluster(clusterCount=3)) == 3
    assert len(cluster(desiredClusterCount=2)) == 2
    plain = cluster()
    assert len(cluster(desiredClusterCount=len(plain) + 5)) == len(plain) + 5
    assert len(cluster(desiredClusterCount=100)) == 41
    assert len(cluster(maxClusters=3)) == len(cluster(maxClusters=3, clusterCount=9)) == 3
    assert cluster(maxClusters=70) == plain
    label = labels(plain)[0]
    word = label.split()[0].lower()
    for parameters in (
        {"queryHint": word},
        {"dictionaries": {"wordFilters": [{"exact": [word]}]}},
        {"dictionaries": {"wordFilters": [{"regexp": [f"{word[:-1]}."]}]}},
    ):
        assert word not in " ".join(labels(cluster(**parameters))).lower().split()
    renamed = cluster(dictionaries={"labelFilters": [{"exact": [label]}]})
    assert label not in labels(renamed)
    assert [each["documents"] for each in renamed] == [each["documents"] for each in plain]


def test_label_filters_apply_to_each_phrase_of_a_joined_label(cluster):
    plain = labels(cluster(clusterCount=4))
    at, joined = next(each for each in enumerate(plain) if " & " in each[1])
    first, second, *_ = re.split(", | & ", joined)
    for entry in ({"exact": [first]}, {"glob": [first]}, {"regexp": [f"^{first}$"]}):
        assert labels(cluster(clusterCount=4, dictionaries={"labelFilters": [entry]}))[at] == second


@pytest.mark.parametrize("value", ["", "true", "YES", "on", "enabled", "off", "no", "false", "1"])
def test_flags_are_read_as_carrot2_reads_them(client, value):
    answer = client.post(f"/service/cluster?indent={value}&serviceInfo={value}", json={})
    on = value not in ("off", "no", "false", "1")
    assert ("\n" in answer.text, "serviceInfo" in answer.json()) == (on, on)


def test_templates_flags_and_empty_requests(client):
    offered = client.ok("GET", "/service/list")
    assert all("English" in languages for languages in offered["algorithms"].values())
    for template in offered["templates"]:
        assert client.ok("POST", f"/service/cluster?template={template}", json={}) == {
            "clusters": []
        }
    documents = [{}, {"title": None, "tags": ["purring cats", "kittens"]}]
    answer = client.post("/service/cluster?indent&serviceInfo", json={"documents": documents})
    assert answer.text.startswith('{\n  "clusters"')
    assert answer.json()["clusters"][0]["documents"] == [1]
    assert set(answer.json()["serviceInfo"]) == {
        "clusteringTimeMillis",
        "requestHandlingTimeMillis",
    }


def test_errors_have_carrot2s_form(client, monkeypatch):
    for query, body in [
        ("", "{"),
        ("", "[" * 100_000),
        ("", "[]"),
        ("", '{"algorithm": "Lingo4G"}'),
        ("", '{"documents": ["text"]}'),
        ("", '{"documents": [{"a": {"b": "c"}}]}'),
        ("", '{"parameters": {"clusterCount": 0}}'),
        ("?template=none", "{}"),
    ]:
        answer = client.post(f"/service/cluster{query}", content=body)
        assert (answer.status_code, answer.json()["type"]) == (400, "BAD_REQUEST"), body[:50]
    monkeypatch.setattr(limits, "CARROT2_DOCUMENTS", 1)
    for answer, status in [
        (client.post("/service/cluster", json={"documents": [{}, {}]}), 413),
        (client.get("/service/cluster"), 405),
        (client.get("/service/none"), 404),
    ]:
        assert (answer.status_code, answer.json()["type"]) == (status, "BAD_REQUEST")


@pytest.mark.parametrize(
    ("kind", "entry", "expected"),
    [
        ("exact", "Web Site", {"web site"}),
        ("regexp", "(?).+[0-9]{2}", {"route 66"}),
        ("regexp", "^Web S", {"web site"}),
        ("regexp", "eb ?si", {"web site", "official web site", "website"}),
        ("glob", "web", set()),
        ("regexp", r"(?U)\Qc++\E\x{20}\p{Alpha}+", {"c++ code"}),
        ("glob", "* SITE", {"web site", "official web site", "site"}),
        ("glob", "? site", {"web site"}),
        ("glob", "+ web *", {"official web site"}),
        ("glob", '"SITE"', set()),
    ],
)
def test_dictionaries(kind, entry, expected):
    texts = ["web site", "official web site", "site", "website", "route 66", "c++ code"]
    assert listed([Dictionary(**{kind: [entry]})], texts, capitalised=True) == expected


def test_words_are_filtered_in_lower_case():
    assert listed([Dictionary(regexp=["[A-Z]", "ing"])], ["cat", "kingdom"]) == {"kingdom"}


@pytest.mark.parametrize(
    ("pattern", "words"),
    [("(a|aa)+(?=b)", "Simplify"), ("((a{999}){999}){999}", "Simplify"), ("(", "cannot be read")],
)
def test_a_pattern_cannot_stall_the_server(pattern, words):
    with pytest.raises(InputError, match=words):
        listed([Dictionary(regexp=[pattern])], ["a" * 80])


def test_a_first_try_is_answered_with_its_fix(client):
    for answer, status, fix in [
        (client.post("/service/cluster", json={"docs": [{"title": "a"}]}), 400, '"documents"'),
        (client.post("/service/cluster", json=[{"title": "a"}]), 400, "JSON object"),
        (client.get("/service/cluster"), 405, "/docs"),
        (client.post("/dcs/rest"), 404, "/docs"),
    ]:
        assert answer.status_code == status
        assert fix in answer.json()["message"]


def test_the_language_decides_the_function_words(client):
    titles = [
        "Das Paket ist weg",
        "Das Paket kam spät",
        "Die Rechnung ist da",
        "Die Rechnung fehlt",
    ]

    def grouped(language):
        body = {"language": language, "documents": [{"title": title} for title in titles]}
        return client.post("/service/cluster", json=body | {"parameters": {"clusterCount": 2}})

    assert sorted(labels(grouped("German").json()["clusters"])) == ["Paket", "Rechnung"]
    assert grouped("Klingon").status_code == 400


def test_the_language_takes_effect_and_only_listed_ones_are_taken(client):
    openings = ("dass er allerdings auch", "weil sie jedoch nicht")
    texts = [f"{words} {noun}" for noun in ("Katze", "Fahrrad") for words in openings] * 2

    def ask(language):
        body = {"language": language, "documents": [{"title": text} for text in texts]}
        return client.post("/service/cluster", json=body | {"parameters": {"clusterCount": 2}})

    listed = client.ok("GET", "/service/list")["algorithms"]["Lingo"]
    assert {"German", "Chinese-Simplified"} <= set(listed)
    assert sorted(labels(ask("German").json()["clusters"])) == ["Fahrrad", "Katze"]
    assert "Katze" not in labels(ask("English").json()["clusters"])
    assert ask("Klingon").status_code == 400
