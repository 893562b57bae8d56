"""Check every stop list of stopwords-iso by the same rules, and write what must change in each.

The multilingual encoder translates a word, as the nearest common English one, and wordfreq tells
how often each is written. It needs `wordfreq` and `opencc-python-reimplemented`:

    python -m training.stop_lists
"""

import json
import unicodedata
from collections.abc import Collection
from functools import cache

import numpy as np
import regex
import wordfreq
from opencc import OpenCC
from stopwordsiso import stopwords

from purport import encoder, wordnet
from purport.language.codes import CORRECTIONS, ENCODED, NAMES
from purport.language.stop_words import STOP_WORDS

# The common words of a language, and those among which its missing function words are sought.
COMMON, COMMONEST = 6000, 200
# A translation has this cosine, and a subject has this much more than to any function word.
SAME, MARGIN = 0.9, 0.1
# Frequencies are on the Zipf scale. The encoder does not know a word rarer than this,
RARE = 4
# and one that is this much commoner than its translation only looks like it, as German "dies" does.
FALSE_FRIEND = 0.5
# Malay's list is the commonest words of a business newspaper, and Bosnian has none. Each takes that
# of a language with nearly the same function words.
RELATIVES = {"bs": "hr", "ms": "id"}
IN_WORDFREQ = {"bs": "sh", "hr": "sh", "no": "nb", "tl": "fil"}
NUMERALS = """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty hundred thousand million
    first second third""".split()

# Model-written: the subjects and the function words that the rules miss.
SUBJECTS = {
    "ar": "زيارة قوة لقاء اعادة لوكالة",
    "bg": "екип смях",
    "cs": "design email večer článku",
    "da": "mand",
    "de": "ei gott mann mensch menschen mittel recht rechte schlecht startseite suche uhr",
    "es": "acuerdo cuenta",
    "fa": "مردم",
    "fr": "cher chers chère chères dos droite force mot personnes pièce retour voie",
    "id": "ibu masalah",
    "it": "mondo paese persone posto uomo vita",
    "ms": "ibu masalah",
    "no": "folk verdi",
    "pt": "apoio caminho obra pessoas povo tempo",
    "ru": """белый вечер вернуться взгляд дорога друг ждать жена женщина земля книга любить люди
        мать машина место мира москва народ россия русский свет сила советский страна человек""",
    "sw": "sauti",
    "vi": "cây chuyện nhà",
}
MISSING = {
    "ar": """لقد لماذا لدي لديك لديه لديها لدينا كنت كانوا أثناء ربما يجب يتم تكون يمكنني يمكنك
        أيضًا جدا ليس ليست يوجد توجد أنه أنها أنني بأن لذلك الرجاء يرجى زال زالت يزال تزال
        وهل وأنا""",
    "da": "mens",
    "de": "bitte dennoch derzeit ebenfalls könnten laut zudem",
    "es": "favor gracias",
    "fi": "kenelle minne minut muka",
    "hi": "मैं मेरा मेरी मेरे आपको गई गए रही सकती जाता जाती जाते",
    "hu": "miket nálad",
    "ja": "場合 必要 通常 可能性 年 月 日 氏 他 後 時",
    "lt": "jinai",
    "ms": "bahawa beliau iaitu kerana mahu nak sahaja selepas sila",
    "no": "mens",
    "pt": "cá haja pra terei",
    "ru": """которым которыми которую является являются можете своим своими таких таким либо
        например поэтому какие каких некоторые многие другим вашей вашего ваших вашу моей
        моего моих мою нашей нашего наших теми""",
    "sv": "dom",
    "sw": """ambao ambapo ambaye ambayo ambazo au baadhi hasa hii hiki hili hilo hivi hizi hizo
        huu huwa huyo ikiwa inaweza jinsi kabla kati kuhusu kuliko kuna kutokana kwani mbali
        mengi nyingi nyingine sababu si unaweza wengi wewe yako yetu zao""",
    "th": "ฉัน ผม คุณ มัน ครับ ค่ะ",
    "tr": "arasında fazla genellikle gerekir içinde mi olabilir sırasında şekilde",
    "uk": """а буде в вже дуже за між мені мій може можна моя на не ні по після при своїх ті тому
        у цього ці ця через ще щоб яка яке які яких якщо його""",
    "zh": "没有 进行 通常 非常 我的",
}


def frequent(code: str, count: int) -> list[str]:
    """A language's commonest words, as people spell them: wordfreq folds the final sigma."""
    code = IN_WORDFREQ.get(code, code)
    if code not in wordfreq.available_languages():
        return []
    words = (regex.sub("σ$", "ς", word) for word in wordfreq.top_n_list(code, count))
    return [word for word in words if regex.fullmatch(r"[\p{L}\p{M}]+", word)]


