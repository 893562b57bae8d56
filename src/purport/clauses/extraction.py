"""Turn the labeller's frames into clauses. Each step works on all of a batch's frames at once."""

from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.clauses.grammar import COPULAS, SAYING, Grammar, following, preceding
from purport.clauses.mood import denial, unreality
from purport.clauses.records import Clauses, Trait, root_keys
from purport.clauses.spans import main_verbs, spans_of
from purport.clauses.verbs import Verbs
from purport.concepts.analysis import Analysis
from purport.roles import Frames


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
    words, others = np.flatnonzero(kept), np.flatnonzero(grammar.has("word") & ~kept)
    roots, place = grammar.roots(words)
    keys = np.zeros(len(kept), np.uint32)
    keys[words] = root_keys(roots)[place]

    batch = _Batch(grammar, keys)
    verbs = Verbs(grammar, frames, keys[frames.predicate])
    parts = _verbal(batch, verbs), _verbless(batch, frames, analysis.labelled)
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
        traits=traits[order].astype(np.uint16),
        word_bounds=np.searchsorted(words, texts),
        word=keys[words],
        word_start=start[words],
        function_bounds=np.searchsorted(others, texts),
        function_word=grammar.spellings(others),
        function_start=start[others],
        message=np.full((len(analysis), 2), -1, np.int32),
    )


# Where each clause stands, its six spans in tokens, its verb's key, its heads' tokens, its traits.
_Found = tuple[Ints, Ints, Ints, Ints, Ints]


@dataclass(frozen=True)
class _Batch:
    grammar: Grammar
    keys: Ints

    def heads(self, spans: Ints) -> Ints:
        """The last noun of each span's first noun phrase, or else its first adjective, or -1."""
        grammar, (start, end) = self.grammar, spans.T
        # "Everything that I wanted" has none.
        end = np.minimum(end, following(grammar.has("relative", "speaker"), start + 1))
        noun = grammar.tagged("n") & grammar.has("content")
        inside = noun | grammar.tagged("a") | grammar.has("joiner")
        first = following(noun | grammar.has("pronoun"), start)
        last = preceding(noun, np.minimum(following(~inside, first), end))
        adjective = following(grammar.has("content") & ~grammar.tagged("r"), start)
        stop = np.minimum(following(grammar.has("preposition", "conjunction"), adjective), end)
        # "Her" before a noun is no head.
        first_is_head = noun[first] & (first < end) & (first <= stop) | (first < stop)
        return np.where(
            first_is_head, np.maximum(first, last), np.where(adjective < end, adjective, -1)
        )


def _traits(**marks: Bools) -> Ints:
    return np.sum([int(Trait[name.upper()]) * marked for name, marked in marks.items()], axis=0)


def _verbal(batch: _Batch, verbs: Verbs) -> _Found:
    """The clauses of a batch's verbs."""
    grammar, at = verbs.grammar, verbs.at
    who, what, complement = _participants(batch, verbs)
    denied = denial(verbs)
    unreal = unreality(verbs, denied)
    main = main_verbs(verbs, denied, unreal)
    span, whole = spans_of(verbs)
    span, whole = span[main], whole[main]
    span[:, 0] = np.minimum(span[:, 0], at)
    heads = np.stack([batch.heads(each) for each in (who, what, complement)], axis=1)
    governs = verbs.any(verbs.parent[verbs.governed])
    governs |= np.isin(at + 1, at) & grammar.has("auxiliary")[at]
    heads[governs[:, None] & (heads > at[:, None])] = -1
    complement[grammar.has("preposition")[complement[:, 0]] & ~verbs.are(COPULAS)] = 0
    stranded = ~np.roll(grammar.has("word") & ~grammar.has("preposition", "conjunction"), -1)
    particle = (grammar.has("particle") | grammar.has("preposition") & stranded)[at + 1]
    direct = np.stack([each[:, 1] > 0 for each in (who, what, complement)], axis=1)
    direct[:, 0] &= ~grammar.has("by")[who[:, 0]]
    core_end = np.maximum((heads * direct).max(axis=1), at + particle) + 1
    headless = verbs.are(COPULAS) & (complement[:, 0] > at) & (heads[:, 2] < 0) & ~governs
    core_end[headless] = np.maximum(core_end, span[:, 1])[headless]
    span[:, 1] = np.maximum(span[:, 1], core_end)
    opens = verbs.before + 1
    opens += grammar.has("none")[opens] & ~grammar.has("longer")[opens + 1]
    predicate = np.stack([np.maximum(opens, span[:, 0]), core_end], axis=1)
    nil = grammar.has("none", "any") & ~grammar.spelt("no", "zero")
    nil |= grammar.spelt("no") & np.roll(grammar.spelt("one"), -1)
    vague = np.any(
        [
            grammar.has("anaphor")[start] & (end - start == 1)
            for start, end in (who.T, what.T, complement.T)
        ],
        axis=0,
    )
    traits = _traits(
        denied=denied,
        whole=whole,
        question=verbs.question[main],
        unreal=unreal,
        matrix=governs | verbs.are(SAYING),
        vague=vague,
        no_who=denied & nil[who[:, 0] + grammar.has("by")[who[:, 0]]],
        no_what=denied & nil[what[:, 0]],
    )
    spans = np.stack([verbs.sentence, span, predicate, who, what, complement], axis=1)
    return at, spans, verbs.verb, heads, traits


