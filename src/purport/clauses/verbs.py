"""How a batch's verbs stand in their sentences: where each clause starts, and which holds which."""

import numpy as np

from purport._runtime.arrays import Bools, Ints, ranges, segment_ids
from purport.clauses.grammar import COPULAS, NONFACTIVE, REPORTING, Grammar, following, preceding
from purport.clauses.records import root_keys
from purport.roles import ROLES, Frames

_CORE = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "C-ARG1", "C-ARG2", "ARGM-PRR")
_RELATIVE = tuple(role for role in ROLES if role.startswith("R-"))
# Clauses inside clauses, down to this depth, inherit a denial, a mood and a span.
DEPTH = 3
# The tokens of "how much longer", and no more, may ask a question.
LONGEST_QUESTION_PHRASE = 3


class Verbs:
    """Arrays have a row for each frame, and positions are the grammar's places."""

    def __init__(self, grammar: Grammar, frames: Frames, keys: Ints) -> None:
        self.grammar, self.frames, self.verb, self.at = grammar, frames, keys, frames.predicate
        self.frame = segment_ids(frames.spans)
        """The frame of each argument. `core` and `left` are of arguments too."""
        self.core, self.left = self.in_role(*_CORE), frames.start < self.at[self.frame]
        self.sentence = grammar.sentence_of(self.at)
        self.opening = np.minimum(grammar.past_address(self.sentence[:, 0]), self.at)
        helper = grammar.has("auxiliary", "longer", "none") | grammar.tagged("r")
        self.before = preceding(~helper, self.at)
        """The token before the verb's auxiliaries and adverbs."""
        self.relative = self.any(self.frame[self.in_role(*_RELATIVE)])
        self.fronted = np.bincount(self.frame[self.core & self.left], minlength=len(self.at))
        """The core arguments before each verb. "The card I lost" has two."""
        self.holder = self._holders()
        """The argument that most closely holds each verb, or -1."""
        self.parent, self.governed = self._parents()
        self.start, self.subject, self.inverted = self._starts()
        self.infinitive = grammar.has("to")[self.before]
        self.uninflected = grammar.spellings(self.at) == keys
        wh = grammar.has("question")[self.start] & (self.parent < 0) & ~self.relative
        marked = grammar.ending("?")[self.sentence[:, 1] - 1]
        supposed = grammar.has("inverting")[self.start] & ~marked
        supposed &= following(grammar.spelt(","), self.at) < self.sentence[:, 1]
        self.question = (
            self.inverted & ~supposed | wh & marked & ~grammar.has("condition")[self.start]
        )

    def are(self, roots: frozenset[str]) -> Bools:
        """Which verbs have one of these roots."""
        return np.isin(self.verb, root_keys(roots))

    def under(self, roots: frozenset[str]) -> Bools:
        """Which verbs are governed by one that has one of these roots."""
        return self.governed & self.are(roots)[self.parent]

    def any(self, frames: Ints) -> Bools:
        """Which frames are among these."""
        return np.bincount(frames, minlength=len(self.at)) > 0

    def in_role(self, *roles: str) -> Bools:
        """Which arguments have one of these roles."""
        return np.isin(ROLES, roles)[self.frames.role]

    def argument(self, role: str) -> Ints:
        """The span of each frame's first argument in this role."""
        chosen = np.flatnonzero(self.in_role(role))[::-1]
        spans = np.zeros((len(self.at), 2), np.int64)
        spans[self.frame[chosen]] = np.stack([self.frames.start, self.frames.end], axis=1)[chosen]
        return spans

    def between(self, start: Ints, end: Ints) -> Ints:
        """How many verbs each span holds."""
        return np.searchsorted(self.at, end) - np.searchsorted(self.at, start)

    def helped_by(self, marked: Bools) -> Bools:
        """Which verbs have a marked token among their auxiliaries, or at a question's start."""
        fronted = following(self.grammar.has("finite"), self.start)
        modals = self.in_role("ARGM-MOD") & marked[self.frames.start]
        return (
            (preceding(marked, self.at) > self.before)
            | self.inverted & marked[fronted] & (fronted < self.at)
            | self.any(self.frame[modals])
        )

    def _holders(self) -> Ints:
        frames = self.frames
        first, last = np.searchsorted(self.at, [frames.start, frames.end])
        argument, child = np.repeat(np.arange(len(first)), last - first), ranges(first, last)
        order = np.argsort((frames.start - frames.end)[argument], kind="stable")
        holder = np.full(len(self.at), -1)
        holder[child[order]] = argument[order]
        return holder

    def _parents(self) -> tuple[Ints, Bools]:
        """The frame whose core argument holds each verb, or -1, and whether the verb's clause is
        that whole argument, as in "wants to leave" but not "the card that I lost"."""
        grammar, at = self.grammar, self.at
        held = np.flatnonzero(self.holder >= 0)
        held = held[self.core[self.holder[held]]]
        parent, governed = np.full(len(at), -1), np.zeros(len(at), bool)
        parent[held] = self.frame[self.holder[held]]
        start = self.frames.start[self.holder[held]]
        fronted = self.fronted > 1
        takes_clause = self.are(REPORTING | NONFACTIVE | {"let", "make"})[parent[held]]
        clausal = (
            grammar.has("complementiser", "pronoun")[start]
            | (following(grammar.tagged("n"), start) > at[held])
            | takes_clause & ~fronted[held]
        )
        follows = (start > at[parent[held]]) | self.are(REPORTING)[parent[held]]
        first = self.between(start, at[held]) == 0
        governed[held] = clausal & follows & ~self.relative[held] & first
        # Where the labeller gave no argument, a clause straight after "wish" is still its object.
        subjects = self.core & self.left
        start = at.copy()
        np.minimum.at(start, self.frame[subjects], self.frames.start[subjects])
        start -= grammar.spelt("that")[start - 1]
        above = np.searchsorted(at, start) - 1
        loose = (parent < 0) & (at[above] == start - 1) & (start < at) & ~self.relative & ~fronted
        loose &= self.are(REPORTING | NONFACTIVE | {"let", "get"})[above]
        return np.where(loose, above, parent), governed | loose

    def _starts(self) -> tuple[Ints, Bools, Bools]:
        """Each clause's first token, whether it has a subject, and whether that follows a verb."""
        frames, grammar, at, frame = self.frames, self.grammar, self.at, self.frame
        opening, finite = self.opening, grammar.has("finite")
        subjects = self.left & self.core & (frames.end > opening[frame])
        asks = self.left & grammar.has("question")[frames.start]
        asks &= frames.end - frames.start <= LONGEST_QUESTION_PHRASE
        skipped = grammar.has("conjunction", "condition", "please")
        start = np.minimum(following(~skipped, self.before + 1), at)
        np.minimum.at(start, frame[subjects], frames.start[subjects])
        subject = self.any(frame[subjects])
        start -= grammar.has("determiner")[start - 1] & subject
        unlabelled = grammar.has("there", "pronoun")[start - 1] & ~subject & (start > opening)
        start -= unlabelled
        subject |= unlabelled | grammar.has("there")[start]

        # "Can't I pay?", unless the auxiliary has a subject of its own: "the thing is I paid".
        fronted = start - 1 - grammar.has("not")[start - 1] * ~finite[start - 1]
        asking = following(grammar.has("question"), preceding(~grammar.has("word"), fronted))
        asking = np.where(self.between(asking, fronted) == 0, asking, fronted)
        lead = np.minimum(asking, fronted)
        lead_in = ~grammar.has("word") | grammar.has("conjunction", "please") | grammar.tagged("r")
        clear = lead_in[lead - 1] | (lead <= opening) | (preceding(finite, lead) < opening)
        inverted = subject & finite[fronted] & (self.between(fronted, start) == 0) & clear
        inverted &= (self.parent < 0) & (fronted >= opening)
        np.minimum.at(start, frame[asks], frames.start[asks])
        start = np.where(inverted, np.minimum(start, lead), start).clip(opening)

        # "What did you do?", "is it free?", "where is my card?"
        wh = grammar.has("question")[start] & (self.parent < 0) & ~self.relative
        first = following(finite, start)
        inverted |= (
            wh
            & (first <= self.before)
            & (self.between(start, first) == 0)
            & (preceding(grammar.has("pronoun"), first) < start)
            & ~grammar.has("condition")[start]
        )
        later = np.bincount(frame[self.core & ~self.left], minlength=len(at)) > 1
        later |= grammar.has("there", "pronoun", "anaphor")[at + 1] | wh
        later |= grammar.ending("?")[self.sentence[:, 1] - 1]
        copula = self.are(COPULAS) & finite[at] & later & (self.parent < 0)
        inverted |= copula & (~subject & (start == at) | wh & ~grammar.has("condition")[start])
        return start, subject | inverted, inverted
