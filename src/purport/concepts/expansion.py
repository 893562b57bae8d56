"""Words as WordNet has them: root forms and first senses, by the labeller's parts of speech."""

from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words
from purport.roles import POS
from purport.wordnet.compiled import rows, texts


def tagged(analysis: Analysis) -> tuple[Words, list[str]]:
    """The words with a form for each spelling and part of speech, and each form's part of speech.

    That is "" where the labeller found none of WordNet's four, so the commonest reading decides.
    """
    words = analysis.words
    pairs = words.form.astype(np.int64) * len(POS) + analysis.frames.pos[words.token]
    used, form = np.unique(pairs, return_inverse=True)
    spelling, pos = np.divmod(used, len(POS))
    forms = [words.forms[at] for at in spelling.tolist()]
    return replace(words, forms=forms, form=form), [POS[at].strip("x") for at in pos.tolist()]


def sense_words(senses: Ints, *, own: bool, parents: bool) -> list[list[str]]:
    """The distinct words of each synset, of its direct hypernyms, or of both. -1 has none."""
    word = np.flatnonzero(senses >= 0)
    below, places = rows("parents").places(senses[word])
    synset = np.concatenate([senses[word], rows("parents").items[places]])
    wanted = np.repeat([own, parents], [len(word), len(below)])
    word = np.concatenate([word, word[below]])[wanted]
    holder, places = rows("members").places(synset[wanted])
    lemmas = texts("lemmas", rows("members").items[places])
    found: list[dict[str, None]] = [{} for _ in senses]
    for at, lemma in zip(word[holder].tolist(), lemmas, strict=True):
        found[at][lemma] = None
    return [list(each) for each in found]
