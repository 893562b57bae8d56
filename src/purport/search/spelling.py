"""Correct a query's typing errors to words that the corpus holds."""

from string import ascii_lowercase

import numpy as np
import regex

from purport.language import ENGLISH, Language
from purport.search.corpus import Corpus
from purport.search.keys import root_keys

# A word that stands alone, not within a code or an address. A shorter one is an edit away from
# too many others.
_WORD = regex.compile(r"(?<![^\s(\"'])\p{Latin}{4,24}+(?=[.,;:!?)\"']*+(?:\s|\Z))")
# Each word costs some hundred look-ups, and a longer query is found by its other words.
MOST_CORRECTED = 4


def corrected(corpus: Corpus, query: str, language: Language = ENGLISH) -> str:
    """The query, with each word that neither the corpus nor the lexicon has corrected by one edit.

    Of the words at Damerau-Levenshtein distance 1, the one that most texts hold is taken.
    """
    ignored = {word.lower() for word in corpus.settings.stop_words}
    # Capitals within a word mark an abbreviation, unless all the query is in capitals.
    plain = (word for word in _WORD.findall(query) if word[1:].islower() or query.isupper())
    written = dict.fromkeys(word.lower() for word in plain)
    words = [word for word in written if language.content_words(word) and word not in ignored]
    words = [w for w, pos in zip(words, language.lexicon.usual_pos(words), strict=True) if not pos]
    unknown = [w for w, df in zip(words, _df(corpus, words, language), strict=True) if not df]
    if (vocabulary := corpus.settings.vocabulary) is not None:
        tokens = language.tokenize([query])
        terms = tokens.form[vocabulary.phrases.find(tokens).covered(tokens)]
        unknown = sorted(set(unknown) - {tokens.forms[form].lower() for form in terms})
    if not unknown or len(unknown) > MOST_CORRECTED:
        return query
    best = {word: _nearest(corpus, word, language) for word in unknown}
    return _WORD.sub(lambda found: best.get(found[0].lower()) or found[0], query)


def _nearest(corpus: Corpus, word: str, language: Language) -> str | None:
    edits = _edits(word)
    held = [(each, df) for each, df in zip(edits, _df(corpus, edits, language), strict=True) if df]
    known = language.lexicon.usual_pos([each for each, _ in held])
    # A stem has spellings that are no words, so one of the lexicon comes first.
    ranked = (
        (bool(pos), df, -len(each), each) for (each, df), pos in zip(held, known, strict=True)
    )
    return max(ranked)[-1] if held else None


def _edits(word: str) -> list[str]:
    """Every deletion, transposition, insertion and substitution of one letter."""
    found = set()
    for at in range(len(word) + 1):
        left, right = word[:at], word[at:]
        found |= {left + right[1:], left + right[1:2] + right[:1] + right[2:]}
        found |= {left + new + rest for new in ascii_lowercase for rest in (right, right[1:])}
    return sorted(found - {word})


def _df(corpus: Corpus, words: list[str], language: Language) -> list[int]:
    if not words:
        return []
    keys, key = np.unique(root_keys(words, language), return_inverse=True)
    return list(corpus.df(keys)[key])
