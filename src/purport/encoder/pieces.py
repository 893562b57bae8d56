"""Cut texts into a model's word pieces."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from purport.encoder.failures import UnsuitableError
from purport.encoder.sources import BUNDLED_FOLDER

# A word longer than this is a code or a script without spaces, and fills several pieces.
LONGEST_WORD = 200

_SURROGATE = re.compile("[\ud800-\udfff]")


class Splitter:
    """A model's tokenizer, safe for any string and for use from several threads."""

    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        loaded = Tokenizer.from_file(str(path))
        self._tokenizer: Any = loaded.compile() if hasattr(loaded, "compile") else _Older(loaded)
        self._markers = len(self._tokenizer.encode("", padding=None, truncation=None))

    def words(self, words: Sequence[str]) -> list[list[int]]:
        """The pieces of each word, with no markers around them."""
        encodings = self._tokenizer.encode_batch(
            [_whole(word[:LONGEST_WORD]) for word in words],
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return [encoding.ids for encoding in encodings]

    def texts(self, texts: Sequence[str], pieces: int, limit: int) -> list[list[int]]:
        """Each text's first `pieces` pieces between the model's markers: `limit` at most in all."""
        import tokenizers

        length = min(pieces + self._markers, limit)
        # A word is at least one piece, so the rest of a long text need not be read.
        opening = re.compile(rf"(?:\s*+\S{{1,{LONGEST_WORD}}}+){{1,{length}}}+")
        found = (opening.match(text) for text in texts)
        encodings = self._tokenizer.encode_batch(
            [_whole(match[0]) if match else "" for match in found],
            encode_special_tokens=True,  # "[SEP]" in a user's text is only text.
            padding=None,
            truncation=getattr(tokenizers, "Truncation", int)(length),
        )
        return [encoding.ids for encoding in encodings]


class _Older:
    """A tokenizer from before `tokenizers` 1.0, which transformers requires, with 1.0's methods.

    It holds the options itself, so calls take turns.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer, self._lock = tokenizer, Lock()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True

    def encode(self, text: str, **options: Any) -> Any:
        return self.encode_batch([text], **options)[0]

    def encode_batch(
        self, texts: list[str], truncation: int | None, add_special_tokens: bool = True, **_: Any
    ) -> Any:
        with self._lock:
            if truncation is None:
                self._tokenizer.no_truncation()
            else:
                self._tokenizer.enable_truncation(truncation)
            return self._tokenizer.encode_batch(texts, add_special_tokens=add_special_tokens)


def _whole(text: str) -> str:
    """Without the halves of characters, which the tokenizer refuses."""
    return text if text.isascii() else _SURROGATE.sub(" ", text)


def splitter_of(folder: Path) -> Splitter:
    """The tokenizer of the model in this folder."""
    if not (folder / "tokenizer.json").is_file():
        raise UnsuitableError("it has no tokenizer.json")
    return bundled_splitter() if folder == BUNDLED_FOLDER else Splitter(folder / "tokenizer.json")


@cache
def bundled_splitter() -> Splitter:
    """The tokenizer that the bundled encoder and the word vectors share."""
    return Splitter(BUNDLED_FOLDER / "tokenizer.json")
