"""Find what English texts say most often: word the densest groups of clauses, and count each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from purport import encoder
from purport._runtime.arrays import Bools, Floats, Ints
from purport._runtime.progress import Progress
from purport.clauses.records import Clauses, Trait
from purport.encoder import entailment
from purport.language import ENGLISH
from purport.sentiment import english_tone, tone_labels
from purport.statements.candidates import Candidates, brief, candidates_of, near_groups
from purport.statements.groups import Group, Texts
from purport.statements.wording import UNFIT
from purport.text.tokenizer import intern

# Wordings are taken from a sample of texts with about this many characters.
SOURCE_CHARACTERS = 2_000_000
# A wording has at most so many characters. Only so many of the shortest clauses are compared.
LONGEST_WORDING, MOST_CLAUSES = 70, 20_000
# Clauses with the first cosine are a group, which may give a statement. With the second, related.
GROUP, RELATED = 0.7, 0.5
# So many statements are sought for each cube root of the texts: 26 in 1,000, and 120 in 100,000.
PER_ROOT = 2.6
# Of a group's densest clauses, so many are graded, and the best so many tried on so many others.
GRADED, TRIED, TRIAL = 8, 3, 8
# The better half of a group's wordings need this chance of telling, unless so few are found.
TELLING, FEW = 0.5, 5
# The groups that are tried for each statement that is sought.
TRIES = 8
# Two related statements are one if the smaller has over this share of its sentences in the larger.
OVERLAP = 0.5
# So are two that share fewer, if the larger entails the smaller with this chance.
ALIKE = 0.5
# A footer or a form's line is so long, and stands in so many texts beside what each has to say.
FOOTER_CHARACTERS, FOOTER_TEXTS = 30, 5


@dataclass(frozen=True)
class _Draft:
    wording: str
    vector: Floats
    denied: bool
    found: Ints
    """The distinct sentences that say it."""


def budget(texts: int) -> int:
    """How many statements are sought in so many texts."""
    return round(PER_ROOT * math.cbrt(texts))


def sources(texts: Texts) -> Ints:
    """The texts whose clauses may word a statement: the English ones, or a fair sample of them."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(texts.english))
    lengths = np.array([len(texts.messages[row]) for row in rows.tolist()], np.int64)
    return np.sort(rows[lengths.cumsum() - lengths < SOURCE_CHARACTERS])


def summarise(
    texts: Texts,
    rows: Ints,
    clauses: Clauses,
    known: Sequence[Group],
    progress: Progress,
) -> list[Group]:
    """The statements that the `known` ones leave, given the clauses of the `sources`."""
    search = _Search(texts, _candidates(texts, rows, clauses))
    vectors = encoder.load(encoder.DEFAULT).encode([each.text for each in known])
    for each, vector in zip(known, vectors, strict=True):
        search.keep(_Draft(each.text, vector, each.denied, texts.quoted(each)))
    most = budget(int(texts.english.sum())) // (2 if known else 1)
    for done in search.run(len(known) + most, TELLING):
        progress("Finding statements", done - len(known), most)
    list(search.run(FEW, 0))
    kept, drafts = search.drafts[: len(known)], search.drafts[len(known) :]
    for draft in sorted(drafts, key=lambda each: -texts.size(each.found)):
        if not _repeats(draft, kept):
            kept.append(draft)
    places = texts.sentences.places
    return texts.groups([(e.wording, e.denied, places(e.found)) for e in kept[len(known) :]])


def _candidates(texts: Texts, rows: Ints, clauses: Clauses) -> Candidates:
    """Each whole clause that is short enough, in full and in brief."""
    short, whole = brief(clauses), clauses.has(Trait.WHOLE) & ~_footers(texts, rows, clauses)
    parts = np.flatnonzero(whole), np.flatnonzero(whole & (short[:, 1] < clauses.span[:, 1]))
    chosen, spans = np.concatenate(parts), np.concatenate([clauses.span[parts[0]], short[parts[1]]])
    lengths = np.diff(spans).ravel()
    fits = np.sort(np.argsort(lengths, kind="stable")[:MOST_CLAUSES])
    fits = fits[lengths[fits] <= LONGEST_WORDING]
    return candidates_of(texts, rows, clauses, chosen[fits], spans[fits])


def _footers(texts: Texts, rows: Ints, clauses: Clauses) -> Bools:
    """Which clauses stand word for word in many texts of several sentences."""
    row = rows[clauses.text]
    spans = zip(row.tolist(), clauses.span.tolist(), strict=True)
    span = intern([texts.messages[at][start:end] for at, (start, end) in spans])[1]
    uses = np.bincount(span, np.bincount(texts.sentences.row)[row] > 1)[span]
    return (uses >= FOOTER_TEXTS) & (np.diff(clauses.span).ravel() >= FOOTER_CHARACTERS)


