import csv
import json
from math import log2
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import purport
from purport.concepts import analysis
from purport.evaluation import SCORES, scores
from purport.language import ENGLISH
from purport.vectors.published.space import ExactEmbedding

QUICK = {"method": "concepts", "algorithm": "ward", "repeats": 2}


@pytest.fixture(scope="module")
def labelled(tickets_file):
    table = pd.read_csv(tickets_file)[:80]
    return list(table["text"]), list(table["product"])


@pytest.fixture(scope="module")
def comparison(labelled):
    return purport.compare(*labelled, method="concepts", algorithm=["ward", "knn"], repeats=4)


def test_scores_by_hand():
    found = scores(list("aaaabb"), [0, 0, 0, 1, 1, 1])

    def f(precision, recall):
        return 2 * precision * recall / (precision + recall)

    assert found["f_measure"] == pytest.approx((4 * f(1, 3 / 4) + 2 * f(2 / 3, 1)) / 6)
    assert found["entropy"] == pytest.approx(3 / 6 * -(log2(1 / 3) / 3 + log2(2 / 3) * 2 / 3))
    assert found["purity"] == pytest.approx(5 / 6)
    assert found["ari"] == pytest.approx((4 - 7 * 6 / 15) / ((7 + 6) / 2 - 7 * 6 / 15))
    assert list(scores(list("aabb"), [1, 1, 0, 0]).values()) == [1, 0, 1, 1, 1]
    assert list(scores(list("aabb"), [0, 0, 0, 0]).values()) == pytest.approx([2 / 3, 1, 0.5, 0, 0])


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-1, 9)), min_size=1, max_size=60))
def test_ami_and_ari_are_scikit_learns(pairs):
    classes, clusters = zip(*pairs, strict=True)
    found = scores(classes, clusters)
    assert [found["ami"], found["ari"]] == pytest.approx(
        [
            metrics.adjusted_mutual_info_score(classes, clusters),
            metrics.adjusted_rand_score(classes, clusters),
        ],
        abs=1e-9,
    )


def test_each_method_is_tested_against_tfidf_with_the_same_algorithm(comparison):
    results = {(each.method, each.algorithm): each for each in comparison.results}
    assert list(results) == [(m, a) for m in ("tfidf", "concepts") for a in ("ward", "knn")]
    assert (comparison.documents, comparison.sample, comparison.repeats) == (80, 64, 4)
    for algorithm in ("ward", "knn"):
        base, other = (results[method, algorithm].ami for method in ("tfidf", "concepts"))
        gains = np.subtract(other.values, base.values)
        t = gains.mean() / (gains.std(ddof=1) / 4**0.5)
        assert other.p == pytest.approx(2 * stats.t.sf(abs(t), 3))
        assert other.gain == pytest.approx(other.mean - base.mean)
        assert other.spread == pytest.approx(np.std(other.values, ddof=1))
        assert base.p is None


@pytest.mark.parametrize(
    ("method", "algorithm", "k"),
    [("meaning", "graph", 4), ("concepts", "single-pass", None), ("hypernyms", "kmeans", 4)],
)
def test_a_run_on_all_the_documents_scores_what_cluster_gives(method, algorithm, k, labelled):
    texts, labels = (each + each[:5] for each in labelled)
    options = {"method": method, "algorithm": algorithm, "encoder": None, "k": k}
    result = purport.compare(texts, labels, sample=1, repeats=1, **options).results[-1]
    expected = scores(labels, purport.cluster(texts, **options).labels)
    assert {name: getattr(result, name).mean for name in SCORES} == pytest.approx(expected)
    assert result.ami.spread is result.ami.p is None


@pytest.mark.parametrize(("classes", "clusters"), [([], []), ([1, 2], [1]), ([[1]], [[1]])])
def test_scores_need_a_class_and_a_cluster_for_each_document(classes, clusters):
    with pytest.raises(purport.InputError, match="for each"):
        scores(classes, clusters)


def test_no_sentence_is_labelled_twice(labelled, monkeypatch):
    label, read = ENGLISH.label, []

    def counting(tokens, sentences=None):
        read.append(len(tokens.sentences) - 1 if sentences is None else len(sentences))
        return label(tokens, sentences)

    monkeypatch.setattr(type(ENGLISH), "label", staticmethod(counting))
    purport.compare(*labelled, method=["meaning", "synonyms"], encoder=None, repeats=2, sample=1)
    assert sum(read) == len(analysis.analyse(labelled[0]).labelled)


def test_rows_without_a_text_or_a_label_are_left_out_and_order_changes_nothing(labelled):
    texts, labels = labelled
    plain = purport.compare(texts, labels, **QUICK)
    more = purport.compare(
        [*texts[::-1], None, "lost", "late", "broken"],
        [*labels[::-1], "a", None, float("nan"), " "],
        **QUICK,
    )
    assert (more.documents, more.left_out) == (80, 4)
    for one, other in zip(more.results, plain.results, strict=True):
        assert one.ami.values == pytest.approx(other.ami.values)


def test_an_option_goes_to_the_runs_that_take_it(labelled):
    options = {"k": 3, "threshold": 0, "top_terms": 1, "sample": 30, "repeats": 1}
    found = purport.compare(*labelled, method="synonyms", algorithm=["ward", "knn"], **options)
    assert [each.clusters.mean for each in found.results] == [3, 1, 3, 1]


