"""English: Porter's stems, WordNet, and the bundled word vectors and role labeller."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import Stemmer

from purport import encoder, roles, text, wordnet
from purport._runtime.arrays import Ints
from purport._runtime.serialise import tagged
from purport.language.base import Language, Lexicon
from purport.language.stop_words import STOP_WORDS
from purport.language.words import split_token
from purport.wordnet.compiled import rows, texts


class WordNet:
    """WordNet as a `Lexicon`. A sense is a synset's number."""

    roots = staticmethod(wordnet.roots)
    first_senses = staticmethod(wordnet.first_senses)
    sense_shares = staticmethod(wordnet.sense_shares)
    usual_pos = staticmethod(wordnet.usual_pos)

    def sense_words(self, senses: Ints, *, own: bool, parents: bool) -> list[list[str]]:
        word = np.flatnonzero(senses >= 0)
        below, places = rows("parents").places(senses[word])
        synset = np.concatenate([senses[word], rows("parents").items[places]])
        wanted = np.repeat([own, parents], [len(word), len(below)])
        word = np.concatenate([word, word[below]])[wanted]
        holder, places = rows("members").places(synset[wanted])
        lemmas = texts("lemmas", rows("members").items[places])
        found: list[dict[str, None]] = [{} for _ in senses]
        for at, lemma in zip(word[holder].tolist(), lemmas, strict=True):
            found[at][lemma] = None
        return [list(each) for each in found]


@tagged("english")
@dataclass(frozen=True)
class English:
    codes: ClassVar[tuple[str, ...]] = ("en",)
    stop_words: ClassVar[frozenset[str]] = STOP_WORDS
    articles: ClassVar[frozenset[str]] = frozenset({"a", "an", "the"})
    lexicon: ClassVar[Lexicon] = WordNet()

    tokenize = staticmethod(text.tokenize)
    word_vectors = staticmethod(encoder.word_vectors)
    label = staticmethod(roles.label)

    def identify(self, texts: Sequence[str]) -> Ints:
        return np.zeros(len(texts), np.int64)

    def only(self, code: str) -> Language:
        return self

    def content_words(self, token: str) -> list[str]:
        # In capitals, "US" is a country far more often than a pronoun.
        return ["us"] if token == "US" else split_token(token, STOP_WORDS)

    def stems(self, words: Sequence[str]) -> list[str]:
        # A stemmer is not safe between threads, and costs next to nothing without its cache.
        return Stemmer.Stemmer("porter", 0).stemWords(words)


ENGLISH: Language = English()
