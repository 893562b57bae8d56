"""Sample training text from a small Llama-style model, thousands of answers at a time."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForCausalLM, AutoTokenizer

from training.encoder.device import DEVICE, HALF
from training.encoder.prompts import Prompt, prompts
from training.encoder.texts import as_lines, read_lines

# Tokens less likely than this share of the likeliest are never drawn: varied, yet still English.
LEAST_LIKELY = 0.02
LONGEST_PROMPT = 40
# Short answers are cheaper by the token; a few long ones teach the encoder its later positions.
ANSWER_TOKENS = (48, 64, 48, 64, 104)


class Writer:
    """The model's forward pass with a fixed cache. `transformers` copies its own at each token."""

    def __init__(self, name: str, batch: int) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=HALF).to(DEVICE)
        config = self.model.config
        self.groups, self.width = config.num_key_value_heads, config.head_dim
        length = LONGEST_PROMPT + max(ANSWER_TOKENS)
        shape = (config.num_hidden_layers, 2, batch, self.groups, length, self.width)
        self.cache = torch.empty(shape, dtype=HALF, device=DEVICE)
        self.cos, self.sin = self.model.model.rotary_emb(
            self.cache, torch.arange(length, device=DEVICE)[None]
        )
        self.markers = torch.tensor(list(self.tokenizer.get_added_tokens_decoder()), device=DEVICE)

    @torch.inference_mode()
    def answer(self, prompt_ids: list[list[int]], tokens: int) -> list[str]:
        """Continue prompts that all have one length."""
        ids, seen, drawn = torch.tensor(prompt_ids, device=DEVICE), 0, []
        for _ in range(tokens):
            odds = self.logits(ids, seen).index_fill_(1, self.markers, -torch.inf).softmax(-1)
            odds.masked_fill_(odds < LEAST_LIKELY * odds.amax(-1, keepdim=True), 0)
            seen += ids.shape[1]
            waits = torch.empty_like(odds).exponential_().clamp_(min=1e-9)
            ids = odds.div_(waits).argmax(-1, keepdim=True)
            drawn.append(ids)
        return self.tokenizer.decode_batch(torch.cat(drawn, 1).tolist())

    def logits(self, ids: Tensor, seen: int) -> Tensor:
        """Scores for the token after `ids`: a whole prompt, or one token after `seen` others."""
        batch, count = ids.shape
        new = slice(seen, seen + count)
        states = self.model.model.embed_tokens(ids)
        for layer, (keys, values) in zip(self.model.model.layers, self.cache, strict=True):
            attention = layer.self_attn
            normal = _norm(layer.input_layernorm, states)
            query, key, value = (
                project(normal).view(batch, count, -1, self.width).transpose(1, 2)
                for project in (attention.q_proj, attention.k_proj, attention.v_proj)
            )
            keys[:, :, new], values[:, :, new] = self._rotate(key, new), value
            query, past = (
                self._rotate(query, new),
                (keys[:, :, : new.stop], values[:, :, : new.stop]),
            )
            if seen:  # The heads that share a key act as so many queries of one head.
                query = query.reshape(batch, self.groups, -1, self.width)
                mixed = functional.scaled_dot_product_attention(query, *past)
            else:
                mixed = functional.scaled_dot_product_attention(
                    query, *past, is_causal=True, enable_gqa=True
                ).transpose(1, 2)
            states = states + attention.o_proj(mixed.reshape(batch, count, -1))
            states = states + layer.mlp(_norm(layer.post_attention_layernorm, states))
        return self.model.lm_head(_norm(self.model.model.norm, states[:, -1]))

    def _rotate(self, heads: Tensor, places: slice) -> Tensor:
        first, second = heads.chunk(2, -1)
        turned = torch.cat((-second, first), -1)
        return torch.addcmul(heads * self.cos[0, places], turned, self.sin[0, places])


def _norm(layer: torch.nn.Module, states: Tensor) -> Tensor:
    return functional.rms_norm(states, layer.weight.shape, layer.weight, layer.variance_epsilon)


def _batches(
    writer: Writer, source: Iterator[Prompt], size: int
) -> Iterator[list[tuple[Prompt, list[int]]]]:
    """Prompts with their tokens, in batches of one length."""
    waiting = defaultdict(list)
    while True:
        drawn = list(islice(source, size))
        encodings = writer.tokenizer.encode_batch_fast(list(map(str, drawn)))
        for prompt, encoding in zip(drawn, encodings, strict=True):
            if 0 < (length := len(encoding)) <= LONGEST_PROMPT:
                waiting[length].append((prompt, encoding.ids))
                if len(waiting[length]) == size:
                    yield waiting.pop(length)


def generate(work: Path, writer: str, start: str, seconds: float, batch: int, seed: int) -> None:
    """Write `generated-SEED.txt` for this long, on subjects drawn from `start`'s vocabulary."""
    end = time.monotonic() + seconds
    torch.manual_seed(seed)
    chance = random.Random(seed)
    pieces = AutoTokenizer.from_pretrained(start).get_vocab()
    words = [piece for piece in sorted(pieces, key=pieces.get) if len(piece) > 2]
    vocabulary = [word for word in words if word.isascii() and word.isalpha()]
    lemmas, passages = read_lines(work / "lemmas.txt"), read_lines(work / "public.txt")
    model = Writer(writer, batch)
    with (work / f"generated-{seed}.txt").open("w", encoding="utf-8") as file:
        for group in _batches(model, prompts(vocabulary, lemmas, passages, chance), batch):
            answers = model.answer([ids for _, ids in group], chance.choice(ANSWER_TOKENS))
            for (prompt, _), answer in zip(group, answers, strict=True):
                file.write(as_lines(prompt.texts(answer, chance)))
            file.flush()
            if time.monotonic() > end:
                break
