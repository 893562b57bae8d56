"""Languages by their ISO 639-1 codes: their names, scripts and function words."""

import json
import re
from functools import cache
from pathlib import Path

from purport.language.stop_words import STOP_WORDS

_LATIN = """af Afrikaans az Azerbaijani br Breton bs Bosnian ca Catalan cs Czech cy Welsh da Danish
de German en English eo Esperanto es Spanish et Estonian eu Basque fi Finnish fr French ga Irish
gl Galician ha Hausa hr Croatian hu Hungarian id Indonesian ig Igbo is Icelandic it Italian
ku Kurdish lt Lithuanian lv Latvian mg Malagasy ms Malay mt Maltese nl Dutch no Norwegian pl Polish
pt Portuguese ro Romanian rw Kinyarwanda sk Slovak sl Slovenian so Somali sq Albanian st Sotho
sv Swedish sw Swahili tl Tagalog tr Turkish uz Uzbek vi Vietnamese xh Xhosa yo Yoruba zu Zulu"""
_BY_SCRIPT = {
    "LATIN": _LATIN,
    "CYRILLIC": """be Belarusian bg Bulgarian kk Kazakh ky Kyrgyz mk Macedonian mn Mongolian
        ru Russian sr Serbian uk Ukrainian""",
    "ARABIC": "ar Arabic fa Persian ps Pashto ur Urdu",
    "DEVANAGARI": "hi Hindi mr Marathi ne Nepali",
    "CJK": "ja Japanese zh Chinese",
    "ARMENIAN": "hy Armenian",
    "BENGALI": "bn Bengali",
    "ETHIOPIC": "am Amharic",
    "GEORGIAN": "ka Georgian",
    "GREEK": "el Greek",
    "GUJARATI": "gu Gujarati",
    "GURMUKHI": "pa Punjabi",
    "HANGUL": "ko Korean",
    "HEBREW": "he Hebrew",
    "KANNADA": "kn Kannada",
    "KHMER": "km Khmer",
    "LAO": "lo Lao",
    "MALAYALAM": "ml Malayalam",
    "MYANMAR": "my Burmese",
    "SINHALA": "si Sinhala",
    "TAMIL": "ta Tamil",
    "TELUGU": "te Telugu",
    "THAI": "th Thai",
}
_ROWS = [
    (code, name, script)
    for script, listed in _BY_SCRIPT.items()
    for code, name in zip(listed.split()[::2], listed.split()[1::2], strict=True)
]
NAMES = {code: name for code, name, _ in sorted(_ROWS)}
"""Each language's name in English."""
SCRIPTS = {code: script for code, _, script in _ROWS}
"""The first word of the Unicode names of each language's letters."""

# The languages that the multilingual encoder's makers trained it on.
ENCODED = frozenset(
    """ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn
    mr ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh""".split()
)

# The words to remove from each published stop list, and to add. `training.stop_lists` writes it.
CORRECTIONS = Path(__file__).with_name("stop_list_corrections.json")
# Written standards and varieties that have a code of their own, and the code that covers each.
_COVERED = {"nb": "no", "nn": "no", "fil": "tl", "ckb": "ku", "yue": "zh"}


def code_of(language: str) -> str | None:
    """The code in `NAMES` for a language's English name, its BCP 47 tag or another ISO 639 code."""
    known = {name.lower(): code for code, name in NAMES.items()} | {code: code for code in NAMES}
    given = re.split("[-_]", language.strip().lower())[0]
    if given in known:
        return known[given]
    from babel.core import Locale, get_global

    named = {name.lower(): code for code, name in Locale("en").languages.items()}
    tag = named.get(given) or get_global("language_aliases").get(given, given)
    code = tag.partition("_")[0]
    return known.get(_COVERED.get(code, code))


@cache
def function_words(code: str) -> frozenset[str]:
    """A language's stop words, in lower case: none, if it has no list."""
    if code == "en":
        return STOP_WORDS
    from stopwordsiso import stopwords

    removed, added = (_corrections().get(code, {}).get(key, ()) for key in ("remove", "add"))
    return frozenset(stopwords(code).difference(removed).union(added))


@cache
def _corrections() -> dict[str, dict[str, list[str]]]:
    return json.loads(CORRECTIONS.read_bytes())
