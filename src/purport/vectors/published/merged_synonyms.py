"""`merged-synonyms` (AlAgha and Nafee): words with the same first sense are one term."""

from dataclasses import dataclass

from purport._runtime import serialise
from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import keys_of
from purport.concepts.expansion import tagged
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.published.space import Frequencies, Weighed, fit_rule
from purport.vectors.published.tfidf import tf_idf


@serialise.tagged("merged synonyms")
@dataclass(frozen=True)
class MergedSynonyms:
    def weigh(self, analysis: Analysis, corpus: Frequencies | None, work: Work) -> Weighed:
        analysis = analysis.with_roles(work=work)
        words, pos = tagged(analysis)
        senses = analysis.language.lexicon.first_senses(words.forms, pos).tolist()
        # No stem holds a space, so none can be taken for a synset.
        merged = (
            stem if sense < 0 else f"synset {sense}"
            for stem, sense in zip(analysis.language.stems(words.forms), senses, strict=True)
        )
        return tf_idf(analysis, words, keys_of(merged), corpus)


def fit(analysis: Analysis, settings: Settings, work: Work) -> tuple[Space, Embedding]:
    return fit_rule(MergedSynonyms(), analysis, settings.seed, work)
