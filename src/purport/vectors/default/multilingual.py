"""How the default method weighs and centres its views of text that is not English."""

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.language import Language
from purport.language.codes import ENCODED
from purport.settings import MULTILINGUAL_ENCODER

# Of the concepts and the word vectors, beside the encoder's 1. The multilingual encoder is weaker
# than the English one, so words count as much in a short text as in a long one.
WORD_WEIGHTS = (0.75, 0.3)
# The encoder reads only a passage, so between these numbers of concepts in a text, words gain this.
LONG_CONCEPTS, LONG_GAIN = (25, 100), (1, 1.6)
# The encoder's weight where it was not trained on the texts' language.
UNKNOWN_WEIGHT = 0.4
# A language's mean is shrunk to the corpus's by this many documents, so that a few keep a subject.
LANGUAGE_PRIOR = 5


def view_weights(language: Language, spoken: Ints, encoder: str, length: float) -> Floats:
    """Of the three views, given each text's index in `language.codes`, and the median concepts."""
    shares = np.bincount(spoken, minlength=len(language.codes)) / len(spoken)
    known = np.array(
        [code in ENCODED or encoder != MULTILINGUAL_ENCODER for code in language.codes]
    )
    # Words match only within a language. This is the chance that two documents have the same.
    alike = shares @ shares
    words = np.multiply(WORD_WEIGHTS, np.sqrt(alike) * np.interp(length, LONG_CONCEPTS, LONG_GAIN))
    return np.append(words, shares @ np.where(known, 1, UNKNOWN_WEIGHT)).astype(np.float32)


def language_offsets(views: list[Floats], spoken: Ints, languages: int) -> Floats | None:
    """Each language's mean of the two views of words, less the corpus's, with all side by side.

    Without these, words would group documents by their language. The encoder needs none.
    """
    if languages == 1:
        return None
    members = (spoken == np.arange(languages)[:, None]).astype(np.float32)
    members /= members.sum(axis=1, keepdims=True) + LANGUAGE_PRIOR
    return np.hstack(
        [members @ (view - view.mean(axis=0)) * (at < 2) for at, view in enumerate(views)]
    )
