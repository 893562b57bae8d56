import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import purport

HASH = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
NEEDLE = "The harbour pilot forgot the brass sextant in the lighthouse."
EXTRA = {
    "order": "The lamp from order ORD-2291-7 never turned up.",
    "near order": "The desk from order ORD-7-2291 came late.",
    "number": "Invoice 88213307 has the wrong postcode printed on it.",
    "error": "Setup stops with ERR_DISK_QUOTA and then 0x80070005.",
    "address": "Write to ann.lee@example.org or see https://help.example.net/faq/returns.",
    "hash": f"The checksum {HASH} is not the one on the page.",
    "chinese": "我的信用卡被拒绝了。",
    "russian": "Моя карта заблокирована со вчерашнего дня.",
    "turkish": "İİİ İstanbul warehouse lost the kettles.",
}


@pytest.fixture(scope="module")
def documents(tickets):
    chapters = random.Random(0).choices(tickets, k=1500)
    book = " ".join([*chapters[:1100], NEEDLE, *chapters[1100:]])
    return {str(at): text for at, text in enumerate(tickets)} | EXTRA | {"book": book}


@pytest.fixture(scope="module")
def collection(documents):
    return purport.cluster(documents.values(), ids=list(documents))


def marked(hit):
    return [hit.passage[start:end] for start, end in hit.marks]


@pytest.mark.parametrize(
    ("query", "id", "mark"),
    [
        ("ORD-2291-7", "order", "ORD-2291-7"),
        ("where is my order ord-2291-7?", "order", "order ORD-2291-7"),
        ("88213307", "number", "88213307"),
        ("I want a refund for my damaged parcel, 88213307", "number", "88213307"),
        ("err_disk_quota", "error", "ERR_DISK_QUOTA"),
        ("0x80070005", "error", "0x80070005"),
        ("ann.lee@example.org", "address", "ann.lee@example.org"),
        ("help.example.net", "address", "help.example.net"),
        (HASH, "hash", HASH),
        ("信用卡", "chinese", "信用卡"),
        ("заблокирована", "russian", "заблокирована"),
        ("warehouses kettle", "turkish", "kettles"),
    ],
)
def test_an_exact_rare_token_comes_first_and_is_marked(collection, query, id, mark):
    hit = collection.search(query)[0]
    assert hit.id == id
    assert mark in marked(hit)


def test_a_passage_deep_in_a_long_document_is_found(collection):
    hit = collection.search("pilots who forgot a sextant")[0]
    assert hit.id == "book"
    assert hit.passage.startswith(NEEDLE)
    assert len(hit.passage) <= 280
    assert marked(hit) == ["pilot forgot", "sextant"]


def test_a_long_document_does_not_win_by_holding_the_words_far_apart(collection):
    assert collection.search("lamp never turned up at the lighthouse")[0].id == "order"


def test_meaning_finds_and_marks_what_shares_no_word(tickets):
    text = "The physician examined my knee at the hospital."
    hit = purport.cluster([*tickets[:50], text]).search("doctor")[0]
    assert hit.passage == text
    assert "physician" in marked(hit)


def test_a_long_query_finds_its_document(collection, documents):
    query = " ".join([EXTRA["number"].replace("88213307", "")] * 3 + [NEEDLE.split()[0]] * 5000)
    assert collection.search(query)[0].id == "number"
    assert len(collection.search(documents["book"])) == 10


def test_a_word_in_a_footer_is_found():
    footer = " Printed and bound for the subscribers and the regular readers of Zenith Holdings."
    texts = [f"Subject number {'x' * at} is about {at * 'ab'}.{footer}" for at in range(1, 9)]
    hits = purport.cluster([*texts, "A walk in the park."], encoder=None).search("zenith", 8)
    assert [marked(hit) for hit in hits] == [["Zenith"]] * 8


@given(st.text(max_size=60) | st.sampled_from(['"card', "*", "a AND NOT b", "'; DROP TABLE x;--"]))
def test_whatever_is_typed_is_only_a_query(collection, documents, query):
    hits = collection.search(query, 5)
    assert len({hit.id for hit in hits}) == len(hits) <= 5
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for hit in hits:
        assert 0 < hit.score <= 1
        assert hit.passage in documents[hit.id]
        edges = [edge for mark in hit.marks for edge in mark]
        assert edges == sorted(set(edges))
        assert all(0 <= edge <= len(hit.passage) for edge in edges)


@pytest.mark.parametrize("query", ["", "  ", "***"])
def test_a_query_without_a_word_finds_nothing(collection, query):
    assert collection.search(query) == []


