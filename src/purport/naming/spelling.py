"""Write phrases as the documents do: in short for a name, and word for word for a key concept."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import regex

from purport._runtime.arrays import Ints, bounds_of, ranges, segment_ids
from purport.concepts.analysis import Analysis
from purport.naming import english, word_classes
from purport.naming.candidates import Candidates
from purport.naming.context import DENIAL, NOUN, VERB, Context
from purport.naming.keywords import Keywords, best_of_each
from purport.text import UNSPACED

# Enough uses to tell the usual spelling.
SAMPLE = 12
# What a use with capitals counts for beside one without: as a rule, and if they are forced.
CAPITAL_VOTE = 0.8
FORCED_VOTE = 0.03
# Words in capitals of up to this many letters are taken for initials.
LONGEST_INITIALS = 3
# What "card won't work" counts for beside "card not working".
FINITE_VOTE = 0.3
# What a noun in an oblique case counts for beside one in the nominative.
OBLIQUE_VOTE = 0.05
_UNSPACED = regex.compile(f"[{UNSPACED}]+")


@dataclass(frozen=True)
class Speller:
    analysis: Analysis
    keys: Keywords
    context: Context
    found: Candidates

    def shortened(self, phrases: Ints) -> list[str]:
        """Each phrase less its articles and auxiliaries: "card not arrived"."""
        uses, phrase, bounds = self._sample(phrases)
        start = self.found.start[uses]
        votes = (np.sqrt(self.found.use_fluency[uses]) * self.keys.copies[start]).tolist()
        runs = self._runs(start, self.found.length[phrase])
        for use in np.flatnonzero(self.found.denied[phrase]).tolist():
            runs[use], finite = self._negated(start[use], runs[use])
            votes[use] *= FINITE_VOTE if finite else 1
        return self._usual(["".join(run).lstrip(" -") for run in runs], votes, start, bounds)

    def quoted(self, phrases: Ints) -> list[tuple[str, float]]:
        """Each phrase word for word ("card has not arrived"), and the documents that write it so.

        The count goes by its first use in each of `SAMPLE` texts, and is an estimate past that.
        """
        tokens, words, context = self.analysis.tokens, self.analysis.words, self.context
        uses, phrase, bounds = self._sample(phrases)
        start, length = self.found.start[uses], self.found.length[phrase]
        end, place = start + length - 1, self.keys.places[start]
        first, last = words.token[place], words.token[self.keys.places[end]]
        last = last + context.particle[end]
        inner_negation = (length > 1) & (context.link[end] == DENIAL)
        for use in np.flatnonzero(self.found.denied[phrase] & ~inner_negation).tolist():
            first[use] -= len(english.from_negator(self._leading(start[use])))
        documents, counts = words.document[place].tolist(), self.found.use_documents[uses]
        spans = zip(documents, tokens.start[first].tolist(), tokens.end[last].tolist(), strict=True)
        written = [" ".join(self.analysis.texts[at][a:b].split()) for at, a, b in spans]
        # Where a script without spaces is not segmented, a token is a whole clause.
        split = self.analysis.language.content_words
        if unspaced := [
            use
            for use, (text, token) in enumerate(zip(written, words.token[place], strict=True))
            if _is_unspaced(text) and split(tokens.forms[tokens.form[token]])[1:]
        ]:
            for use, run in zip(
                unspaced, self._runs(start[unspaced], length[unspaced]), strict=True
            ):
                written[use] = "".join(run).lstrip(" -")

        oblique = word_classes.are_oblique(written, self.analysis.language.codes[0])
        votes = np.where(oblique, OBLIQUE_VOTE, 1) * counts
        usual = self._usual(written, votes.tolist(), start, bounds)
        owner = segment_ids(bounds)
        alike = [
            text.lower() == usual[at].lower()
            for text, at in zip(written, owner.tolist(), strict=True)
        ]
        share = np.bincount(owner, counts * alike) / np.bincount(owner, counts)
        return list(
            zip(usual, (share * self.found.documents[phrases]).round(6).tolist(), strict=True)
        )

    def _sample(self, phrases: Ints) -> tuple[Ints, Ints, Ints]:
        """Each phrase's first use in its commonest texts, the phrase of each, and their bounds."""
        first, last = self.found.bounds[phrases], self.found.bounds[phrases + 1]
        uses, owner = ranges(first, last), segment_ids(bounds_of(last - first))
        counts = self.found.use_documents[uses]
        uses, owner = uses[counts > 0], owner[counts > 0]
        best = best_of_each(owner, counts[counts > 0], SAMPLE)
        return uses[best], phrases[owner[best]], bounds_of(np.bincount(owner[best]))

    def _runs(self, start: Ints, length: Ints) -> list[list[str]]:
        """The words of each use as they are written, each with the space or hyphen before it."""
        words, tokens, context = self.analysis.words, self.analysis.tokens, self.context
        at = ranges(start, start + length)
        place = self.keys.places[at]
        near = tokens.form.take(words.token[place, None] + np.arange(-1, 3), mode="clip").tolist()
        continues = (words.token[place - 1] == words.token[place]) & (at > np.repeat(start, length))
        columns = (words.form[place], continues, context.particle[at], context.pos[at] == VERB)
        written = []
        for (before, own, after, second), form, goes_on, particle, verb in zip(
            near, *(each.tolist() for each in columns), strict=True
        ):
            word, whole = words.forms[form], tokens.forms[own]
            word = whole if whole.lower().strip(".") == word else word
            if particle:
                word += " " if verb else "-"
                word += tokens.forms[second if tokens.forms[after] == "-" else after].lower()
            if goes_on and _UNSPACED.fullmatch(word):
                written.append(word[1:])  # Such words are pairs of letters that overlap.
            else:
                written.append(("-" if tokens.forms[before] == "-" else " ") + word)
        return [written[a:b] for a, b in pairwise(bounds_of(length).tolist())]

    def _leading(self, at: int) -> list[str]:
        """The tokens from the start of this use's negation up to it."""
        tokens, token = self.analysis.tokens, self.analysis.words.token[self.keys.places[at]]
        return [
            tokens.forms[form] for form in tokens.form[token - self.context.negation[at] : token]
        ]

    def _negated(self, start: int, run: list[str]) -> tuple[list[str], bool]:
        """The run with its negation, and whether that holds an auxiliary."""
        context, end = self.context, start + len(run) - 1
        at = end if context.link[end] == DENIAL else start
        finite = bool(context.base[at] and not context.participle[at])
        negator = english.negation(self._leading(at), finite)
        subject, predicate, rest = run[: at - start], run[at - start], run[at - start + 1 :]
        negated = [f" {negator}", predicate.lower()]
        # "have not received my card" is "card not received".
        passive = context.pos[at] == VERB and context.participle[at] and context.pos[end] == NOUN
        if passive and negator not in english.NOUN_NEGATORS:
            return rest + negated, finite
        return subject + negated + rest, finite

    @cached_property
    def _forms(self) -> set[str]:
        return set(self.analysis.tokens.forms)

    def _usual(
        self, written: list[str], votes: list[float], start: Ints, bounds: Ints
    ) -> list[str]:
        """The commonest wording among each phrase's uses, with its usual capitals."""
        capitals = np.where(self.context.forced_capital[start], FORCED_VOTE, CAPITAL_VOTE).tolist()
        usual = []
        for a, b in pairwise(bounds.tolist()):
            if written[a].islower() and written[a:b].count(written[a]) == b - a:
                usual.append(written[a])
                continue
            wordings: dict[str, float] = defaultdict(float)
            for use, vote in zip(written[a:b], votes[a:b], strict=True):
                wordings[use.lower()] += vote
            wording = max(wordings, key=wordings.__getitem__)
            cased: dict[str, float] = defaultdict(float)
            for use, vote in zip(written[a:b], capitals[a:b], strict=True):
                if use.lower() == wording:
                    cased[use] += 1 if use == wording else vote
            best = max(cased, key=cased.__getitem__)
            usual.append(best if cased[best] >= CAPITAL_VOTE else self._uncapitalised(best))
        return usual

    def _uncapitalised(self, phrase: str) -> str:
        """One known only from headlines and sentence openings, which may be no proper name."""
        words = phrase.split()
        small = [
            word if word.isupper() and len(word) <= LONGEST_INITIALS else word.lower()
            for word in words
        ]
        common = self._forms.issuperset(small) or (
            phrase.isupper() and all(self.analysis.language.lexicon.usual_pos(words))
        )
        return " ".join(small) if common else phrase


def _is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))
