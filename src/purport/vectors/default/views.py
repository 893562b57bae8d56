"""The three views of a batch's documents, before a corpus centres and weighs them."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np
from scipy import sparse

from purport import encoder
from purport._runtime.arrays import Bools, Floats, Ints, segment_ids, unit
from purport._runtime.parallel import alongside, blocks
from purport._runtime.work import Work
from purport.vectors.default.passages import first_words, passages, spare_tokens
from purport.vectors.default.subwords import with_subwords
from purport.vectors.default.weighting import ConceptWeights, DocumentFrequencies, Selection, weigh

# Word pieces that the encoder reads of each document. It takes most of a run's time.
ENCODER_BUDGET = 32
# Other languages take more pieces to say as much.
FOREIGN_BUDGET = 48
# About a second's work for the encoder.
BATCH_PASSAGES = 1500
# The encoder tells close subjects apart. Where subjects lie far apart, the words of a long text say
# as much as its passage does. At these mean cosines between passages, it reads texts of this many
# tokens at most.
CLOSENESS = (0.08, 0.16)
LONGEST_READ = (64, 512)
# The passages that give the cosine, and the long texts that make it worth finding.
PROBED_PASSAGES = 100
FEWEST_LONG_TEXTS = 400
# A text is in the models' script if words that they know carry this share of its weight.
READABLE_SHARE = 0.5


@dataclass(frozen=True)
class Views:
    """A view has unit rows, or zeros for a document that it cannot see."""

    counted: ConceptWeights
    known: sparse.csr_array
    """The weights of the vocabulary's concepts."""
    readable: Bools
    words: Floats
    spoken: Ints
    """Each document's language, as an index in its `Language`'s codes."""
    passage: Floats | None = None
    """The word-vector view of just what the encoder reads."""
    encoded: Floats | None = None

    def by(self, directions: Floats) -> list[Floats]:
        """Each view, with the concepts' along these directions."""
        # Only the rows that the batch uses are widened, so one query costs little in any corpus.
        used = np.flatnonzero(np.bincount(self.known.indices, minlength=len(directions)))
        concepts = unit(self.known[:, used] @ directions[used].astype(np.float32))
        return [view for view in (concepts, self.words, self.encoded) if view is not None]


def longest_read(selection: Selection, model: str | None) -> int | None:
    """The most tokens in a text that the encoder is to read in this corpus, or None for any."""
    analysis = selection.analysis
    long = np.flatnonzero(analysis.lengths > LONGEST_READ[0])
    if model is None or len(long) < FEWEST_LONG_TEXTS or analysis.language.codes != ("en",):
        return None
    if not encoder.load(model).traits.matches_word_vectors:
        return None
    probed = np.zeros(len(analysis), bool)
    probed[long[:: len(long) // PROBED_PASSAGES][:PROBED_PASSAGES]] = True
    spare = spare_tokens(analysis, selection.sentences, ENCODER_BUDGET)
    total = _encode(model, ENCODER_BUDGET, _passages(selection, spare, probed)).sum(axis=0)
    closeness = (total @ total / PROBED_PASSAGES - 1) / (PROBED_PASSAGES - 1)
    return int(np.interp(closeness, CLOSENESS, LONGEST_READ))


def views_of(
    selection: Selection,
    vocabulary: DocumentFrequencies | None,
    model: str | None,
    work: Work,
    longest: int | None = None,
) -> Views:
    """By a known vocabulary or by the batch's own, with this encoder or with none.

    In a text of over `longest` tokens, word vectors stand in for the encoder's, which they match.
    """
    if model is None:
        return _of_words(selection, vocabulary, None)
    analysis, sentences = selection.analysis, selection.sentences
    spare = spare_tokens(analysis, sentences, ENCODER_BUDGET)
    in_english = analysis.language.codes == ("en",)
    # Only English word vectors are good enough to tell how typical of its text a passage is.
    in_passage = first_words(analysis, sentences, ENCODER_BUDGET, spare) if in_english else None
    read = analysis.lengths <= (longest or np.inf)
    texts = _passages(selection, spare, read)
    budget = ENCODER_BUDGET if in_english else FOREIGN_BUDGET
    with alongside(partial(_of_words, selection, vocabulary, in_passage)) as counting:
        encoded = encode(texts, model, budget, work)
    views = counting.result()
    if views.passage is not None and not read.all():
        own, encoded = encoded, views.words + views.passage
        encoded[read] = own
    if encoder.load(model).traits.matches_word_vectors:
        encoded[~views.readable] = 0
    return replace(views, encoded=unit(encoded))


def _passages(selection: Selection, spare: Bools, chosen: Bools) -> list[str]:
    analysis, sentences = selection.analysis, selection.sentences
    sentences = sentences[chosen[segment_ids(analysis.words.documents)[sentences]]]
    return list(compress(passages(analysis, sentences, selection.boilerplate, spare), chosen))


def _of_words(
    selection: Selection, vocabulary: DocumentFrequencies | None, in_passage: Bools | None
) -> Views:
    counted, analysis = weigh(selection, vocabulary), selection.analysis
    by_form, meanings = counted.by_form(), analysis.language.word_vectors(analysis.words.forms)
    readable = are_readable(by_form, meanings)
    words = unit(by_form @ meanings) * readable[:, None]
    if analysis.language.codes == ("en",):
        known = counted.by_vocabulary()
    else:
        counted, known = with_subwords(counted, vocabulary)
    views = Views(counted, known, readable, words, analysis.language.identify(analysis.texts))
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
