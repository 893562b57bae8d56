"""The training text as one array of words on the device, and the samples as spans of it.

WordPiece cuts each space-separated word by itself, so only the distinct words are ever tokenised.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import torch
from tokenizers import Tokenizer, processors
from torch import Tensor

from training.encoder.device import DEVICE

# The most pieces in a sample. With the one marker before them they fill a row of 128.
LONGEST = 127
# Whole words added to BERT's vocabulary: as many as keep the two tables to 28 MB.
NEW_WORDS = 13000
# The lengths of crops, in pieces: the encoder mostly reads 8 to 64.
CROPS = (8, 12, 16, 24, 32, 32, 48, 48, 64, LONGEST)
# Samples of each kind for each text, beside the text itself.
CROPS_A_TEXT, SENTENCES_A_TEXT, PHRASES_A_TEXT = 0.35, 0.3, 0.2
# Some texts are copied with words swapped at random, so that rare words are met in many settings.
SWAPPED_TEXTS, SWAPPED_WORDS = 0.2, 0.15


@dataclass(frozen=True)
class Pieces:
    """All the text in one tokenizer's pieces, and where each word's pieces start."""

    ids: Tensor
    offsets: Tensor


@dataclass(frozen=True)
class Corpus:
    spellings: list[str]
    words: Tensor
    bounds: Tensor  # Where each text starts among the words, and where the last one ends.

    @classmethod
    def of(cls, texts: list[str]) -> "Corpus":
        numbers: dict[str, int] = defaultdict(count().__next__)
        words: list[int] = []
        bounds = [0]
        for text in texts:
            words += map(numbers.__getitem__, text.lower().split())
            bounds.append(len(words))
        return cls(list(numbers), _tensor(words), _tensor(bounds))

    def pieces(self, tokenizer: Tokenizer) -> Pieces:
        encodings = tokenizer.encode_batch_fast(self.spellings, add_special_tokens=False)
        split = [encoding.ids for encoding in encodings]
        lengths, ids = _tensor(list(map(len, split))), _tensor(list(chain.from_iterable(split)))
        counts = lengths[self.words]
        return Pieces(ids[_ranges(_bounds(lengths)[self.words], counts)], _bounds(counts))

    def with_swaps(self, rare: list[str]) -> "Corpus":
        """The corpus, then copies of some texts with words swapped for `rare` ones."""
        lengths = self.bounds.diff()
        chosen = torch.rand(len(lengths), device=DEVICE) < SWAPPED_TEXTS
        copies = self.words[_ranges(self.bounds[:-1][chosen], lengths[chosen])]
        swaps = len(self.spellings) + torch.randint_like(copies, len(rare))
        copies = swaps.where(torch.rand(len(copies), device=DEVICE) < SWAPPED_WORDS, copies)
        bounds = _bounds(torch.cat((lengths, lengths[chosen])))
        return Corpus(self.spellings + rare, torch.cat((self.words, copies)), bounds)


def plain(tokenizer: Tokenizer) -> Tokenizer:
    """The tokenizer with no padding or truncation."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def extended(tokenizer: Tokenizer, corpus: Corpus) -> Tokenizer:
    """BERT's tokenizer with the corpus's commonest other words, and one marker in place of two."""
    known = tokenizer.get_vocab()
    counts: Counter[str] = Counter()
    for spelling, times in zip(corpus.spellings, corpus.words.bincount().tolist(), strict=True):
        word = spelling.strip("\"'().,:;!?")
        if len(word) > 2 and word.isascii() and word.isalpha() and word not in known:
            counts[word] += times
    pieces = [piece for piece in sorted(known, key=known.get) if not piece.startswith("[unused")]
    pieces += [word for word, _ in counts.most_common(NEW_WORDS)]
    spec = json.loads(tokenizer.to_str())
    vocabulary = spec["model"]["vocab"] = {piece: number for number, piece in enumerate(pieces)}
    for added in spec["added_tokens"]:
        added["id"] = vocabulary[added["content"]]
    result = Tokenizer.from_str(json.dumps(spec))
    result.post_processor = processors.TemplateProcessing(
        "[CLS] $A", special_tokens=[("[CLS]", vocabulary["[CLS]"])]
    )
    return result


def draw_spans(corpus: Corpus, pieces: Pieces) -> Tensor:
    """The first and the end word of each sample: texts, crops, sentences and short phrases."""
    texts = len(corpus.bounds) - 1
    closes = _tensor([spelling[-1] in ".?!" for spelling in corpus.spellings])[corpus.words]
    sentences = torch.cat((corpus.bounds, closes.nonzero()[:, 0] + 1)).unique()

    def pick(size: int, share: float) -> Tensor:
        return torch.randint(size, (int(share * texts),), device=DEVICE)

    def cut(starts: Tensor, ends: Tensor, budget: Tensor | int = LONGEST) -> Tensor:
        text_ends = corpus.bounds[torch.searchsorted(corpus.bounds, starts, right=True)]
        fits = torch.searchsorted(pieces.offsets, pieces.offsets[starts] + budget, right=True) - 1
        return torch.stack((starts, ends.minimum(text_ends).minimum(fits)), 1)

    crops = sentences[pick(len(sentences) - 1, CROPS_A_TEXT)]
    single = pick(len(sentences) - 1, SENTENCES_A_TEXT)
    phrases = pick(len(corpus.words), PHRASES_A_TEXT)
    kinds = (
        cut(corpus.bounds[:-1], corpus.bounds[1:]),
        cut(crops, crops + LONGEST, _tensor(CROPS)[pick(len(CROPS), CROPS_A_TEXT)]),
        cut(sentences[single], sentences[single + 1]),
        cut(phrases, phrases + 1 + pick(5, PHRASES_A_TEXT)),
    )
    spans = torch.cat(kinds)
    keys = (spans[:, 0] * (len(corpus.words) + 1) + spans[:, 1]).unique()
    spans = torch.stack((keys // (len(corpus.words) + 1), keys % (len(corpus.words) + 1)), 1)
    return spans[pieces.offsets[spans].diff()[:, 0] > 0]


def _tensor(numbers: list[int] | tuple[int, ...]) -> Tensor:
    return torch.from_numpy(np.array(numbers, np.int64)).to(DEVICE)


def _bounds(lengths: Tensor) -> Tensor:
    return torch.cat((lengths.new_zeros(1), lengths.cumsum(0)))


def _ranges(starts: Tensor, lengths: Tensor) -> Tensor:
    shifts = (starts - _bounds(lengths)[:-1]).repeat_interleave(lengths)
    return shifts + torch.arange(len(shifts), device=DEVICE)
