"""Texts that say nothing, such as "n/a" or "-". They are never a subject.

A bare "no" is one, being the usual reply to "Anything else?". A bare "yes", a number, a code and
an emoji are answers. Each text is judged by itself and the collection's languages, so `cluster`,
`add` and `classify` agree.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from purport._runtime.arrays import Bools
from purport.text import unwrap

NO_ANSWER = "no answer"
# No non-answer is longer.
LONGEST = 60

# The patterns read a text in lower case, without accents or apostrophes, as words between spaces.
_ENGLISH = """
n ?a|n k|nil|null|nan|undefined|none|non|no|nope|nah|nada|nothing|nothin|not really|not applicable
does(?:nt| not) apply|no (?:(?:further|other|more|additional) )?(?:comments?|suggestions?|remarks?)
no (?:answer|response|opinion|idea|clue)|none of the above|idk|dk|dunno|unsure|not sure
(?:dont|do not) (?:really )?(?:know|have (?:any|one)(?: comments?)?)|have no (?:idea|comments?)
have (?:nothing|none)|(?:cant|cannot|can not) (?:say|think of (?:any|anything))
(?:prefer not to|(?:would |d )?rather not) (?:say|answer)|not at (?:this time|the moment)
(?:see|as|same as|as (?:stated|said|mentioned)) (?:above|before|previous(?: answer| comment)?)
ditto|blank|skip|test(?: test)*(?: ?123)?|(?:blah ?)+|no thanks?(?: you)?|thats (?:all|it)
"""
_BEFORE = "sorry|no|nope|um+|hm+|honestly|really|i|im|i am"
_AFTER = """
really|sorry|thanks|thank you|else|more|much|further|at all|at (?:this time|the moment|present)
so far|(?:for|right) now|to (?:add|say|report|mention)|in particular|specific|tbh
(?:that )?(?:comes to mind|i can think of)
"""
# A lone word or an abbreviation in Latin letters counts only in its own language: the Polish "nic"
# is a network card in English. A phrase counts in any.
_LATIN = {
    "da,no,sv": "nej|nei|inget|vet (?:inte|ikke|ej)",
    "de": """nein|nichts|nix|keine?s?|k a|keine (?:angaben?|ahnung|anmerkungen)|kein kommentar
entfällt|s o|(?:ich )?weiss (?:es )?nicht|siehe oben""",
    "es": """nada(?: más| que (?:añadir|agregar|decir|declarar))?|ningun[oa]|no (?:lo )?sé
no aplica|ns nc|ni idea|sin comentarios?|ningún comentario|idem""",
    "fr": """rien(?: à (?:dire|ajouter|signaler))?|r ?a ?s|néant|aucune?(?: idée)?|sans objet|idem
(?:je (?:ne )?|ne )?sais pas|nsp|(?:pas de|sans|aucun) (?:commentaires?|avis)""",
    "id,ms": "tidak (?:ada|tahu)",
    "it": "niente|nulla|nessun[oa]|nessun commento|non (?:lo )?so|idem",
    "nl": """nee|niets|niks|geen(?: idee| commentaar| mening| opmerkingen)?|n ?v ?t|idem
weet (?:ik )?niet""",
    "pl": "nie(?: wiem| dotyczy)?|brak(?: uwag)?|nic",
    "pt": """nada(?: mais| a (?:declarar|acrescentar))?|sem comentarios?|não(?: sei| se aplica)?
nenhuma?|idem""",
    "tr": "yok|hayır|yorum yok|bilmiyorum|fikrim yok",
    "vi": "không(?: có| biết)?",
}
_OTHER_SCRIPTS = """
нет|ничего|не знаю|без комментариев|нет (?:ответа|комментариев)|затрудняюсь(?: ответить)?|ні|немає
无|無|没有|沒有|暂无|不知道|不清楚|没意见|无意见|无可奉告|同上|测试|なし|無し|ない|いいえ|ありません
特に(?:なし|無し|ない(?:です)?|ありません)|[わ分]か(?:らない|りません)|없음|없다|없습니다|없어요|모름
لا|لا يوجد|لا شيء|لا أعرف|لا تعليق|नहीं|कुछ नहीं|पता नहीं|ไม่มี
"""
# Runs of neighbouring keys that no word has, and a key held down.
_KEYS = """
(?P<key>[a-z])(?P=key){3,}|(?:asd){2,}a?s?|qwe(?:r(?:ty[a-z]*)?)?|zxcv[a-z]*|фыва\\w*|йцук\\w*
(?=.{4})[asdfghjkl]*(?:sdf|dsf|dfg|fgh|ghj|hjk|jkl|lkj|kjh|jhg|hgf|gfd|fds|jkj|fjf)[asdfghjkl]*
"""
# What databases and spreadsheets write for a missing value, and the patterns would misread.
_NULLS = frozenset(r"\N <NA> <na> <null> <NULL> NaT #REF! #VALUE! #NAME? #DIV/0! #NULL!".split())
# Capitals such as "AAAA" or "NIC" name something.
_ACRONYM = re.compile(r"\W*(?:[A-Z]\.?){2,5}\W*")
_EMOTICON = re.compile(r"[:;=]['-]?[()|]|[()]-?[:;]|\^_*\^")


def are_non_answers(texts: Sequence[str], language: str = "en") -> Bools:
    """`language` is that of settled settings: codes such as "de,en", the commonest first."""
    codes = tuple(language.split(","))
    found = (len(text) <= LONGEST and _says_nothing(text, codes) for text in texts)
    return np.fromiter(found, bool, len(texts))


def _says_nothing(text: str, codes: tuple[str, ...]) -> bool:
    if text.strip() in _NULLS:
        return True
    text = unwrap(text) if "<" in text else text
    plain = _folded(text)
    if not plain.isascii() and any(unicodedata.category(each) == "So" for each in plain):
        return False  # An emoji says something.
    if not (words := re.findall(r"[^\W_]+|\$", plain)):
        return not _EMOTICON.search(text)
    if _ACRONYM.fullmatch(text):
        pattern = _pattern(codes[:1], keys=False)
    else:
        is_phrase = sum(len(word) > 1 for word in words) > 1
        pattern = _pattern(None if is_phrase else codes, keys=True)
    return pattern.fullmatch(" ".join(words)) is not None


def _folded(text: str) -> str:
    text = text.casefold().replace("'", "").replace("’", "")
    if text.isascii():
        return text
    parts = unicodedata.normalize("NFKD", text)
    return "".join(each for each in parts if unicodedata.category(each)[0] != "M")


@cache
def _pattern(codes: tuple[str, ...] | None, keys: bool) -> re.Pattern[str]:
    """The non-answers of English and of these languages, or of all."""
    own = (v for k, v in _LATIN.items() if codes is None or set(k.split(",")).intersection(codes))
    english, after, others, pressed = (
        lines.strip().replace("\n", "|")
        for lines in (_ENGLISH, _AFTER, _folded(_OTHER_SCRIPTS + "\n".join(own)), _KEYS)
    )
    return re.compile(
        rf"(?:(?:{_BEFORE}) ){{0,2}}(?:{english})(?: (?:{after})){{0,3}}|x+"
        rf"|(?:{others})(?: (?:danke|merci|gracias|obrigad[oa]|grazie))?{f'|{pressed}' * keys}"
    )
