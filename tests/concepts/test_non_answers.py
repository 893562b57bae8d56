import pytest

from purport.concepts.non_answers import are_non_answers

# Model-written.
NOTHING = """
n/a|N.A.|#N/A|NA|None.|-|--|...|???|—|。|asdf|sdfsdfsd|qwerty|xxx|aaaaa|test|No|No, thanks|idk
No comment.|no further comments|nothing really|Nothing to add, thanks!|I don’t know|Not sure, sorry
see above|Same as above|nothing comes to mind|k.A.|Weiß nicht|Nein danke|R.A.S.|Rien à signaler
No sé|no se|Ninguno|Não sei|niente|n.v.t.|Hayır|Нет|не знаю|无|没有。|特になし|없음|لا يوجد
पता नहीं|ＮＡ|<p>none</p>|\\N|NULL|NaN|<NA>|(blank)|undefined|#NAME?
"""
SOMETHING = """
No refund|Slow|No wifi|too expensive|Yes|ok|Nothing works|None of it arrived|not sure how to pay
no reply|No answer from support|Not available|test failed|XJ-200|AAA|C|C#|0|7|3.5|👍|No 😡|:(|$$$
Asda|salad|flasks|HDFS|property|Nano|太贵了|没有退款|Дорого|нет связи|Kein WLAN|nada funciona|느림
"""


@pytest.mark.parametrize(("listed", "expected"), [(NOTHING, True), (SOMETHING, False)])
def test_non_answers_are_told_from_short_answers(listed, expected):
    texts = listed.strip().replace("\n", "|").split("|")
    found = zip(texts, are_non_answers(texts), strict=True)
    assert [text for text, each in found if each != expected] == []
