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
    takes_vocabulary: bool = False
    fits_sample: bool = False
    """Whether a sample is enough to fit it, so that a corpus may be of any size."""
    dense: bool = False
    """Whether its features are its vectors, rather than its concepts' weights."""


_expanding = partial(Method, takes_top_terms=True, takes_vocabulary=True)
METHODS: dict[str, Method] = {
    "meaning": Method(
        meaning.fit, uses_encoder=True, takes_vocabulary=True, fits_sample=True, dense=True
    ),
    "tfidf": Method(tfidf.fit),
    "concepts": Method(partial(concept_model.fit, tf=True, ctf=True, df=True)),
    "concepts-tf": Method(partial(concept_model.fit, tf=True)),
    "concepts-ctf": Method(partial(concept_model.fit, ctf=True)),
    "concepts-df": Method(partial(concept_model.fit, df=True)),
    "concepts-tf-ctf": Method(partial(concept_model.fit, tf=True, ctf=True)),
    "synonyms": _expanding(partial(expanded.fit, synonyms=True)),
    "hypernyms": _expanding(partial(expanded.fit, hypernyms=True)),
    "synonyms-hypernyms": _expanding(partial(expanded.fit, synonyms=True, hypernyms=True)),
    "merged-synonyms": Method(merged_synonyms.fit, takes_vocabulary=True),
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
    if settings.supplied and not METHODS[name].uses_encoder:
        raise InputError(
            f"The {name} method goes by words alone, and cannot use your embeddings or encoder. "
            "Leave those out, or use the meaning method."
        )
    if settings.vocabulary is not None and not METHODS[name].takes_vocabulary:
        others = [other for other, each in METHODS.items() if each.takes_vocabulary]
        raise InputError(
            f"The {name} method has no use for a vocabulary. Leave it out, or use one of: "
            f"{', '.join(others)}."
        )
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
