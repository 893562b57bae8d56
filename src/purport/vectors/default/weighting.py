"""How the default method reads a batch: which concepts it counts, and what each weighs."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, Ints, Keys, lookup
from purport._runtime.serialise import tagged
from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words, keys_of
from purport.concepts.counts import Concepts, count, single_words, tally
from purport.concepts.phrases import find_phrases, running_keys, short_terms
from purport.concepts.terms import terms_of
from purport.corpus.boilerplate import Boilerplate
from purport.language import Language
from purport.vectors.default.passages import best_sentences, within
from purport.vectors.projection import unit_rows

# Tokens of each document that the labeller reads; the sentence that passes it is read whole.
LABELLER_BUDGET = 60
# A concept weighs ln(1 + tf + CTF_WEIGHT * ctf + TITLE_WEIGHT * its uses in the first sentence).
CTF_WEIGHT = 0.5
TITLE_WEIGHT = 2.0
# A phrase's words are counted too, so at full weight it would count them twice.
PHRASE_WEIGHT = 0.5
# Numbers match by chance more often than by subject.
NUMBER_WEIGHT = 0.3
# In ranking sentences, a word that no other document holds does little to place this one.
LONE_WEIGHT = 0.3
# Words join their synonyms only if this share of their uses has that one sense.
SURE_SENSE = 0.7


@tagged("vocabulary")
@dataclass(frozen=True)
class DocumentFrequencies:
    """The concepts that two or more of a corpus's documents hold, sorted by key."""

    keys: Keys
    df: Ints
    documents: int

    @classmethod
    def of(cls, keys: Keys, tf: sparse.csr_array) -> "DocumentFrequencies":
        df = np.bincount(tf.indices, minlength=len(keys))
        return cls(keys[df > 1], df[df > 1], tf.shape[0])

    def idf(self, keys: Keys) -> Floats:
        row, df = lookup(self.keys, keys), np.ones(len(keys), np.int64)
        df[row >= 0] = self.df[row[row >= 0]]
        return np.log((1 + self.documents) / df).astype(np.float32)


@dataclass(frozen=True)
class Selection:
    """A batch with its most salient sentences selected."""

    analysis: Analysis
    boilerplate: Bools
    keys: Keys
    """The concept of each of the words' forms."""
    sentences: Ints
    """The sentences within the labeller's budget, each document's best first."""


@dataclass(frozen=True)
class ConceptWeights:
    """A batch's concepts, counted and weighed."""

    analysis: Analysis
    boilerplate: Bools
    vocabulary: DocumentFrequencies
    concepts: Concepts
    weights: sparse.csr_array
    """Documents by `concepts.keys`, each row of length 1."""

    def by_vocabulary(self) -> sparse.csr_array:
        """The weights, with the vocabulary's concepts as columns."""
        cells = self.weights.tocoo()
        column = lookup(self.vocabulary.keys, self.concepts.keys)[cells.col]
        known = column >= 0
        shape = (cells.shape[0], len(self.vocabulary.keys))
        return sparse.csr_array((cells.data[known], (cells.row[known], column[known])), shape=shape)

    def by_form(self) -> sparse.csr_array:
        """The weights of single words, with the words as written as columns."""
        words, found = self.analysis.words, self.concepts.occurrences
        single = found.end - found.start == 1
        weights = np.zeros(len(words.form), np.float32)
        weights[found.start[single]] = shares(self.concepts, self.weights)[single]
        shape = (len(self.analysis), len(words.forms))
        return sparse.csr_array((weights, words.form, words.sentences[words.documents]), shape)


def shares(concepts: Concepts, weights: sparse.csr_array) -> Floats:
    """Each occurrence's part of its concept's weight in its document."""
    return (weights.data / concepts.tf.data)[concepts.entry]


def word_keys(forms: list[str], language: Language) -> Keys:
    """Each word's concept: its sense where the lexicon leaves little doubt, or its root's stem."""
    lexicon = language.lexicon
    sure = lexicon.sense_shares(forms) >= SURE_SENSE
    names = zip(
        language.stems(lexicon.roots(forms)),
        lexicon.first_senses(forms).tolist(),
        sure,
        strict=True,
    )
    return keys_of(f"sense {sense}" if is_sure else stem for stem, sense, is_sure in names)


