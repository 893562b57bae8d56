"""The texts here are model-written."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.errors import InputError
from purport.sentiment import tone, tone_labels

EXAMPLES = {
    "negative": [
        "my card has not arrived",
        "They closed my account and kept the money.",
        "I've been on hold for forty minutes.",
        "The zip broke the first time I wore it.",
        "The plot is tedious and the acting is worse.",
        "It isn't very comfortable.",
        "Nice colour, but it fell apart in a week.",
    ],
    "neutral": [
        "How do I change my PIN?",
        "The company reported its results",
        "Do you sell stamps?",
        "The train leaves from platform four.",
        "We measured the pressure in twelve samples.",
        "exchange rate",
        "Can I add a second driver to the policy?",
    ],
    "positive": [
        "Lovely staff!",
        "The plumber was punctual and did a wonderful job.",
        "I have had no problems with it.",
        "Best purchase I have made this year.",
        "A little pricey, but absolutely worth it.",
        "Thanks so much for sorting this out so quickly.",
    ],
}


@pytest.mark.parametrize("label", EXAMPLES)
def test_praise_complaints_and_plain_texts_are_told_apart(label):
    found = tone_labels(tone(EXAMPLES[label]))
    assert found[:2] == [label, label]
    assert found.count(label) >= 0.7 * len(found)
    assert set(found) <= {label, "neutral"}


@pytest.mark.parametrize("word", ["tidy", "welcoming", "safe", "enjoyable"])
def test_a_negation_turns_praise_round(word):
    praise, denial = tone([f"The campsite was {word}.", f"The campsite wasn’t {word}."])
    assert denial < 0 < praise


def test_a_missing_text_has_no_tone_and_keeps_its_row():
    scores = tone([None, "Dreadful.", "", float("nan"), "  "])
    assert np.isnan(scores).tolist() == [True, False, True, True, True]
    assert tone_labels(scores) == ["neutral", "negative", "neutral", "neutral", "neutral"]
    assert tone([]).shape == (0,)


def test_a_text_that_cannot_be_read_scores_zero():
    assert tone(["Это ужасно", "信用卡", "12345", "?!"]).tolist() == [0, 0, 0, 0]


def test_a_long_text_is_judged_by_all_of_it():
    facts = " ".join(f"The meeting is in room {number}." for number in range(200))
    assert tone_labels(tone([facts, facts + " It was a horrible day." * 20])) == [
        "neutral",
        "negative",
    ]


def test_markup_is_not_read():
    plain, marked = tone(["The room was filthy.", "<p class='great'>The room was filthy.</p>"])
    assert marked == pytest.approx(plain, abs=1e-4)


def test_one_string_is_refused():
    with pytest.raises(InputError, match="list of strings"):
        tone("Lovely staff!")


WORDS = st.sampled_from("good bad not but the , . n't 7 信用卡 \n <b>".split(" "))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(WORDS, max_size=8).map(" ".join) | st.text(max_size=9), max_size=5))
def test_a_score_is_in_range_and_depends_on_its_text_alone(texts):
    together = tone(texts)
    assert not (abs(together) > 1).any()
    np.testing.assert_allclose(together, [tone([text])[0] for text in texts], atol=1e-4)
