"""What a writer says is so, and which words of a sentence can be quoted alone."""

import random

import numpy as np
import pytest

from purport import statements
from purport.clauses.records import Trait, root_keys


def read(texts):
    return statements.joined(list(statements.read(texts)))


def is_unreal(text, verb):
    clauses = read([text])
    (unreal,) = clauses.has(Trait.UNREAL)[clauses.verb == root_keys([verb])[0]]
    return unreal


def whole_spans(text):
    clauses = read([text])
    (message,) = clauses.messages([text])
    return {message[start:end] for start, end in clauses.span[clauses.has(Trait.WHOLE)]}


@pytest.mark.parametrize(
    "text",
    [
        "We want the bank to close the account.",
        "I asked the bank to close my account.",
        "I need my account closed.",
        "I wish they closed earlier.",
        "The bank must close my account.",
        "The bank will close my account.",
        "The bank is going to close my account.",
        "They should not have closed it.",
        "I won't close it.",
        "I am thinking of closing my account.",
        "I called to close my account.",
        "I am worried that the bank has closed my account.",
        "Maybe the bank closed it.",
        "If the bank closes it, I will complain.",
        "Should the bank close it, I lose my wages.",
        "If I miss a payment, the bank closes it.",
        "Keep a copy in case the bank closes it.",
        "Call me when the bank closes it.",
        "Close my account.",
        "Please do not close my account.",
        "did the bank close my account",
        "Has my account been closed?",
        "How do I close my account?",
        "Did they say that the bank closed it?",
    ],
)
def test_what_is_not_said_to_be_so(text):
    assert is_unreal(text, "close")


@pytest.mark.parametrize(
    "text",
    [
        "The bank closed my account.",
        "Closed my account today.",
        "I can't close the window.",
        "They won't close my account.",
        "They refused to close my account.",
        "I managed to close it.",
        "I had to close it.",
        "I'd closed it already.",
        "They said the bank closed it.",
        "Why did the bank close my account?",
        "Why won't you close it",
        "Can you tell me why the bank closed my account?",
        "Who closed my account?",
        "Reopen the account that you closed.",
        "I will sue because they closed it.",
    ],
)
def test_what_is_said_to_be_so(text):
    assert not is_unreal(text, "close")


def test_a_wish_is_itself_real():
    assert not is_unreal("We want the bank to close the account.", "want")
    assert not is_unreal("Love the new design.", "love")


@pytest.mark.parametrize(
    "text",
    [
        "The Echo Dot was everything that I expected",
        "The drinks are, frankly, awful",
        "The money I transferred does not show in the balance",
        "Prices are fair for both food and drink",
        "I wish it had a battery",
        "I can't say it has done much",
        "No longer works",
        "I had to wait two hours",
    ],
)
def test_a_clause_is_not_cut_short(text):
    assert whole_spans(text + ".") == {text}


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        (
            "The food was cold but the staff were kind.",
            ["The food was cold", "the staff were kind"],
        ),
        ("Not only are the earbuds cheap, they sound great.", ["they sound great"]),
        ("No movement on the link you sent.", []),
        ("If it breaks, I will leave.", []),
        ("Sales fell, the firm said on Monday.", ["Sales fell"]),
        ("@united @delta you lost my bag", ["you lost my bag"]),
        ("It broke. Hey guys the app crashed", ["It broke", "the app crashed"]),
        ("It broke. @united you lost my bag", ["It broke", "you lost my bag"]),
        ("@united is the worst airline", []),
        ("The app keeps crashing http://t.co/abc #fail", ["The app keeps crashing"]),
        ("Great food! Rob Smith", ["Great food"]),
    ],
)
def test_only_what_reads_alone_is_whole(text, spans):
    assert whole_spans(text) == set(spans)


def test_a_mood_and_a_span_depend_on_their_own_text_alone():
    words = """if should had not only why is did can't please maybe @united hey guys , ? . the I it
        bank closed close wish want to that in case worried and but""".split()
    draw = random.Random(0)
    texts = [" ".join(draw.choices(words, k=draw.randrange(1, 9))) for _ in range(150)]
    together, apart = read(texts), statements.joined([read([text]) for text in texts])
    np.testing.assert_array_equal(together.traits, apart.traits)
    np.testing.assert_array_equal(together.span, apart.span)
