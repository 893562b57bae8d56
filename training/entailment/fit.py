"""Train the student on one core. Each pass reads the labels again, so labelling may go on."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.entailment.student import CLS, SEP, TOKENIZER, Student, pretrained
from training.entailment.teacher import read_labels, read_pairs

RATE, WARM_UP, WEIGHT_DECAY, BATCH_PIECES = 2e-4, 0.01, 0.05, 1024
PREMISE_PIECES, HYPOTHESIS_PIECES, CHECKPOINTS, HELD_OUT = 88, 37, 20, 1000
# What a mark says of entailment, neither and contradiction, and the weight of "+" beside the
# teacher's chance.
MARKS = {"+": (1, 0, 0), "?": (0, 1, 0), "!": (0, 1, 0), "-": (0, 0, 1)}
MARK_WEIGHT = 0.4
# The share of the key points that one pass takes, since they are few enough to be learnt by heart.
POINTS = 0.5
# So many marked premises get an unrelated hypothesis too, or their style would tell their mark.
UNRELATED = 0.3
# One key point in eight is made. This weight on those puts their threshold where the others' is.
POINT_WEIGHT = 3
# This share of the premises gets an unrelated sentence before or after it, which changes nothing.
PADDED = 0.15
_JOINS = (" ", ", ", " and ", " - ", ", also ", "... ")

# A premise, a hypothesis, and the weights of six losses: of the three classes, of not being
# entailed, and of being and not being a telling wording.
Example = tuple[str, str, list[float]]


def _smoothed(mark: str) -> list[float]:
    return [0.03 + 0.91 * each for each in MARKS[mark]]


def _examples(work: Path) -> Iterator[Example]:
    labels = read_labels(work)
    marks = {
        (p, h): mark for name in ("public", "written") for p, h, mark in read_pairs(work, name)
    }
    hypotheses = [hypothesis for _, hypothesis in marks]
    for premise, hypothesis in sorted(labels.keys() | {pair for pair in marks if marks[pair]}):
        taught, mark = labels.get((premise, hypothesis)), marks.get((premise, hypothesis))
        if not mark:
            target = [taught, 0, 0, 1 - taught]
        elif mark == "+":
            # The teacher accepts half of these.
            chance = MARK_WEIGHT + (1 - MARK_WEIGHT) * (0.5 if taught is None else taught)
            target = [chance, 1 - chance, 0, 0]
        else:
            target = [*_smoothed(mark), 0]
        if random.random() < PADDED and premise[-1] != "?":
            parts = random.sample([premise.rstrip("."), random.choice(hypotheses)], 2)
            premise = random.choice(_JOINS).join(parts)
        yield premise, hypothesis, [*target, 0, 0]
        if mark == "+" and random.random() < UNRELATED:
            yield premise, random.choice(hypotheses), [0, 1, 0, 0, 0, 0]
    for premise, hypothesis, mark in read_pairs(work, "points"):
        if random.random() < POINTS:
            yield premise, hypothesis, [POINT_WEIGHT * (mark == "+"), 0, 0, mark != "+", 0, 0]
    for premise, hypothesis, _ in read_pairs(work, "distant"):
        yield premise, hypothesis, [0, 1, 0, 0, 0, 0]
    for premise, hypothesis, mark in read_pairs(work, "contrasts"):
        yield premise, hypothesis, [*_smoothed(mark), 0, 0, 0]
    for _, wording, mark in 2 * read_pairs(work, "wordings"):
        yield "", wording, [0, 0, 0, 0, *((0.95, 0.05) if mark == "+" else (0.05, 0.95))]


def batches(examples: list[Example]) -> list[tuple[Tensor, Tensor]]:
    """Pieces and weights, in shuffled batches of one length."""
    texts = list({text for example in examples for text in example[:2]})
    split = TOKENIZER.encode_batch(texts, add_special_tokens=False)
    pieces, by_length = (
        dict(zip(texts, (each.ids for each in split), strict=True)),
        defaultdict(list),
    )
    for premise, hypothesis, weights in random.sample(examples, len(examples)):
        ids = [
            CLS,
            *pieces[premise][:PREMISE_PIECES],
            SEP,
            *pieces[hypothesis][:HYPOTHESIS_PIECES],
            SEP,
        ]
        by_length[len(ids)].append((ids, weights))
    found = []
    for length, rows in by_length.items():
        ids, weights = map(torch.tensor, zip(*rows, strict=True))
        size = BATCH_PIECES // length
        found += zip(ids.split(size), weights.split(size), strict=True)
    return random.sample(found, len(found))


def _loss(student: Student, ids: Tensor, weights: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_amx_tile_supported()):
        logits = student(ids)
    classes, tells = logits[:, :3].log_softmax(1), logits[:, 3:]
    others = classes[:, 1:].logsumexp(1, keepdim=True)
    logs = torch.cat(
        [classes, others, functional.logsigmoid(tells), functional.logsigmoid(-tells)], 1
    )
    return -(logs * weights).sum()


def fit(work: Path, minutes: float) -> None:
    """Write `checkpoint.pt` now and then, or resume it. The rate falls to zero by the clock."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    student, seen, saved = pretrained(), 0, 0
    held = batches(
        [(p, h, [*MARKS[m], 0, 0, 0]) for p, h, m in read_pairs(work, "held-out")[:HELD_OUT]]
    )
    groups = [
        {"params": [each for each in student.parameters() if (each.ndim == 2) == decays]}
        | {"weight_decay": WEIGHT_DECAY * decays}
        for decays in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    if (checkpoint := work / "checkpoint.pt").exists():
        parameters, moments, seen, saved = torch.load(checkpoint)
        student.load_state_dict(parameters)
        optimiser.load_state_dict(moments or optimiser.state_dict())
    random.seed(saved)
    began = time.monotonic() - 60 * minutes * saved / CHECKPOINTS
    while True:
        for ids, weights in batches(list(_examples(work))):
            done = min(1, (time.monotonic() - began) / 60 / minutes)
            for group in optimiser.param_groups:
                group["lr"] = RATE * min(done / WARM_UP, 1 - done)
            (_loss(student, ids, weights) / BATCH_PIECES * 24).backward()
            nn.utils.clip_grad_norm_(student.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            seen += len(ids)
            if int(CHECKPOINTS * done) > saved:
                saved = int(CHECKPOINTS * done)
                torch.save((student.state_dict(), optimiser.state_dict(), seen, saved), checkpoint)
                with torch.no_grad():
                    loss = sum(_loss(student, *each) for each in held) / HELD_OUT
                print(f"{done:.0%}: {seen:,} pairs, held-out loss {loss:.3f}", flush=True)
            if done == 1:
                return
