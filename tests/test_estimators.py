import pickle
from math import log

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone, is_clusterer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks

import purport
from purport import ConceptClusterer, ConceptVectorizer

# scikit-learn's other checks fit on arrays of numbers. Their twins for text are the tests below.
CHECKS = [
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_estimator_tags_renamed",
    "check_valid_tag_types",
    "check_no_attributes_set_in_init",
    "check_parameters_default_constructible",
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_get_params_invariance",
    "check_set_params",
    "check_mixin_order",
]


@pytest.fixture(scope="module")
def table(tickets_file):
    return pd.read_csv(tickets_file)[:90]


def output(estimator, texts):
    if is_clusterer(estimator):
        return estimator.predict(texts)
    matrix = estimator.transform(texts)
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


@pytest.mark.parametrize("kind", [ConceptVectorizer, ConceptClusterer])
@pytest.mark.parametrize("check", CHECKS)
def test_scikit_learns_checks(check, kind):
    getattr(estimator_checks, check)(kind.__name__, kind())


@pytest.mark.parametrize(
    "estimator",
    [
        ConceptVectorizer(),
        ConceptVectorizer("hypernyms", stop_words=["refund"]),
        ConceptVectorizer("meaning", encoder=None),
        ConceptClusterer(4, encoder=None),
        ConceptClusterer(method="concepts", algorithm="knn"),
    ],
    ids=repr,
)
def test_the_estimator_contract_on_text(estimator, table):
    known, new = list(table["text"][:60]), [*table["text"][55:], None, ""]
    with pytest.raises(NotFittedError):
        output(estimator, new)
    fitted = clone(estimator)
    assert fitted.fit(known) is fitted
    assert fitted.get_params() == estimator.get_params()
    expected = output(fitted, new)
    assert np.array_equal(output(fitted, new[::-1]), expected[::-1])
    assert np.array_equal([output(fitted, [text])[0] for text in new[:9]], expected[:9])
    assert np.array_equal(output(pickle.loads(pickle.dumps(fitted)), new), expected)
    assert len(output(fitted, [])) == 0
    assert np.array_equal(output(fitted.fit(new).fit(iter(known)), new), expected)
    if is_clusterer(estimator):
        assert np.array_equal(clone(estimator).fit_predict(known), fitted.predict(known))
        assert expected[-2:].tolist() == [-1, -1]
    else:
        assert abs(clone(estimator).fit_transform(known) - fitted.transform(known)).max() == 0
        names = fitted.get_feature_names_out()
        assert len(set(names)) == len(names) == expected.shape[1]
        assert not expected[-2:].any()
    for bad in ("one text", np.ones((3, 2)), table, [None]):
        with pytest.raises(ValueError, match=r"[Tt]ext"):
            clone(estimator).fit(bad)


def test_the_vectorizer_returns_the_weights():
    vectorizer = ConceptVectorizer("tfidf").fit(["Cards and cards", "Lost cards"])
    weights = vectorizer.transform(["A card, a parcel and a card"]).toarray()[0]
    found = dict(zip(vectorizer.get_feature_names_out(), weights, strict=True))
    assert found == pytest.approx({"cards": 2 * log(1 + 2 / 2), "lost": 0})


@pytest.mark.parametrize("method", ["concepts", "meaning"])
def test_pandas_output_has_the_same_numbers_and_the_index(method, table):
    texts = table["text"][:30][::-1]
    plain = ConceptVectorizer(method, encoder=None).fit(texts)
    expected = output(plain, texts)
    with config_context(transform_output="pandas"):
        frames = [clone(plain).fit(texts).transform(texts)]
    frames.append(clone(plain).set_output(transform="pandas").fit(texts).transform(texts))
    for frame in frames:
        assert np.array_equal(frame.to_numpy(), expected)
        assert list(frame.columns) == list(plain.get_feature_names_out())
        assert list(frame.index) == list(texts.index)
    pipeline = make_pipeline(clone(plain), LinearSVC()).set_output(transform="pandas")
    assert (
        pipeline.fit(texts, table["product"][texts.index]).score(
            texts, table["product"][texts.index]
        )
        > 0.8
    )


def test_an_ignored_word_moves_no_vector(table):
    vectorizer = ConceptVectorizer("meaning", stop_words=["Walmart", "Boeing"]).fit(table["text"])
    one, other = vectorizer.transform([f"{firm} lost my parcel" for firm in ("Walmart", "Boeing")])
    assert one @ other > 0.999


def test_the_clusterer_agrees_with_cluster(table):
    collection = purport.cluster(table["text"][:70], 5)
    clusterer = ConceptClusterer(5).fit(table["text"][:70])
    assert list(clusterer.labels_) == list(collection.labels)
    assert clusterer.cluster_names_ == [each.name for each in collection.clusters]
    assert list(clusterer.predict(table["text"])) == list(collection.assign(table["text"]))
    assert clusterer.scores_ == pytest.approx(collection.scores, abs=1e-5)
    cosines = clusterer.transform(table["text"][:70])[range(70), clusterer.labels_]
    assert clusterer.score(table["text"][:70]) == pytest.approx(cosines.mean(), abs=1e-5)


def test_grid_search_over_a_pipeline(table):
    grid = {"conceptvectorizer__method": ["tfidf", "concepts"]}
    search = GridSearchCV(make_pipeline(ConceptVectorizer(), LinearSVC()), grid, cv=2)
    search.fit(table["text"], table["product"])
    assert search.score(table["text"], table["product"]) > 0.9


@pytest.mark.parametrize("scoring", [None, "adjusted_rand_score"])
def test_grid_search_over_k(scoring, table):
    pipeline = make_pipeline(ConceptClusterer(method="tfidf"))
    search = GridSearchCV(pipeline, {"conceptclusterer__k": [1, 6]}, scoring=scoring, cv=2)
    assert search.fit(table["text"], table["product"]).best_params_ == {"conceptclusterer__k": 6}
