"""Moved to `Language.stop_words`."""

from purport.language.stop_words import STOP_WORDS

__all__ = ["STOP_WORDS"]
