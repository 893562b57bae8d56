"""`related-M` (AlAgha and Nafee): `w'i = wi + Σ(j≠i) wj · sim(i, j)` over a document's tf-idf."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from purport import wordnet
from purport._runtime import serialise
from purport._runtime.arrays import Floats, Ints, ranges, segment_ids, split_by_cost
from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words
from purport.concepts.counts import Concepts, tally
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.published.space import Frequencies, Weighed, fit_rule
from purport.vectors.published.tfidf import TfIdf

# Pairs of words scored at a time: about 400 MB, however long the documents.
BATCH_PAIRS = 8_000_000


@serialise.tagged("related")
@dataclass(frozen=True)
class Related:
    measure: str

    def weigh(self, analysis: Analysis, corpus: Frequencies | None, work: Work) -> Weighed:
        plain = TfIdf().weigh(analysis, corpus, work)
        forms, form = analysis.words.forms, _spellings(analysis.words, plain.concepts)
        known = analysis.language.lexicon.first_senses(forms) >= 0
        entry = np.flatnonzero(known[form])
        # An unknown word such as "v.a.2" would be taken for the name of a synset.
        forms = [word if kept else "" for word, kept in zip(forms, known, strict=True)]
        # A pair goes in the batch of its rarer word, so no two batches score the same two words.
        rank = np.argsort(np.argsort(np.bincount(form, minlength=len(forms)), kind="stable"))
        document = segment_ids(plain.concepts.tf.indptr)
        entry = entry[np.lexsort([rank[form[entry]], document[entry]])]
        stop = np.searchsorted(document[entry], document[entry], "right")
        order = np.argsort(rank[form[entry]], kind="stable")
        batches = split_by_cost(order, stop[order] - order - 1, BATCH_PAIRS)

        gains = partial(_gains, self.measure, forms, form[entry], plain.w[entry], stop)
        w = plain.w.astype(np.float64)
        for gain in work.map("Relating words", gains, batches):
            w[entry] += gain
        return replace(plain, w=w.astype(np.float32))


def fit(
    analysis: Analysis, settings: Settings, work: Work, *, measure: str
) -> tuple[Space, Embedding]:
    return fit_rule(Related(measure), analysis, settings.seed, work)


def _spellings(words: Words, concepts: Concepts) -> Ints:
    """For each entry of tf, the form that its document uses most. WordNet knows no stems."""
    uses = tally(concepts.entry, words.form, (concepts.tf.nnz, len(words.forms)))
    alphabetical = np.argsort(sorted(range(len(words.forms)), key=words.forms.__getitem__))
    order = np.lexsort([alphabetical[uses.indices], -uses.data, segment_ids(uses.indptr)])
    return uses.indices[order[uses.indptr[:-1]]]


def _gains(measure: str, forms: list[str], form: Ints, w: Floats, stop: Ints, some: Ints) -> Floats:
    """What each word gains from the pairs of `some` with the words after them, up to `stop`."""
    one, other = np.repeat(some, stop[some] - some - 1), ranges(some + 1, stop[some])
    similarity = wordnet.relatedness(forms, form[one], form[other], measure)
    # Added in float64, the order of the terms leaves no mark on the float32 weight.
    gains = np.zeros(len(w)) + np.bincount(one, w[other] * similarity, len(w))
    return gains + np.bincount(other, w[one] * similarity, len(w))
