"""The interfaces of a language and of its lexicon."""

from collections.abc import Sequence
from typing import ClassVar, Protocol

from purport._runtime.arrays import Floats, Ints
from purport.roles import Frames
from purport.text import Tokens

PartsOfSpeech = str | Sequence[str] | None
"""One of "n", "v", "a" and "r" for all the words, or one or "" for each."""


class Lexicon(Protocol):
    """Words' root forms and senses. Without a part of speech, the commonest reading decides."""

    def roots(self, words: Sequence[str], pos: PartsOfSpeech = None) -> list[str]:
        """Each word's lemma, or the word in lower case if it is unknown."""

    def first_senses(self, words: Sequence[str], pos: PartsOfSpeech = None) -> Ints:
        """The number of each word's commonest sense, or -1."""

    def sense_shares(self, words: Sequence[str]) -> Floats:
        """The share of each word's uses that its first sense takes: 0 if it is unknown."""

    def usual_pos(self, words: Sequence[str]) -> list[str]:
        """Each word's commonest part of speech, or "" if it is unknown."""

    def sense_words(self, senses: Ints, *, own: bool, parents: bool) -> list[list[str]]:
        """The distinct words of each sense, of its direct hypernyms, or of both. -1 has none."""


class Language(Protocol):
    """A frozen dataclass of plain values, since it is sent and checkpointed with an analysis."""

    articles: ClassVar[frozenset[str]]
    lexicon: ClassVar[Lexicon]

    @property
    def codes(self) -> tuple[str, ...]:
        """The ISO 639-1 code of each language that it reads, the commonest first."""

    @property
    def stop_words(self) -> frozenset[str]:
        """Function words, in lower case."""

    def identify(self, texts: Sequence[str]) -> Ints:
        """Each text's language, as an index in `codes`."""

    def only(self, code: str) -> "Language":
        """The same for just one of `codes`."""

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """The texts' sentences and tokens."""

    def content_words(self, token: str) -> list[str]:
        """The words in one token, in lower case, less stop words and addresses."""

    def stems(self, words: Sequence[str]) -> list[str]:
        """Each lower-case word's stem."""

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """A static vector for each word, or zeros for one that the table cannot read."""

    def label(self, tokens: Tokens) -> Frames:
        """Every sentence's semantic roles and parts of speech."""