class _Search:
    """Goes through the groups of candidates, the largest first."""

    def __init__(self, texts: Texts, candidates: Candidates) -> None:
        self.texts, self.candidates = texts, candidates
        groups = near_groups(candidates.vectors, candidates.weights, candidates.kinds, GROUP)
        self.groups = [own for own in groups if candidates.weights[own].sum() > 1]
        self.free = np.ones(len(candidates.spans), bool)
        """The candidates that no wording has yet counted."""
        self.drafts: list[_Draft] = []

    def run(self, most: int, telling: float) -> Iterator[int]:
        """Until there are so many drafts. Gives their number whenever it grows."""
        found = self.candidates
        for group in self.groups[: TRIES * most]:
            if len(self.drafts) >= most:
                break
            if np.average(self.free[group], weights=found.weights[group]) < OVERLAP:
                continue
            if (at := _best_wording(self.texts, found, group[self.free[group]], telling)) is None:
                continue
            rounds = self.texts.sentences.saying(wording := found.wording(at))
            draft = _Draft(wording, found.vectors[at], found.denied(at), next(rounds))
            # The first round shows a repeat, so that no time goes on counting one.
            if self.texts.size(draft.found) < 2 or _repeats(draft, self.drafts):
                self._cover(draft)
            else:
                self.keep(replace(draft, found=[draft.found, *rounds][-1]))
                yield len(self.drafts)

    def keep(self, draft: _Draft) -> None:
        self.drafts.append(draft)
        self._cover(draft)

    def _cover(self, draft: _Draft) -> None:
        counted = np.flatnonzero(np.isin(self.candidates.source, draft.found, kind="table"))
        self.free[counted[self.candidates.vectors[counted] @ draft.vector > RELATED]] = False


def _best_wording(texts: Texts, candidates: Candidates, group: Ints, telling: float) -> int | None:
    """If the group tells something, the typical candidate that most of a sample of it entail."""
    offered: dict[str, int] = {}
    typical = group[candidates.full[group] | (not telling)][: 2 * GRADED]
    for at in typical[:: 1 + (len(typical) > GRADED)].tolist():
        if not UNFIT.search(wording := candidates.wording(at)):
            offered.setdefault(wording, at)
    grades = dict(zip(offered, entailment.telling([*offered]).tolist(), strict=True))
    if not grades or np.mean(sorted(grades.values())[len(grades) // 2 :]) < telling:
        return None
    priors = {each: grades[each] * candidates.weights[at] ** 0.25 for each, at in offered.items()}
    tried = sorted(offered, key=lambda each: -priors[each])[:TRIED]
    if len(tried) == 1:
        return offered[tried[0]]
    sample = [candidates.spans[at] for at in group[:: -(-len(group) // TRIAL)]]
    if len(group) <= TRIED:  # Each would only be found to entail itself.
        sample = [texts.sentences.distinct[at] for at in candidates.source[group]]
    pairs = product(entailment.pieces_of(sample), entailment.pieces_of(tried))
    shares = entailment.chances(pairs)[:, entailment.ENTAILS].reshape(-1, len(tried)).mean(axis=0)
    return offered[tried[np.argmax(shares * [priors[each] for each in tried])]]


def _repeats(draft: _Draft, others: list[_Draft]) -> bool:
    """Whether one of the others counts most of its sentences, or already says what it does."""
    suspects = []
    for other in others:
        shared = np.count_nonzero(np.isin(draft.found, other.found, kind="table"))
        # One that is about something else must be the same sentences: "it is good" covers many.
        related = other.vector @ draft.vector > RELATED
        if shared > OVERLAP * len((draft if related else other).found):
            return True
        if related or shared > OVERLAP**2 * len(draft.found):
            suspects.append(other.wording)
    own, *theirs = entailment.pieces_of([draft.wording, *suspects])
    pairs = [(each, own) for each in theirs]
    if theirs and _is_mere_praise(draft.wording):
        pairs += [(own, each) for each in theirs]
    return bool((entailment.chances(pairs)[:, entailment.ENTAILS] >= ALIKE).any())


def _is_mere_praise(wording: str) -> bool:
    """Whether it is positive and names nothing, as "I enjoy it" is."""
    named = "n" in ENGLISH.lexicon.usual_pos(ENGLISH.content_words(wording))
    return not named and tone_labels(english_tone([wording])) == ["positive"]
