"""Clauses, role filters and contradictions."""

import random
from dataclasses import fields

import numpy as np
import pytest

from purport import InputError, statements
from purport._runtime.serialise import pack, unpack
from purport._runtime.work import Work
from purport.statements import RoleFilter, reading


def read(texts):
    return statements.joined(list(statements.read(texts)))


def found(texts, **roles):
    return [texts[at] for at in np.flatnonzero(RoleFilter(**roles).matches(read(texts)))]


def assert_same(first, second):
    for each in fields(first):
        np.testing.assert_array_equal(
            getattr(first, each.name), getattr(second, each.name), each.name
        )


def test_roles_are_told_apart_in_either_voice():
    texts = [
        "My account was shut by the bank.",
        "I closed my bank account.",
        "The bank closed my account.",
    ]
    assert found(texts, who="bank", did="close", what="account") == [texts[0], texts[2]]
    assert found(texts, who="me") == [texts[1]]
    assert found(texts, who="account") == []


def test_a_word_finds_its_forms_synonyms_and_kinds():
    texts = ["Thieves stole two cars.", "Thieves stole a painting.", "We purchased a truck."]
    assert found(texts, what="vehicle") == [texts[0], texts[2]]
    assert found(texts, did="bought") == [texts[2]]
    assert found(texts, did="steal", what="painting, truck") == [texts[1]]


def test_a_phrase_needs_all_its_words_and_a_copula_its_complement():
    texts = ["I lost my credit card.", "I lost my debit card.", "The service was slow."]
    assert found(texts, what="the credit card") == [texts[0]]
    assert found(texts, did="slow", what="service") == [texts[2]]


@pytest.mark.parametrize(
    ("text", "verb", "denied"),
    [
        ("The card does not work.", "work", True),
        ("it doesnt work", "work", True),
        ("The parcel never came.", "come", True),
        ("The card no longer works.", "work", True),
        ("They left without paying.", "pay", True),
        ("The page failed to load.", "load", True),
        ("I am unable to pay the bill.", "pay", True),
        ("I wasn't able to pay the bill.", "pay", True),
        ("Nobody answered the phone.", "answer", True),
        ("I received no refund.", "receive", True),
        ("I don't think that the card works.", "work", True),
        ("The card works.", "work", False),
        ("They left without paying.", "leave", False),
        ("She never fails to answer.", "answer", False),
        ("It not only works but shines.", "work", False),
    ],
)
def test_denial(text, verb, denied):
    assert found([text], did=verb, denied=denied) == [text]
    assert found([text], did=verb, denied=not denied) == []


@pytest.mark.parametrize(
    "roles", [{"who": ""}, {"what": "the"}, {"did": 3}, {"who": "a " * 999}, {"denied": "yes"}]
)
def test_a_filter_that_cannot_work_is_refused(roles):
    with pytest.raises(InputError, match=next(iter(roles))):
        RoleFilter(**roles)


def test_a_texts_clauses_depend_on_it_alone():
    words = """not no never to the bank I it charged paying was is unable if up by why ? . , there
        said that card works without able failed longer only Привет 12 <b> want""".split()
    draw = random.Random(0)
    texts = [" ".join(draw.choices(words, k=draw.randrange(12))) for _ in range(300)]
    whole, order = read(texts), draw.sample(range(len(texts)), len(texts))
    assert_same(whole.take(order), read([texts[at] for at in order]))
    assert_same(whole, statements.joined([whole.take(range(7)), whole.take(range(7, 300))]))
    assert_same(whole, unpack(pack(whole)))
    for spans in (whole.span, whole.predicate):
        assert (whole.sentence[:, 0] <= spans[:, 0]).all()
        assert (spans[:, 0] < spans[:, 1]).all()
        assert (spans[:, 1] <= whole.sentence[:, 1]).all()


def test_a_text_in_another_language_gets_no_roles():
    texts = [
        "The bank closed my account.",
        "Die Bank hat mein Konto geschlossen und ich habe keine Antwort bekommen.",
        "The bank has not answered.",
    ]
    assert found(texts, who="bank") == [texts[0], texts[2]]
    assert_same(read(texts).take([1]), read(texts[1:2]))
    assert read(texts).take([1]).span.tolist() == [[0, len(texts[1]) - 1]]


def test_batches_go_through_the_runner(monkeypatch):
    texts, sent = [f"The bank closed account {n}." for n in range(9)], []

    def runner(function, batches):
        sent.extend(batches)
        return map(function, batches)

    whole = read(texts)
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", 100)
    assert_same(statements.joined(list(statements.read(texts, Work(runner=runner)))), whole)
    assert len(sent) == 3
