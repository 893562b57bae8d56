"""Nouns, modifiers and other words in languages that have no tagger, mostly by their endings."""

import numpy as np
import regex

from purport._runtime.arrays import Bools, Ints
from purport.concepts.analysis import Analysis
from purport.roles import POS

NOUN, VERB, ADJECTIVE = (POS.index(letter) for letter in "nva")

_MODIFIERS = {
    "ru": r".{3,}(ый|[кшщ]ий|ая|ое|ые|ых|ым|ыми|ую|ого|ому|[кнв]ой|[кшщ]ие|[кшщ]их|[кн]ом)",
    "ja": r"\p{Han}",
}
# Verbs and adverbs, which are no part of a term.
_VERBS = {
    "ar": r"[أاين]ريد|ي?مكن\w*|[أاي]ستطيع|[أا]حتاج|كيفية|لدي|تم|يتم|[تي]كون|يجب|ربما"
    r"|[تي]عمل|أفعل|أعتقد|أعرف|حاولت|قمت|وجدت|الخاصة?|مني",
    "es": r".{3,}(mente|ó|aron|ieron|ando|iendo)",
    "it": r".{3,}(mente|ò|ando|endo)",
    "ja": r".*[うくぐすつぬぶむるいっしてたなえも]|[第一二三四五六七八九十百千万]+",
    "pt": r".{3,}(mente|ou|aram|ando|endo)",
    "ru": r".{2,}([аеиыя]ть|[тл]ся|ться|л[аио]сь|[аяеу]ет|[аяеу]ют|[ия]л[аи]?|[взщш]ал[аи]?)",
    "tr": r".{2,}(yor\w*|[dt][ıiuü]r|m[ıiuü]ş\w*|[ae]bilir\w*|[ae]c[ae]k|m[ae]k|[ae]r[ae]k)",
}
# The endings of a noun in any case but the nominative, as far as they tell.
_OBLIQUE = {
    "ko": r".{2,}([을를은는에의가이]|에서|에게|으?로)",
    "pl": r".{3,}(ów|om|ach|ami|owi|em|[ąęu])",
    "ru": r".{2,}([ое]в|[ое]й|[ая][хм]|[ая]ми|[ое]м|[ую]|[^иь]е|и[ий])",
    "tr": r".{3,}([dt][ae]n?|[yn][ae]|[ıiuü]n?|l[ae]r[ae])",
    "uk": r".{2,}([ії]в|[ое]ю|[ая][хм]|[ая]ми|[ое]м|[ую]|ові)",
}


def are_oblique(phrases: list[str], code: str) -> Bools:
    """Which phrases open with a word that looks inflected for case."""
    if code not in _OBLIQUE:
        return np.zeros(len(phrases), bool)
    firsts = (phrase.lower().partition(" ")[0] for phrase in phrases)
    return np.array([bool(regex.fullmatch(_OBLIQUE[code], word)) for word in firsts], bool)


def classes_of(words: list[str], analysis: Analysis) -> Ints:
    """The index in `POS` of each of these lower-case words of an analysis in one language."""
    code, found = analysis.language.codes[0], np.full(len(words), NOUN)
    for kind, patterns in ((ADJECTIVE, _MODIFIERS), (VERB, _VERBS)):
        if code in patterns:
            found[[bool(regex.fullmatch(patterns[code], word)) for word in words]] = kind
    if code == "de":  # Every noun has a capital, everywhere.
        written = set(analysis.tokens.forms)
        small = [word in written for word in words]
        # Unless this writer uses none.
        found[small] = ADJECTIVE if not all(small) else NOUN
    if code == "zh":
        found[:] = list(map(_chinese, words))
    return found


def _chinese(word: str) -> int:
    import rjieba

    tag = rjieba.tag(word)[-1][1]
    if tag[0] in "cdfmpqrtu" or tag == "v":
        return VERB if tag != "v" or len(word) == 1 else ADJECTIVE
    return ADJECTIVE if tag[0] in "ab" or len(word) == 1 else NOUN
