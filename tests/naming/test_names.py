"""The texts here are model-written."""

from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.concepts.analysis import analyse
from purport.naming import Description, describe, phrases_of

OTHERS = ["The garden needs rain.", "Bread rises slowly.", "Trains leave at dawn."]


def described(*clusters, others=OTHERS, taken=(), copies=None, roles=True, ignored=()):
    analysis = analyse([*chain(*clusters), *others], ignored)
    analysis = analysis.with_roles() if roles else analysis
    copies = None if copies is None else np.array([*copies, *[1] * len(others)])
    labels = np.repeat([*range(len(clusters)), -1], [*map(len, clusters), len(others)])
    return describe(analysis, labels, np.zeros(len(analysis.words.form), bool), taken, copies)


def name_of(texts, **options):
    return described(texts, **options)[0].name


def words_in(name):
    return set(name.lower().replace("-", " ").split())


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
        (
            ["My top up failed.", "The top-up has failed.", "Why has my top up failed?"],
            "top-up failed",
        ),
        (["The payment is still pending.", "Why is my payment pending?"], "payment pending"),
        (["信用卡", "信用卡?", "信用卡!"], "信用卡"),
        (["the", "of it"], "miscellaneous"),
    ],
)
def test_a_name_is_written_as_a_person_would(texts, name):
    assert name_of(texts) == name


def test_a_name_that_is_taken_is_not_used_in_any_wording():
    texts = ["The gift card is empty.", "A gift card for my niece", "Where is the gift card?"]
    assert name_of(texts) == "gift card"
    assert name_of(texts, taken=["Card Gifts"]) != "gift card"


def test_a_name_does_not_say_what_its_documents_deny():
    texts = [
        "My card has not arrived.",
        "The card still hasn't arrived.",
        "My card never arrived.",
        "Has my card arrived?",
        "I do not think my card has arrived.",
    ]
    assert described(texts)[0] == Description("card not arrived", ("card",))
    assert name_of([text.replace("not ", "") for text in texts[::3]]) == "card arrived"


@pytest.mark.parametrize("roles", [True, False])
@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["I cannot reset my password.", "We cannot reset the password."], "cannot reset password"),
        (
            ["I haven't received my card.", "We have not received the card yet."],
            "card not received",
        ),
        (["The app doesn't work.", "My app doesn't work today."], "app doesn't work"),
        (["The app won't work.", "My app is not working.", "App not working"], "app not working"),
        (["The parcel never arrived.", "My parcel never arrived!"], "parcel never arrived"),
        (["The app is no longer working.", "My app no longer working"], "app no longer working"),
        (
            ["I am unable to verify my identity.", "Unable to verify identity"],
            "unable to verify identity",
        ),
        (["The staff were not friendly.", "Your staff are not friendly."], "staff not friendly"),
        (
            ["The zoo should not be banned.", "A zoo should not be banned."],
            "zoo should not be banned",
        ),
        (["There was no refund.", "Still no refund!", "No refund for me"], "no refund"),
        (["I was charged twice.", "Why were we charged twice?"], "charged twice"),
        (["The app crashes on me.", "Your app crashes again."], "app crashes"),
        (["Do not cancel my order.", "Please do not cancel the order!"], "do not cancel order"),
    ],
)
def test_a_name_says_what_happened(texts, name, roles):
    assert name_of(texts, roles=roles) == name


def test_a_verb_that_has_an_object_is_not_named_without_it():
    found = described(["The ATM ate my card.", "An ATM ate the card!", "This ATM ate our card."])[0]
    assert "ATM ate" not in [*phrases_of(found.name), *found.concepts]


def test_an_action_that_some_fail_at_is_still_the_subject():
    texts = ["I cannot reset my password.", "Reset the password!", "How do I reset my password?"]
    assert name_of(texts) == "reset password"