def select_sentences(
    analysis: Analysis, boilerplate: Boilerplate, vocabulary: DocumentFrequencies | None
) -> Selection:
    words = analysis.words
    skipped = boilerplate.covers(words)
    keys = word_keys(words.forms, analysis.language)
    if analysis.skimmed:
        return Selection(analysis, skipped, keys, np.zeros(0, np.int64))
    chosen = best_sentences(analysis, _salience(words, keys, skipped, vocabulary), LABELLER_BUDGET)
    return Selection(analysis, skipped, keys, chosen)


def with_roles(selection: Selection, longest: int | None, work: Work) -> Selection:
    """The selection labelled. A text of over `longest` tokens gets half the budget."""
    analysis, sentences = selection.analysis, selection.sentences
    if longest is not None:
        budgets = np.where(analysis.lengths > longest, LABELLER_BUDGET // 2, LABELLER_BUDGET)
        sentences = within(analysis, sentences, budgets)
    labelled = analysis.with_roles(_marked(analysis, sentences), work)
    return replace(selection, analysis=labelled, sentences=sentences)


def _marked(analysis: Analysis, sentences: Ints) -> Bools:
    marks = np.zeros_like(analysis.labelled)
    marks[sentences] = True
    return marks


def weigh(selection: Selection, vocabulary: DocumentFrequencies | None) -> ConceptWeights:
    """Count and weigh the concepts, by a known vocabulary or by the batch's own."""
    analysis, skipped, keys = selection.analysis, selection.boilerplate, selection.keys
    words = analysis.words
    terms = terms_of(analysis, _marked(analysis, selection.sentences))
    sums = running_keys(words, keys)
    phrases = find_phrases(words, sums, vocabulary.keys if vocabulary else short_terms(terms, sums))
    phrases = phrases.where(~skipped[phrases.start])
    if vocabulary is None:
        distinct, column = np.unique(phrases.key, return_inverse=True)
        tf = tally(words.document[phrases.start], column, (len(analysis), len(distinct)))
        phrases = phrases.where(lookup(DocumentFrequencies.of(distinct, tf).keys, phrases.key) >= 0)
    concepts = count(words, terms, single_words(words, keys).where(~skipped) + phrases)
    vocabulary = vocabulary or DocumentFrequencies.of(concepts.keys, concepts.tf)
    weights = _weights(words, skipped, concepts, vocabulary)
    return ConceptWeights(analysis, skipped, vocabulary, concepts, weights)


def _weights(
    words: Words, skipped: Bools, concepts: Concepts, vocabulary: DocumentFrequencies
) -> sparse.csr_array:
    found = concepts.occurrences
    phrase = found.end - found.start > 1
    number = words.numeric[words.form[found.start]]
    kind = np.where(phrase, PHRASE_WEIGHT, np.where(number, NUMBER_WEIGHT, 1))

    # The title is the first sentence that has words of the document's own.
    own = np.flatnonzero(~skipped)
    document = words.document[found.start]
    opening = own[np.searchsorted(words.document[own], document)]
    in_title = words.sentence[found.start] == words.sentence[opening]

    tf = concepts.tf
    uses = tf.data + CTF_WEIGHT * concepts.ctf.data
    uses = uses + TITLE_WEIGHT * np.bincount(concepts.entry, in_title, tf.nnz)
    worth = vocabulary.idf(concepts.keys)[tf.indices] * np.bincount(concepts.entry, kind, tf.nnz)
    data = (np.log1p(uses) * worth / tf.data).astype(np.float32)
    return unit_rows(sparse.csr_array((data, tf.indices, tf.indptr), shape=tf.shape))


def _salience(
    words: Words, keys: Keys, skipped: Bools, vocabulary: DocumentFrequencies | None
) -> Floats:
    """How much each word tells of its document's subject, judged before there are any roles."""
    keys, concept = np.unique(keys, return_inverse=True)
    document, concept = words.document[~skipped], concept[words.form[~skipped]]
    shape = (len(words.documents) - 1, len(keys))
    vocabulary = vocabulary or DocumentFrequencies.of(keys, tally(document, concept, shape))
    _, cell, tf = np.unique(document * len(keys) + concept, False, True, True)
    worth = vocabulary.idf(keys) * np.where(lookup(vocabulary.keys, keys) < 0, LONE_WEIGHT, 1)
    salience = np.zeros(len(words.form))
    if len(concept):
        # The full tf, not its logarithm: what a document keeps saying outranks a rare aside.
        salience[~skipped] = tf[cell].astype(np.float32) * worth[concept]
    return salience * np.where(words.numeric, NUMBER_WEIGHT, 1)[words.form]
