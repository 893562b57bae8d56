"""Texts that say nothing, such as "n/a" or "-". They are never a subject.

A bare "no" is one, being the usual reply to "Anything else?". A bare "yes", a number, a code and
an emoji are answers. Each text is judged alone, so `cluster`, `add` and `classify` agree.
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
n ?a|n k|nil|null|nan|undefined|none|non|no|nope|nah|nothing|nothin|not really|not applicable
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
_OTHER_LANGUAGES = """
nein|nichts|nix|keine?s?|k a|keine (?:angaben?|ahnung|anmerkungen)|kein kommentar|entfällt|s o
(?:ich )?weiss (?:es )?nicht|siehe oben|rien(?: à (?:dire|ajouter|signaler))?|r ?a ?s|néant|aucune?
(?:je (?:ne )?|ne )?sais pas|nsp|(?:pas de|sans|aucun) (?:commentaires?|avis)|sans objet|idem
aucune idée|nada(?: más| mais| (?:que|a) (?:añadir|agregar|decir|declarar|acrescentar))?|ningun[oa]
no (?:lo )?sé|no aplica|ns nc|ni idea|s[ie][nm] comentarios?|ningún comentario|não(?: sei)?
nenhuma?|não se aplica|niente|nulla|nessun[oa]|nessun commento|non (?:lo )?so|nee|niets|niks|geen
n ?v ?t|geen (?:idee|commentaar|mening|opmerkingen)|weet (?:ik )?niet|nie(?: wiem| dotyczy)?|brak
nic|brak uwag|nej|nei|inget|vet (?:inte|ikke|ej)|yok|hayır|yorum yok|bilmiyorum|fikrim yok
нет|ничего|не знаю|без комментариев|нет (?:ответа|комментариев)|затрудняюсь(?: ответить)?|ні|немає
无|無|没有|沒有|暂无|不知道|不清楚|没意见|无意见|无可奉告|同上|测试|なし|無し|ない|いいえ|ありません
特に(?:なし|無し|ない(?:です)?|ありません)|[わ分]か(?:らない|りません)|없음|없다|없습니다|없어요|모름
لا|لا يوجد|لا شيء|لا أعرف|لا تعليق|नहीं|कुछ नहीं|पता नहीं|tidak (?:ada|tahu)|ไม่มี|không(?: có| biết)?
"""
# Runs of neighbouring keys that no word has, and a key held down.
_KEYS = """
x+|(?P<key>[a-z])(?P=key){3,}|(?:asd){2,}a?s?|qwe(?:r(?:ty[a-z]*)?)?|zxcv[a-z]*|фыва\\w*|йцук\\w*
(?=.{4})[asdfghjkl]*(?:sdf|dsf|dfg|fgh|ghj|hjk|jkl|lkj|kjh|jhg|hgf|gfd|fds|jkj|fjf)[asdfghjkl]*
"""
# What databases and spreadsheets write for a missing value, and the patterns would misread.
_NULLS = frozenset(r"\N <NA> <na> <null> <NULL> NaT #REF! #VALUE! #NAME? #DIV/0! #NULL!".split())
_EMOTICON = re.compile(r"[:;=]['-]?[()|]|[()]-?[:;]|\^_*\^")


def are_non_answers(texts: Sequence[str]) -> Bools:
    found = (len(text) <= LONGEST and _says_nothing(text) for text in texts)
    return np.fromiter(found, bool, len(texts))


def _says_nothing(text: str) -> bool:
    if text.strip() in _NULLS:
        return True
    plain = _folded(unwrap(text) if "<" in text else text)
    if not plain.isascii() and any(unicodedata.category(each) == "So" for each in plain):
        return False  # An emoji says something.
    if words := re.findall(r"[^\W_]+|\$", plain):
        return _pattern().fullmatch(" ".join(words)) is not None
    return not _EMOTICON.search(text)


def _folded(text: str) -> str:
    text = text.casefold().replace("'", "").replace("’", "")
    if text.isascii():
        return text
    parts = unicodedata.normalize("NFKD", text)
    return "".join(each for each in parts if unicodedata.category(each)[0] != "M")


@cache
def _pattern() -> re.Pattern[str]:
    english, after, others, keys = (
        lines.strip().replace("\n", "|")
        for lines in (_ENGLISH, _AFTER, _folded(_OTHER_LANGUAGES), _KEYS)
    )
    return re.compile(
        rf"(?:(?:{_BEFORE}) ){{0,2}}(?:{english})(?: (?:{after})){{0,3}}"
        rf"|(?:{others})(?: (?:danke|merci|gracias|obrigad[oa]|grazie))?|{keys}"
    )
