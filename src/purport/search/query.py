"""A query, or a document used as one, as a few weighted keys."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from purport._runtime.arrays import Bools, Floats, Keys
from purport.concepts.analysis import Analysis
from purport.language import ENGLISH, Language
from purport.search.corpus import Corpus
from purport.search.keys import root_keys, spellings

# The weightiest keys that are looked up. A query of a page ranks no better with more.
MOST_KEYS = 48
# How soon a word's repeats in the query stop adding weight (BM25's k3).
REPEAT_SATURATION = 8.0
# A code that few texts hold is what the user is after, whatever words stand around it.
SHORTEST_CODE = 4
RARE_TEXTS = 5
RARE_SHARE = 0.001
RARE_CODE_WEIGHT = 3.0


@dataclass(frozen=True)
class Query:
    keys: Keys
    """Sorted. Some text of the corpus holds each."""
    weights: Floats
    """Each key's share of the query. Words that no text holds take the rest."""
    rare_codes: Bools
    forms: list[str]
    """The words and codes that count, in lower case, whether or not a text holds them."""
    language: Language = ENGLISH

    @cached_property
    def beginnings(self) -> set[str]:
        """What the regular inflections of the forms start with."""
        written = self.forms + self.language.lexicon.roots(self.forms)
        return set(map(_beginning, written, self.language.stems(written)))


def weigh(analysis: Analysis, corpus: Corpus, most: int = MOST_KEYS) -> Query:
    """The query that the one text of this analysis makes."""
    used = spellings(analysis)
    keys, key = np.unique(root_keys(used.forms, analysis.language), return_inverse=True)
    df, texts = corpus.df(keys), corpus.totals()[0]
    repeats = np.bincount(key[used.form], minlength=len(keys))
    weights = np.log((texts + 1) / (df + 0.5))
    weights *= repeats / (repeats + REPEAT_SATURATION)
    rare = np.zeros(len(keys), bool)
    rare[key[[at for at, form in enumerate(used.forms) if _is_code(form)]]] = True
    rare &= (df > 0) & (df <= max(RARE_TEXTS, RARE_SHARE * texts))
    weights[rare] *= RARE_CODE_WEIGHT

    kept = np.sort(np.argsort(-weights * (df > 0), kind="stable")[:most])
    total = weights[kept].sum()
    forms = list(dict.fromkeys(compress(used.forms, np.isin(key, kept))))
    kept = kept[df[kept] > 0]
    return Query(keys[kept], weights[kept] / total, rare[kept], forms, analysis.language)


def without_roles(analysis: Analysis) -> Analysis:
    """Each sentence as one term. The roles of a query or a snippet cost time and add nothing."""
    return replace(analysis, labelled=np.ones_like(analysis.labelled))


def _beginning(word: str, stem: str) -> str:
    stem = stem.removesuffix("i")
    while not word.startswith(stem):
        stem = stem[:-1]
    return stem or word


def _is_code(form: str) -> bool:
    return len(form) >= SHORTEST_CODE and any(each.isdigit() or each in "_@/" for each in form)
