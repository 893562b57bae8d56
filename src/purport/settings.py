"""The options of a clustering, as one value that passes between the layers."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from purport.errors import InputError

if TYPE_CHECKING:
    from purport.vocabulary import Vocabulary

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
    vocabulary: "Vocabulary | None" = None
    seeds: tuple[str, ...] = ()
    across: str | None = None
    masked: tuple[str, ...] = ()
    """No keyword: the names that tell the values of `across`, which the analysis passes over."""
    supplied: bool = False
    """No keyword: whether the user's own embeddings stand in for the encoder, which is None."""

    @classmethod
    def of(
        cls,
        *,
        algorithm: str | None = None,
        encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
        stop_words: Iterable[str] | os.PathLike[str] | None = None,
        language: str | None = AUTO,
        vocabulary: Any = None,
        **others: Any,
    ) -> "Settings":
        """From the keywords as users give them: `stop_words` may be words or a file of them."""
        if isinstance(stop_words, str | os.PathLike):
            from purport.files import read_words

            stop_words = read_words(os.fspath(stop_words))
        if vocabulary is not None:
            from purport.vocabulary.reading import read

            vocabulary = read(vocabulary)
        return cls(
            vocabulary=vocabulary,
            algorithm=algorithm or cls.algorithm,
            encoder=encoder_name(encoder),
            stop_words=tuple(sorted(set(() if stop_words is None else stop_words))),
            language=AUTO if language is None else language,
            **others,
        )


def encoder_name(encoder: Any) -> str | None:
    """The encoder that a user means. The command line spells None as "none"."""
    if hasattr(encoder, "traits") and hasattr(encoder, "fingerprint"):  # from `encoder.load`
        return str(encoder.name)
    if not isinstance(encoder, str | os.PathLike | None):
        raise InputError(
            f"The encoder cannot be of type {type(encoder).__name__} here. Give a name, a path or "
            "None. `cluster` also takes an object with `encode(texts)`, and a matrix as "
            "`embeddings`."
        )
    return None if encoder is None or str(encoder).lower() == "none" else os.fspath(encoder)


def own_encoder(encoder: Any) -> Any:
    """The user's own object with `encode(texts)`, or None if `encoder_name` is to judge it."""
    named = isinstance(encoder, str) or hasattr(encoder, "traits")
    return encoder if callable(getattr(encoder, "encode", None)) and not named else None