def test_a_claim_and_its_denial_are_two_names():
    found = described(
        ["My card has arrived.", "The card has arrived!"],
        ["My card has not arrived.", "The card hasn't arrived!"],
    )
    assert [each.name for each in found] == ["card arrived", "card not arrived"]


def test_a_key_concept_is_written_word_for_word_by_several_documents():
    texts = [
        "I want to cancel my subscription, as the card has not arrived.",
        "Please cancel my\nsubscription. The card has not arrived.",
        "Cancel the subscriptions! I can't top-up.",
        "I can't top-up, and my walnut wardrobe is late.",
    ]
    concepts = described(texts)[0].concepts
    assert {"cancel my subscription", "card has not arrived", "can't top-up"} <= set(concepts)
    for concept in concepts:
        assert sum(concept.lower() in " ".join(text.lower().split()) for text in texts) >= 2


def test_copies_count_as_documents():
    assert name_of(["none", "None.", "plenty"], copies=[200, 28, 1]) == "none"
    assert name_of(["n/a", "plenty"], copies=[50, 1]) == "n/a"
    texts = ["The delivery", "Our kettle", "This kettle", "A kettle"]
    assert name_of(texts, copies=[90, 1, 1, 1]) == "delivery"
    assert name_of(["It works.", "It does not work."], copies=[1, 40]) == "does not work"


def test_a_word_that_the_user_stops_is_no_name_however_many_write_it():
    assert name_of(["Acme", "acme"], copies=[20, 5], ignored=["acme"]) == "miscellaneous"


def test_no_name_or_concept_rests_on_one_document_of_many():
    things = "kettle sofa violin tractor lemon passport glacier trumpet candle ladder moth".split()
    assert described(things)[0] == Description("miscellaneous", ())
    texts = ["The antique walnut wardrobe", *(f"Is the wardrobe by the {each}?" for each in things)]
    assert described(texts)[0] == Description("wardrobe", ("wardrobe",))


@pytest.mark.parametrize("mark", ["XXXX", "XX/XX/XXXX", "[NAME]", "<PERSON>", "[redacted]"])
def test_a_redaction_mark_is_no_name(mark):
    found = described([f"{mark} has my mortgage.", f"A mortgage from {mark}", mark])[0]
    assert found == Description("mortgage", ("mortgage",))


def test_a_misspelling_is_no_name_or_concept():
    texts = [
        "A subscription",
        "My subscription",
        "Our subscription",
        "A subsription",
        "subsription",
    ]
    assert described(texts)[0] == Description("subscription", ("subscription",))


def test_a_word_keeps_the_prefix_that_reverses_it():
    texts = ["A non-profit group", "We are a non-profit group.", "Join our non profit group."]
    words = words_in(name_of(texts))
    assert "profit" not in words or "non" in words


def test_a_word_that_other_clusters_use_is_no_name_alone():
    texts = [
        "I want a spare card.",
        "Is a spare card free?",
        "One more card, please.",
        "Another card for me",
        "A card, and then a card too",
        "Two of this card",
    ]
    others = [f"My card is {state}." for state in "lost bent wet old red blue new late".split()] * 5
    assert name_of(texts, others=others) == "spare card"


def test_a_name_covers_both_subjects_of_a_mixed_cluster():
    texts = [
        *(f"{how} laser printer" for how in ("The", "My", "A", "Our")),
        *(f"{how} flatbed scanner" for how in ("The", "My", "A")),
    ]
    assert name_of(texts) == "laser printer & flatbed scanner"


