from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.corpus.distinct import canonical
from purport.corpus.segmentation import passages_of

# Model-written.
SCHOOLS = (
    "Our schools need more teachers. Every classroom should have books for its pupils. "
    "Teachers deserve better pay from their schools. No student should leave school unable to read."
)
NAVY = (
    "The navy will get twelve new warships. Our submarines and sailors guard the seas. "
    "The fleet needs ships that can fight. Naval shipyards will build those vessels."
)


def cut(texts, unit):
    bounds, start, end = passages_of(texts, unit)
    return [
        [text[start[at] : end[at]] for at in range(*own)]
        for text, own in zip(texts, pairwise(bounds), strict=True)
    ]


@pytest.mark.parametrize(
    ("unit", "marked"),
    [
        ("sentence", "The food was good,| but we waited an hour."),
        ("sentence", "The battery drains quickly| and the screen flickers."),
        ("sentence", "I love the camera,| but I hate the battery."),
        ("sentence", "Great food,| slow service."),
        ("sentence", "Great food,| but some of the worst service"),
        ("sentence", "Good price,| awful delivery"),
        ("sentence", "The food and the service were good."),
        ("sentence", "I tried to top up but the app denied it."),
        ("sentence", "My parcel is late. Please help!| My password does not work."),
        ("sentence", "What happened? My card was declined."),
        ("sentence", "The battery is bad. It dies in an hour.| The screen is lovely."),
        ("sentence", "Das Essen war gut.| Der Kellner war unfreundlich."),
        ("sentence", "电池很差。|快递太慢了。"),
        ("paragraph", "The soup was cold. Parking is dear.|\n\nThe soup was salty too."),
        ("paragraph", "The soup was cold.|\nParking is dear."),
        ("paragraph", f"Education\n\n{SCHOOLS}|\n\nDefence\n\n{NAVY}"),
        ("paragraph", f"{SCHOOLS}| {NAVY}"),
        ("paragraph", SCHOOLS.replace(". ", ".\n    ").replace(" for ", "\n  for ")),
    ],
)
def test_a_text_is_cut_where_its_subject_changes(unit, marked):
    assert cut([marked.replace("|", "")], unit) == [[each.strip() for each in marked.split("|")]]


@pytest.mark.parametrize("unit", ["sentence", "paragraph"])
@pytest.mark.parametrize(
    "layout",
    [
        "<div><p>{}</p><p>{}</p></div>",
        "Hi team,\n\n{}\n\n{}\n\nKind regards,\nThe front desk\n\nSent from my iPhone",
        "{}\n\n{}\n\nOn 3 May 2024, Support wrote:\n> Did you enjoy the swimming pool?",
    ],
)
def test_wrapping_is_no_passage(unit, layout):
    said = ["The soup was cold.", "Parking costs too much."]
    assert cut([layout.format(*said)], unit) == [said]


PIECES = [*"but and , ; . ? it the was soup I 好。 <p> </p> &amp; > \u200b".split(), "\n", "\n\n"]


@settings(max_examples=60)
@pytest.mark.parametrize("unit", ["sentence", "paragraph"])
@given(st.lists(st.lists(st.sampled_from([*PIECES, NAVY]), max_size=9).map(" ".join), max_size=4))
def test_passages_are_in_order_and_depend_on_their_text_alone(unit, texts):
    texts = list(filter(None, map(canonical, texts)))
    bounds, start, end = passages_of(texts, unit)
    for own in map(slice, bounds, bounds[1:]):
        assert own.start < own.stop
        assert (start[own] < end[own]).all()
        assert (end[own][:-1] <= start[own][1:]).all()
    assert cut(texts, unit) == [cut([text], unit)[0] for text in texts]
