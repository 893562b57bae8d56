"""The cross-encoder: the first layers of MiniLM, on the bundled encoder's table of pieces.

Its input is "[CLS] premise [SEP] hypothesis [SEP]". The table is not trained, so it can be shared.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from training.encoder.student import HEAD_WIDTH, POSITIONS, WIDTH

ENCODER = Path(__file__).parents[2] / "src" / "purport" / "data" / "encoder"
START = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, HEADS, INNER = 4, 12, 1536
TOKENIZER = Tokenizer.from_file(str(ENCODER / "tokenizer.json"))
CLS, SEP = map(TOKENIZER.token_to_id, ("[CLS]", "[SEP]"))


def shared_table() -> tuple[np.ndarray, np.ndarray]:
    """The encoder's int8 row for each piece, and a column of their scales."""
    rows, scales, *_ = onnx.load(ENCODER / "model.onnx").graph.initializer
    return onnx.numpy_helper.to_array(rows), onnx.numpy_helper.to_array(scales)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.expand, self.reduce = nn.Linear(WIDTH, INNER), nn.Linear(INNER, WIDTH)
        self.after_mix, self.after_reduce = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def forward(self, states: Tensor) -> Tensor:
        heads = self.attend(states).unflatten(2, (3, HEADS, HEAD_WIDTH))
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        mixed = (query * HEAD_WIDTH**-0.5 @ key.mT).softmax(3) @ value
        states = self.after_mix(states + self.mix(mixed.transpose(1, 2).flatten(2)))
        return self.after_reduce(states + self.reduce(functional.gelu(self.expand(states))))


class Student(nn.Module):
    """Gives the logits of entailment, neither and contradiction, and that of a telling wording."""

    def __init__(self) -> None:
        super().__init__()
        self.table = torch.tensor(np.multiply(*shared_table()))
        self.places = nn.Parameter(torch.zeros(POSITIONS, WIDTH))
        self.sides = nn.Parameter(torch.zeros(2, WIDTH))
        # Added to a piece as far as the other side has one like it.
        self.matched = nn.Parameter(torch.randn(WIDTH) * 0.02)
        self.norm = nn.LayerNorm(WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.hidden, self.output = nn.Linear(3 * WIDTH, WIDTH), nn.Linear(WIDTH, 4)

    def forward(self, ids: Tensor) -> Tensor:
        side, pieces = (ids == SEP).cumsum(1) - (ids == SEP).long(), self.table[ids]
        units, across = functional.normalize(pieces, dim=2), side[..., None] != side[:, None]
        likeness = (units @ units.mT * across).amax(2, keepdim=True)
        states = pieces + self.places[: ids.shape[1]] + self.sides[side] + likeness * self.matched
        states = self.norm(states).to(likeness.dtype)
        for layer in self.layers:
            states = layer(states)
        shares = functional.normalize(torch.stack([1.0 - side, 1.0 * side], 1), p=1, dim=2)
        premise, hypothesis = (shares @ states).unbind(1)
        both = torch.cat([hypothesis, premise * hypothesis * 4, (premise - hypothesis).abs()], 1)
        return self.output(functional.gelu(self.hidden(both))).float()


def pretrained() -> Student:
    bert, student = load_file(hf_hub_download(START, "model.safetensors")), Student()
    sources = {"norm": ["embeddings.LayerNorm"]}
    parts = {
        "attend": [f"attention.self.{name}" for name in ("query", "key", "value")],
        "mix": ["attention.output.dense"],
        "after_mix": ["attention.output.LayerNorm"],
        "expand": ["intermediate.dense"],
        "reduce": ["output.dense"],
        "after_reduce": ["output.LayerNorm"],
    }
    for at in range(LAYERS):
        for ours, theirs in parts.items():
            sources[f"layers.{at}.{ours}"] = [f"encoder.layer.{at}.{each}" for each in theirs]
    weights = {
        f"{ours}.{kind}": torch.cat([bert[f"{each}.{kind}"] for each in theirs])
        for ours, theirs in sources.items()
        for kind in ("weight", "bias")
    }
    weights["places"] = bert["embeddings.position_embeddings.weight"][:POSITIONS]
    weights["sides"] = bert["embeddings.token_type_embeddings.weight"]
    student.load_state_dict(weights, strict=False)
    return student
