"""The stop lists as `training.stop_lists` corrects them. The sentences are model-written."""

import unicodedata

import pytest
from stopwordsiso import stopwords

from purport.concepts.analysis import analyse
from purport.language import NAMES, language_of
from purport.language.codes import function_words
from purport.language.detection import codes_of
from purport.settings import Settings


@pytest.mark.parametrize(
    ("code", "text", "content"),
    [
        ("ms", "Makanan dan pinjaman saya, kerana penerbangan itu", "makanan pinjaman penerbangan"),
        ("ro", "Parola și adresa, deși aveți şi coletul", "parola adresa coletul"),
        ("el", "Αυτός είναι ο κωδικός, αλλά όχι χωρίς κάρτα", "κωδικός κάρτα"),
        ("th", "สำหรับ อาหาร ทำให้", "อาหาร"),
        ("zh", "我們 這個 包裹 因為 沒有", "包裹"),
        ("ur", "لیکن پارسل نہیں", "پارسل"),
        ("cs", "Design a zprávy", "design zprávy"),
        ("fr", "Le colis, car la valeur", "colis valeur"),
    ],
)
def test_function_words_go_and_subjects_stay(code, text, content):
    words = analyse([text], (), language_of(Settings(language=code))).words
    assert [words.forms[at] for at in words.form] == content.split()


@pytest.mark.parametrize("code", NAMES)
def test_each_list_is_spelt_as_tokens_are(code):
    listed = function_words(code)
    assert {unicodedata.normalize("NFC", word) for word in listed} <= listed
    assert listed or not stopwords(code)


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("no", "nb,nn,nb-NO,nob,Norwegian Bokmål"),
        ("zh", "zh-Hant,zh_TW,cmn,Traditional Chinese"),
        ("tl", "fil,Filipino"),
        ("he", "iw,heb"),
        ("de", "deu,ger,de_AT.UTF-8"),
    ],
)
def test_a_language_has_several_codes(code, written):
    assert codes_of(written) == (code,)
