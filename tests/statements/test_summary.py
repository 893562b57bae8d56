"""Statements, as a collection gives them."""

import csv
from importlib.resources import files

import pytest

import purport

FILLER = [
    "The meeting with {} took place on a wet morning in the old town hall near the river",
    "Several residents of {} had travelled a long way by coach in order to attend it that day",
    "A spokesman for {} later thanked everybody who had helped with the arrangements",
]
TOWNS = "Leeds York Bath Hull Derby Ely Ripon Wells Truro Perth Luton Dover".split()


def said(texts, **asked):
    collection = purport.cluster(texts, k=1, ids=list(range(len(texts))))
    return collection.statements(**asked)


def holding(found, member):
    return next(each for each in found if member in each.ids)


def test_a_denial_and_a_reversal_are_statements_of_their_own():
    texts = [
        *("The bank charged the merchant.", "The merchant was charged by the bank."),
        *("The merchant charged the bank.", "The bank was charged by the merchant."),
        *("The card works.", "My card works fine.", "The card works."),
        *("The card does not work.", "My card doesn't work.", "My card no longer works."),
    ]
    found = {frozenset(each.ids): (each.size, each.denied) for each in said(texts)}
    assert found == {
        frozenset({0, 1}): (2, False),
        frozenset({2, 3}): (2, False),
        frozenset({4, 5, 6}): (3, False),
        frozenset({7, 8, 9}): (3, True),
    }


def test_praise_and_blame_are_apart():
    texts = [
        "The food was delicious.",
        "Delicious food!",
        "The food was great.",
        "The food was awful.",
        "Awful food.",
        "The food was terrible.",
    ]
    found = said(texts)
    assert (set(holding(found, 0).ids), holding(found, 0).tone) == ({0, 1, 2}, "positive")
    assert (set(holding(found, 3).ids), holding(found, 3).tone) == ({3, 4, 5}, "negative")


def test_long_documents_are_quoted_by_the_sentence_that_says_it():
    claims = [
        *(f"{town} council closed the library" for town in TOWNS[:3]),
        *("The library was closed by the mayor", "The library was closed in May"),
        "The library was closed",
        *["The mayor did not close the library"] * 3,
    ]
    texts = [
        ". ".join([*(each.format(town) for each in FILLER), claim, FILLER[0].format(town)]) + "."
        for town, claim in zip(TOWNS, claims, strict=False)
    ]
    closed, denied = (each for each in said(texts) if "library" in each.text)
    assert closed.text == "the library was closed"
    assert [texts[id][start : end - 1] for id, start, end in sorted(closed.quotes)] == claims[:6]
    assert (denied.text, denied.size, denied.denied, denied.verbatim) == (
        "the mayor did not close the library",
        3,
        True,
        3,
    )


def test_quotes_are_places_in_the_text_as_given_and_a_footer_is_no_statement():
    footer = "Our helpdesk opens weekdays between nine and five."
    texts = [
        f"<p>Hi,</p><p>My parcel never arrived in {town}.</p><p>{footer}</p>" for town in TOWNS
    ]
    (only,) = said(texts)
    assert (only.text, only.size) == ("my parcel never arrived", len(TOWNS))
    assert all(
        texts[id][a:b] == f"My parcel never arrived in {TOWNS[id]}." for id, a, b in only.quotes
    )


def test_a_filter_gives_single_matches_and_joins_synonyms():
    texts = [
        "The bank closed my account.",
        "My account was shut by the bank.",
        "The bank closed a branch.",
        "I closed my bank account.",
    ]
    found = said(texts, who="bank", did="close")
    assert [sorted(each.ids) for each in found] == [[0, 1], [2]]
    assert found[1].text == "the bank closed a branch"


def test_in_another_language_texts_are_only_on_a_subject_and_a_denial_is_apart():
    texts = ["Моя карта не работает.", "Карта не работает совсем.", "Карта опять не работает."]
    first = said([*texts, "Моя карта работает."])[0]
    assert first.text + "." in texts
    assert {1, 2} <= set(first.ids) <= {0, 1, 2}
    assert (first.entailed, first.tone) == (False, None)


@pytest.mark.parametrize(
    "texts", [["go"], ["!!!", "???"], ["12 13 14 15 16", "1 2 3 4 5"], ["a " * 5000]]
)
def test_texts_that_say_nothing_give_at_most_themselves(texts):
    assert all(each.text and each.size <= len(texts) for each in said(texts))


def test_the_examples_statements_are_short_distinct_and_exactly_counted():
    with (files("purport") / "data" / "tickets.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    found = purport.cluster(texts, ids=list(range(len(texts)))).statements()
    assert [each.size for each in found] == sorted(
        (len(set(each.ids)) for each in found), reverse=True
    )
    assert len({each.text for each in found}) == len(found) > 10
    assert max(len(each.text) for each in found) <= 70
    assert any("card was declined" in each.text and each.size >= 4 for each in found)
    assert all(texts[id][start:end].strip() for each in found for id, start, end in each.quotes)


def test_search_and_similar_put_a_paraphrase_above_a_reversal_and_a_denial():
    asked, paraphrase = "The bank charged the merchant.", "The merchant was billed by the bank."
    opposed = ["The merchant charged the bank.", "The bank did not charge the merchant."]
    texts = [paraphrase, *opposed, *(FILLER[0].format(town) for town in TOWNS)]
    assert purport.cluster(texts, ids=list(range(len(texts)))).search(asked)[0].id == 0
    ids = list(range(len(texts) + 1))
    assert purport.cluster([*texts, asked], ids=ids).similar(ids[-1])[0].id == 0


@pytest.mark.parametrize(
    ("alike", "other"),
    [
        ("I didn't get the money I transferred", "Are there ways to transfer money to my account?"),
        ("Where can I get a disposable virtual card?", "My disposable virtual card doesn't work."),
        ("I would come back again", "I will never return again."),
    ],
)
def test_a_text_that_goes_another_way_is_not_counted(alike, other):
    texts = [alike, f"Hello. {alike}", f"Well, {alike}", f"Hi, {alike}", other, *FILLER]
    assert 4 not in holding(said(texts), 0).ids


def test_roles_and_says_are_refused_where_no_text_is_english():
    texts = ["Der Bote hat das Paket nicht gebracht.", "Das Paket ist noch nicht da."]
    collection = purport.cluster(texts, k=1, language="de", encoder=None)
    for asked in ({"who": "Bote"}, {"says": "the parcel has not come"}):
        with pytest.raises(purport.InputError, match="English alone"):
            collection.statements(**asked)
