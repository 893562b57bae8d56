"""Cut documents into passages, each on one subject.

It goes by punctuation, layout, static word vectors and, within sentences, the role labeller.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import ndimage

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, segment_ids, split_by_cost, unit
from purport._runtime.work import QUIET, Work
from purport.concepts.content_words import keys_of
from purport.concepts.counts import tally
from purport.language import ENGLISH
from purport.language.detection import are_english
from purport.roles import POS, label
from purport.text import Tokens, source_spans, tokenize, unwrap

BATCH_CHARACTERS = 500_000
# A word's vector is longer the more specific it is: .4 for "help", .7 for "food", .9 for "pin".
# A shorter one names no subject.
SPECIFIC = 0.55
# A clause that only narrates ("I have checked all day") is a subject if its words' vectors sum to
# this length, which takes two or three specific words. A pronoun raises either bar by this much.
NARRATIVE = 1.05
PRONOUN = 0.3
# The subject changes where this many sentences on each side are more similar among themselves than
# across, by this factor and this margin.
WINDOW = 3
CHANGE_FACTOR = 1.5
CHANGE_MARGIN = 0.05
# Where a writer made paragraphs, only one of more sentences than this is cut.
LONG_PARAGRAPH = 12
# A paragraph of fewer tokens than this, with no closing mark, is a heading.
HEADING = 12

_CONTRASTS = "but although though whereas however yet"
_MARKS = ", ; : - – — -- ... …"
_LINKS = f"{_CONTRASTS} {_MARKS} and & while plus"
_PREPOSITIONS = "with at for"
_OPINIONS = "love loved like liked hate hated dislike"
_PRONOUNS = "it they them he she him"
_DEMONSTRATIVES = "this that these those one"
# Words of greeting, feeling and asking for help, which tell no subject.
_GENERAL = frozenset(
    """hi hello hey dear thanks thank thx regards cheers sorry appreciate appreciated asap urgent
    urgently immediately help assist assistance advise advice explain understand fix fixed resolve
    resolved issue issues problem problems happen happens happened happening wrong reason confused
    worried frustrated frustrating annoying ridiculous unacceptable disappointed disappointing
    amazing awesome excellent terrible awful horrible love loved hate hated""".split()
)


def passages_of(texts: Sequence[str], unit: str, work: Work = QUIET) -> tuple[Ints, Ints, Ints]:
    """Each canonical text's bounds among the passages, and their starts and ends in it.

    `unit` is "sentence" or "paragraph". A text has one passage or more, in order, which do not
    overlap and depend on it alone.
    """
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    parts = split_by_cost(np.arange(len(texts)), sizes, BATCH_CHARACTERS)
    batches = [[texts[at] for at in part.tolist()] for part in parts]
    found = work.map("Finding passages", partial(_passages, unit), batches)
    counts, start, end = map(np.concatenate, zip(*found, strict=True))
    return bounds_of(counts), start, end


def _passages(unit: str, texts: list[str]) -> tuple[Ints, Ints, Ints]:
    messages = [unwrap(text) for text in texts]
    tokens = tokenize(messages)
    opens = np.zeros(len(tokens.form) + 1, bool)
    if len(tokens.form):
        cut = _clause_cuts if unit == "sentence" else _paragraph_cuts
        opens[cut(_Batch.of(tokens), messages)] = True
    documents = tokens.sentences[tokens.documents]
    opens[documents] = True
    cuts = np.flatnonzero(opens)
    bounds = np.searchsorted(cuts, documents)
    start, end = (
        each.astype(np.int64) for each in (tokens.start[cuts[:-1]], tokens.end[cuts[1:] - 1])
    )
    for at, (text, message) in enumerate(zip(texts, messages, strict=True)):
        if message != text:
            own, spans = slice(bounds[at], bounds[at + 1]), source_spans(text)
            start[own], end[own] = spans[start[own], 0], spans[end[own] - 1, 1]
    # A text of invisible characters has no token, and is one passage.
    counts = np.diff(bounds)
    bare = np.flatnonzero(counts == 0)
    ends = [len(texts[at]) for at in bare.tolist()]
    return counts.clip(1), np.insert(start, bounds[bare], 0), np.insert(end, bounds[bare], ends)


@dataclass(frozen=True)
class _Batch:
    """Tokens, with a vector for each form. Runs of tokens are given by their firsts."""

    tokens: Tokens
    lowered: list[str]
    vectors: Floats
    specificity: Floats
    """Of each token."""
    opens_document: Bools

    @classmethod
    def of(cls, tokens: Tokens) -> "_Batch":
        held = [
            [word for word in ENGLISH.content_words(form) if word not in _GENERAL]
            for form in tokens.forms
        ]
        words = [word for each in held for word in each]
        vectors = ENGLISH.word_vectors(words)
        # The table misreads other languages, so a word that is not English is like itself alone.
        known = zip(words, ENGLISH.lexicon.usual_pos(words), strict=True)
        foreign = np.array([not (pos or word.isdigit()) for word, pos in known], bool)
        arbitrary = unit(np.random.default_rng(0).standard_normal((4096, vectors.shape[1]), "f"))
        vectors[foreign] = arbitrary[keys_of(words)[foreign] % np.uint64(len(arbitrary))]
        form = segment_ids(bounds_of([len(each) for each in held]))
        vectors = tally(form, np.arange(len(words)), (len(held), len(words))) @ vectors
        opens = np.zeros(len(tokens.form) + 1, bool)
        opens[tokens.sentences[tokens.documents]] = True
        lowered = [form.lower().replace("’", "'") for form in tokens.forms]
        specificity = np.linalg.norm(vectors, axis=1)[tokens.form]
        return cls(tokens, lowered, vectors, specificity, opens)

    def are(self, words: str) -> Bools:
        listed = set(words.split())
        return np.array([form in listed for form in self.lowered])[self.tokens.form]

    def sums(self, firsts: Ints) -> Floats:
        run = segment_ids(np.append(firsts, len(self.specificity)))
        return tally(run, self.tokens.form, (len(firsts), len(self.vectors))) @ self.vectors


def _clause_cuts(batch: _Batch, texts: list[str]) -> Ints:
    """The tokens that start a sentence, a clause or a phrase on a subject of its own."""
    tokens, sentences = batch.tokens, batch.tokens.sentences[:-1]
    english = np.array(are_english(texts))[segment_ids(tokens.documents)]
    frames = label(tokens, np.flatnonzero(english))
    noun = (frames.pos == POS.index("n")) & (batch.specificity >= SPECIFIC)
    adjective = frames.pos == POS.index("a")
    verb, opens_sentence = np.zeros((2, len(noun)), bool)
    verb[frames.predicate] = opens_sentence[sentences] = True
    attribute = adjective & _next(noun)

    # A piece runs from one link to the next. The marks in "8:30" and "top-up" are none.
    link = batch.are(_LINKS) & np.append(tokens.end[:-1] < tokens.start[1:], False)
    link |= batch.are(_PREPOSITIONS) & _next(attribute | (batch.are("a an") & _next(attribute)))
    opens = opens_sentence | (link & ~np.roll(link, 1))
    firsts = np.flatnonzero(opens)
    leads = opens_sentence[firsts]

    def holds(flags: Bools) -> Bools:
        return np.logical_or.reduceat(flags, firsts)

    # It describes a thing: "the staff were rude", "slow service", "I love the camera".
    describes = holds(noun & ~_follows(verb, opens)) & holds(verb | adjective)
    describes |= holds(attribute | (noun & _follows(batch.are(_OPINIONS), opens)))
    turns = holds(batch.are(_CONTRASTS)) & (_substance(batch, firsts) >= SPECIFIC)
    within = firsts[(describes | turns) & _follows(describes, leads)]

    # A question ends its subject. What follows a statement may only tell more of it.
    fresh = describes[leads] | batch.are("?")[sentences - 1]
    substance = _substance(batch, sentences)
    stands = substance >= np.where(fresh, SPECIFIC, NARRATIVE)
    stands &= _follows(substance >= SPECIFIC, batch.opens_document[sentences])
    return np.append(sentences[stands], within + batch.are(_MARKS)[within])


def _substance(batch: _Batch, firsts: Ints) -> Floats:
    """How much each run of tokens says without those before it."""
    before_noun = _next(batch.specificity > 0)
    pronoun = batch.are(_PRONOUNS) | (batch.are(_DEMONSTRATIVES) & ~before_noun)
    lengths: Floats = np.linalg.norm(batch.sums(firsts), axis=1)
    return lengths - PRONOUN * np.logical_or.reduceat(pronoun, firsts)


def _next(flags: Bools) -> Bools:
    return np.append(flags[1:], False)


def _follows(flags: Bools, opens: Bools) -> Bools:
    """Whether an earlier item of the same group is flagged. `opens` marks each group's first."""
    before: Ints = np.cumsum(flags) - flags
    return before > np.maximum.accumulate(np.where(opens, before, 0))


