"""A corpus's concepts for people to read: wording, ctf, tf, df and WordNet's links."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import analyse
from purport.concepts.content_words import keys_of
from purport.concepts.counts import tally
from purport.concepts.matching import MATCHES, concepts_of, phrases_of
from purport.concepts.terms import terms_of
from purport.concepts.wording import wordings
from purport.corpus.distinct import distinct
from purport.errors import InputError, LimitError, unknown
from purport.language import language_of, settled
from purport.roles import POS
from purport.settings import AUTO, Settings
from purport.vocabulary import Vocabulary

# The whole analysis is held at once, at about 100 bytes a character.
MOST_CHARACTERS = 50_000_000


@dataclass(frozen=True)
class Listed:
    concept: str
    ctf: float
    """The mean over the documents that hold it."""
    tf: int
    """The sum over the documents."""
    df: int
    synonyms: tuple[str, ...]
    hypernyms: tuple[str, ...]


def list_concepts(
    texts: Iterable[str | None],
    most: int | None = None,
    *,
    match: str = "partial",
    stop_words: Collection[str] = (),
    language: str = AUTO,
    vocabulary: Vocabulary | None = None,
    work: Work = QUIET,
) -> list[Listed]:
    """The concepts with the highest `tf + ctf`, added over the distinct texts."""
    if match not in MATCHES:
        raise unknown("kind of match", match, MATCHES)
    corpus = distinct(texts).texts
    if not corpus:
        raise InputError("Every document is empty or missing. Give at least one with text.")
    if (size := sum(map(len, corpus))) > MOST_CHARACTERS:
        raise LimitError(
            f"Concepts are listed for at most {MOST_CHARACTERS:,} characters of text, and this is "
            f"{size:,}. Give a part of it."
        )
    spoken = language_of(settled(Settings(language=language), corpus))
    analysis = analyse(corpus, stop_words, spoken).with_roles(work=work)
    words, terms = analysis.words, terms_of(analysis)
    keys = keys_of(analysis.language.stems(words.forms))
    phrases = phrases_of(words, keys, terms)
    concepts = concepts_of(words, keys, terms, phrases, phrases if match == "partial" else None)
    tf, ctf = (each.astype(np.float64).sum(axis=0) for each in (concepts.tf, concepts.ctf))
    columns = np.argsort(-(tf + ctf), kind="stable")[:most]
    names = wordings(analysis, concepts, columns)

    # A phrase takes the part of speech of its last word, as "interest rate" does.
    last = analysis.frames.pos[words.token[concepts.occurrences.end - 1]]
    usual = tally(concepts.concept, last, (len(tf), len(POS)))[columns].toarray().argmax(axis=1)
    pos = [POS[at].strip("x") for at in usual]
    lexicon = analysis.language.lexicon
    senses, roots = lexicon.first_senses(names, pos), lexicon.roots(names, pos)
    synonyms = lexicon.sense_words(senses, own=True, parents=False)
    hypernyms = lexicon.sense_words(senses, own=False, parents=True)
    if vocabulary is not None:
        for at, term in enumerate(vocabulary.terms_of(names).tolist()):
            if term >= 0:
                others = [w for w in vocabulary.wordings(term) if w.lower() != names[at].lower()]
                parents = map(vocabulary.name, vocabulary.parents(term))
                synonyms[at] = list(dict.fromkeys([*others, *synonyms[at]]))
                hypernyms[at] = list(dict.fromkeys([*parents, *hypernyms[at]]))
    return [
        Listed(
            concept=names[at],
            ctf=round(float(ctf[column] / concepts.df[column]), 4),
            tf=int(tf[column]),
            df=int(concepts.df[column]),
            synonyms=tuple(word for word in synonyms[at] if word != roots[at]),
            hypernyms=tuple(hypernyms[at]),
        )
        for at, column in enumerate(columns.tolist())
    ]
