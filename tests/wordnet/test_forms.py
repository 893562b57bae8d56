import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport import wordnet
from purport.errors import InputError, ModelError
from purport.wordnet import compiled

ROOTS = """
    was:be is:be has:have does:do saw:see saw/v:see saw/n:saw found/v:find left/v:leave
    better/a:good worse/a:bad mice:mouse women:woman analyses:analysis news:news gas:gas bus:bus
    data:data physics:physics species:species its:its thing:thing bed:bed number:number
    owner:owner cleaner:cleaner cleaner/a:clean building:building building/v:build rated:rate
    hoping:hope hopping:hop singed:singe dying:die taxes:tax studies:study gases:gas Cars:car
    XYZZY:xyzzy mice/v:mice
"""


@pytest.mark.parametrize("case", ROOTS.split())
def test_root(case):
    asked, expected = case.split(":")
    assert wordnet.root(*asked.split("/")) == expected


def test_phrases_inflect_too():
    assert wordnet.roots(["credit_cards", "gave up", "Looking for"]) == [
        "credit card",
        "give up",
        "look for",
    ]


def test_a_part_of_speech_for_each_word():
    assert wordnet.roots(["saw"] * 3, ["n", "v", ""]) == ["saw", "see", "see"]
    assert wordnet.roots(["saw"] * 2, np.array(["n", "v"])) == ["saw", "see"]


def test_every_lemma_is_found_and_no_near_miss_is():
    lemmas = compiled.texts("lemmas", np.arange(len(compiled.rows("lemmas"))))
    assert len(set(lemmas)) == 147_306
    assert (wordnet.first_senses(lemmas) >= 0).all()
    assert (wordnet.first_senses(lemma + "qx" for lemma in lemmas) == -1).all()


@given(st.lists(st.sampled_from(["mice", "Saw", "", "car\0", "a" * 500]) | st.text()))
def test_a_words_neighbours_do_not_change_its_answer(words):
    assert wordnet.roots(words) == [wordnet.root(word) for word in words]
    for bulk in (wordnet.first_senses, wordnet.sense_shares, wordnet.usual_pos):
        assert list(bulk(words)) == [bulk([word])[0] for word in words]


def test_other_scripts_are_kept():
    assert wordnet.roots(["Straße", "東京", "a\ud800", "car\n"]) == [
        "straße",
        "東京",
        "a\ud800",
        "car\n",
    ]


def test_synonyms_share_a_first_sense():
    senses = wordnet.first_senses(["cars", "automobile", "truck", "xyzzy"])
    assert senses.dtype == np.int32
    assert senses[0] == senses[1] != senses[2]
    assert senses[3] == -1


def test_sense_shares():
    car, oxygen, unknown = wordnet.sense_shares(["car", "oxygen", "xyzzy"])
    assert car == pytest.approx((71 + 0.5) / (71 + 2 + 5 * 0.5), abs=1e-3)
    assert (oxygen, unknown) == (1, 0)


def test_usual_pos_is_of_the_form_as_written():
    words = ["build", "building", "built", "quickly", "larger", "xyzzy"]
    assert wordnet.usual_pos(words) == ["v", "n", "v", "r", "a", ""]


@pytest.mark.parametrize(
    ("words", "pos", "message"),
    [
        (["car"], "noun", "n, v, a, r"),
        (["car"], 3, "n, v, a, r"),
        (["car"], [["n"]], "n, v, a, r"),
        (["car", "bus"], ["n"], "2 words but 1"),
        ("car", None, "list of words"),
        ([None], None, "must be strings"),
    ],
)
def test_bad_input(words, pos, message):
    with pytest.raises(InputError, match=message):
        wordnet.roots(words, pos)


def test_missing_data_says_how_to_get_it():
    with pytest.raises(ModelError, match="install Purport again"):
        compiled.column("absent")


def test_the_licence_ships_with_the_data():
    assert "Princeton University" in (compiled.FOLDER / "LICENSE").read_text()
