"""The entailment model. The texts are model-written."""

import numpy as np
import pytest

from purport.encoder import entailment

OPPOSED = [
    (
        "The bank charged the merchant.",
        "The merchant was charged by the bank.",
        "The merchant charged the bank.",
    ),
    ("The printer does not work.", "The printer is broken.", "The printer works."),
    ("The room was clean.", "The room was not dirty.", "The room was dirty."),
    ("There is a fee.", "A fee applies.", "There is no fee."),
    ("The app is working.", "The app works.", "The app stopped working."),
]


@pytest.mark.parametrize(("text", "same", "opposed"), OPPOSED)
def test_a_denial_or_reversal_contradicts_and_a_paraphrase_does_not(text, same, opposed):
    others = [text, same, opposed, "", "Rain fell."]
    assert entailment.contradicts([(text, each) for each in others]).tolist() == [0, 0, 1, 0, 0]


def test_no_pair_depends_on_those_beside_it():
    pieces = entailment.pieces_of([text for each in OPPOSED for text in each])
    pairs = [(one, other) for one in pieces for other in pieces]
    alone = [entailment.chances([pair])[0] for pair in pairs]
    np.testing.assert_allclose(entailment.chances(pairs), alone, atol=1e-5)


def test_a_whole_clause_with_news_tells_more_than_an_empty_or_broken_one():
    good = entailment.telling(["my card was declined", "the battery drains overnight"])
    poor = entailment.telling(["I received a letter", "the speaker was everything that I", "it is"])
    assert good.min() > 0.5 > poor.max()
