"""Whether a text holds a phrase, as someone who searched the exported table would judge it."""

from collections.abc import Callable
from functools import cache

import regex

from purport._runtime.unicode import UNSPACED

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_WORD = regex.compile(rf"(?V1){_LETTER}+|[{UNSPACED}]+")


def folded(text: str) -> str:
    return text.casefold().replace("’", "'")


def words_in(phrase: str) -> list[str]:
    return _WORD.findall(folded(phrase))


def finder(phrase: str) -> Callable[[str], bool]:
    """A test of `folded` texts for the phrase as whole words, with any spaces or hyphens."""
    parts = folded(phrase).replace("-", " ").split() or [phrase]
    longest = max(parts, key=len)

    @cache  # Compiling takes far longer than ruling a text out.
    def pattern() -> regex.Pattern[str]:
        opening = rf"(?<!{_LETTER})" if regex.match(rf"(?V1){_LETTER}", parts[0][0]) else ""
        closing = rf"(?!{_LETTER})" if regex.match(rf"(?V1){_LETTER}", parts[-1][-1]) else ""
        joined = r"[\s-]+".join(map(regex.escape, parts))
        return regex.compile(f"(?V1){opening}{joined}{closing}")

    return lambda text: longest in text and pattern().search(text) is not None
