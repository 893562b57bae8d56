"""The table of methods, which the command line, `compare`, the web app and the tests read."""

from collections.abc import Callable
from dataclasses import dataclass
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

Fit = Callable[[Analysis, Settings, Work], tuple[Space, Embedding]]
"""Fits a space to the analysis of a corpus's distinct texts, and places them in it."""


@dataclass(frozen=True)
class Method:
    """A way to compare documents, and what it can do."""

    fit: Fit
    uses_encoder: bool = False
    takes_top_terms: bool = False
    fits_sample: bool = False
    """Whether a sample is enough to fit it, so that a corpus may be of any size."""
    dense: bool = False
    """Whether its features are its vectors, rather than its concepts' weights."""


def _concepts(**factors: bool) -> Method:
    return Method(partial(concept_model.fit, **factors))


def _expanded(**relations: bool) -> Method:
    return Method(partial(expanded.fit, **relations), takes_top_terms=True)


METHODS: dict[str, Method] = {
    "meaning": Method(meaning.fit, uses_encoder=True, fits_sample=True, dense=True),
    "tfidf": Method(tfidf.fit),
    "concepts": _concepts(tf=True, ctf=True, df=True),
    "concepts-tf": _concepts(tf=True),
    "concepts-ctf": _concepts(ctf=True),
    "concepts-df": _concepts(df=True),
    "concepts-tf-ctf": _concepts(tf=True, ctf=True),
    "synonyms": _expanded(synonyms=True),
    "hypernyms": _expanded(hypernyms=True),
    "synonyms-hypernyms": _expanded(synonyms=True, hypernyms=True),
    "merged-synonyms": Method(merged_synonyms.fit),
    **{f"related-{name}": Method(partial(related.fit, measure=name)) for name in MEASURES},
}


def encoder_of(settings: Settings) -> str | None:
    """The encoder that the method runs, if any."""
    return settings.encoder if METHODS[settings.method].uses_encoder else None


def check(settings: Settings) -> None:
    """Refuse a method or option that cannot work, before the long steps."""
    name, share = settings.method, settings.top_terms
    if not isinstance(name, str) or name not in METHODS:
        raise unknown("method", name, METHODS)
    if settings.match not in MATCHES:
        raise unknown("kind of match", settings.match, MATCHES)
    if share is None:
        return
    if not METHODS[name].takes_top_terms:
        others = [other for other, each in METHODS.items() if each.takes_top_terms]
        raise InputError(
            f"The {name} method keeps every term. Leave the share of top terms out, or use one of: "
            f"{', '.join(others)}."
        )
    if isinstance(share, bool) or not isinstance(share, Real) or not 0 < share <= 1:
        raise InputError(f"The share of top terms is above 0 and at most 1, not {share!r}.")
