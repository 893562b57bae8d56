"""`merged-synonyms` (AlAgha and Nafee): words with the same first sense are one term."""

from dataclasses import dataclass

from purport._runtime import serialise
from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import keys_of
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.published.own_terms import tagged_with_terms
from purport.vectors.published.space import Frequencies, Weighed, fit_rule
from purport.vectors.published.tfidf import tf_idf
from purport.vocabulary import Vocabulary


@serialise.tagged("merged synonyms")
@dataclass(frozen=True)
class MergedSynonyms:
    vocabulary: Vocabulary | None = None

    def weigh(self, analysis: Analysis, corpus: Frequencies | None, work: Work) -> Weighed:
        analysis = analysis.with_roles(work=work)
        words, pos, terms = tagged_with_terms(analysis, self.vocabulary)
        senses = analysis.language.lexicon.first_senses(words.forms, pos).tolist()
        # No stem holds a space, so none can be taken for a synset.
        merged = (
            f"term {term}" if term >= 0 else stem if sense < 0 else f"synset {sense}"
            for stem, sense, term in zip(
                analysis.language.stems(words.forms), senses, terms, strict=True
            )
        )
        return tf_idf(analysis, words, keys_of(merged), corpus)


def fit(analysis: Analysis, settings: Settings, work: Work) -> tuple[Space, Embedding]:
    return fit_rule(MergedSynonyms(settings.vocabulary), analysis, settings.seed, work)
