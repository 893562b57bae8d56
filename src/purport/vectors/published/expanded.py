"""`synonyms`, `hypernyms` and both (Shehata): a document's top terms, with what WordNet adds.

`w = cf/‖cf‖ + ctf/‖ctf‖`, and the similarity is the cosine.
"""

from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np

from purport._runtime import serialise
from purport._runtime.arrays import Floats, Ints, Keys, bounds_of, ranges, running_sums, segment_ids
from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words, keys_of
from purport.concepts.counts import Concepts
from purport.concepts.matching import bounded, concepts_of, counted, held, phrases_of, whole_terms
from purport.concepts.terms import Terms, terms_of
from purport.language import Language
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.projection import unit_rows
from purport.vectors.published.own_terms import OUTSIDE, tagged_with_terms
from purport.vectors.published.space import Frequencies, Weighed, fit_rule, with_data
from purport.vocabulary import Vocabulary

TOP_TERMS = 0.5
"""The paper gives no share. Half prunes, as it intends, and leaves a short text its subject."""


@serialise.tagged("expanded")
@dataclass(frozen=True)
class Expanded:
    synonyms: bool
    hypernyms: bool
    share: float
    stopped: Keys
    """The stems of the user's stop words, which WordNet may not bring back."""
    vocabulary: Vocabulary | None = None

    def weigh(self, analysis: Analysis, corpus: Frequencies | None, work: Work) -> Weighed:
        analysis = analysis.with_roles(work=work)
        words, pos, own = tagged_with_terms(analysis, self.vocabulary)
        roots = analysis.language.lexicon.roots(words.forms, pos)
        keys, terms = keys_of(roots), bounded(terms_of(analysis))
        plain = concepts_of(words, keys, terms, phrases_of(words, keys, terms))
        found = plain.occurrences
        term_ctf = _top_term_ctf(words, keys, terms, plain, self.share)[plain.entry]

        # Each use of a top term's word brings its relatives, which take the term's ctf.
        bounds, lemmas = self._relatives(analysis.language, words.forms, pos, roots, own)
        lemma_keys = _keys_of_lemmas(lemmas)
        source = np.flatnonzero((term_ctf > 0) & (found.end - found.start == 1))
        first, last = (bounds[words.form[found.start[source]] + side] for side in (0, 1))
        source = np.repeat(source, last - first)
        added = replace(found.where(source), key=lemma_keys[ranges(first, last)])

        # cf also counts an added concept where the document writes it outside its top terms.
        kept = (term_ctf > 0) | held(words, found, added)
        times = (plain.tf.data / np.bincount(plain.entry))[plain.entry[kept]]
        # ctf comes from the top terms, so none is looked into here.
        none = Terms(terms.start[:0], terms.end[:0], terms.structure[:0], terms.role[:0])
        times = np.append(times, np.ones(len(source)))
        concepts = counted(words, none, found.where(kept) + added, times)
        own_ctf = np.where(term_ctf > 0, plain.ctf.data[plain.entry], 0)[kept]
        ctf = np.zeros(concepts.tf.nnz)
        np.maximum.at(ctf, concepts.entry, np.append(own_ctf, term_ctf[source]))
        concepts = replace(concepts, ctf=with_data(concepts.tf, ctf))
        w = unit_rows(concepts.tf).data + unit_rows(concepts.ctf).data
        names = dict(zip(lemma_keys.tolist(), lemmas, strict=True))
        return Weighed(analysis, concepts, w, added=names)

    def _relatives(
        self,
        language: Language,
        forms: list[str],
        pos: list[str],
        roots: list[str],
        terms: list[int],
    ) -> tuple[Ints, list[str]]:
        """The bounds of each form's synonyms or hypernyms, and all of those, joined."""
        senses = language.lexicon.first_senses(forms, pos)
        words = language.lexicon.sense_words(senses, own=self.synonyms, parents=self.hypernyms)
        if self.vocabulary is not None:
            pairs = zip(words, terms, strict=True)
            words = [
                own if at == OUTSIDE else self._of_term(self.vocabulary, at) for own, at in pairs
            ]
        every = list({word for each in words for word in each})
        ignored = np.isin(keys_of(language.stems(every)), self.stopped)
        stopped = language.stop_words.union(compress(every, ignored))
        words = [
            [word for word in each if word != root and word not in stopped]
            for each, root in zip(words, roots, strict=True)
        ]
        return bounds_of(list(map(len, words))), list(chain.from_iterable(words))

    def _of_term(self, vocabulary: Vocabulary, term: int) -> list[str]:
        """Each term's name stands for all its synonyms, of which it may have dozens."""
        if term < 0:
            return []
        terms = [term] * self.synonyms + vocabulary.parents(term) * self.hypernyms
        return [vocabulary.name(each).lower() for each in terms]


def fit(
    analysis: Analysis,
    settings: Settings,
    work: Work,
    *,
    synonyms: bool = False,
    hypernyms: bool = False,
) -> tuple[Space, Embedding]:
    share = TOP_TERMS if settings.top_terms is None else float(settings.top_terms)
    stopped = keys_of(analysis.language.stems([word.lower() for word in settings.stop_words]))
    rule = Expanded(synonyms, hypernyms, share, stopped, settings.vocabulary)
    return fit_rule(rule, analysis, settings.seed, work)


def _top_term_ctf(words: Words, keys: Keys, terms: Terms, plain: Concepts, share: float) -> Floats:
    """For each entry of tf, the highest ctf of a top term that it is, or is a word of; or 0."""
    whole = whole_terms(words, keys, terms)
    entry = plain.entries(words.document[whole.start], whole.key)
    distinct = np.unique(entry)
    document, weight = segment_ids(plain.tf.indptr), plain.tf.data + plain.ctf.data
    ranked = distinct[np.lexsort([-weight[distinct], document[distinct]])]
    sizes = np.bincount(document[distinct], minlength=plain.tf.shape[0])
    # Less an epsilon, or a share of 0.1 would keep 4 of 30. Ties with the last are kept too.
    last = bounds_of(sizes)[:-1] + np.maximum(np.ceil(share * sizes - 1e-9), 1).astype(int) - 1
    top = weight[entry] >= weight[ranked[last[document[entry]]]]

    entry, start, end = entry[top], whole.start[top], whole.end[top]
    place = ranges(start, end)
    ctf = np.zeros(plain.tf.nnz, np.float32)
    ctf[entry] = plain.ctf.data[entry]
    word_entry = plain.entries(words.document[place], keys[words.form[place]])
    np.maximum.at(ctf, word_entry, np.repeat(plain.ctf.data[entry], end - start))
    return ctf


def _keys_of_lemmas(lemmas: list[str]) -> Keys:
    """The sum of each one's words' keys, so "motor vehicle" matches the term of those words."""
    parts = [lemma.replace("-", " ").split() for lemma in lemmas]
    sums = running_sums(keys_of(chain.from_iterable(parts)))
    return np.diff(sums[bounds_of(list(map(len, parts)))])
