import pytest

import purport

TEXTS = [
    "I forgot my password.",
    "The delivery is late.",
    "Please refund order AB-1234, @ExampleHelp",
    "My Pokémon cards came on Mon at noon.",
    "See https://example.com/terms for the fee.",
    "我的iPhone坏了怎么办",
]


@pytest.fixture(scope="module")
def collection():
    return purport.cluster(TEXTS, k=2)


def marked(hit):
    return [hit.passage[start:end] for start, end in hit.marks]


@pytest.mark.parametrize(
    ("query", "word"),
    [("pasword", "password"), ("dleivery", "delivery"), ("reffund?", "refund")],
)
def test_a_typing_error_finds_the_word(collection, query, word):
    hit = collection.search(query, 1)[0]
    assert marked(hit) == [word]


@pytest.mark.parametrize("query", ["asdfghjkl", "kskr ebsl", "volcano", "CaRDX"])
def test_what_matches_nothing_marks_nothing(collection, query):
    assert not any(hit.marks for hit in collection.search(query))


@pytest.mark.parametrize(
    ("query", "word"), [("mon", "Mon"), ("iphone", "iPhone"), ("怎么", "怎么")]
)
def test_marks_are_whole_words(collection, query, word):
    assert marked(collection.search(query, 1)[0]) == [word]


@pytest.mark.parametrize(("query", "row"), [("@examplehelp", 2), ("https://example.com/terms", 4)])
def test_mentions_and_links_are_found(collection, query, row):
    assert collection.search(query, 1)[0].id == collection.ids[row]
