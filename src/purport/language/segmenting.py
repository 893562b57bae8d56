"""Cut the tokens that hold several words: in Chinese, Japanese and Thai, and at an elision."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import chain
from json import loads
from typing import Any

import numpy as np
import regex

from purport._runtime.arrays import bounds_of, ranges, segment_ids
from purport.text import Tokens
from purport.text.tokenizer import intern

_RUNS = regex.compile(r"(?V1)([\p{Han}\p{Hiragana}\p{Katakana}ー々]+|\p{Thai}+)")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
# Where the Japanese segmenter cuts too finely: in a loanword, and before a suffix of one kanji.
_WITHIN_WORD = regex.compile(
    r"(?<=[\p{Katakana}ー]) (?=[\p{Katakana}ー])|(?<=\p{Han}{2}) (?=\p{Han}(?: |$))"
)
_THAI = regex.compile(r"\p{Thai}")
# As in French, Italian and Catalan: "l'eau", "dell'anno".
ELISION = regex.compile(r"(?i)(?:[cdjlmnst]|\p{L}*qu|un|(?:d[ae]|a|ne|su|que)ll)['’]")
ELIDING = frozenset({"fr", "it", "ca"})


def segmented(tokens: Tokens, codes: Sequence[str]) -> Tokens:
    """The tokens with each word on its own, in a collection of these languages."""
    elides = not ELIDING.isdisjoint(codes)
    # Han characters with no kana are Japanese only where Japanese is the commoner of the two.
    japanese = next((code for code in codes if code in ("ja", "zh")), None) == "ja"
    split = [_words(form, elides, japanese) for form in tokens.forms]
    bounds = bounds_of([len(parts) for parts in split])
    if bounds[-1] == len(split):
        return tokens
    parts = list(chain.from_iterable(split))
    edges = bounds_of([len(part) for part in parts])
    first, last = bounds[tokens.form], bounds[tokens.form + 1]
    part, before = ranges(first, last), bounds_of(last - first)
    token = segment_ids(before)
    origin = tokens.start[token] - edges[first[token]]
    # A form is in NFC, so it may be shorter than what is written.
    end = np.minimum(origin + edges[part + 1], tokens.end[token])
    end[before[1:] - 1] = tokens.end
    forms, form = intern(parts)
    return Tokens(
        forms=forms,
        form=form[part],
        start=np.minimum(origin + edges[part], end).astype(np.int32),
        end=end.astype(np.int32),
        sentences=before[tokens.sentences],
        documents=tokens.documents,
    )


def _words(form: str, elides: bool, japanese: bool) -> list[str]:
    if elides and (found := ELISION.match(form)) and found.end() < len(form):
        return [found[0], form[found.end() :]]
    if form.isascii():
        return [form]
    words: list[str] = []
    for at, run in enumerate(_RUNS.split(form)):
        words += _cut(run, japanese) if at % 2 else [run] * bool(run)
    return words


def _cut(run: str, japanese: bool) -> list[str]:
    if _THAI.match(run):
        return _parser("th").parse(run)
    if japanese or _KANA.search(run):
        return _WITHIN_WORD.sub("", " ".join(_parser("ja_word").parse(run))).split()
    import rjieba

    return rjieba.cut(run)


@cache
def _parser(model: str) -> Any:
    from budoux import Parser

    return Parser(loads((files("budoux") / "models" / f"{model}.json").read_bytes()))
