"""What is a duplicate, and what only looks like one. The texts are model-written."""

import random

import numpy as np
import pytest

from purport.corpus import minhash
from purport.corpus.near_copies import near_copies

LONG = (
    "We opened a joint savings account at the Leeds branch in March, after a long wait for the "
    "paperwork. {} Several letters followed about the overdraft, the monthly fee and the mortgage, "
    "and a manager promised to ring us before Easter with a full written explanation."
)


def leaders(texts):
    return near_copies(lambda places: [texts[at] for at in places.tolist()], len(texts)).tolist()


@pytest.mark.parametrize(
    "pair",
    [
        ("My card has not arrived.", "MY CARD HASN'T ARRIVED!!"),
        ("I forgot my password and cannot log in", "I forgot my pasword and can't log in"),
        (
            "The parcel was left outside in the rain",
            "The parcel was left outside in the rain again",
        ),
        (LONG.format("They gave us tea and cake."), LONG.format("They gave us cake and tea.")),
        ("Where is my new card?", "Hi, where is my new card please?"),
        ("<p>Where is my <b>refund</b>?</p>", "Where is my refund?"),
        ("我的银行卡到现在还没有收到，请帮我查一下", "我的银行卡到现在还没有收到，请帮我查一下吧"),
        (LONG.format("Then the bank charged me."), LONG.format("Then I was charged by the bank.")),
        (
            LONG.format(""),
            LONG.format("") + " Please do not write to our old address in Hull again.",
        ),
    ],
)
def test_duplicates(pair):
    assert len(set(leaders(pair))) == 1


@pytest.mark.parametrize("frame", ["{}", LONG], ids=["alone", "in a long text"])
@pytest.mark.parametrize(
    "pair",
    [
        ("The new app works on my phone.", "The new app does not work on my phone."),
        ("The new app works on my phone.", "The new app no longer works on my phone."),
        ("The new app is working on my phone.", "The new app stopped working on my phone."),
        ("I was able to pay the invoice online.", "I was unable to pay the invoice online."),
        ("The amount on the statement is correct.", "The amount on the statement is incorrect."),
        ("The interest rate rose sharply last year.", "The interest rate fell sharply last year."),
        ("The price will increase next year.", "The price will decrease next year."),
        ("The bank charged me for the transfer.", "I charged the bank for the transfer."),
        ("The landlord sued the tenant last year.", "The tenant sued the landlord last year."),
        ("The tenant was sued by the landlord.", "The tenant sued the landlord."),
        ("Move money from savings to checking.", "Move money from checking to savings."),
        ("Die Karte ist gestern angekommen.", "Die Karte ist gestern nicht angekommen."),
    ],
)
def test_denials_and_swapped_roles(pair, frame):
    assert leaders([frame.format(text) for text in pair]) == [0, 1]


@pytest.mark.parametrize(
    "pair",
    [
        (
            "How do I activate my new travel card online?",
            "How do I cancel my new travel card online?",
        ),
        ("Order 10442 came late and damaged", "Order 10443 came late and damaged"),
        ("How do I sort a list in C++?", "How do I sort a list in C#?"),
        ("Why was my account closed?", "When was my account closed?"),
        ("How do I transfer money to my account?", "How do I transfer money from my account?"),
        ("Where is my card?", "Where is my card accepted?"),
        ("I need to verify my identity", "What things do I need to verify my identity?"),
        ("???", "..."),
    ],
)
def test_another_point_in_a_short_text(pair):
    assert leaders(pair) == [0, 1]


def test_a_denial_does_not_come_between_two_copies():
    texts = [LONG.format(each) for each in ("It works.", "It never works.", "It works well.")]
    one, denial, other = leaders(texts)
    assert one == other != denial


def test_planted_copies_are_found_and_nothing_else(tickets):
    rng, texts = random.Random(0), list(dict.fromkeys(tickets))
    copies = []
    for words in map(str.split, texts):
        at = max(range(len(words)), key=lambda at: len(words[at]))
        words[at] = words[at][:2] + words[at][3:]
        copies.append(" ".join([*words, rng.choice(["", "Please help"])]))
    found = leaders([*texts, *copies])
    assert np.mean(np.equal(found[: len(texts)], found[len(texts) :])) >= 0.95
    assert len(set(found[: len(texts)])) == len(texts)


def test_signatures_agree_as_the_shingles_do(tickets):
    pairs = [(f"{a} {b}", f"{a} {c}") for a, b, c in zip(*(tickets[at::3] for at in range(3)))]  # noqa: B905
    errors = []
    for pair in pairs:
        one, other = ({f" {t} "[at : at + 5] for at in range(len(t) - 2)} for t in pair)
        agreement = np.equal(*minhash.signatures(pair)).mean()
        errors.append(agreement - len(one & other) / len(one | other))
    assert abs(np.mean(errors)) < 0.02
    assert np.std(errors) < 0.06


def test_texts_of_one_template_give_few_pairs():
    rows = minhash.signatures([f"order {at} has still not arrived" for at in range(5000)])
    assert len(minhash.candidates(rows)[0]) <= minhash.PAIRS_OF_EACH * 5000


def test_no_texts():
    assert leaders([]) == []
