"""A document is counted only if it says so. The texts are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import purport

# A wording, the texts that say it, and those that are near it and do not.
CASES = {
    "I got my bags": (
        ["Got my bags this morning.", "My bags were finally delivered to me."],
        ["48 hours and still no bag.", "Where are my bags?", "I hope I get my bags."],
    ),
    "it is the worst airline": (
        ["You are the absolute worst airline.", "Worst airline ever!"],
        ["My new favorite airline.", "Which airline flies there?"],
    ),
    "I love having an Alexa": (
        ["I really love having an Alexa at home.", "Love my Alexa!"],
        ["Alexa is pretty dumb.", "I wanted to love Alexa, but I don't."],
    ),
    "the bank closed my account": (
        ["My account was shut by the bank.", "Last May the bank closed my account."],
        [
            "I closed my bank account.",
            "I want the bank to close my account.",
            "If the bank closes my account I will sue.",
            "Did the bank close my account?",
            "The bank did not close my account.",
        ],
    ),
    "the app is working": (
        ["The app works fine now.", "Your app is working again."],
        ["The app stopped working.", "The app is no longer working."],
    ),
    "I never received the letter": (
        ["The letter never came.", "I did not get any letter from them."],
        ["I received a letter.", "Has the letter come?"],
    ),
}
TEXTS = [text for sides in CASES.values() for side in sides for text in side]


def counted(texts, wording):
    collection = purport.cluster(texts, k=1, ids=list(range(len(texts))), encoder=None)
    return {texts[id] for id in collection.select(says=wording)}


@pytest.mark.parametrize("wording", CASES)
def test_only_what_says_it_is_counted(wording):
    assert counted(TEXTS, wording) == set(CASES[wording][0])


@settings(max_examples=10)
@given(st.lists(st.sampled_from(TEXTS), min_size=2, unique=True), st.sampled_from([*CASES]))
def test_a_text_is_counted_whatever_stands_beside_it(texts, wording):
    assert counted(texts, wording) == set(CASES[wording][0]) & set(texts)


def test_the_quote_is_the_sentence_that_says_it_however_deep_it_stands():
    filler = "We spoke about the weather for some time. " * 200
    texts = [f"{filler}Then the bank closed my account. {filler}", filler]
    (found,) = purport.cluster(texts, k=1, ids=[0, 1]).statements(says="my account was closed")
    ((id, start, end),) = found.quotes
    assert texts[id][start:end] == "Then the bank closed my account."
