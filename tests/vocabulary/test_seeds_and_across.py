"""`seeds` and `across`."""

import json

import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score as ami

import purport
from purport.errors import InputError

FIRMS = ["Wells Fargo", "Bank of America", "Zentrabank"]


@pytest.fixture(scope="module")
def texts(tickets):
    return list(dict.fromkeys(filter(None, tickets)))[:240]


@pytest.fixture(scope="module")
def branded(texts):
    firms = [FIRMS[at] for at in np.random.default_rng(0).integers(3, size=len(texts))]
    return [
        f"{firm}: {text} Thanks, {firm}." for firm, text in zip(firms, texts, strict=True)
    ], firms


def names_of(collection):
    return [each.name for each in collection.clusters]


@pytest.mark.parametrize("unit", ["document", "sentence"])
@pytest.mark.parametrize("k", [None, 2, 9])
def test_a_seed_that_is_found_is_a_cluster(texts, unit, k):
    c = purport.cluster([*texts, "n/a", ""], k, unit=unit, seeds=["Passwords", "volcanoes"])
    assert c.unmet_seeds == ["volcanoes"]
    assert names_of(c)[-1] == "no answer"
    assert k is None or len(c.clusters) == k + 1
    holders = [at for at, text in enumerate(texts) if "password" in text.lower()]
    inside = [c.cluster("Passwords").id in [m.cluster for m in c.memberships(at)] for at in holders]
    assert np.mean(inside) > 0.8


def test_a_seed_is_not_found_by_its_last_word_alone(tickets):
    c = purport.cluster(tickets, seeds=["mortgage payments", "late delivery"])
    assert c.unmet_seeds == ["mortgage payments"]


def test_a_seed_s_name_is_the_user_s_own(texts):
    c = purport.cluster(texts, seeds="Passwords, passwords,", namer=lambda each: f"c{each.id}")
    assert c.settings.seeds == ("Passwords",)
    c.remove([each.id for each in c.documents("Passwords", n=5)])
    assert "Passwords" in names_of(c)


@pytest.mark.parametrize("options", [{"detail": "broad"}, {"detail": "fine"}, {"k": 3}])
def test_a_seed_s_cluster_stays_whole_when_all_are_drawn_anew(texts, options):
    c = purport.cluster(texts, seeds=["Passwords", "billing"])
    c.add(["I forgot my password again today"])
    before = {name: c.labels == c.cluster(name).id for name in c.settings.seeds}
    assert before["Passwords"][-1]
    c.recluster(**options)
    for name, members in before.items():
        np.testing.assert_array_equal(c.labels == c.cluster(name).id, members)


def test_without_an_encoder_a_seed_in_german_needs_a_word_of_the_texts():
    given = [f"Das Paket {n} ist nicht angekommen. Ich warte auf die Rechnung." for n in range(6)]
    c = purport.cluster(given, encoder=None, seeds=["Vulkane", "Paket"], unit="sentence")
    assert c.unmet_seeds == ["Vulkane"]


def test_seeds_that_are_not_found_change_nothing(texts):
    seeded = purport.cluster(texts, 6, seeds=["volcanoes"])
    assert seeded.labels.tolist() == purport.cluster(texts, 6).labels.tolist()


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_seeds_leave_k_as_it_is_among_few_texts(texts, count):
    assert len(purport.cluster(texts[:count], count, seeds=[texts[0][:40]]).clusters) == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 1, "seeds": ["a", "b"]}, "as there are seeds"),
        ({"seeds": [1]}, "a list of names"),
        ({"seeds": ["a"], "algorithm": "ward"}, "Leave the seeds out"),
        ({"across": "firm"}, "without a table"),
        ({"across": "frim", "table": {"firm": [1, 2]}}, "Did you mean 'firm'"),
        ({"across": [1]}, "1 value for 2 texts"),
    ],
)
def test_what_cannot_be_used_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        purport.cluster(["My parcel is late", "Reset my password"], **options)


@pytest.mark.parametrize("unit", ["document", "sentence"])
@pytest.mark.parametrize("coded", [False, True])
def test_the_firms_decide_and_name_no_cluster(texts, branded, unit, coded):
    given, firms = branded
    values = [FIRMS.index(firm) for firm in firms] if coded else firms
    c = purport.cluster([*given, "n/a"], 6, unit=unit, table={"F": [*values, None]}, across="f")
    assert ami(c.labels[:-1], firms) < 0.03
    assert ami(c.labels[:-1], purport.cluster(texts, 6, unit=unit).labels) > 0.6
    c.split(0, 2)
    said = " ".join(word for each in c.clusters for word in (each.name, *each.concepts)).lower()
    assert not any(word in said for word in ("fargo", "america", "zentrabank"))
    assert all("Zentrabank" in hit.passage for hit in c.search("zentrabank", 5))


def test_new_rows_are_treated_alike(texts, branded, tmp_path):
    purport.cluster(branded[0], 6, across=branded[1]).save(tmp_path / "x.purport")
    with purport.open(tmp_path / "x.purport") as c:
        placed = [c.place([f"{firm}: {text}" for text in texts[:20]]) for firm in FIRMS[::2]]
        np.testing.assert_array_equal(*placed)
        new = [f"Nordlicht Credit: {text} Nordlicht Credit" for text in texts[:60]]
        added = c.add(new, table={"across": ["NC"] * 60})
        assert "nordlicht credit" in c.settings.masked
        assert not added.new_clusters
        assert np.mean(added.labels == c.labels[:60]) > 0.9


def test_a_value_is_erased_from_embeddings_too(texts, hashing):
    firms = np.arange(len(texts)) % 3
    matrix = hashing().encode(texts) + 40 * np.eye(24)[firms]
    assert ami(purport.cluster(texts, 3, embeddings=matrix).labels, firms) > 0.9
    c = purport.cluster(texts, 3, embeddings=matrix, across=firms)
    assert ami(c.labels, firms) < 0.03
    before = c.points().vectors
    c.refresh()
    np.testing.assert_array_equal(c.points().vectors, before)
    assert c.explain(0).score == pytest.approx(c.scores[0], abs=0.01)


def test_a_column_that_tells_nothing_changes_nothing(texts):
    c = purport.cluster(texts, 6, across=np.arange(len(texts)) % 12)
    assert c.labels.tolist() == purport.cluster(texts, 6).labels.tolist()


def test_the_command_tells_of_both(run, branded, tmp_path):
    purport.files.write(
        purport.files.Table({"text": branded[0], "firm": branded[1]}), tmp_path / "t.csv"
    )
    done = run("cluster", "t.csv", "--seeds", "Passwords,volcanoes", "--across", "firm", "--json")
    assert "No cluster was found for these seeds: volcanoes" in done.stderr
    assert "bank of america" in done.stderr
    assert json.loads(done.stdout)["unmet_seeds"] == ["volcanoes"]
