import pytest

import purport
from purport.corpus.non_answers import are_non_answers

# Model-written.
NOTHING = """
n/a|N.A.|#N/A|NA|None.|-|--|...|???|—|。|asdf|sdfsdfsd|qwerty|xxx|aaaaa|test|No|No, thanks|idk
No comment.|no further comments|nothing really|Nothing to add, thanks!|I don’t know|Not sure, sorry
see above|Same as above|nothing comes to mind|Weiß nicht|Nein danke|nada|N/A|XXX|Rien à signaler
No sé|no se|Não sei|Нет|не знаю|无|没有。|特になし|없음|لا يوجد
पता नहीं|ＮＡ|<p>none</p>|\\N|NULL|NaN|<NA>|(blank)|undefined|#NAME?
"""
SOMETHING = """
No refund|Slow|No wifi|too expensive|Yes|ok|Nothing works|None of it arrived|not sure how to pay
no reply|No answer from support|Not available|test failed|XJ-200|AAA|C|C#|0|7|3.5|👍|No 😡|:(|$$$
Asda|salad|flasks|HDFS|property|Nano|太贵了|没有退款|Дорого|нет связи|Kein WLAN|nada funciona|느림
NIC|nic|RAS|R.A.S.|NSP|NIE|KA|so|S/O|Nix|AAAA|IIII|SDFG
"""


@pytest.mark.parametrize(("listed", "expected"), [(NOTHING, True), (SOMETHING, False)])
def test_non_answers_are_told_from_short_answers(listed, expected):
    texts = listed.strip().replace("\n", "|").split("|")
    found = zip(texts, are_non_answers(texts), strict=True)
    assert [text for text, each in found if each != expected] == []


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("de", "k.A.|nichts|NEIN|s.o."),
        ("fr", "RAS|R.A.S.|rien|Néant"),
        ("pl", "NIC|brak"),
        ("es,it", "Ninguno|niente"),
        ("nl", "n.v.t.|NVT"),
        ("tr", "Hayır|yok"),
    ],
)
def test_a_lone_word_says_nothing_only_in_its_own_language(language, texts):
    assert are_non_answers(texts.split("|"), language).all()
    assert not are_non_answers(texts.split("|"), "en,ru").any()


def test_an_acronym_goes_by_the_commonest_language():
    assert are_non_answers(["NIC", "nic"], "en,pl").tolist() == [False, True]


@pytest.mark.parametrize(("language", "unanswered"), [("en", False), ("fr", True)])
def test_cluster_and_classify_go_by_the_language(language, unanswered):
    texts, how = ["RAS", "service", "prix"], {"language": language, "encoder": None}
    c = purport.cluster(texts, 1, **how)
    assert (c.labels[0] != c.labels[1]) == unanswered
    assert (purport.classify(texts, ["service", "prix"], **how)[0] is None) == unanswered
