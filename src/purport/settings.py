"""The options of a clustering, as one value that passes between the layers."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

AUTO = "auto"
"""As a language or an encoder: the one that suits the texts. `language.settled` chooses it."""
BUNDLED_ENCODER = "purport-small"
MULTILINGUAL_ENCODER = "multilingual"
DEFAULT_ENCODER = AUTO


@dataclass(frozen=True)
class Settings:
    """Each field is a keyword of `purport.cluster` and an option of `purport cluster`."""

    method: str = "meaning"
    algorithm: str = "graph"
    encoder: str | None = BUNDLED_ENCODER
    seed: int = 0
    stop_words: tuple[str, ...] = ()
    match: str = "partial"
    top_terms: float | None = None
    threshold: float | None = None
    language: str = "en"
    """Codes parted by commas, the commonest first. A collection saved without any is English."""

    @classmethod
    def of(
        cls,
        *,
        algorithm: str | None = None,
        encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
        stop_words: Iterable[str] | os.PathLike[str] | None = None,
        language: str | None = AUTO,
        **others: Any,
    ) -> "Settings":
        """From the keywords as users give them: `stop_words` may be words or a file of them."""
        if isinstance(stop_words, str | os.PathLike):
            from purport.files import read_words

            stop_words = read_words(os.fspath(stop_words))
        return cls(
            algorithm=algorithm or cls.algorithm,
            encoder=encoder_name(encoder),
            stop_words=tuple(sorted(set(() if stop_words is None else stop_words))),
            language=AUTO if language is None else language,
            **others,
        )


def encoder_name(encoder: str | os.PathLike[str] | None) -> str | None:
    """The encoder that a user means. The command line spells None as "none"."""
    return None if encoder is None or str(encoder).lower() == "none" else os.fspath(encoder)
