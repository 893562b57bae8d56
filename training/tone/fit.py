"""Train the network that `purport.sentiment` runs. Needs torch."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

TOKEN_UNITS = 48
HIDDEN_UNITS = 96
EPOCHS = 8
BATCH = 128
RATE = 4e-3
DECAY = 0.05
DROPOUT = 0.1
# Unit vectors have small entries, which would learn slowly beside the flags.
SCALE = 6
# To take a complaint for a plain fact costs this many times as much as another error.
MISSED_COMPLAINT = 2


class Head(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.words = nn.Linear(dimensions + 2, TOKEN_UNITS)
        self.flags = nn.Linear(3, TOKEN_UNITS, bias=False)
        self.hidden = nn.Linear(dimensions + 2 * TOKEN_UNITS, HIDDEN_UNITS)
        self.output = nn.Linear(HIDDEN_UNITS, 2)
        self.drop = nn.Dropout(DROPOUT)
        self.word_scale = torch.tensor([SCALE / 2] * dimensions + [4.0 * SCALE] * 2)
        self.hidden_scale = torch.tensor([float(SCALE)] * dimensions + [1.0] * 2 * TOKEN_UNITS)

    def forward(self, vectors, words, word, flags, lengths):
        tokens = (self.words(words * self.word_scale)[word] + self.flags(flags)).relu()
        total, most = (torch.segment_reduce(tokens, how, lengths=lengths) for how in ("sum", "max"))
        joined = torch.cat([vectors, total / lengths[:, None] ** 0.5, most], 1) * self.hidden_scale
        return self.output(self.drop(self.hidden(self.drop(joined)).relu()))

    def arrays(self) -> dict[str, np.ndarray]:
        tensors = {
            "words": (self.words.weight * self.word_scale).T,
            "flags": self.flags.weight.T,
            "token_bias": self.words.bias,
            "hidden": (self.hidden.weight * self.hidden_scale).T,
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }
        return {name: each.detach().numpy().astype(np.float16) for name, each in tensors.items()}


def _inputs(examples: dict, rows: np.ndarray) -> list[torch.Tensor]:
    first, last = examples["bounds"][rows], examples["bounds"][rows + 1]
    token = np.concatenate([np.arange(a, b) for a, b in zip(first, last, strict=True)])
    used, word = np.unique(examples["word"][token], return_inverse=True)
    arrays = (examples["vectors"][rows], examples["words"][used], word, examples["flags"][token])
    return [torch.from_numpy(each) for each in (*arrays, last - first)]


def _report(head: Head, examples: dict, rows: np.ndarray) -> None:
    """Each source's balanced accuracy on its clear examples: of which tone, and of whether."""
    with torch.no_grad():
        found = head.eval()(*_inputs(examples, rows)).numpy() > 0
    targets, source = examples["targets"][rows], examples["source"][rows]
    for name in np.unique(source):
        figures = []
        for target, said in zip(targets[source == name].T, found[source == name].T, strict=True):
            right = [each for each in (said[target > 0.9], ~said[target < 0.1]) if len(each)]
            figures.append(f"{np.mean([each.mean() for each in right]):.3f}" if right else "-")
        print(name, *figures, end="; ")
    print(flush=True)


def fit(work: Path, out: Path) -> None:
    torch.manual_seed(0)
    rng, examples = np.random.default_rng(0), dict(np.load(work / "examples.npz"))
    train = np.repeat(np.arange(len(examples["text"])), examples["repeats"])
    positive, has_tone = examples["targets"].T
    costs = np.isfinite(examples["targets"]).astype(np.float32)
    costs[(positive < 0.5) & (has_tone > 0.5), 1] = MISSED_COMPLAINT
    head = Head(examples["vectors"].shape[1])
    optimiser = torch.optim.AdamW(head.parameters(), RATE, weight_decay=DECAY)
    steps = len(train) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=EPOCHS * steps)
    for _ in range(EPOCHS):
        for rows in np.array_split(rng.permutation(train), steps):
            targets = torch.from_numpy(examples["targets"][rows])
            loss = nn.functional.binary_cross_entropy_with_logits(
                head(*_inputs(examples, rows)), targets.nan_to_num(), torch.from_numpy(costs[rows])
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    _report(head, examples, np.flatnonzero(examples["repeats"] == 0))
    out.mkdir(parents=True, exist_ok=True)
    lexicon = {name: examples[name] for name in ("lexicon", "valence")}
    np.savez_compressed(out / "head.npz", **head.arrays(), **lexicon)