def _participants(batch: _Batch, verbs: Verbs) -> tuple[Ints, Ints, Ints]:
    grammar, at = verbs.grammar, verbs.at
    who, what, complement = map(verbs.argument, ("ARG0", "ARG1", "ARG2"))
    copula = verbs.are(COPULAS) & (who[:, 1] == 0)
    be = preceding(grammar.has("be"), at)
    passive = (be >= np.minimum(verbs.before, what[:, 0] - 1)) & ~grammar.ending("ing")[at]
    passive &= be >= verbs.sentence[:, 0]
    acts = (who[:, 1] == 0) & (what[:, 1] <= at) & ~copula & ~passive
    acts &= (verbs.parent < 0) | verbs.governed
    who[acts] = what[acts]
    # "Helps people" has its one object as ARG2.
    lone = (what[:, 1] == 0) & ~copula & ~grammar.has("preposition")[complement[:, 0]]
    what[lone], complement[lone] = complement[lone], 0
    what = np.where(what[:, 1:] > 0, what, verbs.argument("ARGM-PRR"))
    # A relative clause inside an argument has its own roles.
    inner = np.append(at[~verbs.governed], len(batch.keys))
    for spans in (who, what, complement):
        head = batch.heads(spans).clip(spans[:, 0])
        verb = inner[np.searchsorted(inner, head, "right")]
        nominal = np.searchsorted(at, spans[:, 0]) == np.searchsorted(at, verb)
        cut = np.where(nominal, head + 1, verb)
        spans[:, 1] = np.where(verb < spans[:, 1], cut, spans[:, 1])
    return who, what, complement


def _verbless(batch: _Batch, frames: Frames, labelled: Bools) -> _Found:
    """A sentence without a verb, read as "what is complement": "great food", "no refund"."""
    grammar, bounds = batch.grammar, batch.grammar.gaps
    start, end = bounds[:-1] + 1, bounds[1:]
    chosen = labelled & (np.diff(np.searchsorted(frames.predicate, bounds)) == 0)
    chosen &= following(grammar.has("word"), start) < end
    sentence = np.stack([start[chosen], end[chosen]], axis=1)
    start, end = sentence.T
    first, last = grammar.past_address(start), grammar.before_tags(end)
    said = first <= last
    first = np.where(said, first, following(grammar.has("word"), start))
    last = np.where(said, last, preceding(grammar.has("word"), end))
    span = np.stack([first, last + 1], axis=1)
    foreign = grammar.tagged("")[start]
    what, none = span * ~foreign[:, None], np.zeros_like(span)
    head = batch.heads(what)
    adjective = following(grammar.tagged("a") & grammar.has("content"), start)
    adjective = np.where((adjective < end) & (adjective != head), adjective, -1)
    denied = (following(grammar.has("not", "none"), start) < np.maximum(head, adjective)) & ~foreign
    # A name, a date or any other bare noun phrase says nothing.
    telling = grammar.tagged("a") | grammar.has("not", "none", "preposition")
    asks = grammar.ending("?")[end - 1]
    unreal = asks & ~denied & ~grammar.has("why")[first]
    unreal |= following(grammar.has("supposing", "please", "perhaps"), first) < end
    traits = _traits(
        denied=denied,
        whole=foreign | said & (following(telling, first) <= last),
        unreal=unreal & ~foreign,
        verbless=np.ones(len(start), bool),
        question=asks,
        foreign=foreign,
    )
    heads = np.stack([np.full(len(start), -1), head, adjective], axis=1)
    spans = np.stack([sentence, span, span, none, what, none], axis=1)
    return start, spans, np.zeros(len(start), np.uint32), heads, traits
