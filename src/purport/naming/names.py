"""Choose each cluster's name and key concepts from its shortlist."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, islice, pairwise

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, unit
from purport.concepts.analysis import Analysis, analyse
from purport.concepts.counts import tally
from purport.corpus.boilerplate import find_boilerplate
from purport.language import Language
from purport.naming import english, other_languages
from purport.naming.candidates import find_candidates
from purport.naming.context import read_context
from purport.naming.keywords import fewest_documents, find_keywords, stems_of
from purport.naming.scoring import FOREIGN_WORD_SHARE, MOST_WORDS, WORD_SHARE, shortlists
from purport.naming.spelling import Speller

KEY_CONCEPTS = 8
# More are tried: too few documents may write one in the same words, or it may repeat another.
QUOTED = 14

# What two names share if a reader would take them for the same.
Stems = frozenset[str]


@dataclass(frozen=True)
class Description:
    name: str
    concepts: tuple[str, ...]


def describe(
    analysis: Analysis,
    labels: Ints,
    boilerplate: Bools,
    taken: Collection[str] = (),
    copies: Ints | None = None,
) -> list[Description]:
    """A description of each cluster, from label 0 up, by what sets it apart from the rest.

    Texts with the label -1 only serve as the rest. No name repeats another, or one `taken`.
    `copies` is the number of documents that each text stands for: one each, unless given.
    """
    labels = labels.astype(np.int64)
    copies = np.ones_like(labels) if copies is None else copies.astype(np.int64)
    if analysis.language.codes[1:]:
        return _by_language(analysis, labels, taken, copies)
    return _describe(analysis, labels, boilerplate, taken, copies)


def _describe(
    analysis: Analysis,
    labels: Ints,
    boilerplate: Bools,
    taken: Collection[str],
    copies: Ints,
    subjects: Floats | None = None,
) -> list[Description]:
    sizes = np.bincount(labels + 1, copies)[1:].astype(float)
    keys = find_keywords(analysis, labels, boilerplate, copies, subjects)
    in_english = analysis.language.codes == ("en",)
    context = (read_context if in_english else other_languages.read_context)(analysis, keys)
    found = find_candidates(keys, context, analysis.words.document[keys.places])
    answers = _commonest_answers(analysis, labels, copies, sizes)
    used = set(_stems_in(list(taken), analysis.language))

    @cache
    def stems(phrase: int) -> Stems:
        words = [keys.stem[row] for row in found.parts[phrase].tolist() if row >= 0]
        return frozenset([*words, english.NEGATOR] if found.denied[phrase] else words)

    chosen, share = [], WORD_SHARE if in_english else FOREIGN_WORD_SHARE
    for label, shortlist in enumerate(shortlists(keys, found, sizes, share)):
        # A denial comes last, so that it is not read as covering the other phrases.
        name = sorted(_unused(shortlist.names, stems, used), key=lambda at: bool(found.denied[at]))
        support = keys.documents[found.parts[name, 0]].max(initial=0)
        if support < max(answers[label][1], min(2, WORD_SHARE * sizes[label])):
            name = []
        chosen.append((name, shortlist.concepts[:QUOTED].tolist()))

    speller = Speller(analysis, keys, context, found)
    named = np.array([phrase for name, _ in chosen for phrase in name], np.int64)
    shortened = iter(
        speller.shortened(named) if in_english else [q for q, _ in speller.quoted(named)]
    )
    quoted = iter(
        speller.quoted(np.array([p for _, concepts in chosen for p in concepts], np.int64))
    )
    names = {name.lower() for name in taken}
    descriptions = []
    for (name, concepts), (answer, _), fewest in zip(
        chosen, answers, fewest_documents(sizes), strict=True
    ):
        best = _listed(list(islice(shortened, len(name)))) or answer or english.NAMELESS
        numbered = chain([best], (f"{best} {number}" for number in count(2)))
        free = next(each for each in numbered if each.lower() not in names)
        names.add(free.lower())
        fewest = fewest if in_english else min(fewest, 2)  # A word has many inflections.
        quotes = zip(concepts, islice(quoted, len(concepts)), strict=True)
        usual = {text: stems(phrase) for phrase, (text, documents) in quotes if documents >= fewest}
        descriptions.append(Description(free, _varied(usual)))
    return descriptions


def _by_language(
    analysis: Analysis, labels: Ints, taken: Collection[str], copies: Ints
) -> list[Description]:
    """Each cluster as the texts in its commonest language show it, among that language's."""
    language = analysis.language
    spoken = language.identify(analysis.texts)
    counts = np.zeros((labels.max() + 2, len(language.codes)))
    np.add.at(counts, (labels, spoken), copies)
    commonest = counts[:-1].argmax(axis=1)
    found: dict[int, Description] = {}
    subjects = _subjects(analysis, labels)
    for at in np.unique(commonest).tolist():
        own, rows = np.flatnonzero(commonest == at), np.flatnonzero(spoken == at)
        texts = [analysis.texts[row] for row in rows.tolist()]
        part = analyse(texts, analysis.ignored, language.only(language.codes[at]))
        at_home = part.language.codes == ("en",)  # Its word vectors are of another space.
        number = np.full(len(counts), -1)
        number[own] = np.arange(len(own))
        boilerplate = find_boilerplate(part.words).covers(part.words)
        known = None if at_home else subjects[own]
        named = _describe(part, number[labels[rows]], boilerplate, taken, copies[rows], known)
        taken = [*taken, *(each.name for each in named)]
        found |= dict(zip(own.tolist(), named, strict=False))
    return [found.get(label, Description(english.NAMELESS, ())) for label in range(len(commonest))]


