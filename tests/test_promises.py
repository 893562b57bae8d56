"""What always holds, for every method and algorithm where it applies."""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import unicodedata
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import purport
from purport.clustering.algorithms import ALGORITHMS
from purport.encoder.sources import BUNDLED_FOLDER
from purport.language import ENGLISH
from purport.vectors.methods import METHODS

BY_ORDER = ("single-pass", "knn")
DEFAULT = {"default": {}, "no-encoder": {"encoder": None}}
EVERY = (
    DEFAULT
    | {method: {"method": method} for method in METHODS if method != "meaning"}
    | {algorithm: {"algorithm": algorithm} for algorithm in ALGORITHMS if algorithm != "graph"}
)
ANY_ORDER = {name: options for name, options in EVERY.items() if name not in BY_ORDER}

FOOTERS = [
    "This message and any attachments are confidential and meant only for the named recipient. "
    "If it reached you in error, notify the sender and destroy every copy. Opinions expressed "
    "here belong to the author and bind no employer. Our offices accept no liability for viruses.",
    "Sent from my tablet while sailing. Think of the forests before printing this page. "
    "Proud sponsor of the regional chess league, the harbour regatta and the youth orchestra.",
]


def over(table):
    return pytest.mark.parametrize("options", table.values(), ids=table)


def agreement(one, other):
    return adjusted_rand_score(one, other)


def words_in(text):
    return re.findall(r"\w+", text.lower())


@pytest.fixture(scope="module")
def texts(tickets):
    return tickets[:120]


@pytest.fixture(scope="module")
def clustered(texts):
    @cache
    def clustered(**options):
        return purport.cluster(texts, **options)

    return clustered


# 1. Every document with text gets a cluster.


@over(EVERY)
def test_only_an_empty_text_has_no_cluster(options, texts):
    odd = ["?!", "a", "the of and", "42", "👍", "x" * 5000, "\x00", "\ud800"]
    empty = [None, "", " \n\t", float("nan"), pd.NA]
    collection = purport.cluster(empty + odd + texts[:20], **options)
    assert list(collection.labels[: len(empty)]) == [-1] * len(empty)
    sizes = Counter(collection.labels[len(empty) :].tolist())
    assert sizes == {cluster.id: cluster.size for cluster in collection.clusters}


@pytest.mark.parametrize("kind", [tuple, iter, np.array, pd.Series, pl.Series])
def test_texts_are_any_iterable_of_strings(kind, texts, clustered):
    assert list(purport.cluster(kind(texts)).labels) == list(clustered().labels)


@settings(max_examples=25)
@given(st.lists(st.text(max_size=30) | st.sampled_from(["card lost", "late parcel"]), max_size=9))
def test_any_texts_at_all_are_clustered_and_named(some):
    some = [*some, "One has text."]
    collection = purport.cluster(some)
    assert [label >= 0 for label in collection.labels] == [bool(text.strip()) for text in some]
    names = [cluster.name for cluster in collection.clusters]
    assert all(names)
    assert len(set(names)) == len(names)


# 2. The same documents and seed give the same clusters.


@over(ANY_ORDER)
def test_order_changes_nothing(options, texts, clustered):
    order = np.random.default_rng(1).permutation(len(texts))
    shuffled = purport.cluster([texts[at] for at in order], **options)
    assert list(shuffled.labels) == list(clustered(**options).labels[order])
    assert shuffled.clusters == clustered(**options).clusters


def test_batch_size_changes_nothing(texts, clustered, monkeypatch):
    expected = clustered()
    monkeypatch.setattr("purport.concepts.analysis.BATCH_SENTENCES", 7)
    monkeypatch.setattr("purport.vectors.default.views.BATCH_PASSAGES", 5)
    found = purport.cluster(texts)
    assert list(found.labels) == list(expected.labels)
    assert list(found.scores) == list(expected.scores)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs a way to limit the cores")
def test_the_number_of_cores_changes_nothing(tickets):
    # Enough documents for the randomised factoring and for several blocks of neighbours.
    many = [f"{one} {other}" for step in (1, 2) for one, other in zip(tickets, tickets[step:])]  # noqa: B905
    program = (
        "import json, os, sys; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "import purport; c = purport.cluster(json.load(sys.stdin));"
        "print(json.dumps([c.labels.tolist(), c.scores.tolist()]))"
    )
    alone = subprocess.run(
        [sys.executable, "-c", program], input=json.dumps(many), capture_output=True, text=True
    )
    together = purport.cluster(many)
    assert json.loads(alone.stdout) == [together.labels.tolist(), together.scores.tolist()]


def test_the_same_weights_give_the_same_clusters_by_name_and_by_path(texts, tmp_path):
    mixed = texts + FOREIGN["Russian"]
    by_path = purport.cluster(mixed, encoder=shutil.copytree(BUNDLED_FOLDER, tmp_path / "copy"))
    assert list(by_path.scores) == list(purport.cluster(mixed).scores)


