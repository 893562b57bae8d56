"""Tell the language of each text, and of a collection.

A text is English unless its words show otherwise, so titles, names and codes are. Only then is the
identifier loaded, which takes most of a second.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from math import ceil
from typing import Any

import regex

from purport import wordnet
from purport.errors import InputError, unknown
from purport.language.codes import NAMES, SCRIPTS, code_of, function_words
from purport.language.stop_words import STOP_WORDS
from purport.settings import AUTO, BUNDLED_ENCODER, MULTILINGUAL_ENCODER, Settings
from purport.text import UNSPACED, blank_addresses

# The characters that are read of a text, and the texts that are read of a collection.
OPENING = 300
SAMPLE = 500
# If a tenth are foreign, so many hold fewer than three of them one time in 500.
FIRST_SAMPLE = 100
# A collection is multilingual if this share of its texts, and this many or half, are not English.
FOREIGN_SHARE = 0.1
FEWEST_FOREIGN = 4
# A language counts as one of a collection's from this share of the texts whose language is plain.
LEAST_SHARE = 0.03
# A text in Latin letters needs this many words to show its language,
FEWEST_WORDS = 2
# and this share of them must be that language's function words, or have accents.
TELLING_SHARE = 0.1
# In a shorter text, words with capitals may be a name.
SENTENCE_WORDS = 6
# The identifier's probability from which a text's language is plain.
SURE = 0.5
# Its probability of English under which a terse text is not. About 1 English text in 2,000 is lost.
UNLIKE_ENGLISH = 0.02
# How many times as likely as another a language of the collection is taken to be.
PRIOR = 30

# English function words that are as common in another language.
_SHARED = frozenset("in an am so no me on as do is was will also of we had her for to".split())
_WORD = regex.compile(rf"(?V1)[{UNSPACED}]{{1,2}}|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{2,}}")
_LATIN = regex.compile(r"\p{Latin}")


def settled(settings: Settings, texts: Sequence[str]) -> Settings:
    """The settings with the language and the encoder that "auto" stands for, given these texts."""
    codes = collection_codes(texts) if settings.language == AUTO else codes_of(settings.language)
    usual = BUNDLED_ENCODER if codes == ("en",) else MULTILINGUAL_ENCODER
    encoder = usual if settings.encoder == AUTO else settings.encoder
    return replace(settings, language=",".join(codes), encoder=encoder)


def codes_of(language: str) -> tuple[str, ...]:
    """The codes that a user means by "de", "German", "pt-BR" or "de,en"."""
    if not isinstance(language, str):
        raise InputError(f'A language is "auto" or a code such as "de", not {language!r}.')
    codes = [code_of(part) for part in language.split(",")]
    if None in codes:
        raise unknown("language", language[:200], [AUTO, *NAMES])
    return tuple(dict.fromkeys(filter(None, codes)))


def collection_codes(texts: Sequence[str]) -> tuple[str, ...]:
    """The languages of these texts, the commonest first: English alone unless a tenth are not."""
    first = _sample(texts, FIRST_SAMPLE)
    shown = len(texts) <= SAMPLE or sum(map(_may_be_foreign, first)) >= 3
    code = (shown and _by_function_words(_sample(texts, SAMPLE))) or _by_spelling(first)
    return (_spoken(_sample(texts, SAMPLE)) or (code,)) if code else ("en",)


def _by_function_words(sample: list[str]) -> str | None:
    """Another language than English, if a tenth of the texts each show one."""
    enough = max(FOREIGN_SHARE * len(sample), min(FEWEST_FOREIGN, len(sample) / 2), 1)
    doubtful = [text for text in sample if _may_be_foreign(text)]
    if len(doubtful) < enough:
        return None
    evident = filter(None, (_evident(text, ()) for text in doubtful))
    found = Counter(islice(evident, ceil(enough)))
    return found.most_common(1)[0][0] if found.total() >= enough else None


def _by_spelling(sample: list[str]) -> str | None:
    """The language of most texts, where they are too terse for function words: "cek saldo"."""
    enough = max(len(sample) / 2, FEWEST_FOREIGN)
    texts = [text for text in sample if STOP_WORDS.isdisjoint(set(text.lower().split()) - _SHARED)]
    if len(texts) < enough or len(texts := list(filter(_is_strange, texts))) < enough:
        return None
    code, _ = _ranked(" ".join(texts), ())
    agreed = sum(_ranked(text, (code,))[0] == code for text in texts)
    return code if code != "en" and agreed >= enough else None


def _is_strange(text: str) -> bool:
    """Whether it has several words, and English lacks most of those that are no names."""
    words = _WORD.findall(text)
    plain = [word for word in words if word.islower()]
    known = sum(map(bool, wordnet.usual_pos(plain)))
    return len(words) >= FEWEST_WORDS and 2 * known < len(plain) >= len(words) / 2


def _spoken(sample: list[str]) -> tuple[str, ...]:
    """The sample's languages, the commonest first.

    Each is sought with a prior for those before it, which drops near relatives named by mistake.
    """
    chances = [dict(_identifier().rank(text)) for text in sample if _WORD.search(text)]
    kept: list[str] = []
    while True:
        best = (_favoured(each, kept) for each in chances)
        found = Counter(code for code, chance in best if chance >= SURE)
        least = max(LEAST_SHARE * found.total(), 2) if kept else 1
        new = [code for code, held in found.most_common() if held >= least and code not in kept]
        if not new:
            return tuple(sorted(kept, key=lambda code: (-found[code], code)))
        kept.append(new[0])


def text_codes(texts: Sequence[str], codes: Sequence[str] = ("en",)) -> list[str]:
    """Each text's language, in a collection of these: one of them, unless it is plainly another."""
    found = []
    for text in map(_opening, texts):
        code = _evident(text, codes) if _may_be_foreign(text) else None
        if code is None and tuple(codes) != ("en",) and _WORD.search(text):
            best, chance = _ranked(text, codes)
            code = "en" if best == "en" and chance >= SURE else likeliest(text, codes)
        found.append(code or codes[0])
    return found


