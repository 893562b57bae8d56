"""The network that ships. Every input to a matrix is bounded, so its scale in bytes is fixed."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh, pad

from purport.roles import POS
from purport.roles.features import UNKNOWN_WORD
from purport.roles.spans import SCORES, SIDES

VECTOR_LIMIT = 2  # word vectors are clipped to this
VERB_WIDTH = 128


@dataclass(frozen=True)
class Shape:
    """The widths. Export adds two units to each but `vector`, making multiples of 16."""

    vector: int = 80
    link: int = 46  # what each LSTM reads
    reader: int = 46  # each direction of the encoder's LSTMs
    layers: int = 2
    walker: int = 62


class Student(nn.Module):
    """Word vectors, a window of three, stacked BiLSTMs, and an LSTM for each side of a verb."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        link, first, both = shape.link, shape.vector + shape.link, 2 * shape.reader
        self.window = nn.Linear(3 * shape.vector, link)
        self.readers = nn.ModuleList(
            nn.LSTM(link, shape.reader, bidirectional=True) for _ in range(shape.layers)
        )
        self.links = nn.ModuleList(
            nn.Linear(first + both * layer, link) for layer in range(1, shape.layers)
        )
        seen = first + both * shape.layers
        self.word = nn.Linear(seen, link + len(POS))
        self.verb = nn.Linear(seen, VERB_WIDTH)
        self.starts = nn.Linear(VERB_WIDTH, len(SIDES) * (link + 2 * shape.walker))
        self.walkers = nn.ModuleList(nn.LSTM(link, shape.walker) for _ in SIDES)
        self.scorers = nn.ModuleList(nn.Linear(shape.walker, SCORES) for _ in SIDES)
        self.shape = shape
        for name, bias in self.named_parameters():
            if "bias_ih" in name:  # start by remembering
                bias.data.chunk(4)[1].fill_(1)

    def encode(self, vectors: Tensor) -> Tensor:
        """All that is known of each word, from [word, sentence, vector]."""
        padded = pad(hardtanh(vectors, -VECTOR_LIMIT, VECTOR_LIMIT), (0, 0, 0, 0, 1, 1))
        read = hardtanh(self.window(torch.cat([padded[:-2], padded[1:-1], padded[2:]], 2)))
        seen = torch.cat([read, padded[1:-1] / VECTOR_LIMIT], 2)
        for layer, reader in enumerate(self.readers):
            read = hardtanh(self.links[layer - 1](seen)) if layer else read
            seen = torch.cat([seen, reader(read)[0]], 2)
        return seen

    def forward(
        self, vectors: Tensor, sentence: Tensor, verb: Tensor, walks: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Scores of kinds, and for each side those of the words at `walks[side][step, verb]`."""
        link, walker, count = self.shape.link, self.shape.walker, vectors.shape[1]
        seen = self.encode(vectors).flatten(0, 1)
        states, kinds = self.word(seen).split([link, len(POS)], 1)
        starts = self.starts(hardtanh(self.verb(seen.index_select(0, verb * count + sentence))))
        scores = []
        for side, start in enumerate(starts.chunk(len(SIDES), 1)):
            shift, hidden, cell = start[None].split([link, walker, walker], 2)
            words = states.index_select(0, (walks[side] * count + sentence).flatten())
            read = hardtanh(words.view(*walks[side].shape, link) + shift)
            walked, _ = self.walkers[side](read, (hardtanh(hidden).contiguous(), cell.contiguous()))
            scores.append(self.scorers[side](walked))
        return kinds, scores


class Vectors(nn.Module):
    """The table of `purport.roles.features`, as it is learned.

    A word's row is a function of the teacher's vector for it, which carries over to words that
    the text lacks. Only common words have a part of their own as well.
    """

    COMMON = 30
    GAIN = 0.2  # so that a step on so wide a layer stays small

    def __init__(self, meanings: Tensor, counts: Tensor, width: int) -> None:
        super().__init__()
        self.meanings, self.common = meanings, (counts >= self.COMMON)[:, None]
        self.spelling = nn.Parameter(torch.randn(UNKNOWN_WORD + 1, width) * 0.05)
        self.own = nn.Parameter(torch.zeros(len(meanings), width))
        self.project = nn.Sequential(
            nn.Linear(meanings.shape[1], 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self) -> Tensor:
        table = torch.cat(
            [self.spelling, self.project(self.meanings * self.GAIN) + self.own * self.common]
        )
        return hardtanh(table, -VECTOR_LIMIT, VECTOR_LIMIT)
