"""Label the pairs with the teacher. Needs torch and transformers, and resumes where it stopped.

The teacher's layers are run here, in 8 bits and with only the relative positions that a batch has,
which takes less than half the time of the library's own pass.
"""

import json
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

TEACHER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
CLASSES = ("entailment", "neutral", "contradiction")
PIECES, BATCH_PIECES, HEAD_WIDTH = 80, 2048, 64
# Pairs between two checkpoints.
BLOCK = 4096


class Int8Linear(nn.Module):
    """Has a scale for each token, since one scale for a batch ruins DeBERTa."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.scales, self.bias = linear.weight.abs().amax(1).float() / 127, linear.bias.float()
        self.weight = (linear.weight / self.scales[:, None]).round().to(torch.int8).T.contiguous()

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, 1).float()
        steps = rows.abs().amax(1, keepdim=True) / 127
        product = torch._int_mm((rows / steps).round().to(torch.int8), self.weight)
        result = product * steps * self.scales + self.bias
        return result.to(states.dtype).unflatten(0, states.shape[:2])


@torch.compile(dynamic=True)
def _layer(layer: nn.Module, states: Tensor, keys: Tensor, queries: Tensor, at: Tensor) -> Tensor:
    """Disentangled attention (He et al. 2021), with `keys` and `queries` of relative positions."""
    heads = layer.attention.self
    query, key, value = (
        part(states).unflatten(2, (-1, HEAD_WIDTH)).transpose(1, 2)
        for part in (heads.query_proj, heads.key_proj, heads.value_proj)
    )
    at, scale = at.expand(*query.shape[:2], -1, -1), (3 * HEAD_WIDTH) ** -0.5
    bias = torch.einsum("bhld,rhd->bhlr", query, keys).gather(3, at)
    bias += torch.einsum("bhld,rhd->bhlr", key, queries).gather(3, at.mT).mT
    mixed = functional.scaled_dot_product_attention(query, key, value, bias * scale, scale=scale)
    states = layer.attention.output(mixed.transpose(1, 2).flatten(2), states)
    return layer.output(layer.intermediate(states), states)


class Teacher:
    def __init__(self) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        self.model = AutoModelForSequenceClassification.from_pretrained(
            TEACHER, dtype=torch.bfloat16
        )
        encoder, self.layers = self.model.deberta.encoder, []
        relative = encoder.get_rel_embedding()
        for layer in encoder.layer:
            parts = (layer.attention.self.key_proj, layer.attention.self.query_proj)
            self.layers.append(
                (layer, *(p(relative).unflatten(1, (-1, HEAD_WIDTH)) for p in parts))
            )
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, Int8Linear(module))

    def chances(self, pairs: list[tuple[str, str]]) -> Tensor:
        """Of each of `CLASSES`, for each pair."""
        sides = map(list, zip(*pairs, strict=True))
        pieces = self.tokenizer(*sides, truncation=True, max_length=PIECES).input_ids
        by_length, found = defaultdict(list), torch.zeros(len(pairs), len(CLASSES))
        for at, ids in enumerate(pieces):
            by_length[len(ids)].append(at)
        for length, own in by_length.items():
            for rows in torch.tensor(own).split(BATCH_PIECES // length):
                found[rows] = self._logits(torch.tensor([pieces[at] for at in rows])).float()
        return found.softmax(1)[:, [self.model.config.label2id[name] for name in CLASSES]]

    def _logits(self, ids: Tensor) -> Tensor:
        states, length = self.model.deberta.embeddings(ids), ids.shape[1]
        places, middle = torch.arange(length), self.model.config.position_buckets
        near = slice(middle - length + 1, middle + length)
        at = places[:, None] - places + length - 1
        for layer, keys, queries in self.layers:
            states = _layer(layer, states, keys[near].clone(), queries[near].clone(), at)
        return self.model.classifier(self.model.pooler(states))


def read_pairs(work: Path, name: str) -> list[list[str]]:
    return list(map(json.loads, (work / "pairs" / f"{name}.jsonl").read_text().splitlines()))


def read_labels(work: Path) -> dict[tuple[str, str], list[float]]:
    lines = (line for path in work.glob("labels-*") for line in path.read_text().splitlines())
    return {(premise, hypothesis): own for premise, hypothesis, own in map(json.loads, lines)}


@torch.no_grad()
def label(work: Path, name: str) -> None:
    """Label one file of pairs, on one core."""
    torch.set_num_threads(1)
    teacher, done = Teacher(), read_labels(work)
    due = [(*pair,) for *pair, _ in read_pairs(work, name) if (*pair,) not in done]
    for start in range(0, len(due), BLOCK):
        block = due[start : start + BLOCK]
        rows = zip(block, teacher.chances(block).tolist(), strict=True)
        with (work / f"labels-{name}.jsonl").open("a") as file:
            file.write("".join(json.dumps([*pair, own]) + "\n" for pair, own in rows))
        print(start + len(block), "of", len(due), flush=True)
