"""The texts here are model-written."""

import numpy as np
import pytest

from purport.concepts.analysis import analyse
from purport.naming import describe

OTHERS = ["The garden needs rain.", "Bread rises slowly.", "Trains leave at dawn."]


def name_of(texts, taken=()):
    analysis = analyse([*texts, *OTHERS]).with_roles()
    labels = np.array([0] * len(texts) + [-1] * len(OTHERS))
    nothing = np.zeros(len(analysis.words.form), bool)
    return describe(analysis, labels, nothing, taken)[0].name


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (
            ["My card was declined.", "The card got declined today.", "Why is my card declined?"],
            "card declined",
        ),
        (
            ["How do I cancel my subscription?", "Please cancel the subscription."],
            "cancel subscription",
        ),
        (["Flights to New York", "Is New York safe?", "A week in New York"], "New York"),
        (["CRUDE OIL FALLS", "They sold crude oil.", "We buy crude oil."], "crude oil"),
        (["I cannot top up.", "How do I top up?", "Is there a way to top up?"], "top-up"),
        (["Is mod_rewrite on?", "Why mod_rewrite?", "About mod_rewrite"], "mod rewrite"),
        (["the", "of it"], "miscellaneous"),
    ],
)
def test_a_name_is_written_as_a_person_would(texts, name):
    assert name_of(texts) == name


def test_a_name_that_is_taken_is_not_used_in_any_wording():
    texts = ["The gift card is empty.", "A gift card for my niece", "Where is the gift card?"]
    assert name_of(texts) == "gift card"
    assert name_of(texts, taken=["Card Gifts"]) != "gift card"
