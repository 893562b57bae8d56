"""The table of methods, which the command line, `compare`, the web app and the tests read."""

from collections.abc import Callable
from numbers import Real

from purport.concepts.analysis import Analysis
from purport.errors import InputError, unknown
from purport.settings import Settings
from purport.vectors import meaning
from purport.vectors.embedding import Embedding, Space
from purport.work import Work

Method = Callable[[Analysis, Settings, Work], tuple[Space, Embedding]]
"""Fits a space to the analysis of a corpus's distinct texts, and places them in it."""

METHODS: dict[str, Method] = {
    "meaning": meaning.fit,
}

MATCHES = ("exact", "partial")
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
