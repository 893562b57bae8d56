import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.text import from_words, tokenize

PIECES = [
    *"The cat Mr. U.S. can't 1. a I 3.5 No ALL CAPS é e\u0301 你好 。 http://a.b/c the".split(),
    *[" ", " ", " ", "\n", "\n", "\r", "\r\n", "\n\n", "\n  ", "\n> ", "\n- ", "\u2029"],
    *'.!?")>,…\0\ud800\u200d',
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(max_size=30)


def documents(tokens):
    """Each text's sentences, as lists of (form, start, end)."""
    forms = [tokens.forms[form] for form in tokens.form]
    items = list(zip(forms, tokens.start.tolist(), tokens.end.tolist(), strict=True))
    found = [items[a:b] for a, b in pairwise(tokens.sentences)]
    return [found[a:b] for a, b in pairwise(tokens.documents)]


def sentences(text):
    return [" ".join(token[0] for token in found) for found in documents(tokenize([text]))[0]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, won’t and cannot", "I ca n't , wo n’t and can not"),
        ("DON'T say it's O'Brien's", "DO N'T say it 's O'Brien 's"),
        ("the dogs' well-known (old) e-mail", "the dogs ' well - known ( old ) e-mail"),
        (
            "see https://a.org/x?y=1&z=2, or www.b.com.",
            "see https://a.org/x?y=1&z=2 , or www.b.com .",
        ),
        ("<jo.b+x@mail.example.org>", "< jo.b+x@mail.example.org >"),
        ("$1,000.50 or 5% at 10:30", "$ 1,000.50 or 5 % at 10:30"),
        (
            "mod_rewrite, C++, C#, .NET, node.js, AT&T",
            "mod_rewrite , C++ , C# , .NET , node.js , AT&T",
        ),
        ("Dr. Li of the U.S., e.g. J. Li", "Dr. Li of the U.S. , e.g. J. Li"),
        ("“wait”—no...yes", "“ wait ” — no ... yes"),
        ("नमस्ते दुनिया สวัสดีครับ 日本語です", "नमस्ते दुनिया สวัสดีครับ 日本語です"),
        ("ok👍🏽👨‍👩‍👧🇫🇷🇩🇪", "ok 👍🏽 👨‍👩‍👧 🇫🇷 🇩🇪"),
        ("\ufeffa\0b\ud800c\u200bd\u00a0e", "a b c d e"),
    ],
)
def test_words(text, words):
    assert sentences(text) == [words]


WRAPPED = "The committee said on Monday that it had agreed to sell"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It broke. Why? i paid! help", ["It broke .", "Why ?", "i paid !", "help"]),
        (
            "Mr. Li left Acme Inc. in May. See Fig. 2",
            ["Mr. Li left Acme Inc. in May .", "See Fig . 2"],
        ),
        ("He is in the U.S. She is not", ["He is in the U.S.", "She is not"]),
        ('"Why?" he asked. "Go." She went', ['" Why ? " he asked .', '" Go . "', "She went"]),
        (f"{WRAPPED}\nAcme to a rival.", [f"{WRAPPED} Acme to a rival ."]),
        (f"{WRAPPED}\r\nits shares.", [f"{WRAPPED} its shares ."]),
        (f"Sale agreed\n{WRAPPED}", ["Sale agreed", WRAPPED]),
        (f"{WRAPPED.upper()}\n  Acme said so", [WRAPPED.upper(), "Acme said so"]),
        (f"{WRAPPED} it\n Acme said so", [f"{WRAPPED} it", "Acme said so"]),
        (f"- {WRAPPED}\n  Acme", [f"- {WRAPPED} Acme"]),
        (f"{WRAPPED}\n\nand more", [WRAPPED, "and more"]),
        ("Bring:\n- milk\n- two eggs", ["Bring :", "- milk", "- two eggs"]),
        ("1. Open it\n2. Shut it", ["1 . Open it", "2 . Shut it"]),
        (f"> {WRAPPED}\n> it all\nno way", [f"{WRAPPED} it all", "no way"]),
        ("card is lost\nneed a new one", ["card is lost", "need a new one"]),
        ("你好。世界！「好。」再见", ["你好 。", "世界 ！", "「 好 。 」", "再见"]),
        ("यह है। वह है।", ["यह है ।", "वह है ।"]),
        (" \n\0 ", []),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_composed_and_decomposed_accents_are_one_form():
    tokens = tokenize(["café", "cafe\u0301"])
    assert tokens.forms == ["café"]
    assert tokens.end.tolist() == [4, 5]


@settings(max_examples=300)
@given(st.lists(texts, max_size=4))
def test_tokens_stand_at_their_offsets_whatever_their_batch(batch):
    tokens = tokenize(batch)
    assert sorted(tokens.forms) == sorted({tokens.forms[form] for form in tokens.form})
    for text, document in zip(batch, documents(tokens), strict=True):
        assert document == documents(tokenize([text]))[0]
        assert all(document)
        found = [token for sentence in document for token in sentence]
        assert all(form == unicodedata.normalize("NFC", text[a:b]) for form, a, b in found)
        assert all(one[2] <= other[1] for one, other in pairwise(found))
        kept = "".join(text[a:b] for _, a, b in found)
        assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize("unit", ["a", "a+", "a.", "1,", "a'", "a@", ".", '."', "www.:", "\u0301"])
def test_a_huge_chunk_is_read_to_its_end(unit):
    """A pattern that backtracks would not finish."""
    text = "a" + unit * 100_000 + "z"
    assert tokenize([text]).end[-1] == len(text)


def test_given_words_are_kept_as_one_document():
    assert documents(from_words([["New York", "can't"], [], ["can't"]])) == [
        [[("New York", 0, 8), ("can't", 9, 14)], [("can't", 15, 20)]]
    ]


def test_german_abbreviations_and_dates_end_no_sentence():
    text = "Am 3. Mai kam z. B. ein Paket, d. h. zwei bzw. drei. Es waren 12. Danach kam nichts."
    for others in ([], ["Mai 3. B. h. d. z. x"]):  # which hold the same words in another order
        assert np.diff(tokenize([*others, text]).documents)[-1] == 3
