"""The words that set each cluster apart from the rest. Names are made of these alone."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, Keys, bounds_of, lookup, unit
from purport.concepts.analysis import Analysis
from purport.language import Language
from purport.naming import english, word_classes
from purport.text import Tokens

# Fewer miss the subjects of a broad cluster, and more change few names.
KEYWORDS = 64
# The documents in a cluster's sample: the bits of one integer.
SAMPLE = 64
# In a cluster of this many words, one that the corpus uses only once is not worth looking up.
AMPLE_WORDS = 3000
# A phrase that fewer than this share of a cluster's documents write is no name or key concept.
PHRASE_SHARE = 0.05
# Rarer words make no phrases, unless that leaves a cluster fewer words than this.
LEAST_WORDS = 4
# Word vectors this long, or longer, are those of words that tell a subject. "said" has half.
INFORMATIVE_NORM = 0.9
# In other languages, any word but a noun tells this much.
NOT_NOUN = 0.25
# An abbreviation gives way if its full word is in this share as many documents.
FULL_WORD_SHARE = 0.1
# Shorter words are often one edit apart by chance.
SHORTEST_MISSPELLING = 6


@dataclass(frozen=True)
class Keywords:
    """A row for each keyword of each cluster: cluster after cluster, the best first."""

    cluster: Ints
    stem: list[str]
    salience: Floats
    """How well it sets the cluster apart. Each cluster's have length 1 together."""
    informativeness: Floats
    """Up to 1: how much it says of any subject."""
    documents: Floats
    """How many of the cluster's documents hold it, copies included."""
    outside: Floats
    """The share of its weight that lies outside the cluster."""
    postings: Keys
    """A bit for each document of the cluster's `SAMPLE` that holds it."""
    vectors: Floats
    places: Ints
    """Where, among the analysis's words, keywords stand in their own clusters. Rare ones,
    abbreviations and misspellings have no places."""
    row: Ints
    """The keyword at each place."""
    copies: Ints
    """Of the document at each place."""


def stems_of(words: list[str], language: Language) -> list[str]:
    """What the forms of one word share."""
    return language.stems(language.lexicon.roots(words))


def find_keywords(
    analysis: Analysis,
    labels: Ints,
    boilerplate: Bools,
    copies: Ints,
    subjects: Floats | None = None,
) -> Keywords:
    """`subjects` is each cluster's direction among word vectors, if other texts show that too."""
    words, language = analysis.words, analysis.language
    cluster = labels[words.document]
    uses = np.bincount(words.form, copies[words.document], len(words.forms))
    ample = np.bincount(cluster + 1)[cluster + 1] >= AMPLE_WORDS
    usable = ~boilerplate & ((uses[words.form] > 1) | ~ample)
    usable &= ~_placeholders(analysis.tokens)[words.token]
    forms, stem, word = _vocabulary(words.forms, np.bincount(words.form[usable]), language)
    places = np.flatnonzero(usable & (word[words.form] >= 0))
    document, word, width = words.document[places], word[words.form[places]], max(len(forms), 1)

    cells, salience, documents, outside = _salient(document, word, labels, copies, width)
    order = np.argsort(cells)
    found = lookup(cells[order].view(np.uint64), (cluster[places] * width + word).view(np.uint64))
    places, document, row = places[found >= 0], document[found >= 0], order[found[found >= 0]]

    cluster, word = np.divmod(cells, width)
    distinct, inverse = np.unique(word, return_inverse=True)
    vectors = language.word_vectors([forms[at] for at in distinct.tolist()])[inverse]
    norm = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    informativeness = np.where(norm > 0, np.minimum(norm / INFORMATIVE_NORM, 1), 1) ** 2
    if language.codes != ("en",):
        classes = word_classes.classes_of([forms[at] for at in distinct.tolist()], analysis)
        informativeness = np.where(classes == word_classes.NOUN, 1, NOT_NOUN)[inverse]
    if subjects is not None:
        informativeness *= (unit(vectors) * subjects[cluster]).sum(axis=1).clip(0.01)

    size = np.bincount(labels + 1, copies).astype(float)[cluster + 1]
    commonest, least = best_of_each(cluster, documents, LEAST_WORDS), np.full(len(labels), np.inf)
    np.minimum.at(least, cluster[commonest], documents[commonest])
    frequent = documents >= np.minimum(fewest_documents(size), least[cluster])
    written = [forms[at] for at in word.tolist()]
    frequent[_variants(written, cluster, documents, frequent, language)] = False
    salience *= informativeness
    postings = np.zeros(len(cells), np.uint64)
    np.bitwise_or.at(postings, row, _sample_bits(labels, copies)[document])
    kept = frequent[row]
    return Keywords(
        cluster=cluster,
        stem=[stem[at] for at in word.tolist()],
        salience=salience / np.sqrt(np.bincount(cluster, salience**2))[cluster],
        informativeness=informativeness,
        outside=outside,
        documents=documents,
        postings=postings,
        vectors=vectors,
        places=places[kept],
        row=row[kept],
        copies=copies[document[kept]],
    )


def fewest_documents(sizes: Floats) -> Floats:
    """How many documents must write a phrase, in clusters of these sizes."""
    return np.maximum(PHRASE_SHARE * sizes, np.minimum(sizes, 2))


