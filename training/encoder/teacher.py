"""The vectors to imitate: two mean-pooled sentence models side by side."""

import time

import torch
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from training.encoder.device import DEVICE, HALF
from training.encoder.spans import LONGEST, Corpus, plain

# The weight of each model. The second is weaker, but its errors are not the first one's.
WEIGHTS = (1.0, 0.7)
BATCH_PIECES = 65536 if DEVICE == "cuda" else 2048
# Spans labelled between looks at the clock.
ROUND = 500_000


class Teacher:
    def __init__(self, names: list[str]) -> None:
        self.models = [AutoModel.from_pretrained(name, dtype=HALF).to(DEVICE) for name in names]
        self.tokenizers = [
            plain(AutoTokenizer.from_pretrained(name).backend_tokenizer) for name in names
        ]

    def encode(self, texts: list[str]) -> Tensor:
        corpus = Corpus.of(texts)
        return self.label(corpus, torch.stack((corpus.bounds[:-1], corpus.bounds[1:]), 1))

    def label(self, corpus: Corpus, spans: Tensor, seconds: float = torch.inf) -> Tensor:
        """A unit vector for each span, or for as many of the first ones as the time allows."""
        end = time.monotonic() + seconds
        split = [corpus.pieces(tokenizer) for tokenizer in self.tokenizers]
        rounds = []
        for part in spans.split(ROUND):
            sides = [
                WEIGHTS[side] * self._vectors(side, pieces.ids, pieces.offsets[part])
                for side, pieces in enumerate(split)
            ]
            rounds.append(normalize(torch.cat(sides, 1)).half())
            if time.monotonic() > end:
                break
        return torch.cat(rounds)

    @torch.no_grad()
    def _vectors(self, side: int, ids: Tensor, spans: Tensor) -> Tensor:
        model = self.models[side]
        first, last = self.tokenizers[side].encode("").ids
        lengths = spans.diff()[:, 0].clamp(max=LONGEST)
        vectors = torch.empty(len(spans), model.config.hidden_size, device=DEVICE)
        for length in lengths.unique().tolist():
            for rows in (lengths == length).nonzero()[:, 0].split(BATCH_PIECES // (length + 2)):
                batch = ids.new_full((len(rows), length + 2), first)
                batch[:, 1:-1] = ids[spans[rows, :1] + torch.arange(length, device=DEVICE)]
                batch[:, -1] = last
                vectors[rows] = normalize(model(batch).last_hidden_state.float().mean(1))
        return vectors


def principal_axes(vectors: Tensor, dimensions: int) -> tuple[Tensor, Tensor]:
    """The mean of the vectors, and the directions in which they vary most."""
    mean = vectors.float().mean(0)
    centred = vectors.float() - mean
    axes = torch.linalg.eigh((centred.T @ centred).cpu()).eigenvectors
    return mean, axes.flip(1)[:, :dimensions].to(DEVICE)