@cache
def frequencies(code: str) -> dict[str, float]:
    code = IN_WORDFREQ.get(code, code)
    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}


def zipf(word: str, code: str) -> float:
    return 9 + np.log10(frequencies(code).get(word.casefold(), 1e-9))


@cache
def english() -> tuple[list[str], np.ndarray, np.ndarray]:
    """Common English words, their vectors, and each one's part of speech or "function"."""
    words = sorted({*frequent("en", COMMON), *STOP_WORDS, *NUMERALS})
    kinds = np.array(wordnet.usual_pos(words), "U8")
    kinds[[word in NUMERALS for word in words]] = "a"
    kinds[[len(word) < 3 for word in words]] = ""
    kinds[[word in STOP_WORDS for word in words]] = "function"
    return words, encoder.load("multilingual").encode(words), kinds


def nearest(words: list[str], kinds: Collection[str]) -> tuple[list[str], np.ndarray]:
    """Each word's nearest English word of these kinds, and their cosine."""
    known, vectors, kind = english()
    cosines = encoder.load("multilingual").encode(words) @ vectors.T * np.isin(kind, list(kinds))
    return [known[at] for at in cosines.argmax(axis=1)], cosines.max(axis=1)


def subjects(listed: set[str], code: str) -> set[str]:
    """The words that mean an English noun, and are written about as often as it."""
    usual = {word: usual_spelling(word, code) for word in listed}
    # The encoder reads the French "car" as English.
    own = set(usual.values()).difference(english()[0])
    words = sorted(word for word in own if len(word) > 1 and zipf(word, code) >= RARE)
    if code not in ENCODED or not words:
        return set()
    nouns, near = nearest(words, ["n"])
    rival = np.maximum(nearest(words, ["function", "r"])[1] + MARGIN, nearest(words, ["a"])[1])
    found = {
        word
        for word, noun, sure in zip(words, nouns, near >= rival.clip(SAME), strict=True)
        if sure and zipf(word, code) < zipf(noun, "en") + FALSE_FRIEND
    }
    return {word for word in listed if usual[word] in found}


def function_words(words: list[str], code: str) -> set[str]:
    """The words that are nearer to an English function word than to any other."""
    if code not in ENCODED or not words:
        return set()
    near, other = (nearest(words, kinds)[1] for kinds in (["function"], ["n", "v", "a"]))
    return {word for word, a, b in zip(words, near, other, strict=True) if a >= max(SAME, b)}


def bare(word: str) -> str:
    """Without accents. Cedillas and commas below are among them."""
    return regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))


@cache
def commonest_spellings(code: str) -> dict[str, str]:
    return {bare(word): word for word in reversed(frequent(code, 5 * COMMON))}


def usual_spelling(word: str, code: str) -> str:
    """The word with other accents, if it is written so twice as often."""
    real = commonest_spellings(code).get(bare(word), word)
    # In Vietnamese, another tone mark makes another word.
    differs = code != "vi" and len(word) > 1 and not real.isascii()
    return real if differs and zipf(real, code) >= zipf(word, code) + 0.3 else word


def spellings(listed: set[str], code: str) -> set[str]:
    """The listed words as real text has them."""
    # No normal form joins Thai's sara am, which keyboards write as one letter.
    found = {unicodedata.normalize("NFC", w).replace("\u0e4d\u0e32", "\u0e33") for w in listed}
    if code == "zh":
        found |= {way.convert(word) for way in map(OpenCC, ("s2t", "s2tw")) for word in listed}
    if code in ("fa", "ur"):
        found |= {word.translate(str.maketrans("يك", "یک")) for word in listed}
    if code == "ro":
        found |= {word.translate(str.maketrans("şţ", "șț")) for word in listed}
    return found | {usual_spelling(word, code) for word in listed}


def corrected(code: str) -> set[str]:
    listed = stopwords(RELATIVES.get(code, code))
    listed = listed - subjects(listed, code) - set(SUBJECTS.get(code, "").split())
    # An English word would make English texts look foreign. Vietnamese is counted in syllables.
    common = [w for w in frequent(code, COMMONEST) if len(w) > 1 and zipf(w, "en") < RARE]
    listed |= function_words(common if code != "vi" else [], code)
    listed.update(MISSING.get(code, "").split())
    return (listed | spellings(listed, code)) - set(SUBJECTS.get(code, "").split())


def main() -> None:
    changes = {}
    for code in sorted(set(NAMES) - {"en"}):
        with encoder.remembering():
            listed, right = stopwords(code), corrected(code)
        print(f"{code}: of {len(listed)}, {len(listed - right)} go and {len(right - listed)} come")
        if listed != right:
            changes[code] = {"remove": sorted(listed - right), "add": sorted(right - listed)}
    lines = (f'"{code}": {json.dumps(c, ensure_ascii=False)}' for code, c in changes.items())
    CORRECTIONS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
