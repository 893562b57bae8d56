"""Any languages but English alone: stop lists, Snowball stems and segmenters, with no lexicon."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar

import numpy as np
import regex
import Stemmer

from purport import encoder, roles, text
from purport._runtime.arrays import Floats, Ints
from purport._runtime.serialise import tagged
from purport.language.base import Language, Lexicon, PartsOfSpeech
from purport.language.codes import SCRIPTS, function_words
from purport.language.detection import codes_of, likeliest
from purport.language.english import ENGLISH
from purport.language.segmenting import ELISION, segmented
from purport.language.words import split_token
from purport.settings import AUTO, MULTILINGUAL_ENCODER, Settings

_SEGMENTED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー々]{1,40}")
# Endings and particles, most of which no list holds.
_HIRAGANA = regex.compile(r"\p{Hiragana}{1,4}")
# English titles and quotations bring these into every language.
_BORROWED = frozenset("the of and with from that this you".split())
_TURKISH_SUFFIX = regex.compile(r"['’]\p{Ll}+$")
# Korean writes a noun's particle as a part of the word.
_PARTICLE = regex.compile(r"(?<=..)(?:에서|에게|으로|[을를은는이가의에와과로도])$")
# Languages with no stemmer, and a near relative whose endings they share.
_RELATIVES = {"be": "ru", "bs": "sr", "gl": "pt", "hr": "sr", "ms": "id", "sk": "cs", "uk": "ru"}


class NoLexicon:
    """A `Lexicon` that knows no word."""

    def roots(self, words: Sequence[str], pos: PartsOfSpeech = None) -> list[str]:
        return [word.lower() for word in words]

    def first_senses(self, words: Sequence[str], pos: PartsOfSpeech = None) -> Ints:
        return np.full(len(words), -1)

    def sense_shares(self, words: Sequence[str]) -> Floats:
        return np.zeros(len(words), np.float32)

    def usual_pos(self, words: Sequence[str]) -> list[str]:
        return [""] * len(words)

    def sense_words(self, senses: Ints, *, own: bool, parents: bool) -> list[list[str]]:
        return [[] for _ in senses]


@tagged("multilingual")
@dataclass(frozen=True)
class Multilingual:
    """A word has one stem in the whole collection, so that a query need not show its language."""

    codes: tuple[str, ...]
    table: bool = False
    """Whether words have the multilingual encoder's static vectors, or the bundled ones."""
    articles: ClassVar[frozenset[str]] = frozenset()
    lexicon: ClassVar[Lexicon] = NoLexicon()

    @cached_property
    def _by_script(self) -> dict[str, str]:
        """The commonest language in each script."""
        return {SCRIPTS[code]: code for code in reversed(self.codes)}

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Those of each language that is alone in its script. `analyse` drops the others'."""
        scripts = [SCRIPTS[code] for code in self.codes]
        alone = [code for code in self.codes if scripts.count(SCRIPTS[code]) == 1]
        english = [] if "LATIN" in scripts else ["en"]
        return _BORROWED.union(*map(function_words, alone + english))

    def identify(self, texts: Sequence[str]) -> Ints:
        if not self.codes[1:]:
            return np.zeros(len(texts), np.int64)
        return np.array([self.codes.index(likeliest(each, self.codes)) for each in texts], np.int64)

    def only(self, code: str) -> Language:
        return _named(code, self.table)

    def tokenize(self, texts: Sequence[str]) -> text.Tokens:
        return segmented(text.tokenize(texts), self.codes)

    def content_words(self, token: str) -> list[str]:
        if _SEGMENTED.fullmatch(token):
            return [] if token in self.stop_words or _HIRAGANA.fullmatch(token) else [token]
        if ELISION.fullmatch(token):
            return []
        if "tr" in self.codes:
            token = _TURKISH_SUFFIX.sub("", token)
        return split_token(text.lowered(token), self.stop_words)

    def stems(self, words: Sequence[str]) -> list[str]:
        places = defaultdict(list)
        for at, word in enumerate(words):
            places[_script(word[:1])].append(at)
        stems = list(words)
        for at in places.pop("HANGUL", []):
            stems[at] = _PARTICLE.sub("", words[at])
        for script, found in places.items():
            try:
                code = self._by_script[script]
                stemmer = Stemmer.Stemmer(_RELATIVES.get(code, code), 0)
            except KeyError:  # No language has this script, or it has no stemmer.
                continue
            for at, stem in zip(found, stemmer.stemWords([words[at] for at in found]), strict=True):
                stems[at] = stem or words[at]
        return stems

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return (encoder.load(MULTILINGUAL_ENCODER) if self.table else encoder).word_vectors(words)

    def label(self, tokens: text.Tokens) -> roles.Frames:
        return roles.Frames.none(len(tokens.form))


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter or "a", "").partition(" ")[0]


def language_of(settings: Settings) -> Language:
    """The language that `settled` settings name."""
    table = settings.encoder == MULTILINGUAL_ENCODER
    return _named("en" if settings.language == AUTO else settings.language, table)


@cache
def _named(language: str, table: bool) -> Language:
    codes = codes_of(language)
    return ENGLISH if codes == ("en",) else Multilingual(codes, table)
