import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import purport
from purport.classification import features, predict, prediction, supervised
from purport.classification.classes import spelled
from purport.classification.propagation import softmax
from purport.corpus.non_answers import are_non_answers
from purport.encoder.sources import BUNDLED_FOLDER

# Model-written and model-labelled.
TEXTS = {
    "sport": [
        "The striker scored twice in the cup final.",
        "Our team lost the football match in extra time.",
        "She won the tennis tournament in straight sets.",
        "The coach praised the team after the match.",
    ],
    "cooking": [
        "Simmer the onions in butter, then add the rice.",
        "Bake the bread for forty minutes in a hot oven.",
        "This soup recipe needs garlic and fresh basil.",
        "Whisk the eggs with butter and bake in the oven.",
    ],
    "astronomy": [
        "The telescope found a planet around a distant star.",
        "A comet will pass the moon on Friday night.",
        "Black holes sit at the centre of most galaxies.",
        "That planet orbits its star in nine days.",
    ],
}
ALL = [text for texts in TEXTS.values() for text in texts]
TRUE = [name for name, texts in TEXTS.items() for _ in texts]
KNOWN = [at for at in range(len(ALL)) if at % 4 < 2]
EXAMPLES = ([ALL[at] for at in KNOWN], [TRUE[at] for at in KNOWN])
BOTH = pytest.mark.parametrize(
    "classes",
    [
        {"labels": list(TEXTS)},
        {"examples": EXAMPLES},
        {"labels": list(TEXTS), "examples": EXAMPLES},
    ],
)


@BOTH
@pytest.mark.parametrize("options", [{}, {"encoder": None}, {"encoder": BUNDLED_FOLDER}])
def test_each_text_gets_its_class(classes, options):
    assert purport.classify(ALL, **classes, **options) == TRUE


@BOTH
def test_one_text_at_a_time(classes):
    assert [purport.classify([text], **classes)[0] for text in ALL[2::4]] == list(TEXTS)


@BOTH
def test_texts_that_are_all_of_one_class_are_not_spread_over_the_others(classes):
    assert purport.classify(TEXTS["cooking"], **classes) == ["cooking"] * 4


@BOTH
def test_texts_beyond_one_batch(classes, monkeypatch):
    monkeypatch.setattr(prediction, "BATCH_TEXTS", 5)
    assert purport.classify(ALL, **classes) == TRUE


@BOTH
@pytest.mark.parametrize("batch", [5, 100])
def test_texts_that_the_encoder_has_no_time_for(classes, batch, monkeypatch):
    monkeypatch.setattr(prediction, "BATCH_TEXTS", batch)
    monkeypatch.setattr(features, "MEAN_TOKENS", 4)
    monkeypatch.setattr(features, "FEWEST_TOKENS", 15)
    assert purport.classify(ALL, **classes) == TRUE


@BOTH
def test_order_and_copies_change_nothing(classes):
    plain, mixed = predict(ALL, **classes), predict([*ALL[::-1], *[ALL[0]] * 50], **classes)
    assert mixed.scores[: len(ALL)].tolist() == plain.scores[::-1].tolist()


def test_a_clear_text_scores_higher_than_a_vague_one():
    clear, vague = predict([ALL[1], "See you on Tuesday."], list(TEXTS)).scores
    assert 1 > clear > 0.5 > vague > 0


def test_names_in_code_are_split_and_given_back_as_they_came():
    names = ["rec.sport.football", "home_cooking", "OuterSpace"]
    assert purport.classify(ALL[1::4], names) == names
    assert [spelled(name) for name in ("C++", "iPhone", "Sci/Tech", "...")] == [
        "C++",
        "iPhone",
        "Sci Tech",
        "...",
    ]


@pytest.mark.parametrize("codes", [["C1", "C2", "C3"], ["B", "C", "A"], [30, 1, 2]])
def test_descriptions_stand_for_codes(codes):
    found = purport.classify(ALL, dict(zip(codes, TEXTS, strict=True)))
    assert found == np.repeat(codes, 4).tolist()


def test_a_name_counts_with_its_description():
    labels = {"sport": "all such items", "cooking": None, "X9": "stars and planets"}
    assert purport.classify(ALL, labels) == np.repeat(list(labels), 4).tolist()


@BOTH
def test_the_same_weights_give_the_same_scores_by_name_and_by_path(classes, tmp_path):
    copy = shutil.copytree(BUNDLED_FOLDER, tmp_path / "copy")
    assert (predict(ALL, **classes, encoder=copy).scores == predict(ALL, **classes).scores).all()


@BOTH
def test_an_ignored_word_decides_nothing(classes):
    ignored = ["hockey", "pancake"]
    one, other = (
        predict([f"{word} {word} on Tuesday"], **classes, stop_words=ignored) for word in ignored
    )
    assert (one.labels, one.scores) == (other.labels, pytest.approx(other.scores, abs=0.01))


def test_other_scripts_match_by_their_words():
    texts = ["Моя доставка опаздывает", "Оплата не прошла"]
    assert purport.classify(texts, ["оплата", "доставка"]) == ["доставка", "оплата"]