def are_english(texts: Sequence[str], codes: Sequence[str] = ("en",)) -> list[bool]:
    """Stricter than `text_codes`, for a model that would misread "Das Essen war kalt"."""
    found = zip(map(_opening, texts), text_codes(texts, codes), strict=True)
    return [code == "en" and not _is_spelt_otherwise(text) for text, code in found]


def _is_spelt_otherwise(text: str) -> bool:
    """Whether it has a word that English lacks, no English function word, and foreign spelling."""
    words = _WORD.findall(text.lower())
    if len(words) < FEWEST_WORDS or not STOP_WORDS.isdisjoint(set(words) - _SHARED):
        return False
    known = all(wordnet.usual_pos([word for word in words if word not in _SHARED]))
    return not known and dict(_identifier().rank(text))["en"] < UNLIKE_ENGLISH


def likeliest(text: str, codes: Sequence[str]) -> str:
    """The one of these languages that a text is most like."""
    return _likeliest(_opening(text), tuple(codes))


@lru_cache(maxsize=10_000)  # The analysis, the views and the names each ask.
def _likeliest(opening: str, codes: tuple[str, ...]) -> str:
    chances = dict(_identifier().rank(opening))
    return max(codes, key=lambda code: chances.get(code, 0))


def _sample(texts: Sequence[str], most: int) -> list[str]:
    count = min(len(texts), most)
    return [_opening(texts[at * len(texts) // count]) for at in range(count)]


def _opening(text: str) -> str:
    return blank_addresses(text[: 2 * OPENING])[:OPENING]


def _may_be_foreign(text: str) -> bool:
    words = _WORD.findall(text)
    return _in_other_script(text, words) or _tells(words, _all_function_words())


def _evident(text: str, codes: Sequence[str]) -> str | None:
    """The language other than English that both the identifier and the text's words show."""
    words, (code, chance) = _WORD.findall(text), _ranked(text, codes)
    if _in_other_script(text, words):
        return code if SCRIPTS[code] != "LATIN" else None
    return code if code != "en" and chance >= SURE and _tells(words, function_words(code)) else None


def _in_other_script(text: str, words: list[str]) -> bool:
    return not text.isascii() and 2 * sum(not _LATIN.match(word) for word in words) > len(words)


def _tells(words: list[str], foreign: frozenset[str]) -> bool:
    """Whether foreign function words and accented words are common here, and English ones less."""
    short, shouted = len(words) < SENTENCE_WORDS, all(map(str.isupper, words))
    plain = [w.lower() for w in words if w.islower() or (not short and (shouted or w.istitle()))]
    english = sum(word in STOP_WORDS and word not in foreign for word in plain)
    needed = max(TELLING_SHARE * len(words), english + 1)
    telling = [w for w in plain if not w.isascii() or (w in foreign and w not in STOP_WORDS)]
    if len(words) < FEWEST_WORDS or len(telling) < needed:
        return False
    # "net" and "red" are English too. WordNet has most pairs of letters, as initials.
    known = wordnet.usual_pos(telling)
    return sum(not pos or len(w) == 2 for w, pos in zip(telling, known, strict=True)) >= needed


@cache
def _all_function_words() -> frozenset[str]:
    """Those of the other languages in Latin letters."""
    lists = (function_words(code) for code in NAMES if SCRIPTS[code] == "LATIN")
    return frozenset().union(*lists) - (STOP_WORDS - _SHARED)


def _ranked(text: str, codes: Sequence[str]) -> tuple[str, float]:
    return _favoured(dict(_identifier().rank(text)), codes)


def _favoured(chances: dict[str, float], codes: Sequence[str]) -> tuple[str, float]:
    """The likeliest language and its probability, with a prior for the collection's own."""
    chances = chances | {code: chances.get(code, 0) * PRIOR for code in codes}
    best = max(chances, key=chances.__getitem__)
    return best, chances[best] / sum(chances.values())


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(set(NAMES).intersection(identifier.labels))
    return identifier
