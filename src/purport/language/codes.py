"""Languages by their ISO 639-1 codes: their names, scripts and function words."""

from functools import cache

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

# Some of the published lists were made by frequency. These entries of theirs tell a subject.
_SUBJECTS = {
    "ar": "زيارة قوة لقاء اعادة عين",
    "da": "mand",
    "de": "ei gott mann mensch menschen mittel ordnung recht rechte schlecht startseite suche uhr",
    "es": "acuerdo cuenta estado estados pais trabajar trabajo tiempo valor",
    "fr": "cher chers chère chères dos droite mot nom parole personnes retour valeur voie état",
    "hi": "घर",
    "it": """casa citta città consiglio governo gruppo lavoro mondo ministro nazionale nome paese
        persone piedi posto registrazione scopo titolo uomo vita""",
    "no": "arbeid folk makt navn verdi",
    "pt": """apoio caminho conselho estado grupo nome obra pessoas povo sistema tempo trabalhar
        trabalho valor viagem""",
    "ru": """белый вечер вернуться взгляд вода война вопрос глаз голова голос город дверь деньги дом
        дорога друг душа ждать жена женщина жизнь земля имя книга комната лицо любить люди мать
        машина место мир мира москва народ нога ночь окно отец плечо путь работа работать ребенок
        россия рука русский свет сила слово советский стол страна улица утро человек""",
    "sv": "beslut",
    "sw": "sauti",
    "tr": "kaynak",
}
# And these function words are missing from them.
_MISSING = {
    "ar": """لقد لماذا لدي لديك لديه لديها لدينا كنت كانوا أثناء ربما يجب يتم تكون يمكنني يمكنك أيضا
        أيضًا فقط جدا الآن ليس ليست يوجد توجد أنه أنها أنني بأن لأن لذلك الرجاء يرجى زال زالت يزال
        تزال ولكن وهل وما وأنا""",
    "de": "bitte dennoch derzeit ebenfalls könnten laut zudem",
    "es": "favor gracias",
    "hi": "मैं मेरा मेरी मेरे मुझे हम हमारे आपके आपको क्या क्यों कैसे गई गए रही सकती जाता जाती जाते",
    "ja": "場合 必要 通常 可能性 年 月 日 氏 他 後 時",
    "pt": "pra",
    "ru": """которым которыми которую является являются можете своим своими таких таким либо
        например поэтому какие каких некоторые многие другим вашей вашего ваших вашу моей моего моих
        мою нашей нашего наших""",
    "sw": """ambao ambapo ambaye ambayo ambazo au baadhi hasa hata hii hiki hili hilo hivi hizi hizo
        huo huu huwa huyo ikiwa ili inaweza jinsi juu kabla kati kuhusu kuliko kuna kutokana kwani
        mbali mengi nyingi nyingine pia sababu si tu unaweza wao wengi wewe yako yao yetu zao""",
    "th": "ฉัน ผม คุณ มัน ครับ ค่ะ",
    "tr": """arasında aynı fazla genellikle gerekir içinde mi olabilir sırasında şekilde üzerinde
        üzerine""",
    "uk": """а або буде в вже дуже за між мене мені мій може можна моя на не ні по після
        при своїх ті тому у цього ці ця через ще щоб яка яке які яких якщо його""",
    "zh": "没有 可能 进行 通常 非常 我的",
}


@cache
def function_words(code: str) -> frozenset[str]:
    """A language's stop words, in lower case: none, if it has no list."""
    if code == "en":
        return STOP_WORDS
    from stopwordsiso import stopwords

    listed = stopwords(code).union(_MISSING.get(code, "").split())
    return frozenset(listed.difference(_SUBJECTS.get(code, "").split()))
