"""Label the pairs with the teacher. Needs torch and transformers, and resumes where it stopped.

Only its chance of entailment is kept: it learnt from SNLI to call other subjects contradictions.
"""

import json
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
from torch.nn import functional

TEACHER = "cross-encoder/nli-deberta-v3-xsmall"
PIECES, BATCH_PIECES, HEAD_WIDTH = 80, 512, 64
# Pairs between two checkpoints.
BLOCK = 4096


class Int8Linear(nn.Module):
    """Has a scale for each token, since one scale for a batch ruins DeBERTa."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias, linear.bias = linear.bias, None
        self.product = quantize_dynamic(
            nn.Sequential(linear), {nn.Linear: per_channel_dynamic_qconfig}
        )

    def forward(self, states: Tensor) -> Tensor:
        scales = states.abs().amax(-1, keepdim=True)
        return torch.addcmul(self.bias, self.product(states / scales), scales)


def _layer(layer: nn.Module, states: Tensor, keys: Tensor, queries: Tensor, at: Tensor) -> Tensor:
    """Disentangled attention (He et al. 2021), with only the batch's relative positions."""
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
        self.model = AutoModelForSequenceClassification.from_pretrained(TEACHER)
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
        """Of entailment, for each pair."""
        sides = map(list, zip(*pairs, strict=True))
        pieces = self.tokenizer(*sides, truncation=True, max_length=PIECES).input_ids
        by_length, found = defaultdict(list), torch.zeros(len(pairs), 3)
        for at, ids in enumerate(pieces):
            by_length[len(ids)].append(at)
        for length, own in by_length.items():
            for rows in torch.tensor(own).split(BATCH_PIECES // length):
                found[rows] = self._logits(torch.tensor([pieces[at] for at in rows]))
        return found.softmax(1)[:, self.model.config.label2id["entailment"]]

    def _logits(self, ids: Tensor) -> Tensor:
        states, length = self.model.deberta.embeddings(ids), ids.shape[1]
        places, middle = torch.arange(length), self.model.config.position_buckets
        near = slice(middle - length + 1, middle + length)
        at = places[:, None] - places + length - 1
        for layer, keys, queries in self.layers:
            states = _layer(layer, states, keys[near], queries[near], at)
        return self.model.classifier(self.model.pooler(states))


def read_pairs(work: Path, name: str) -> list[list[str]]:
    return list(map(json.loads, (work / "pairs" / f"{name}.jsonl").read_text().splitlines()))


def read_labels(work: Path) -> dict[tuple[str, str], float]:
    lines = (line for path in work.glob("labels-*") for line in path.read_text().splitlines())
    return {(premise, hypothesis): own for premise, hypothesis, own in map(json.loads, lines)}


@torch.no_grad()
def label(work: Path, name: str) -> None:
    """Label one file of pairs, on one core."""
    torch.set_num_threads(1)
    teacher, done = Teacher(), read_labels(work)
    pairs = (
        (premise, hypothesis) for premise, hypothesis, mark in read_pairs(work, name) if mark in "+"
    )
    due = [pair for pair in pairs if pair not in done]
    for start in range(0, len(due), BLOCK):
        block = due[start : start + BLOCK]
        rows = zip(block, teacher.chances(block).tolist(), strict=True)
        with (work / f"labels-{name}.jsonl").open("a") as file:
            file.write("".join(json.dumps([*pair, own]) + "\n" for pair, own in rows))
        print(start + len(block), "of", len(due), flush=True)