def test_several_thresholds_give_what_each_gives_alone(labelled):
    def figures(threshold):
        options = QUICK | {"algorithm": ["ward", "single-pass", "knn"], "threshold": threshold}
        return {
            (each.method, each.algorithm, each.threshold): (each.ami, each.clusters)
            for each in purport.compare(*labelled, **options).results
        }

    together = figures(np.array([0.05, 0.2, 0.05]))
    assert len(together) == 2 * (1 + 2 * 2)
    assert together == figures(0.05) | figures(0.2)
    assert figures([None, 0.2]) == figures(None) | figures(0.2)
    assert together["concepts", "knn", 0.05][1].mean < together["concepts", "knn", 0.2][1].mean


def test_several_thresholds_share_their_similarities(labelled, monkeypatch):
    computed, compute = [], ExactEmbedding._similarities

    def counting(self, rows):
        computed.append(len(rows))
        return compute(self, rows)

    monkeypatch.setattr(ExactEmbedding, "_similarities", counting)
    options = {"method": "tfidf", "algorithm": ["single-pass", "knn"], "repeats": 1, "sample": 50}
    purport.compare(*labelled, threshold=[0.1, 0.2, 0.3], **options)
    assert sum(computed) == 50


def test_the_command_labels_each_threshold(run, tickets_file, tmp_path):
    command = ["compare", tickets_file, "--label", "product", "--method", "tfidf", "--sample", 40]
    command += ["--algorithm", "knn,ward", "--threshold", "0.1,0.25", "--threshold"]
    lines = run(*command, 0.5, "-o", "out.csv", "--chart", "out.svg").stdout.splitlines()
    assert [line.split()[2] for line in lines[2:6]] == ["Threshold", "0.1", "0.25", "0.5"]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["threshold"] for row in csv.DictReader(file)] == ["0.1", "0.25", "0.5", ""]
    rows = {each.text for each in ElementTree.parse(tmp_path / "out.svg").findall("{*}text")}
    assert rows >= {"tfidf at 0.1", "tfidf at 0.25", "tfidf at 0.5", "tfidf"}
    assert "not 'high'" in run(*command, "high", code=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "concept"}, "Did you mean 'concepts'"),
        ({"algorithm": "wards"}, "Did you mean 'ward'"),
        ({"algorithm": "knn", "k": 3}, "Leave k out"),
        ({"threshold": 0.3}, "takes no threshold"),
        ({"threshold": [0.1, 0.3]}, "takes no threshold"),
        ({"algorithm": "knn", "threshold": [0.1, 3]}, "from 0 to 1, not 3"),
        ({"algorithm": "knn", "threshold": "0.3"}, "from 0 to 1, not '0.3'"),
        ({"top_terms": 0.3}, "keeps every term"),
        ({"k": 70}, "a subsample has 64"),
        ({"k": 3, "choose_k": True}, "both given and to be chosen"),
        ({"repeats": 0}, "repeats must be"),
        ({"seed": -1}, "seed must be"),
        ({"sample": 81}, "up to 80"),
        ({"sample": 0.001}, "two distinct texts"),
        ({"labels": ["a", "b"]}, "80 texts but 2 labels"),
        ({"labels": "product"}, "a label for each text"),
        ({"labels": ["a"] * 80}, "two classes or more"),
        ({"labels": [None] * 80}, "two classes or more"),
    ],
)
def test_what_cannot_work_is_refused(options, message, labelled):
    with pytest.raises(purport.InputError, match=message):
        purport.compare(labelled[0], **{"labels": labelled[1]} | QUICK | options)


def test_the_chart_has_a_dot_for_each_score_of_each_run(comparison, tmp_path):
    comparison.chart(tmp_path / "chart.svg")
    dots = ElementTree.parse(tmp_path / "chart.svg").findall("{*}circle/{*}title")
    assert [dot.text for dot in dots] == [
        f"{each.method}, {each.algorithm}: {getattr(each, name).mean:.3f}"
        for name in SCORES
        for each in comparison.results
    ]
    with pytest.raises(purport.InputError, match="svg"):
        comparison.chart(tmp_path / "chart.png")


def test_the_command_gives_a_table_json_csv_and_a_chart(run, tickets_file, tmp_path):
    command = ["compare", tickets_file, "--method", "concepts", "--algorithm", "ward"]
    command += ["--sample", 50, "--repeats", 2]
    lines = run(*command, "--label", "Product", "-o", "out.csv", "--chart", "out.svg").stdout
    results = json.loads(run(*command, "--label", "product", "--json").stdout)["results"]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["method"] for row in rows] == ["tfidf", "concepts"]
    for row, result, line in zip(rows, results, lines.splitlines()[3:], strict=False):
        mean = result["f_measure"]["mean"]
        assert float(row["f_measure"]) == mean
        assert line.split()[:2] == [row["method"], "ward"]
        assert line.split()[2].startswith(f"{mean:.3f}±")
    assert (tmp_path / "out.svg").read_text(encoding="utf-8").startswith("<svg")
    assert "product, month" in run(*command, "--label", "topic", code=2).stderr