def best_of_each(cluster: Ints, score: Floats | Ints, most: int) -> Ints:
    """The rows with the highest scores: cluster after cluster, the best first."""
    order = np.lexsort([-score, cluster])
    return order[np.arange(len(order)) - np.searchsorted(cluster[order], cluster[order]) < most]


def _placeholders(tokens: Tokens) -> Bools:
    """The tokens that stand for something removed: "[NAME]", "<EMAIL>", "{PHONE}"."""
    initials = np.array(tokens.forms, "U1")
    opens, closes = np.isin(initials, list("[<{")), np.isin(initials, list("]>}"))
    found = np.zeros(len(tokens.form), bool)
    inner = np.flatnonzero(opens[tokens.form[:-2]]) + 1
    inner = inner[closes[tokens.form[inner + 1]]]
    found[inner] = [tokens.forms[form].isupper() for form in tokens.form[inner].tolist()]
    return found


def _vocabulary(
    forms: list[str], uses: Ints, language: Language
) -> tuple[list[str], list[str], Ints]:
    """The forms that could name something, their stems, and each of `forms` as a word, or -1.

    A word is the place, in the two lists, of the commonest form with its stem.
    """
    used = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)].tolist()
    kept = [at for at in used if not english.NO_SUBJECT.fullmatch(forms[at])]
    written = [forms[at] for at in kept]
    stem = stems_of(written, language)
    first: dict[str, int] = {}
    word = np.full(len(forms), -1)
    word[kept] = [first.setdefault(each, at) for at, each in enumerate(stem)]
    return written, stem, word


def _sample_bits(labels: Ints, copies: Ints) -> Keys:
    """Each text's bits in a systematic sample of its cluster's documents."""
    order = np.argsort(labels, kind="stable")
    before = bounds_of(copies[order])
    first = before[np.searchsorted(labels[order], labels[order])]
    size = np.bincount(labels + 1, copies).astype(np.int64)[labels[order] + 1].clip(SAMPLE)
    low, high = ((at - first) * SAMPLE // size for at in (before[:-1], before[1:]))
    bits = np.empty(len(labels), np.uint64)
    bits[order] = (np.uint64(1) << high.astype(np.uint64)) - (np.uint64(1) << low.astype(np.uint64))
    return bits


def _salient(
    document: Ints, word: Ints, labels: Ints, copies: Ints, width: int
) -> tuple[np.ndarray, ...]:
    """Each cluster's best words, as `cluster * width + word`, with salience, documents, outside."""
    cells, tf = np.unique(document * width + word, return_counts=True)
    document, word = np.divmod(cells, width)
    weight = np.log1p(tf)
    weight *= copies[document] / np.sqrt(np.bincount(document, weight**2))[document]
    everywhere = np.bincount(word, weight)
    inside = labels[document] >= 0
    cells, cell = np.unique((labels[document] * width + word)[inside], return_inverse=True)
    documents = np.bincount(cell, copies[document[inside]])
    cluster, word = np.divmod(cells, width)
    size, total = np.bincount(labels + 1, copies)[cluster + 1], np.bincount(cell, weight[inside])
    mean = total / size
    rest = (everywhere[word] - total).clip(0) / np.maximum(copies.sum() - size, 1)
    highest = np.zeros(len(labels))
    np.maximum.at(highest, cluster, mean)
    # The floor keeps a word that only this cluster happens to use from scoring without end.
    salience = mean * np.log1p(mean / (rest + 0.02 * highest[cluster]))
    best = best_of_each(cluster, salience, KEYWORDS)
    return cells[best], salience[best], documents[best], 1 - total[best] / everywhere[word[best]]


def _variants(
    written: list[str], cluster: Ints, documents: Floats, frequent: Bools, language: Language
) -> list[int]:
    """The keywords that abbreviate another of their cluster ("qtr"), or misspell one."""
    counts = documents.tolist()
    # Both kinds keep their word's first letter.
    by_letter = defaultdict(list)
    labels = cluster.tolist()
    for row in np.flatnonzero(frequent | (documents > 1)).tolist():
        by_letter[labels[row], written[row][0]].append(row)
    usable, abbreviated, pairs = frequent.tolist(), [], []
    for rows in by_letter.values():
        for row in filter(usable.__getitem__, rows):
            word, count = written[row], counts[row]
            if len(word) >= SHORTEST_MISSPELLING:
                commoner = [at for at in rows if counts[at] > count]
                pairs += [(row, at) for at in commoner if _one_edit(word, written[at])]
            elif english.is_abbreviation(word) and any(
                counts[at] >= FULL_WORD_SHARE * count and english.spells_out(written[at], word)
                for at in rows
            ):
                abbreviated.append(row)
    known = language.lexicon.usual_pos([written[at] for at in chain(*pairs)]) if pairs else []
    judged = zip(pairs, known[::2], known[1::2], strict=True)
    return abbreviated + [row for (row, _), own, other in judged if other and not own]


def _one_edit(word: str, other: str) -> bool:
    """Whether two words are the same after dropping at most a letter from each."""
    if abs(len(word) - len(other)) > 1 or len(set(word) ^ set(other)) > 2:
        return False
    first, second = (
        {each[:at] + each[at + 1 :] for at in range(len(each) + 1)} for each in (word, other)
    )
    return not first.isdisjoint(second)