def test_line_ends_and_composed_accents_change_nothing(texts):
    unix = [f"Café order\n\n{text}" if at % 9 == 0 else text for at, text in enumerate(texts)]
    other = [unicodedata.normalize("NFD", text.replace("\n", "\r\n")) for text in unix]
    assert list(purport.cluster(other).labels) == list(purport.cluster(unix).labels)


# 3. Identical texts share a cluster, and copies bend nothing.


@over(EVERY)
def test_a_thousand_copies_bend_nothing(options, texts, clustered):
    labels = purport.cluster(texts + [texts[3]] * 1000, **options).labels
    assert set(labels[len(texts) :]) == {labels[3]}
    assert agreement(labels[: len(texts)], clustered(**options).labels) == 1


# 4. `assign` gives a collection's own labels back.


@over(EVERY)
def test_assign_returns_the_labels(options, texts, clustered, tmp_path):
    collection = clustered(**options)
    assert list(collection.assign(texts)) == list(collection.labels)
    assert [collection.assign([text])[0] for text in texts[:10]] == list(collection.labels[:10])
    collection.save(tmp_path / "saved.purport")
    assert list(purport.open(tmp_path / "saved.purport").assign(texts)) == list(collection.labels)


@over(EVERY)
def test_assign_returns_the_labels_of_texts_that_it_cannot_look_up(options, texts, clustered):
    # A second space makes a new text of the same tokens, which must be embedded and voted on.
    collection, respaced = clustered(**options), [text.replace(" ", "  ", 1) for text in texts]
    assert not set(respaced) & set(texts)
    assert np.mean(collection.assign(respaced) == collection.labels) >= 0.9


@over(EVERY)
def test_new_texts_land_alike_together_and_alone(options, tickets, clustered):
    new, collection = [*tickets[-8:], None], clustered(**options)
    assert list(collection.assign(new)) == [collection.assign([text])[0] for text in new]


@over(DEFAULT)
@pytest.mark.parametrize("edit", ["{} Thanks in advance.", "Quick question for the team: {}"])
def test_a_copy_with_a_few_more_words_lands_with_its_original(options, edit, texts, clustered):
    collection = clustered(**options)
    assert np.mean(collection.assign(map(edit.format, texts)) == collection.labels) >= 0.95


# 5. One document, two or twenty.


@over(EVERY)
@pytest.mark.parametrize("count", [1, 2, 3, 20])
def test_few_documents_work(options, count, texts):
    collection = purport.cluster(texts[:count], **options)
    assert sum(cluster.size for cluster in collection.clusters) == count


@over(EVERY)
@pytest.mark.parametrize("few", [["word"] * 3, ["a", "I", "it is"], ["spam spam", "spam"]])
def test_documents_with_next_to_no_words_work(options, few):
    assert purport.cluster(few, **options).labels.min() == 0


@over(ANY_ORDER)
@pytest.mark.parametrize("k", [1, 5, 12])
def test_k_is_met_exactly(options, k, texts):
    assert len(set(purport.cluster([*texts[:9], "the", "of", "and"], k, **options).labels)) == k


@over(ANY_ORDER)
def test_k_above_the_distinct_texts_is_refused(options):
    with pytest.raises(purport.InputError, match=r"3 clusters are too many.* texts is 2"):
        purport.cluster(["lost card", "late parcel", "lost card", None], 3, **options)


# 6. A long document is judged by all of it, and boilerplate decides nothing.


@over(DEFAULT)
@pytest.mark.parametrize("layout", ["{text}\n\n{shared}", "{shared} {text}"])
def test_a_shared_footer_or_preamble_decides_and_names_nothing(options, layout, tickets):
    pick = random.Random(0)
    shared = [pick.choice([*FOOTERS, ""]) for _ in tickets]
    framed = [
        layout.format(text=one, shared=other) for one, other in zip(tickets, shared, strict=True)
    ]
    collection = purport.cluster(framed, 10, **options)
    assert agreement(collection.labels, shared) < 0.02
    assert agreement(collection.labels, purport.cluster(tickets, 10, **options).labels) > 0.75
    only_there = set(words_in(" ".join(FOOTERS))) - set(words_in(" ".join(tickets)))
    for cluster in collection.clusters:
        assert not only_there & set(words_in(" ".join([cluster.name, *cluster.concepts])))


def about(tickets, word):
    return [text for text in tickets if word in text.lower()]


@over(DEFAULT)
def test_the_subject_may_come_late(options, tickets):
    pick = random.Random(0)
    subjects = ["password", "refund", "subscription"] * 10
    documents = [
        " ".join(pick.sample(tickets, 5) + pick.sample(about(tickets, subject), 10))
        for subject in subjects
    ]
    assert agreement(purport.cluster(documents, 3, **options).labels, subjects) > 0.85


@over(DEFAULT)
def test_a_short_sentence_that_many_share_can_be_the_subject(options, tickets):
    subjects = ["I forgot my password.", "The parcel is late."] * 8
    remarks = zip(
        "kitchen uncle bicycle garden violin carpet lemon river".split() * 2,
        "bothered annoyed puzzled vexed irked baffled dismayed peeved".split() + list("ABCDEFGH"),
        strict=True,
    )
    extra = [f"{one} {other} {last}." for one, (other, last) in zip(subjects, remarks, strict=True)]
    labels = purport.cluster(extra + tickets, 10, **options).labels
    assert agreement(labels[: len(extra)], subjects) > 0.7