@pytest.mark.parametrize("query", ["late delivery", "my card was charged twice for one order"])
def test_more_results_start_with_the_fewer(collection, query):
    assert collection.search(query, 40)[:3] == collection.search(query, 3)


def test_search_can_be_limited_to_a_cluster(collection):
    for cluster in collection.clusters:
        hits = collection.search("password", 3, cluster.id)
        assert [hit.cluster for hit in hits] == [cluster.id] * min(3, cluster.size)


def test_results_follow_add_and_remove(tickets):
    collection = purport.cluster(tickets[:40], encoder=None)
    collection.add([EXTRA["error"]], ids=["new"])
    assert collection.search("0x80070005")[0].id == "new"
    collection.remove("new")
    assert "new" not in [hit.id for hit in collection.search("0x80070005", 50)]


@pytest.mark.parametrize("method", ["tfidf", "concepts", "synonyms"])
def test_search_works_with_the_published_methods(tickets, method):
    collection = purport.cluster([*tickets[:30], EXTRA["error"]], method=method)
    assert collection.search("ERR_DISK_QUOTA")[0].passage == EXTRA["error"]
    assert len(collection.similar(collection.ids[0], 2)) == 2


@pytest.mark.parametrize("unit", ["document", "paragraph"])
def test_only_copies_of_a_whole_text_are_folded(tickets, unit):
    opening = (
        "The zeppelin that we booked last week is very late"
        + ", and we are still waiting for it at the gate" * 5
        + "."
    )
    texts = [f"{opening}\n\n{tickets[at]} {tickets[at + 3]}" for at in (0, 1, 2, 0, 0)]
    collection = purport.cluster([*texts, *tickets[10:30]], unit=unit, encoder=None)
    hits = collection.search("zeppelin", 3, copies=False)
    assert {hit.passage for hit in hits} == {opening}
    assert {hit.id: hit.copies for hit in hits} == {0: 2, 1: 0, 2: 0}


def test_a_query_of_stop_words_goes_by_its_meaning(tickets):
    collection = purport.cluster([*tickets[:30], "Who are you?"])
    assert collection.search("who are you")[0].passage == "Who are you?"


def test_a_collection_of_one_document():
    collection = purport.cluster(["Only words."], encoder=None)
    assert [marked(hit) for hit in collection.search("word")] == [["words"]]
    assert collection.similar(collection.ids[0]) == []


def test_similar_gives_other_documents_on_the_subject(collection, documents):
    id = next(id for id, text in documents.items() if "reset" in text and "password" in text)
    hits = collection.similar(id, 5)
    assert id not in [hit.id for hit in hits]
    assert sum("password" in documents[hit.id].lower() for hit in hits) >= 3


@pytest.mark.parametrize("arguments", [(None,), (b"card",), ("card", -1), ("card", 2.5)])
def test_bad_arguments_are_refused(collection, arguments):
    with pytest.raises(purport.InputError):
        collection.search(*arguments)


def test_words_side_by_side_come_before_the_same_words_apart(tickets):
    apart = "The river was low. Later that bank holiday we went home."
    together = "The holiday was low. Later that river bank we went home."
    collection = purport.cluster([*tickets[:40], apart, together], encoder=None)
    assert [hit.passage for hit in collection.search("river bank", 2)] == [together, apart]


def test_an_id_finds_its_document_first(tickets):
    ids = [f"T-{at}" for at in range(30)] + ["404", "lamp", "77"]
    texts = [*tickets[:30], "The lamp is dim.", "The page gives error 404.", "A walk in the park."]
    collection = purport.cluster(texts, ids=ids, encoder=None)
    hits = collection.search(" T-7 ")
    assert (hits[0].id, hits[0].score, hits[0].matched) == ("T-7", 1, True)
    assert [hit.id for hit in hits].count("T-7") == 1
    assert collection.search("77")[0].id == "77"
    assert [hit.id for hit in collection.search("T-7", within=["T-8"])] in ([], ["T-8"])
    # A word or a short number that the texts use is looked for in them.
    assert collection.search("404")[0].id == "lamp"
    assert collection.search("lamp")[0].id == "404"


def test_answers_that_say_nothing_are_found_only_by_their_words(tickets):
    collection = purport.cluster([*tickets[:30], "-", "n/a", "no comment", "none"], encoder=None)
    assert not {"-", "n/a", "none"} & {hit.passage for hit in collection.search("banana", 40)}
    assert collection.search("no comment")[0].passage == "no comment"