def _paragraph_cuts(batch: _Batch, texts: list[str]) -> Ints:
    """The tokens that start a paragraph, or a change of subject within one."""
    tokens = batch.tokens
    sentences, document = tokens.sentences[:-1], segment_ids(tokens.documents)
    start, end = tokens.start[sentences].tolist(), tokens.end[tokens.sentences[1:] - 1].tolist()
    spans = list(zip(document.tolist(), [0, *end], start, end, strict=False))
    breaks = np.array([texts[at].count("\n", last, left) for at, last, left, _ in spans])
    inner = [texts[at].count("\n", left, right) for at, _, left, right in spans]
    # Where lines are wrapped within sentences, one break alone ends no paragraph.
    wrapped = (np.bincount(document, inner) > 0)[document]
    first = batch.opens_document[sentences]
    opens = first | (breaks > wrapped)
    paragraph = np.cumsum(opens) - 1
    size, several = np.bincount(paragraph), np.bincount(document, opens) > 1
    uncut = (size[paragraph] <= LONG_PARAGRAPH) & several[document]
    changes = _subject_changes(unit(batch.sums(sentences)), paragraph) & ~uncut
    firsts = sentences[opens | changes]

    length = np.diff(firsts, append=len(tokens.form))
    open_ended = (batch.specificity > 0)[firsts + length - 1] | batch.are(":")[firsts + length - 1]
    heading = open_ended[:-1] & (length[:-1] < HEADING) & (length[1:] >= HEADING)
    firsts = firsts[batch.opens_document[firsts] | ~np.append(False, heading)]
    # A fragment joins the paragraph before it, or the next if it leads its document.
    whole = np.maximum.reduceat(batch.specificity, firsts) >= SPECIFIC
    return firsts[whole & _follows(whole, batch.opens_document[firsts])]


def _subject_changes(vectors: Floats, paragraph: Ints) -> Bools:
    """The sentences that open a new subject, much as in Hearst's TextTiling."""
    at = np.arange(len(vectors))
    sides = []
    for steps in (range(-WINDOW, 0), range(WINDOW)):
        near = at[:, None] + np.array(steps)
        row, column = np.nonzero(
            np.pad(paragraph + 1, WINDOW)[near + WINDOW] == paragraph[:, None] + 1
        )
        window = tally(row, near[row, column], (len(at), len(at)))
        sides.append((window @ vectors, window @ vectors.any(axis=1).astype(float)))
    (left, before), (right, after) = sides
    across = np.einsum("ij,ij->i", left, right) / (before * after).clip(1)
    squares = np.einsum("ij,ij->i", left, left) + np.einsum("ij,ij->i", right, right)
    within = (squares - before - after) / (before * (before - 1) + after * (after - 1)).clip(1)
    depth = np.where(np.minimum(before, after) >= 2, within - CHANGE_FACTOR * across, 0)
    return (depth > CHANGE_MARGIN) & (depth == ndimage.maximum_filter1d(depth, 2 * WINDOW - 1))
