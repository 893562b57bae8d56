"""An analysis is the same however its texts are cut into batches, picked or put together."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.concepts import analysis as module
from purport.concepts import children
from purport.concepts.analysis import analyse, joined
from purport.roles import label

TEXTS = [
    "The courier lost my parcel. I want a refund, and I want it now!",
    "of the",
    "Password reset",
    "She gave the keys to the neighbour who feeds our cat. Then she left.",
    "東京で荷物を紛失しました",
]
picks = st.lists(st.integers(0, len(TEXTS) - 1), min_size=1, max_size=6)


def plain(analysis):
    """Everything that an analysis says, free of the way it numbers its forms."""
    found = {"texts": list(analysis.texts), "labelled": analysis.labelled.tolist()}
    for part in ("tokens", "words", "frames"):
        fields = vars(getattr(analysis, part))
        for name, values in fields.items():
            if name == "form":
                found[part] = [fields["forms"][form] for form in values]
            elif name != "forms":
                found[part, name] = values.tolist()
    return found


def analysed(rows):
    return analyse([TEXTS[row] for row in rows]).with_roles()


@given(picks)
def test_taking_documents_equals_analysing_them(rows):
    assert plain(analysed(range(len(TEXTS))).take(np.array(rows))) == plain(analysed(rows))


@given(st.lists(picks, min_size=1, max_size=3))
def test_joining_batches_equals_analysing_them_together(batches):
    together = analysed([row for rows in batches for row in rows])
    assert plain(joined([analysed(rows) for rows in batches])) == plain(together)


def test_roles_found_in_steps_and_batches_are_the_labellers(monkeypatch):
    monkeypatch.setattr(module, "BATCH_SENTENCES", 2)
    analysis = analyse(TEXTS)
    found = analysis.with_roles(np.arange(len(analysis.labelled)) % 2 == 1).with_roles().frames
    assert len(found.predicate) >= 5
    for name, expected in vars(label(analysis.tokens)).items():
        assert getattr(found, name).tolist() == expected.tolist()


@pytest.mark.parametrize("python", [sys.executable, "no such program"])
def test_a_batch_shared_among_children_is_the_same_even_if_they_fail(monkeypatch, python):
    texts = [*TEXTS, "Hi team,\n\nThe lid broke.\n> old\n\nRegards,\nAnn", "", "half \ud800"] * 3
    expected, here, alone = analyse(texts, ["cat"]), [], module._analyse
    monkeypatch.setattr(children, "CHILD_CHARACTERS", 100)
    monkeypatch.setattr(children, "cores", lambda: 3)
    monkeypatch.setattr(module, "_analyse", lambda *a, **k: here.append(1) or alone(*a, **k))
    monkeypatch.setattr(sys, "executable", python)
    found = analyse(texts, ["cat"])
    assert (plain(found), found.words.forms) == (plain(expected), expected.words.forms)
    assert len(here) == (3 if python == "no such program" else 1)
