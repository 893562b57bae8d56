import pytest

from purport import wordnet


@pytest.mark.parametrize(
    ("a", "b", "kind", "via", "sentence"),
    [
        ("cars", "automobile", "synonym", "car", "cars and automobile are synonyms"),
        ("poodle", "dog", "hyponym", "dog", "poodle is a kind of dog"),
        ("animal", "dog", "hypernym", "animal", "dog is a kind of animal"),
        ("beef", "lamb", "sibling", "meat", "beef and lamb are both kinds of meat"),
        ("devour", "eat", "hyponym", "eat", "devour is a way to eat"),
    ],
)
def test_telling_links(a, b, kind, via, sentence):
    found = wordnet.link(a, b)
    assert (found.kind, found.via, str(found)) == (kind, via, sentence)


@pytest.mark.parametrize(
    "pair",
    [
        "dog idea",
        "object entity",
        "doctor thief",
        "sell be",
        "cat truck",
        "mouse mice",
        "car xyzzy",
    ],
)
def test_vague_rare_and_trivial_links_are_left_out(pair):
    assert wordnet.link(*pair.split()) is None


def test_links_are_each_pairs_link_closest_first():
    left, right = ["wheat", "car", "idea", "car"], ["truck", "corn", "automobile"]
    found = wordnet.links(left, right)
    assert set(found) == {wordnet.link(a, b) for a in left for b in right} - {None}
    assert len(found) == 3
    assert found[0].kind == "synonym"
    assert wordnet.links([], right) == []
