"""Words with the labeller's parts of speech, by which a lexicon finds their roots and senses."""

from dataclasses import replace

import numpy as np

from purport.concepts.analysis import Analysis
from purport.concepts.content_words import Words
from purport.roles import POS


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
