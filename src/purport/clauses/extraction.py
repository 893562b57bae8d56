"""Turn the labeller's frames into clauses. Each step works on all of a batch's frames at once."""

from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Bools, Ints, ranges, segment_ids
from purport.clauses.grammar import COPULAS, REPORTING, SAYING, TRANSPARENT, Grammar
from purport.clauses.records import Clauses, Trait, root_keys
from purport.concepts.analysis import Analysis
from purport.roles import ROLES, Frames


def _roles(*names: str) -> Bools:
    return np.isin(ROLES, names)


_CORE = _roles("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "C-ARG1", "C-ARG2", "ARGM-PRR")
_RELATIVE = np.char.startswith(ROLES, "R-")
_ASIDE = _roles("ARGM-ADV", "ARGM-CAU", "ARGM-DIS")
# Clauses inside clauses, down to this depth, inherit a denial and a subject.
DEPTH = 3


def clauses_of(analysis: Analysis) -> Clauses:
    """The clauses of the sentences that are labelled. One without a verb is a clause too."""
    tokens, frames, grammar = analysis.tokens, analysis.frames, Grammar(analysis)
    frames = replace(
        frames,
        predicate=grammar.place[frames.predicate],
        start=grammar.place[frames.start],
        end=grammar.place[frames.end - 1] + 1,
    )
    kept = grammar.has("content", "pronoun")
    kept[frames.predicate] = True
    words = np.flatnonzero(kept)
    roots, place = grammar.roots(words)
    keys = np.zeros(len(kept), np.uint32)
    keys[words] = root_keys(roots)[place]

    batch = _Batch(grammar, keys)
    parts = _Verbal(batch, frames).found(), _verbless(batch, frames, analysis.labelled)
    at, spans, verb, heads, traits = (np.concatenate(each) for each in zip(*parts, strict=True))
    order = np.argsort(at, kind="stable")
    spans, texts = spans[order], grammar.gaps[tokens.documents]
    start, end = grammar.spread(tokens.start), grammar.spread(tokens.end)
    offsets = np.stack([start[spans[..., 0]], end[spans[..., 1] - 1]], axis=-1).astype(np.int32)
    offsets[spans[..., 0] >= spans[..., 1]] = 0
    sentence, span, predicate, who, what, complement = offsets.transpose(1, 0, 2).copy()
    return Clauses(
        bounds=np.searchsorted(at[order], texts),
        sentence=sentence,
        span=span,
        predicate=predicate,
        who=who,
        what=what,
        complement=complement,
        verb=verb[order],
        heads=keys[heads[order]],
        traits=traits[order].astype(np.uint8),
        word_bounds=np.searchsorted(words, texts),
        word=keys[words],
        word_start=start[words],
        message=np.full((len(analysis), 2), -1, np.int32),
    )


# Where each clause stands, its six spans in tokens, its verb's key, its heads' tokens, its traits.
_Found = tuple[Ints, Ints, Ints, Ints, Ints]


@dataclass(frozen=True)
class _Batch:
    grammar: Grammar
    keys: Ints

    def sentence_of(self, token: Ints) -> Ints:
        """The span of the sentence that holds each token."""
        gaps = self.grammar.gaps
        after = np.searchsorted(gaps, token)
        return np.column_stack([gaps[after - 1] + 1, gaps[after]])

    def heads(self, spans: Ints) -> Ints:
        """The last noun of each span's first noun phrase, or else its first adjective, or -1."""
        grammar, (start, end) = self.grammar, spans.T
        noun = grammar.tagged("n") & grammar.has("content")
        inside = noun | grammar.tagged("a") | grammar.has("joiner")
        first = _next(noun | grammar.has("pronoun"), start)
        last = _previous(noun, np.minimum(_next(~inside, first), end))
        adjective = _next(grammar.has("content") & ~grammar.tagged("r"), start)
        stop = np.minimum(_next(grammar.has("preposition", "conjunction"), adjective), end)
        # "Her" before a noun is no head.
        first_is_head = noun[first] & (first < end) & (first <= stop) | (first < stop)
        return np.where(
            first_is_head, np.maximum(first, last), np.where(adjective < end, adjective, -1)
        )


def _next(marked: Bools, start: Ints) -> Ints:
    """The first marked token at or after each, or the place past the last token."""
    places = np.append(np.flatnonzero(marked[:-1]), len(marked) - 1)
    return places[np.searchsorted(places, start).clip(max=len(places) - 1)]


def _previous(marked: Bools, end: Ints) -> Ints:
    """The last marked token before each, or -1."""
    places = np.append(np.flatnonzero(marked[:-1]), -1)
    return places[np.searchsorted(places[:-1], end) - 1]


def _traits(**marks: Bools) -> Ints:
    return np.sum([int(Trait[name.upper()]) * marked for name, marked in marks.items()], axis=0)


class _Verbal:
    """The clauses of a batch's verbs. Arrays have a row for each frame."""

    def __init__(self, batch: _Batch, frames: Frames) -> None:
        self.batch, self.grammar, self.frames = batch, batch.grammar, frames
        self.at = frames.predicate
        self.frame = segment_ids(frames.spans)
        self.sentence = batch.sentence_of(self.at)
        self.verb = batch.keys[self.at]
        helper = self.grammar.has("auxiliary", "longer", "none") | self.grammar.tagged("r")
        self.before = _previous(~helper, self.at)
        """The token before the verb's auxiliaries and adverbs."""
        self.parent, self.governed = self._parents()

    def found(self) -> _Found:
        grammar, at = self.grammar, self.at
        who, what, complement = self._participants()
        span, whole = self._span()
        heads = np.stack([self.batch.heads(each) for each in (who, what, complement)], axis=1)
        governs = self._any(self.parent[self.governed])
        governs |= np.isin(at + 1, at) & grammar.has("auxiliary")[at]
        heads[governs[:, None] & (heads > at[:, None])] = -1
        complement[grammar.has("preposition")[complement[:, 0]] & ~self._is(COPULAS)] = 0
        stranded = ~np.roll(grammar.has("word") & ~grammar.has("preposition", "conjunction"), -1)
        particle = (grammar.has("particle") | grammar.has("preposition") & stranded)[at + 1]
        direct = np.stack([each[:, 1] > 0 for each in (who, what, complement)], axis=1)
        direct[:, 0] &= ~grammar.has("by")[who[:, 0]]
        core_end = np.maximum((heads * direct).max(axis=1), at + particle) + 1
        span[:, 1] = np.maximum(span[:, 1], core_end)
        opens = self.before + 1
        opens += grammar.has("none")[opens] & ~grammar.has("longer")[opens + 1]
        predicate = np.stack([np.maximum(opens, span[:, 0]), core_end], axis=1)
        vague = np.any(
            [
                grammar.has("anaphor")[start] & (end - start == 1)
                for start, end in (who.T, what.T, complement.T)
            ],
            axis=0,
        )
        question = grammar.ending("?")[self.sentence[:, 1] - 1] | (
            grammar.has("question", "auxiliary")[span[:, 0]] & (span[:, 0] < self.before)
        )
        question &= (grammar.has("question", "auxiliary") & ~grammar.ending("not"))[span[:, 0]]
        traits = _traits(
            denied=self._denied(),
            whole=whole,
            question=question,
            modal=(_previous(grammar.has("modal"), at) >= np.minimum(self.before, span[:, 0]))
            | grammar.has("preposition")[self.before],
            matrix=governs | self._is(SAYING),
            vague=vague,
        )
        spans = np.stack([self.sentence, span, predicate, who, what, complement], axis=1)
        return at, spans, self.verb, heads, traits

    def _is(self, roots: frozenset[str]) -> Bools:
        return np.isin(self.verb, root_keys(roots))

    def _any(self, frames: Ints) -> Bools:
        return np.bincount(frames, minlength=len(self.at)) > 0

    def _argument(self, role: str) -> Ints:
        """The span of each frame's first argument in this role."""
        chosen = np.flatnonzero(self.frames.role == ROLES.index(role))[::-1]
        spans = np.zeros((len(self.at), 2), np.int64)
        spans[self.frame[chosen]] = np.stack([self.frames.start, self.frames.end], axis=1)[chosen]
        return spans

    def _parents(self) -> tuple[Ints, Bools]:
        """The frame whose argument most closely holds each verb, or -1, and whether the verb's
        clause is that whole argument, as in "wants to leave" but not "the card that I lost"."""
        frames, grammar, at = self.frames, self.grammar, self.at
        first, last = np.searchsorted(at, [frames.start, frames.end])
        argument, child = np.repeat(np.arange(len(first)), last - first), ranges(first, last)
        order = np.argsort((frames.start - frames.end)[argument], kind="stable")
        holder = np.full(len(at), -1)
        holder[child[order]] = argument[order]
        held = np.flatnonzero(holder >= 0)
        holder = holder[held]
        parent, governed = np.full(len(at), -1), np.zeros(len(at), bool)
        core = _CORE[frames.role[holder]]
        held, holder = held[core], holder[core]
        parent[held] = self.frame[holder]
        start = frames.start[holder]
        noun = grammar.tagged("n")
        clausal = (
            grammar.has("complementiser", "pronoun")[start]
            | (_next(noun, start) > at[held])
            | self._is(REPORTING | {"let", "make", "want", "expect"})[parent[held]]
        )
        follows = (start > at[parent[held]]) | self._is(REPORTING)[parent[held]]
        relative = self._any(self.frame[_RELATIVE[frames.role]])[held]
        governed[held] = clausal & follows & ~relative & (first[holder] == held)
        return parent, governed

    def _participants(self) -> tuple[Ints, Ints, Ints]:
        grammar, at = self.grammar, self.at
        who, what, complement = map(self._argument, ("ARG0", "ARG1", "ARG2"))
        copula = self._is(COPULAS) & (who[:, 1] == 0)
        be = _previous(grammar.has("be"), at)
        passive = (be >= np.minimum(self.before, what[:, 0] - 1)) & ~grammar.ending("ing")[at]
        passive &= be >= self.sentence[:, 0]
        acts = (who[:, 1] == 0) & (what[:, 1] <= at) & ~copula & ~passive
        acts &= (self.parent < 0) | self.governed
        who[acts] = what[acts]
        # "Helps people" has its one object as ARG2.
        lone = (what[:, 1] == 0) & ~copula & ~grammar.has("preposition")[complement[:, 0]]
        what[lone], complement[lone] = complement[lone], 0
        what = np.where(what[:, 1:] > 0, what, self._argument("ARGM-PRR"))
        # A relative clause inside an argument has its own roles.
        inner = np.append(at[~self.governed], len(self.batch.keys))
        for spans in (who, what, complement):
            head = self.batch.heads(spans).clip(spans[:, 0])
            verb = inner[np.searchsorted(inner, head, "right")]
            nominal = np.searchsorted(at, spans[:, 0]) == np.searchsorted(at, verb)
            cut = np.where(nominal, head + 1, verb)
            spans[:, 1] = np.where(verb < spans[:, 1], cut, spans[:, 1])
        return who, what, complement

    def _span(self) -> tuple[Ints, Bools]:
        """From the subject or question word to the last argument before a reason or condition."""
        frames, grammar, at, frame = self.frames, self.grammar, self.at, self.frame
        core, left = _CORE[frames.role], frames.start < at[frame]
        asks = grammar.has("question")[frames.start] & (frames.end - frames.start < 4)
        start = np.minimum(at, _next(grammar.has("auxiliary"), self.before + 1))
        np.minimum.at(start, frame[left & (core | asks)], frames.start[left & (core | asks)])
        subject = self._any(frame[left & core])
        inverted = grammar.has("auxiliary")
        start -= grammar.has("there", "pronoun")[start - 1] & ~subject
        subject |= grammar.has("there", "pronoun")[start]
        for opener in (inverted, inverted, grammar.has("question") & np.roll(inverted, -1)):
            start -= opener[start - 1] & (self.parent < 0)
        opening = self.sentence[:, 0]
        asked = grammar.has("question")[opening] & (
            np.searchsorted(at, opening) == np.arange(len(at))
        )
        start = np.where(asked & inverted[start], opening, start)

        clausal = np.subtract(*np.searchsorted(at, [frames.end, frames.start])) > 0
        apart = (
            grammar.has("conjunction")[frames.start - 1] | grammar.has("condition")[frames.start]
        )
        aside = ~left & ~core & (_ASIDE[frames.role] & (frames.end > frames.start + 1) | apart)
        aside |= ~left & ~core & clausal & (frames.role != ROLES.index("ARGM-PRP"))
        limit = self.sentence[:, 1].copy()
        np.minimum.at(limit, frame[aside], frames.start[aside])
        end, inside = at + 1, ~left & (core | (frames.start < limit[frame]))
        np.maximum.at(end, frame[inside], frames.end[inside])
        # The labeller leaves out what it doubts, so a span goes on to the end of its phrase.
        linking = grammar.has("conjunction", "condition", "question", "relative")
        pause = _next(linking | ~grammar.has("word", "joiner"), end)
        free = ~grammar.has("preposition")[end] | (end == at + 1)
        end = np.where(
            free & (np.diff(np.searchsorted(at, [end, pause]), axis=0)[0] == 0), pause, end
        )

        relative = self._any(frame[_RELATIVE[frames.role]])
        infinitive = grammar.has("preposition", "without")[self.before]
        bare = grammar.ending("ing")[at] & (_previous(grammar.has("be"), at) < start)
        dependent = infinitive | bare | ~subject
        opens = (_previous(grammar.has("content"), at) < self.sentence[:, 0]) & ~infinitive
        conditional = grammar.has("condition")[start - 1]
        conditional |= grammar.has("condition")[start] & ~inverted[start + 1]
        whole = (~dependent | opens) & ~relative & ~conditional
        whole &= ~(grammar.has("not")[start] & subject & ~grammar.has("pronoun")[start + 1])
        whole &= (self.parent < 0) | self.governed
        # "To leave" is said whole by the clause that governs it: "I want to leave".
        leans = np.flatnonzero(self.governed & (dependent | ~self._is(REPORTING)[self.parent]))
        for _ in range(DEPTH):
            for array in (start, end, whole):
                array[leans] = array[self.parent[leans]]
        return np.stack([np.minimum(start, at), end], axis=1), whole

    def _denied(self) -> Bools:
        frames, grammar, at, frame = self.frames, self.grammar, self.at, self.frame
        negator = grammar.has("not") & ~np.roll(grammar.has("only"), -1)
        negator |= grammar.has("none") & np.roll(grammar.has("longer"), -1)
        marked = (frames.role == ROLES.index("ARGM-NEG")) & ~grammar.has("only")[frames.end]
        opening = frames.start + grammar.has("by")[frames.start]
        marked |= _CORE[frames.role] & (grammar.has("none") | negator)[opening]
        denied = self._any(frame[marked]) | (_previous(negator, at) > self.before)
        denied |= negator[at + 1] & self._is(COPULAS)

        before = self.before
        infinitive = grammar.has("to")[before]
        failed = infinitive & grammar.has("failure")[before - 1]
        failed |= grammar.has("without")[before]
        failed |= grammar.has("ceasing")[before] & grammar.ending("ing")[at]
        own = denied ^ failed | infinitive & negator[before - 1]
        heirs = np.flatnonzero(
            self.governed & (self._is(TRANSPARENT)[self.parent] | failed) & ~denied
        )
        denied = own.copy()
        for _ in range(DEPTH):
            denied[heirs] = own[heirs] ^ denied[self.parent[heirs]]
        return denied


def _verbless(batch: _Batch, frames: Frames, labelled: Bools) -> _Found:
    """A sentence without a verb, read as "what is complement": "great food", "no refund"."""
    grammar, bounds = batch.grammar, batch.grammar.gaps
    start, end = bounds[:-1] + 1, bounds[1:]
    chosen = labelled & (np.diff(np.searchsorted(frames.predicate, bounds)) == 0)
    chosen &= _next(grammar.has("word"), start) < end
    sentence = np.stack([start[chosen], end[chosen]], axis=1)
    start, end = sentence.T
    span = np.stack([_next(grammar.has("word"), start), _previous(grammar.has("word"), end) + 1], 1)
    foreign = grammar.tagged("")[start]
    what, none = span * ~foreign[:, None], np.zeros_like(span)
    head = batch.heads(what)
    adjective = _next(grammar.tagged("a") & grammar.has("content"), start)
    adjective = np.where((adjective < end) & (adjective != head), adjective, -1)
    denied = (_next(grammar.has("not", "none"), start) < np.maximum(head, adjective)) & ~foreign
    traits = _traits(
        denied=denied,
        whole=np.ones(len(start), bool),
        verbless=np.ones(len(start), bool),
        question=grammar.ending("?")[end - 1],
        foreign=foreign,
    )
    heads = np.stack([np.full(len(start), -1), head, adjective], axis=1)
    spans = np.stack([sentence, span, span, none, what, none], axis=1)
    return start, spans, np.zeros(len(start), np.uint32), heads, traits
