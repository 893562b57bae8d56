"""A query, or a document used as one, as a few weighted keys."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from purport._runtime.arrays import Bools, Floats, Keys
from purport.concepts.analysis import Analysis
from purport.language import ENGLISH, Language
from purport.search.corpus import Corpus
from purport.search.keys import root_keys, spellings
from purport.search.terms import term_keys
from purport.vocabulary import Vocabulary

# The weightiest keys that are looked up. A query of a page ranks no better with more.
MOST_KEYS = 48
# How soon a word's repeats in the query stop adding weight (BM25's k3).
REPEAT_SATURATION = 8.0
# A code that few texts hold is what the user is after, whatever words stand around it.
SHORTEST_CODE = 4
RARE_TEXTS = 5
RARE_SHARE = 0.001
RARE_CODE_WEIGHT = 3.0
# What the words of one of the user's terms count for beside it, so that its own wording leads.
TERM_WORD_WEIGHT = 0.25


@dataclass(frozen=True)
class Query:
    keys: Keys
    """Sorted. Some text of the corpus holds each."""
    weights: Floats
    """Each key's share of the query. Words that no text holds take the rest."""
    rare_codes: Bools
    forms: list[str]
    """The words and codes that count, in lower case, whether or not a text holds them."""
    spelt: dict[int, tuple[str, float]]
    """For the key of each of those, and of each term: a form, or none, and its share."""
    pairs: dict[frozenset[int], float]
    """The keys of words that stand side by side, and the mean of their shares."""
    language: Language = ENGLISH
    vocabulary: Vocabulary | None = None
    """The user's, if the query holds one of its terms."""

    @cached_property
    def beginnings(self) -> set[str]:
        """What the regular inflections of the forms start with."""
        written = self.forms + self.language.lexicon.roots(self.forms)
        return set(map(_beginning, written, self.language.stems(written)))


def weigh(analysis: Analysis, corpus: Corpus, most: int = MOST_KEYS) -> Query:
    """The query that the one text of this analysis makes."""
    used = spellings(analysis)
    own, vocabulary = root_keys(used.forms, analysis.language), corpus.settings.vocabulary
    terms, spelling = own[:0], own[:0]
    if vocabulary is not None:
        found, words = vocabulary.phrases.find(analysis.tokens), analysis.words
        terms = term_keys(found.value)
        spelling = own[words.form[found.covered(analysis.tokens)[words.token]]]
    keys, key = np.unique(np.append(own, terms), return_inverse=True)
    key, term = key[: len(own)], key[len(own) :]
    df, texts = corpus.df(keys), corpus.totals()[0]
    repeats = np.bincount(np.append(key[used.form], term), minlength=len(keys))
    weights = np.log((texts + 1) / (df + 0.5))
    weights *= repeats / (repeats + REPEAT_SATURATION)
    rare = np.zeros(len(keys), bool)
    rare[key[[at for at, form in enumerate(used.forms) if _is_code(form)]]] = True
    rare &= (df > 0) & (df <= max(RARE_TEXTS, RARE_SHARE * texts))
    weights[rare] *= RARE_CODE_WEIGHT
    if len(held := term[df[term] > 0]):
        # A term takes the weight of its words, which its synonyms and kinds do not have.
        inside = np.isin(keys, spelling)
        weights[held] = np.maximum(weights[held], weights[inside].sum() / len(held))
        weights[inside] *= TERM_WORD_WEIGHT * (df[inside] > 0)

    kept = np.sort(np.argsort(-weights * (df > 0), kind="stable")[:most])
    total = weights[kept].sum()
    forms = list(dict.fromkeys(compress(used.forms, np.isin(key, kept))))
    kept, vocabulary = kept[weights[kept] > 0], vocabulary if len(held) else None
    written = dict(zip(own.tolist(), used.forms, strict=True))
    shares = dict(zip(keys[kept].tolist(), (weights[kept] / total).tolist(), strict=True))
    spelt = {each: (written.get(each, ""), share) for each, share in shares.items()}
    pairs = {
        frozenset((one, other)): (shares[one] + shares[other]) / 2
        for one, other in pairwise(own[analysis.words.form].tolist())
        if one in shares and other in shares
    }
    kept, language = kept[df[kept] > 0], analysis.language
    return Query(
        keys[kept], weights[kept] / total, rare[kept], forms, spelt, pairs, language, vocabulary
    )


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