def _subjects(analysis: Analysis, labels: Ints) -> Floats:
    """The direction of each cluster's words, in all its languages, away from everyone's."""
    words = analysis.words
    uses = tally(labels[words.document] + 1, words.form, (labels.max() + 2, len(words.forms)))
    sums = unit(uses.astype(np.float32).sqrt() @ analysis.language.word_vectors(words.forms))[1:]
    return unit(sums - sums.sum(axis=0) / (len(sums) + 0.1))


def _commonest_answers(
    analysis: Analysis, labels: Ints, copies: Ints, sizes: Floats
) -> list[tuple[str, int]]:
    """Each cluster's commonest short text without a content word ("none", "n/a"), and its count.

    One that a single document gives, or under `WORD_SHARE` of them, is "", with 0.
    """
    lengths = np.diff(analysis.tokens.sentences[analysis.tokens.documents])
    counts: list[Counter[str]] = [Counter() for _ in sizes]
    for text in np.flatnonzero((labels >= 0) & (lengths <= MOST_WORDS)).tolist():
        answer = " ".join(analysis.texts[text].lower().split()).rstrip(".!")
        # Words that the user has stopped name nothing, and nor do addresses.
        if analysis.language.stop_words.issuperset(
            re.findall(r"[^\W\d]{2,}", answer.replace("n't", ""))
        ):
            counts[labels[text]][answer] += int(copies[text])
    commonest = [(each.most_common(1) or [("", 0)])[0] for each in counts]
    return [
        each if each[1] >= max(2, WORD_SHARE * size) else ("", 0)
        for each, size in zip(commonest, sizes.tolist(), strict=True)
    ]


def phrases_of(name: str) -> list[str]:
    """The phrases that a name lists: "bike, car & truck" has three."""
    return re.split(", | & ", name)


def _listed(phrases: list[str]) -> str:
    return " & ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _stems_in(names: list[str], language: Language) -> Iterator[Stems]:
    tokens = language.tokenize(names)
    for first, last in pairwise(tokens.sentences[tokens.documents].tolist()):
        forms = [tokens.forms[at] for at in tokens.form[first:last].tolist()]
        words = [word for form in forms for word in language.content_words(form)]
        denied = (english.classes_of(forms, language) & (english.NOT | english.NO)).any()
        yield frozenset(stems_of(words, language) + [english.NEGATOR] * int(denied))


def _unused(names: Ints, stems: Callable[[int], Stems], used: set[Stems]) -> list[int]:
    """The phrases of the best name that is unlike those `used`, which it then joins."""
    for row in names:
        name = row[row >= 0].tolist()
        whole = frozenset(chain.from_iterable(map(stems, name)))
        if whole not in used:
            # Its first phrase alone would read as the same name, cut short.
            used |= {stems(name[0]), whole}
            return name
    return names[:1, 0].tolist()


def _varied(phrases: dict[str, Stems]) -> tuple[str, ...]:
    """The first phrases, each of which has mostly new words."""
    kept: list[str] = []
    seen: set[str] = set()
    for phrase, stems in phrases.items():
        if 2 * len(stems - seen) >= len(stems):
            kept.append(phrase)
            seen |= stems
    return tuple(kept[:KEY_CONCEPTS])