@pytest.mark.parametrize(
    ("texts", "start"),
    [
        (
            [
                "When is the delivery?",
                "My card was delivered.",
                "Is the card delivered?",
                "No delivery",
            ],
            "deliver",
        ),
        (
            [
                "Cryptocurrency, please",
                "I want cryptocurrency.",
                "Buy crypto",
                "How do I buy crypto?",
            ],
            "crypto",
        ),
        (
            ["It is in Israel.", "From Israel", "An Israeli soldier", "The Israeli soldier"],
            "Israel",
        ),
    ],
)
def test_a_name_says_nothing_twice(texts, start):
    assert name_of(texts).count(start) == 1


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (
            ["Its profits, he said.", "She said profits are up.", "They said profits are down."],
            "profits",
        ),
        (
            ["I need a printer.", "We need the printer.", "My printer", "Is the printer on?"],
            "printer",
        ),
        (["He ate the cake.", "She ate a cake.", "A cake for me", "Where is the cake?"], "cake"),
        (
            ["It is fetal, that pregnancy.", "A pregnancy", "Is it fetal?", "My pregnancy"],
            "pregnancy",
        ),
    ],
)
def test_light_words_narrative_and_bare_adjectives_name_nothing(texts, name):
    assert name_of(texts) == name


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (
            ["It was coach Andy Robinson.", "Ask coach Andy Robinson.", "Is Andy Robinson in?"],
            "Andy Robinson",
        ),
        (
            ["A low-density lipoprotein", "Its low-density lipoprotein", "Which lipoprotein?"],
            "low-density lipoprotein",
        ),
        (["It was in vitro fertilization."] * 4 + ["After fertilization"] * 4, "fertilization"),
    ],
)
def test_a_name_is_no_fragment(texts, name):
    assert name_of(texts) == name


def test_an_abbreviation_gives_way_to_its_full_word():
    texts = ["The qtr", "This qtr", "In the qtr", "For one qtr", "The quarter", "That quarter"]
    assert name_of(texts) == "quarter"
    assert name_of(texts[:4]) == "qtr"


def test_initials_are_not_taken_for_an_abbreviation():
    assert "DNS" in name_of(["My DNS is down.", "Is the DNS on?", "The DNS of my domains"])


@pytest.mark.parametrize(
    "texts",
    [
        [
            "Wir bieten Ihnen Reisen, auch für Kinder und Hunde.",
            "Ob wir Ihnen Reisen und auch mehr",
        ],
        ["La casa de la playa", "El precio de la casa", "Una casa en el campo, de piedra"],
        [
            "Die Reise mit der Bahn",
            "Die Preise für die Bahn und die Reise",
            "Mit der Bahn ist die Reise",
        ],
    ],
)
def test_no_function_word_of_another_language_opens_or_ends_a_phrase(texts):
    found = described(texts)[0]
    phrases = [phrase.lower().split() for phrase in [*phrases_of(found.name), *found.concepts]]
    edges = {word for phrase in phrases for word in (phrase[0], phrase[-1])}
    assert not edges & set("la de el una en die der mit für und ist ihnen".split())


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["Las Vegas", "To Las Vegas", "We are in Las Vegas."], "Las Vegas"),
        (["They are with Bill Clinton.", "Is that Bill Clinton?"], "Bill Clinton"),
        (["Wine Bar", "The Wine Bar"], "wine bar"),
        (["PAPER CUPS", "MORE PAPER CUPS"], "paper cups"),
    ],
)
def test_a_proper_name_keeps_its_capitals_and_a_headline_does_not(texts, name):
    others = ["Pay the bill.", "The bill for the wine is at the bar.", "Not this bill again."]
    assert name_of(texts, others=others) == name


def test_sites_and_markup_name_nothing():
    texts = ["Shop.com &amp; kettles", "A kettle &amp; more, at Shop.com", "Shop.com &amp; so on"]
    assert name_of(texts) in ("kettle", "kettles")


WORDS = """card cards Card not no will unable to arrived twice [ ]
    was the up - de non 信用卡 lost qtr quarter . 7 miscellaneous""".split()


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), min_size=1, max_size=6))
def test_every_cluster_has_a_name_of_its_own(texts):
    names = [each.name.lower() for each in described(*([text] for text in texts), others=[])]
    assert all(names)
    assert len(set(names)) == len(names) == len(texts)