# 7. Names are short phrases in the documents' words.


@over(EVERY)
def test_names_are_short_distinct_phrases_of_the_documents_words(options, texts, clustered):
    collection = clustered(**options)
    names = [cluster.name.lower() for cluster in collection.clusters]
    assert len(set(names)) == len(names)
    for cluster, name in zip(collection.clusters, names, strict=True):
        own = " ".join(np.array(texts)[collection.labels == cluster.id])
        assert set(words_in(name)) <= set(words_in(own.replace("n't", " not")))
        assert 1 <= len(name.replace("& ", "").split()) <= 5
        assert not set(name.split()) & ENGLISH.stop_words - {"not"}
        assert "_" not in name


def test_names_tell_the_subject(tickets):
    names = " ".join(cluster.name.lower() for cluster in purport.cluster(tickets, 10).clusters)
    for subject in ("password", "refund", "subscription", "code", "size"):
        assert subject in names


def test_a_users_stop_words_name_nothing(tickets):
    collection = purport.cluster(tickets, 10, stop_words=["Refund", "passwords"])
    shown = " ".join(f"{each.name} {' '.join(each.concepts)}" for each in collection.clusters)
    assert not re.search("refund|password", shown, re.IGNORECASE)


@over(DEFAULT)
def test_an_ignored_word_forms_no_cluster(options, tickets):
    pick = random.Random(0)
    firms = [pick.choice(["Wells Fargo", "Boeing", "Starbucks"]) for _ in tickets]
    texts = [f"{firm} {text} Shame, {firm}." for firm, text in zip(firms, tickets, strict=True)]
    labels = purport.cluster(texts, 10, stop_words=[*firms, "shame"], **options).labels
    assert agreement(labels, firms) < 0.01
    assert agreement(labels, purport.cluster(tickets, 10, **options).labels) > 0.75


# 9. No document leaves the machine.


@over(DEFAULT)
def test_clustering_opens_no_connection(options, texts, monkeypatch):
    tried = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: tried.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: tried.append(host))
    assert purport.cluster(texts, **options).clusters
    assert tried == []


def test_an_encoder_that_cannot_be_had_is_an_error(run, tickets_file, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    hub_model = ["--encoder", "Xenova/all-MiniLM-L6-v2"]
    result = run("cluster", tickets_file, *hub_model, "-o", "out.csv", env=offline, code=2)
    assert "--encoder none" in result.stderr
    assert not (tmp_path / "out.csv").exists()
    assert "clusters" in run("cluster", tickets_file, env=offline).stdout


# 10. Other languages and scripts are kept intact and grouped by their words.

# Model-written: four texts on the weather, then four on football.
FOREIGN = {
    "Russian": [
        "Завтра дождь и сильный ветер",
        "Сильный дождь идёт весь день",
        "Прогноз: дождь, ветер и холод",
        "Холод и ветер, вечером дождь",
        "Футбол: команда выиграла матч",
        "Наша команда проиграла матч",
        "Матч закончился, команда забила гол",
        "Футбол сегодня: матч и первый гол",
    ],
    "Chinese": [
        "明天天气有大雨",
        "今天天气很冷，有大雨",
        "天气预报说大雨将持续",
        "周末天气转晴，大雨停止",
        "足球比赛今晚开始",
        "我们赢了足球比赛",
        "这场足球比赛很精彩",
        "球队为足球比赛训练",
    ],
    "Hindi": [
        "कल मौसम खराब, भारी बारिश",
        "मौसम विभाग: तेज़ बारिश",
        "बारिश से मौसम ठंडा",
        "आज मौसम साफ, बारिश बंद",
        "फुटबॉल मैच शाम को",
        "टीम ने फुटबॉल मैच जीता",
        "फुटबॉल मैच में दो गोल",
        "रोमांचक फुटबॉल मैच देखा",
    ],
    "German": [
        "Morgen kommt Regen und kaltes Wetter",
        "Das Wetter bringt Sturm und Regen",
        "Regen überall, scheußliches Wetter",
        "Nach dem Regen wird das Wetter schön",
        "Die Mannschaft gewinnt das Fußballspiel",
        "Ein Fußballspiel ohne Tore für die Mannschaft",
        "Unsere Mannschaft verliert ihr Fußballspiel",
        "Vor dem Fußballspiel übt die Mannschaft",
    ],
}


@over(ANY_ORDER)
@pytest.mark.parametrize("language", FOREIGN)
def test_other_languages_are_grouped_by_their_words(options, language):
    documents = FOREIGN[language]
    collection = purport.cluster(documents, 2, **options)
    assert agreement(collection.labels, [0] * 4 + [1] * 4) == 1
    for cluster in collection.clusters:
        assert set(cluster.examples) <= set(documents)
        for word in words_in(cluster.name):
            assert word in " ".join(documents).lower()
