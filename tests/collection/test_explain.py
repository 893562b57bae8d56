import html

import pytest

import purport

TEXTS = [
    "The parcel's late, and the courier gives no delivery date.",
    "My parcel is late, and it is a gift for a friend.",
    "A late parcel again: the courier missed my friend.",
    "I forgot my password and can't log in.",
    "The password reset link doesn't let me log in.",
    "My password is rejected when I log in to the café's site.",
]


def wrapped(text):
    return (
        f"<p>Hello team,</p><p>{html.escape(text).replace('é', '&eacute;')}</p>"
        "<p>Kind regards,<br>Piano teacher</p><blockquote>Your voucher expired.</blockquote>"
    )


@pytest.fixture(scope="module")
def mails():
    return purport.cluster([wrapped(text) for text in TEXTS], k=2)


def test_wrapped_texts_are_clustered_named_and_explained_as_plain_ones(mails):
    plain = purport.cluster(TEXTS, k=2)
    for id in plain.ids:
        ours, theirs = mails.explain(id), plain.explain(id)
        assert ours.cluster_name == theirs.cluster_name
        assert ours.score == pytest.approx(theirs.score, abs=0.02)
        assert ours.concepts[0].sentence == theirs.concepts[0].sentence


def test_marks_stand_in_the_stored_text(mails):
    marks = mails.marks(mails.ids[5])
    assert marks.text == wrapped(TEXTS[5])
    written = {each.concept: marks.text[slice(*each.spans[0])] for each in marks.concepts}
    assert written["café"] == "caf&eacute;"
    assert all(html.unescape(text) == concept for concept, text in written.items())


def test_search_goes_by_the_message(mails):
    assert mails.search("courier date", 1)[0].passage == TEXTS[0]
    assert not any(hit.marks for hit in mails.search("piano"))


def test_every_reason_has_marks(mails):
    for id in mails.ids:
        marked = {each.concept for each in mails.marks(id).concepts if each.spans}
        assert marked >= {reason.concept for reason in mails.explain(id).concepts} != set()


def test_a_chinese_word_is_marked_and_not_its_clause():
    collection = purport.cluster(["我的银行卡还没有到", "银行卡丢了怎么办"], encoder=None)
    marks = collection.marks(collection.ids[0])
    written = {each.concept: marks.text[slice(*each.spans[0])] for each in marks.concepts}
    assert written == {"银行卡": "银行卡"}


def test_a_moved_document_says_so():
    collection = purport.cluster(TEXTS, k=2)
    id = collection.ids[0]
    assert not collection.explain(id).moved
    collection.move([id], int(collection.labels[3]))
    explanation = collection.explain(id)
    assert explanation.moved
    assert "because you moved it" in str(explanation).splitlines()[0]
    assert "By its text, it fits cluster" in str(explanation)
    assert "-0." not in str(explanation).partition("comes from")[0]


def test_links_keep_to_everyday_senses():
    collection = purport.cluster(["The date has a fee.", "My friend paid the cost."], encoder=None)
    assert collection.explain(*collection.ids).links == ("fee is a kind of cost",)
