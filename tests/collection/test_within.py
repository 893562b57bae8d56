"""Sizes, lists and search within chosen documents."""

from collections import Counter

import purport


def test_sizes_lists_and_search_keep_within_the_chosen(collection):
    chosen = collection.select({"month": "2025-02"})
    counts = Counter(collection.document(id).cluster for id in chosen)
    sizes = collection.sizes(chosen)
    assert {each.id: sizes[each.id] for each in collection.clusters if sizes[each.id]} == counts
    assert collection.sizes() == {c.id: c.size for c in collection.clusters + collection.themes}
    own = [each for each in collection.documents(0) if each.id in chosen]
    assert collection.documents(0, 1, 3, within=chosen) == own[1:4]
    hits = collection.search("refund", 300, within=chosen)
    assert sorted(hit.id for hit in hits) == sorted(chosen)
    hits = collection.search("refund", 300, 0, within=chosen)
    assert {hit.id for hit in hits} == {each.id for each in own}
    assert collection.search("refund", within=[]) == collection.documents(within=[]) == []


def test_copies_fold_and_a_typo_is_shown():
    texts = ["I forgot my password."] * 30 + ["Reset the password, please.", "The box was torn."]
    collection = purport.cluster(texts, k=2, encoder=None)
    hits = collection.search("forgot pasword", 2, copies=False)
    assert [(hit.id, hit.copies) for hit in hits] == [(0, 29), (30, 0)]
    assert collection.search("forgot", 1, within=[4, 5, 31], copies=False)[0].copies == 1
    assert collection.correction("forgot pasword") == "forgot password"
    assert collection.correction("forgot password") is None
