"""Fine-tune a pretrained RoBERTa on PropBank, and label text with it.

It reads a sentence once for its words' kinds, and once more for each verb, which is marked.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer

from purport._runtime.arrays import Ints, bounds_of
from purport.roles import POS, ROLES, Frames
from purport.roles import spans as tag
from purport.text import Tokens, from_words
from training.roles.corpus import HeldOut, training_rows
from training.roles.schedule import DEVICE, Budget, on_device, schedule

WORD_PIECES = 5  # a longer word is cut short
LONGEST = 100  # words in a training sentence, so that its pieces fit the model
TRAINING_PIECES = 6144
LABELLING_PIECES = 98_304
RATE, HEAD_RATE = 7e-5, 5e-4
LOWER_CASE_SHARE = 0.1
# The frame files' examples cover rare verbs but are labelled less evenly, so training ends without.
EXAMPLES_UNTIL = 0.55

_IGNORED = -100
_NO_VERB = -1
_KINDS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_AUXILIARIES = ("be.", "have.", "do.", "get.")


class Teacher(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.body = AutoModel.from_pretrained(name, add_pooling_layer=False, dtype=torch.float32)
        width = self.body.config.hidden_size
        # Added to a piece: no verb is marked, or it is before, in or after the verb.
        self.marks = nn.Parameter(
            torch.randn(4, width) * torch.tensor([[0], [0.02], [0.1], [0.02]])
        )
        self.head = nn.Sequential(
            nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, tag.SCORES + len(POS))
        )

    def pieces(self, forms: list[str]) -> Ints:
        """Each form's pieces, padded with -1."""
        spaced = [" " + form.replace("’", "'") for form in forms]
        found = self.tokenizer(spaced, add_special_tokens=False)["input_ids"]
        return np.array([(ids + [-1] * WORD_PIECES)[:WORD_PIECES] for ids in found])

    def forward(self, pieces: Tensor, verb: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of tags and roles, and of kinds, for [sentence, word, piece]."""
        count, words, _ = pieces.shape
        real = (pieces >= 0).flatten(1)
        place = real.cumsum(1)
        total = place[:, -1:]
        side = 2 + (torch.arange(words, device=DEVICE) - verb[:, None]).sign()
        side = (side * (verb[:, None] != _NO_VERB)).repeat_interleave(WORD_PIECES, 1)

        size = -(-(int(total.max()) + 2) // 8) * 8
        ids = torch.full((count, size), self.tokenizer.pad_token_id, device=DEVICE)
        marks = torch.zeros_like(ids).scatter_(1, place * real, side * real)
        marks[:, 0] = 0
        ids.scatter_(1, place * real, pieces.flatten(1))
        ids.scatter_(1, total + 1, self.tokenizer.sep_token_id)
        ids[:, 0] = self.tokenizer.cls_token_id
        marked = nn.functional.one_hot(marks, len(self.marks)).to(self.marks.dtype) @ self.marks
        states = self.body(
            inputs_embeds=self.body.get_input_embeddings()(ids) + marked,
            attention_mask=torch.arange(size, device=DEVICE) <= total + 1,
        ).last_hidden_state

        rows = torch.arange(count, device=DEVICE)
        states = states[rows[:, None], place[:, ::WORD_PIECES]]
        at_verb = states[rows, verb] * (verb != _NO_VERB)[:, None]
        scores = self.head(torch.cat([states, at_verb[:, None].expand_as(states)], 2))
        return scores[..., : tag.SCORES], scores[..., tag.SCORES :]


class _Reader:
    """Batches of a text's sentences, as pieces on the device."""

    def __init__(self, teacher: Teacher, tokens: Tokens) -> None:
        pieces = teacher.pieces(tokens.forms)
        self.length = np.diff(tokens.sentences)
        self.size = np.add.reduceat((pieces >= 0).sum(1)[tokens.form], tokens.sentences[:-1]) + 2
        self.pieces, self.form = on_device(pieces), on_device(tokens.form)
        self.bounds = on_device(tokens.sentences)

    def batches(self, sentence: Ints, items: Ints, pieces: int) -> Iterator[Ints]:
        """The items, each of which reads `sentence[item]`, in groups of like length."""
        items = items[np.argsort(-self.size[sentence[items]], kind="stable")]
        while len(items):
            count = max(pieces // self.size[sentence[items[0]]], 1)
            yield items[:count]
            items = items[count:]

    def read(self, sentence: Ints) -> tuple[Tensor, Tensor]:
        """The sentences' pieces, and which places hold a word."""
        index = on_device(sentence)[:, None]
        token = self.bounds[index] + torch.arange(self.length[sentence].max(), device=DEVICE)
        real = token < self.bounds[index + 1]
        return self.pieces[self.form[token * real]].masked_fill(~real[..., None], -1), real


def _frame_targets(frame: dict, length: int) -> Ints:
    """Each word's tag, role and kind (which a marked sentence leaves open)."""
    verb, targets = frame["predicate"], np.full((LONGEST, 3), _IGNORED)
    args = [arg for arg in frame["args"] if arg[0] in ROLES and not arg[1] <= verb < arg[2]]
    edges = [verb, *(edge for _, start, end in args for edge in (start, end - 1))]
    targets[:length, 0] = tag.BEYOND
    targets[min(edges) : max(edges) + 1, 0] = tag.BETWEEN
    for role, start, end in args:
        targets[start:end, :2] = tag.FURTHER, ROLES.index(role) - 1
        targets[start if start > verb else end - 1, 0] = tag.NEAREST
    targets[verb, 0] = _IGNORED
    return targets


def _examples(row: dict) -> Iterator[tuple[int, Ints]]:
    """The marked verb and the targets of each reading of a labelled sentence."""
    frames, length = row["frames"], len(row["words"])
    if "tags" in row:
        frames = [
            frame
            for frame in frames
            if row["tags"][frame["predicate"]].startswith("VB")
            and (frame["args"] or not frame["roleset"].startswith(_AUXILIARIES))
        ]
        targets = np.full((LONGEST, 3), _IGNORED)
        targets[:length, 2] = [POS.index(_KINDS.get(penn[:2], "x")) for penn in row["tags"]]
        targets[[frame["predicate"] for frame in frames], 2] = tag.PREDICATE
        yield _NO_VERB, targets
    for frame in frames:
        yield frame["predicate"], _frame_targets(frame, length)


def train(teacher: Teacher, data: Path, budget: Budget, checkpoint: Path, seed: int) -> None:
    held, rng = HeldOut(data), np.random.default_rng(seed)
    rows = [
        row
        for name in ("ewt-train", "masc", "frame-examples")
        for row in training_rows(data, name, held)
        if len(row["words"]) <= LONGEST
    ]
    written = [row["words"] for row in rows]
    reader = _Reader(teacher, from_words(written + [[w.lower() for w in ws] for ws in written]))
    examples = [(index, *each) for index, row in enumerate(rows) for each in _examples(row)]
    source, verb, targets = map(np.array, zip(*examples, strict=True))
    tagged = np.array(["tags" in row for row in rows])[source]
    targets = on_device(targets)

    groups = [
        {"params": teacher.body.parameters(), "lr": RATE},
        {"params": [teacher.marks, *teacher.head.parameters()], "lr": HEAD_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    teacher.train()
    batches: list[Ints] = []
    for step, progress in schedule(budget, teacher, [optimiser], checkpoint):
        if not batches:
            sentence = source + len(rows) * (rng.random(len(source)) < LOWER_CASE_SHARE)
            items = rng.permutation(np.flatnonzero(tagged | (progress < EXAMPLES_UNTIL)))
            batches = list(reader.batches(sentence, items, TRAINING_PIECES))
        batch = batches.pop(rng.integers(len(batches)))
        pieces, _ = reader.read(sentence[batch])
        tags, roles, kinds = targets[on_device(batch), : pieces.shape[1]].flatten(0, 1).T
        with torch.autocast("cuda", torch.bfloat16, enabled=DEVICE.type == "cuda"):
            scores, kind = (
                x.flatten(0, 1).float() for x in teacher(pieces, on_device(verb[batch]))
            )
        role_loss = cross_entropy(scores[:, tag.TAGS :], roles, reduction="none")
        loss = (
            cross_entropy(scores[:, : tag.TAGS], tags, reduction="sum")
            + cross_entropy(kind, kinds, reduction="sum")
            # Each argument counts about alike, however long it is.
            + (role_loss * torch.where(tags == tag.NEAREST, 1, 0.2)).sum()
        ) / TRAINING_PIECES
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1)
        optimiser.step()
        if step % 500 == 0:
            print(f"teacher step {step}, {progress:.0%}: loss {loss.item():.4f}")


@dataclass(frozen=True)
class Labels:
    """The teacher's scores for a text."""

    kinds: Tensor  # for each token
    predicate: Tensor  # the tokens that make frames
    scores: Tensor  # for each predicate in turn, a row for each word of its sentence

    def layout(self, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
        """Each predicate's sentence, its position there, and its sentence's first row of scores."""
        predicate = self.predicate.cpu().numpy()
        sentence = np.searchsorted(tokens.sentences, predicate, "right") - 1
        first = bounds_of(np.diff(tokens.sentences)[sentence])[:-1]
        return sentence, predicate - tokens.sentences[sentence], first

    def frames(self, tokens: Tokens) -> Frames:
        sentence, verb, first = self.layout(tokens)
        length, predicate = np.diff(tokens.sentences)[sentence], self.predicate.cpu().numpy()
        scores, found = self.scores.float().cpu().numpy(), []
        for side in tag.SIDES:
            place = verb + side * np.arange(1, length.max(initial=0))[:, None]
            rows = np.where((place >= 0) & (place < length), first + place, -1)
            found.append(tag.find_arguments(scores, rows, predicate, side))
        return tag.to_frames(predicate, found, self.kinds.argmax(1).byte().cpu().numpy())


@torch.no_grad()
def label(teacher: Teacher, tokens: Tokens) -> Labels:
    """Score every word's kind, then every word for each predicate of its sentence."""
    reader = _Reader(teacher, tokens)
    teacher.eval().to(torch.bfloat16 if DEVICE.type == "cuda" else torch.float32)

    def read_all(sentence: Ints, verb: Ints, output: int, width: int) -> Tensor:
        bounds = bounds_of(reader.length[sentence])
        result = torch.empty((bounds[-1], width), dtype=torch.float16, device=DEVICE)
        for batch in reader.batches(sentence, np.arange(len(sentence)), LABELLING_PIECES):
            pieces, real = reader.read(sentence[batch])
            rows = on_device(bounds[batch])[:, None] + torch.arange(real.shape[1], device=DEVICE)
            result[rows[real]] = teacher(pieces, on_device(verb[batch]))[output][real].half()
        return result

    every = np.arange(len(reader.length))
    kinds = read_all(every, np.full_like(every, _NO_VERB), 1, len(POS))
    predicate = (kinds.argmax(1) == tag.PREDICATE).nonzero()[:, 0]
    sentence, verb, _ = Labels(kinds, predicate, kinds[:0]).layout(tokens)
    return Labels(kinds, predicate, read_all(sentence, verb, 0, tag.SCORES))
