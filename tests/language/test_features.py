"""Each feature on collections that are not in English, with the real multilingual encoder."""

import os

import pytest

import purport

SUBJECTS = [0] * 4 + [1] * 4 + [2] * 4
pytestmark = pytest.mark.usefixtures("multilingual")


def same_groups(labels, truth):
    return len(set(zip(labels, truth, strict=True))) == len(set(labels)) == len(set(truth))


@pytest.fixture
def mixed(said):
    return said["en"] + said["de"] + said["zh"]


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("de", ["Paket", "Passwort", "Rechnung"]),
        ("es", ["paquete", "contraseña", "tarjeta de crédito"]),
        ("ru", ["посылка", "пароль", "деньги"]),
        ("zh", ["包裹", "密码", "发票"]),
    ],
)
def test_clusters_are_subjects_with_names_in_their_language(said, code, names):
    c = purport.cluster(said[code], 3)
    assert same_groups(c.labels, SUBJECTS)
    found = {each.id: each.name for each in c.clusters}
    assert all(name in found[label] for name, label in zip(names, c.labels[::4], strict=True))


def test_languages_meet_and_the_commonest_names_the_cluster(said):
    c = purport.cluster(said["de"] + said["zh"][::2] + said["en"][::2], 3)
    assert same_groups(c.labels, SUBJECTS + SUBJECTS[::2] * 2)
    assert sorted(each.name.split()[0] for each in c.clusters) == ["Paket", "Passwort", "Rechnung"]


def test_a_saved_collection_searches_explains_and_adds(said, tmp_path):
    purport.cluster(said["de"], 3).save(tmp_path / "de.purport")
    with purport.open(tmp_path / "de.purport") as c:
        assert (c.settings.language, c.settings.encoder) == ("de", "multilingual")
        assert {hit.id for hit in c.search("Rechnungen", 4)} == {8, 9, 10, 11}
        for query in ("forgot my password", "忘记密码", "пароль"):
            assert c.search(query, 1)[0].id in range(4, 8)
        why = c.explain(0)
        assert why.concepts[0].concept == "Paket"
        assert why.links == ()
        assert sum(why.views.values()) == pytest.approx(why.score, abs=1e-3)
        c.add(["Mi paquete no ha llegado", "Die Rechnung stimmt nicht"])
        assert c.labels[-2:].tolist() == c.labels[[0, 8]].tolist()


def test_part_of_a_chinese_word_is_found(said):
    hit = purport.cluster(said["zh"], 3, encoder=None).search("快递", 1)[0]
    assert (hit.id, [hit.passage[a:b] for a, b in hit.marks]) == (3, ["快递"])


def test_english_class_names_serve_any_language(mixed):
    classes = ["parcel delivery", "password", "invoice"]
    assert purport.classify(mixed, classes) == [classes[at] for at in SUBJECTS * 3]


def test_result_groups(said):
    groups = purport.group_results(said["ru"], k=3)
    assert sorted(group.members[0] for group in groups) == [0, 4, 8]


@pytest.mark.parametrize("method", ["tfidf", "concepts", "synonyms-hypernyms", "related-path"])
def test_the_published_methods_go_by_stems(said, method):
    c = purport.cluster(said["de"], 3, method=method)
    assert c.labels[2] == c.labels[0] != c.labels[4]  # "Pakete", "Paket" and "Passwort"


def test_workers_give_the_same_clusters(mixed):
    pytest.importorskip("distributed")
    alone, shared = purport.cluster(mixed, 3), purport.cluster(mixed, 3, workers=2)
    assert alone.scores.tolist() == shared.scores.tolist()


def test_offline_the_error_names_the_ways_out_and_they_work(said, run, tmp_path):
    (tmp_path / "de.txt").write_text("\n".join(said["de"]), encoding="utf-8")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    error = " ".join(run("cluster", "de.txt", code=2, env=offline).stderr.split())
    assert "--encoder none" in error
    assert "folder" in error
    result = run("cluster", "de.txt", "-k", 3, "--encoder", "none", env=offline)
    assert "Passwort" in result.stdout
    assert "Read as German. Roles and WordNet" in result.stderr


def test_a_name_is_in_the_nominative_if_a_document_has_that():
    texts = ["Жду посылку", "Верните посылку", "Потеряли посылку", "Где моя посылка"]
    assert purport.cluster(texts, 1, language="ru").clusters[0].name == "посылка"


def test_no_name_affirms_what_the_documents_deny():
    texts = [f"{thing} no funciona" for thing in ("La app", "Mi app", "La web", "El botón")]
    assert "funciona" not in purport.cluster(texts, 1, language="es").clusters[0].name
