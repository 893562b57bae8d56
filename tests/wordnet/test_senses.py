import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport import wordnet
from purport.errors import InputError
from purport.wordnet.synset import name_of, senses_of


def test_synsets_come_commonest_reading_first():
    assert wordnet.synsets("cars") == [*(f"car.n.0{n}" for n in range(1, 5)), "cable_car.n.01"]
    assert wordnet.synsets("saw")[0] == "see.v.01"
    assert wordnet.synsets("saw", "n")[:2] == ["proverb.n.01", "saw.n.02"]


def test_synonyms_and_hypernyms_are_of_the_first_sense():
    assert wordnet.synonyms("cars") == ["auto", "automobile", "machine", "motorcar"]
    assert wordnet.synonyms("car.n.01") == ["car", "auto", "automobile", "machine", "motorcar"]
    assert wordnet.hypernyms("car") == ["motor vehicle", "automotive vehicle"]
    assert wordnet.hypernyms("Paris") == ["national capital"]
    assert wordnet.hypernyms("entity") == wordnet.hypernyms("quickly") == []


def test_an_unknown_word_has_nothing():
    assert wordnet.synsets("xyzzy") == wordnet.synonyms("xyzzy") == wordnet.hypernyms("") == []


def test_definition_leaves_out_the_examples():
    assert wordnet.definition("car.n.01").endswith("internal combustion engine")
    assert wordnet.definition("automobile.n.01") == wordnet.definition("CAR.n.1")


@given(st.lists(st.integers(0, 117_658), max_size=50))
def test_a_name_leads_back_to_its_synset(numbers):
    assert senses_of(map(name_of, numbers)).items.tolist() == numbers


@pytest.mark.parametrize("name", ["car.n.09", "car.n.00", "car.x.01", "cars.n.01", "car"])
def test_an_unknown_synset_lists_the_words_own(name):
    with pytest.raises(InputError, match=r"car\.n\.01, car\.n\.02"):
        wordnet.definition(name)


def test_a_misspelt_synset_gets_a_suggestion():
    with pytest.raises(InputError, match=r"elephant\.n\.01"):
        wordnet.similarity("elefant.n.01", "dog")
    with pytest.raises(InputError, match="has no word 'qqqqzz'"):
        wordnet.synonyms("qqqqzz.n.01")
