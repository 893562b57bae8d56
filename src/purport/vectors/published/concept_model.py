"""`concepts` and its reduced forms (Jadhav and Shinde; Rubavathy et al.).

`w = (tf/‖tf‖ + ctf/‖ctf‖) · log(1 + N/df)`, or some of those three factors.
"""

from dataclasses import dataclass

import numpy as np

from purport._runtime import serialise
from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import keys_of
from purport.concepts.matching import Phrases, concepts_of, lengths_of, phrases_of
from purport.concepts.terms import terms_of
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.projection import unit_rows
from purport.vectors.published.length_factor import length_factors
from purport.vectors.published.space import Frequencies, Weighed, fit_rule, idf


@serialise.tagged("concept model")
@dataclass(frozen=True)
class ConceptModel:
    tf: bool
    ctf: bool
    df: bool
    match: str
    phrases: Phrases

    def weigh(self, analysis: Analysis, corpus: Frequencies | None, work: Work) -> Weighed:
        analysis = analysis.with_roles(work=work)
        words, terms = analysis.words, terms_of(analysis)
        keys = keys_of(analysis.language.stems(words.forms))
        own = self.phrases if corpus is None else phrases_of(words, keys, terms)
        concepts = concepts_of(
            words, keys, terms, own, self.phrases if self.match == "partial" else None
        )
        if self.tf or self.ctf:
            w = self.tf * unit_rows(concepts.tf).data + self.ctf * unit_rows(concepts.ctf).data
        else:
            w = np.ones(concepts.tf.nnz, np.float32)
        if self.df:
            w *= idf(concepts, corpus)
        lengths = lengths_of(concepts.keys, own, self.phrases)
        return Weighed(analysis, concepts, w, length_factors(words, terms, concepts, lengths))


def fit(
    analysis: Analysis,
    settings: Settings,
    work: Work,
    *,
    tf: bool = False,
    ctf: bool = False,
    df: bool = False,
) -> tuple[Space, Embedding]:
    analysis = analysis.with_roles(work=work)
    words = analysis.words
    phrases = phrases_of(words, keys_of(analysis.language.stems(words.forms)), terms_of(analysis))
    return fit_rule(
        ConceptModel(tf, ctf, df, settings.match, phrases), analysis, settings.seed, work
    )
