"""The texts here are model-written."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import purport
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


def test_a_text_with_no_word_scores_zero():
    assert tone(["12345", "?!"]).tolist() == [0, 0]


GERMAN = ["Das Paket ist leider kaputt", "Schrecklicher Service", "Ich bin mit dem Hotel zufrieden"]


def test_a_text_in_another_language_has_no_tone():
    english = [text for texts in EXAMPLES.values() for text in texts] * 3
    for other in [*GERMAN, "Das Essen war kalt", "Это ужасно", "信用卡"]:
        scores = tone([other, *english])
        assert np.isnan(scores).tolist() == [True] + [False] * len(english)


def test_the_other_texts_or_the_option_tell_the_language_of_a_short_one():
    assert tone(["Super"])[0] > 0
    assert np.isnan(tone([*GERMAN, "Super"])).all()
    assert np.isnan(tone(["Super"], language="de")).all()


def reviews(english, language="auto"):
    texts = [
        *GERMAN,
        "Das Paket ist leider ganz kaputt",
        "Schlechter Service",
        "Schlechter Service!",
    ]
    texts += ["The parcel was badly damaged", "My parcel was badly damaged"] * english
    columns = {"month": [f"2025-0{1 + at % 2}" for at in range(len(texts))]}
    return purport.cluster(texts, 1, table=pd.DataFrame(columns), encoder=None, language=language)


def test_a_german_collection_has_no_tones():
    c = reviews(english=0)
    assert {each.tone for each in c.statements()} == {None}
    with pytest.raises(InputError, match="English alone"):
        c.trends(of="tone")


@pytest.mark.parametrize("language", ["de,en", "en"])
def test_a_mixed_collection_has_the_tones_of_its_english_texts(tmp_path, language):
    reviews(2, language).save(tmp_path / "mixed.purport")
    for _ in range(2):  # The second time, they are read from the file.
        with purport.open(tmp_path / "mixed.purport") as c:
            toned = {id: each.tone for each in c.statements() for id in each.ids if each.tone}
            assert toned == dict.fromkeys(range(6, 10), "negative")
            assert c.crosstab("month", of="tone").counts.tolist() == [[2, 2], [0, 0], [0, 0]]
            notes = c.trends(of="tone").notes
            assert notes == ("Left out 6 documents in another language than English.",)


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
    together = tone(texts, language="en")
    assert not (abs(together) > 1).any()
    np.testing.assert_allclose(together, [tone([t], language="en")[0] for t in texts], atol=1e-4)