def test_examples_keep_their_labels_type_and_may_have_gaps():
    frame = pd.DataFrame({"text": [*ALL[:8], None, "No class."]})
    labels = pd.array([7] * 4 + [9] * 4 + [7, None], "Int64")
    found = purport.classify(["A football match.", None, " "], examples=(frame["text"], labels))
    assert found == [7, None, None]
    assert type(found[0]) is int


@settings(max_examples=15)
@BOTH
@given(
    st.lists(st.none() | st.sampled_from(["the", "?", ALL[0]]) | st.text(max_size=9), max_size=5)
)
def test_every_text_gets_a_class_and_a_score(classes, texts):
    found = predict(texts, **classes, encoder=None)
    for text, label, score in zip(texts, found.labels, found.scores, strict=True):
        if text and text.strip() and not are_non_answers([text.strip()])[0]:
            assert label in TEXTS
            assert 0 < score <= 1
        else:
            assert label is None
            assert np.isnan(score)


def test_one_class_or_classes_without_content_words():
    assert purport.classify(["y"], ["only"]) == ["only"]
    assert purport.classify(["yes"], examples=(["no", "yes"], [False, True])) == [True]
    assert purport.classify(["No.", "Yes!"], ["yes", "no"]) == ["no", "yes"]


@pytest.mark.parametrize(
    "classes",
    [
        {},
        {"labels": ["sport"], "other": " "},
        {"labels": ["other"], "other": "Other"},
        {"labels": "a,b"},
        {"labels": []},
        {"labels": ["a", " "]},
        {"labels": [1, 2]},
        {"labels": {1: " ", 2: "sport"}},
        {"labels": {"a": ["sport"]}},
        {"labels": {None: "sport"}},
        {"labels": ["sport", "cooking"], "stop_words": ["sports"]},
        {"labels": [f"class {at}" for at in range(1001)]},
        {"examples": ALL},
        {"examples": (ALL, TRUE[1:])},
        {"examples": (["a", "b"], "xy")},
        {"examples": (["a"], [None])},
        {"examples": (["a"], [["x"]])},
    ],
)
def test_bad_classes_are_refused(classes):
    with pytest.raises(purport.InputError):
        purport.classify(ALL, **classes)


def test_the_regression_agrees_with_scikit_learns():
    random = np.random.default_rng(0)
    labels = np.arange(60) % 3
    dense = (0.3 * random.standard_normal((60, 5)) + 0.3 * np.eye(5)[labels]).astype(np.float32)
    weights = sparse.random_array((60, 20), density=0.1, dtype=np.float32, rng=random).tocsr()
    rows = supervised.DesignMatrix(dense, weights)
    ours = softmax(rows.times(supervised.regress(rows, np.eye(3, dtype=np.float32)[labels])))
    both = np.hstack([dense, weights.toarray()])
    theirs = LogisticRegression(C=supervised.C, fit_intercept=False).fit(both, labels)
    assert ours == pytest.approx(theirs.predict_proba(both), abs=0.03)


STRANGER = "My mortgage application was rejected by the bank."


@BOTH
@pytest.mark.parametrize("encoder", ["auto", None])
def test_a_text_that_fits_nothing_is_other_and_scores_low(classes, encoder):
    found = predict([*ALL, STRANGER, "n/a"], **classes, other="rest", encoder=encoder)
    assert found.labels[-2:] == ["rest", None]
    assert found.scores[-2] < 0.1 < found.scores[:-2].min()
    if "labels" in classes:  # Two examples of football alone do not say that tennis belongs.
        assert found.unmatched == [STRANGER]
        assert found.counts() == {**dict.fromkeys(TEXTS, 4), "rest": 1}


def test_a_copy_of_an_example_has_its_class():
    examples = [*EXAMPLES[0], "Great app!", "=1+1"], [*EXAMPLES[1], "sport", "sport"]
    found = predict(["=1+1", "Great app!", *ALL], examples=examples, other="rest")
    assert (found.labels[:2], list(found.scores[:2])) == (["sport"] * 2, [1, 1])


@BOTH
def test_a_lone_text_may_fit_nothing(classes):
    found = [purport.classify([text], **classes, other="rest") for text in (STRANGER, ALL[1])]
    assert found == [["rest"], ["sport"]]


@BOTH
def test_a_text_gets_a_class_for_each_subject(classes):
    texts = [f"{ALL[1]} {ALL[5]}", f"{STRANGER} {ALL[8]} {ALL[9]}", STRANGER, "-", None, *ALL]
    found = predict(texts, **classes, multi=True, other="rest")
    assert found.labels[:5] == [["sport", "cooking"], ["astronomy"], ["rest"], None, None]
    columns = found.columns(wide=True)
    assert columns["predicted"][0] == "sport; cooking"
    assert columns["cooking"][:5] == [1, 0, 0, 0, 0]


def test_each_class_may_have_only_a_name_a_description_or_examples():
    labels = {"sport": None, "C2": "recipes and baking", 3: None}
    found = purport.classify(ALL, labels, (ALL[8:10], [3, 3]))
    assert found == ["sport"] * 4 + ["C2"] * 4 + [3] * 4


def test_a_class_named_as_other_is_that_class():
    found = predict([ALL[1], STRANGER], {"sport": None, "Misc": "the rest"}, other="Misc")
    assert (found.labels, found.classes) == (["sport", "Misc"], ["sport", "Misc"])
