"""The three views of a batch's documents, before a corpus centres and weighs them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from purport import encoder
from purport._runtime.arrays import Bools, Floats, unit
from purport._runtime.parallel import alongside, blocks
from purport._runtime.work import Work
from purport.settings import DEFAULT_ENCODER
from purport.vectors.default.passages import first_words, passages, spare_tokens
from purport.vectors.default.weighting import Reading, Skim, Vocabulary, weigh

# About a second's work for the encoder.
BATCH_PASSAGES = 1500
# A text is in the models' script if words that they know carry this share of its weight.
READABLE_SHARE = 0.5


@dataclass(frozen=True)
class Views:
    """A view has unit rows, or zeros for a document that it cannot see."""

    reading: Reading
    known: sparse.csr_array
    """The weights of the vocabulary's concepts."""
    readable: Bools
    words: Floats
    passage: Floats | None = None
    """The word-vector view of just what the encoder reads."""
    encoded: Floats | None = None

    def by(self, directions: Floats) -> list[Floats]:
        """Each view, with the concepts' along these directions."""
        # Only the rows that the batch uses are widened, so one query costs little in any corpus.
        used = np.flatnonzero(np.bincount(self.known.indices, minlength=len(directions)))
        concepts = unit(self.known[:, used] @ directions[used].astype(np.float32))
        return [view for view in (concepts, self.words, self.encoded) if view is not None]


def views_of(
    skimmed: Skim,
    vocabulary: Vocabulary | None,
    model: str | None,
    budget: int,
    terse: bool,
    work: Work,
) -> Views:
    """The encoder reads `budget` pieces of each text, and if `terse` skips what can be spared."""
    if model is None:
        return _of_words(skimmed, vocabulary, None)
    analysis, telling = skimmed.analysis, skimmed.telling
    spare = spare_tokens(analysis, telling, budget) & terse
    in_passage = first_words(analysis, telling, budget, spare)
    texts = passages(analysis, telling, skimmed.boilerplate, spare)
    with alongside(partial(_of_words, skimmed, vocabulary, in_passage)) as counted:
        encoded = encode(texts, model, budget, work)
    views = counted.result()
    if model == DEFAULT_ENCODER:
        encoded[~views.readable] = 0
    return replace(views, encoded=unit(encoded))


def _of_words(skimmed: Skim, vocabulary: Vocabulary | None, in_passage: Bools | None) -> Views:
    reading = weigh(skimmed, vocabulary)
    by_form, meanings = reading.by_form(), encoder.word_vectors(reading.analysis.words.forms)
    readable = are_readable(by_form, meanings)
    words = unit(by_form @ meanings) * readable[:, None]
    views = Views(reading, reading.by_vocabulary(), readable, words)
    if in_passage is None:
        return views
    by_form = by_form.copy()
    by_form.data *= in_passage
    by_form.eliminate_zeros()
    return replace(views, passage=unit(by_form @ meanings))


def are_readable(weights: sparse.csr_array, meanings: Floats) -> Bools:
    """The bundled models cannot read other scripts, and would group such texts by script alone."""
    return weights @ meanings.any(axis=1) >= READABLE_SHARE * (weights @ np.ones(len(meanings)))


def encode(texts: list[str], model: str, budget: int, work: Work) -> Floats:
    """The encoder's vector of each text's first `budget` pieces."""
    batches = [texts[block] for block in blocks(max(len(texts), 1), BATCH_PASSAGES)]
    return np.vstack(list(work.map("Encoding", partial(_encode, model, budget), batches)))


def _encode(model: str, budget: int, texts: list[str]) -> Floats:
    return encoder.load(model).encode(texts, budget)
