"""The table of methods, which the command line, `compare`, the web app and the tests read."""

from collections.abc import Callable
from functools import partial
from numbers import Real

from purport._runtime.work import Work
from purport.concepts.analysis import Analysis
from purport.concepts.matching import MATCHES
from purport.errors import InputError, unknown
from purport.settings import Settings
from purport.vectors.default import meaning
from purport.vectors.embedding import Embedding, Space
from purport.vectors.published import concept_model, expanded, merged_synonyms, related, tfidf
from purport.wordnet import MEASURES

Method = Callable[[Analysis, Settings, Work], tuple[Space, Embedding]]
"""Fits a space to the analysis of a corpus's distinct texts, and places them in it."""

METHODS: dict[str, Method] = {
    "meaning": meaning.fit,
    "tfidf": tfidf.fit,
    "concepts": partial(concept_model.fit, tf=True, ctf=True, df=True),
    "concepts-tf": partial(concept_model.fit, tf=True),
    "concepts-ctf": partial(concept_model.fit, ctf=True),
    "concepts-df": partial(concept_model.fit, df=True),
    "concepts-tf-ctf": partial(concept_model.fit, tf=True, ctf=True),
    "synonyms": partial(expanded.fit, synonyms=True),
    "hypernyms": partial(expanded.fit, hypernyms=True),
    "synonyms-hypernyms": partial(expanded.fit, synonyms=True, hypernyms=True),
    "merged-synonyms": merged_synonyms.fit,
    **{f"related-{name}": partial(related.fit, measure=name) for name in MEASURES},
}

WITH_TOP_TERMS = ("synonyms", "hypernyms", "synonyms-hypernyms")


def check(settings: Settings) -> None:
    """Refuse a method or option that cannot work, before the long steps."""
    name, share = settings.method, settings.top_terms
    if not isinstance(name, str) or name not in METHODS:
        raise unknown("method", name, METHODS)
    if settings.match not in MATCHES:
        raise unknown("kind of match", settings.match, MATCHES)
    if share is None:
        return
    if name not in WITH_TOP_TERMS:
        raise InputError(
            f"The {name} method keeps every term. Leave the share of top terms out, or use one of: "
            f"{', '.join(WITH_TOP_TERMS)}."
        )
    if isinstance(share, bool) or not isinstance(share, Real) or not 0 < share <= 1:
        raise InputError(f"The share of top terms is above 0 and at most 1, not {share!r}.")
