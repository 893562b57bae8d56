"""Carrot2's dictionaries: words and labels to leave out, exactly or by globs or patterns."""

import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from purport.web import limits, patterns

_GLOB_TOKEN = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_END = "(?: |$)"
_WILDCARDS = {"*": "*", "*?": "*", "+": "+", "+?": "+", "?": ""}


class Dictionary(BaseModel):
    exact: list[str] = []
    glob: list[str] = []
    regexp: list[str] = []


def listed(
    dictionaries: Sequence[Dictionary], texts: Iterable[str], *, capitalised: bool = False
) -> set[str]:
    """The texts that the dictionaries list.

    Carrot2 filters words in lower case, but labels with capitals: `capitalised` tries that too.
    """
    if not dictionaries:
        return set()
    spellings = {text: (text, text.title() if capitalised else text) for text in texts}
    exact = {entry.casefold() for each in dictionaries for entry in each.exact}
    tried = [pattern for each in dictionaries for pattern in each.regexp]
    tried += [_pattern(glob) for each in dictionaries for glob in each.glob]
    every = list({spelling for pair in spellings.values() for spelling in pair})
    found = patterns.matching(tried, every, limits.PATTERN_SECONDS, limits.PATTERN_BYTES)
    return {
        text
        for text, pair in spellings.items()
        if text.casefold() in exact or not found.isdisjoint(pair)
    }


def _pattern(glob: str) -> str:
    """Wildcards stand for words. Only quoted words must match in case."""
    parts = []
    for double, single, bare in _GLOB_TOKEN.findall(glob):
        word = re.escape(re.sub(r"\\(.)", r"\1", double or single or bare))
        if bare in _WILDCARDS:
            parts.append(rf"(?:\S+{_END}){_WILDCARDS[bare]}")
        else:
            parts.append((f"(?i:{word})" if bare else word) + _END)
    return rf"\A{''.join(parts)}\Z"
