"""Write a phrase as the documents write it."""

import re
from collections import Counter

import numpy as np
import regex

from purport.concepts.analysis import Analysis
from purport.concepts.counts import Occurrences
from purport.text import UNSPACED

# Enough occurrences to tell the usual spelling.
SAMPLE = 16
# A word keeps its capitals only if they are this common: headlines capitalise every word.
CAPITALS_SHARE = 0.75
# "top" alone is a fragment where it is nearly always "top up".
_PARTICLES = frozenset({"up", "out", "off"})
_WORD = re.compile(r"[^ -]+")
_UNSPACED = regex.compile(f"[{UNSPACED}]+")


class Speller:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        tokens = analysis.tokens
        inner = np.ones(len(tokens.form), bool)
        inner[tokens.sentences[:-1]] = False
        # A sentence's first word says little about its case.
        uses = np.bincount(tokens.form, np.where(inner, 1, 0.05), len(tokens.forms))
        self._uses = dict(zip(tokens.forms, uses.tolist(), strict=True))

    def phrase(self, places: Occurrences) -> str:
        """The commonest wording of the phrase that stands at these places."""
        spans = zip(places.start[:SAMPLE].tolist(), places.end[:SAMPLE].tolist(), strict=True)
        wordings = [self._wording(start, end) for start, end in spans]
        usual = Counter(wording.lower() for wording in wordings).most_common(1)[0][0]
        written = Counter(wording for wording in wordings if wording.lower() == usual)
        return _WORD.sub(lambda word: self._cased(word[0]), written.most_common(1)[0][0])

    def _wording(self, start: int, end: int) -> str:
        words, tokens = self._analysis.words, self._analysis.tokens
        wording = ""
        for position in range(start, end):
            word, token = words.forms[words.form[position]], words.token[position]
            written = tokens.forms[tokens.form[token]]
            word = written if written.lower() in (word, f"{word}.", f".{word}") else word
            if position == start:
                wording = word
            elif token == words.token[position - 1] and _UNSPACED.fullmatch(wording[-1] + word):
                wording += word[1:]
            else:
                wording += ("-" if tokens.forms[tokens.form[token - 1]] == "-" else " ") + word
            following = [tokens.forms[form].lower() for form in tokens.form[token + 1 : token + 3]]
            particle = following[following[0] == "-" :][:1] if following else []
            if particle and particle[0] in _PARTICLES:
                wording += f"-{particle[0]}"
        return wording

    def _cased(self, word: str) -> str:
        spellings = (word.lower(), word.capitalize(), word)
        uses = [self._uses.get(spelling, 0) for spelling in spellings]
        if uses[0] >= (1 - CAPITALS_SHARE) * (uses[0] + max(uses[1:])):
            return spellings[0]
        return spellings[1] if uses[1] > uses[2] else word
