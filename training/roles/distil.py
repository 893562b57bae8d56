"""Teach the student the teacher's scores."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, pad

from purport._runtime.arrays import bounds_of, ranges, segment_ids
from purport.roles.features import UNKNOWN_WORD, table_rows
from purport.roles.spans import FURTHER, NEAREST, SIDES, TAGS
from purport.text import Tokens
from training.muon import Muon
from training.roles.schedule import DEVICE, Budget, on_device, schedule
from training.roles.student import Shape, Student, Vectors
from training.roles.teacher import Labels
from training.roles.vocabulary import Vocabulary

BATCH_TOKENS = 24_576
RATE, WEIGHT_DECAY = 3e-3, 0.05
VECTOR_DROPOUT = 0.05
# A word is hidden with chance RARE / (RARE + its count), so that unknown words are learned too.
RARE = 2
# The shares of sentences that the student reads as written, and in each other case.
CASES = {str: 0.82, str.lower: 0.09, str.upper: 0.06, str.capitalize: 0.03}
# The loss on roles is mostly at an argument's two ends, where the labeller reads them.
END_WEIGHT, INNER_WEIGHT = 0.6, 0.1


def _batches(tokens: Tokens, labels: Labels, seed: int) -> Iterator[tuple[int, Tensor, Tensor]]:
    """Without end: a length, the starts of sentences that long, and their predicates.

    A predicate is its sentence in the batch, its position, and its first row of scores.
    """
    rng, length = np.random.default_rng(seed), np.diff(tokens.sentences)
    sentence, verb, first = labels.layout(tokens)
    verbs = bounds_of(np.bincount(sentence, minlength=len(length)))
    while True:
        order = rng.permutation(len(length))
        order = order[np.argsort(length[order].astype(np.int16), kind="stable")]
        bounds = bounds_of(np.diff(verbs)[order])
        chosen = ranges(verbs[order], verbs[order + 1])
        starts = on_device(tokens.sentences[order])
        predicates = on_device([segment_ids(bounds), verb[chosen], first[chosen]])
        cuts, edges = [], bounds_of(np.bincount(length))
        for size in np.unique(length).tolist():
            count = -(-(edges[size + 1] - edges[size]) * size // BATCH_TOKENS)
            at = np.linspace(edges[size], edges[size + 1], count + 1).astype(int).tolist()
            cuts += [(size, *pair) for pair in pairwise(at)]
        for size, a, b in rng.permutation(cuts).tolist():
            if bounds[a] < bounds[b]:
                batch = predicates[:, bounds[a] : bounds[b]].clone()
                batch[0] -= a
                yield size, starts[a:b], batch


def _surprise(scores: Tensor, chances: Tensor) -> Tensor:
    return -(scores.log_softmax(-1) * chances).sum(-1)


def _walk_loss(scores: Tensor, taught: Tensor, real: Tensor) -> Tensor:
    tags = taught[..., :TAGS].softmax(-1) * real[..., None]
    inside = tags[..., NEAREST] + tags[..., FURTHER]
    furthest = (inside - pad(tags[1:, :, FURTHER], (0, 0, 0, 1))).clamp(min=0)
    weight = END_WEIGHT * (tags[..., NEAREST] + furthest) + INNER_WEIGHT * inside
    roles = _surprise(scores[..., TAGS:], taught[..., TAGS:].softmax(-1))
    return (_surprise(scores[..., :TAGS], tags) + weight * roles).sum()


def distil(
    tokens: Tokens,
    labels: Labels,
    words: Vocabulary,
    shape: Shape,
    budget: Budget,
    checkpoint: Path,
    seed: int,
) -> dict:
    """Train a student, and return all that export needs."""
    keys = words.keys.cpu().numpy().view(np.uint64)
    rows = on_device([table_rows(list(map(case, tokens.forms)), keys) for case in CASES])
    case_bounds = torch.tensor(list(CASES.values()), device=DEVICE).cumsum(0)[:-1]
    hidden = pad(RARE / (RARE + words.counts), (UNKNOWN_WORD + 1, 0))
    form = on_device(tokens.form)

    student, vectors = Student(shape), Vectors(words.meanings, words.counts, shape.vector)
    model = nn.ModuleList([student, vectors]).to(DEVICE)
    matrices = [weights for weights in student.parameters() if weights.ndim == 2]
    others = [weights for weights in student.parameters() if weights.ndim < 2]
    optimisers = [
        Muon(matrices, RATE, WEIGHT_DECAY),
        torch.optim.AdamW(
            [*others, *vectors.parameters()],
            RATE,
            (0.9, 0.99),
            weight_decay=WEIGHT_DECAY,
            fused=True,
        ),
    ]
    recent = torch.zeros((), device=DEVICE)
    steps = schedule(budget, model, optimisers, checkpoint)
    for (step, progress), (size, starts, predicates) in zip(
        steps, _batches(tokens, labels, seed), strict=False
    ):
        sentence, verb, first = predicates
        place = torch.arange(size, device=DEVICE)[:, None]
        token = starts + place
        row = rows[
            torch.bucketize(torch.rand(len(starts), device=DEVICE), case_bounds), form[token]
        ]
        word = row[..., 0]
        word.masked_fill_(torch.rand(word.shape, device=DEVICE) < hidden[word], UNKNOWN_WORD)
        read = dropout(embedding(row, vectors()).sum(2), VECTOR_DROPOUT)

        walks = [verb + side * (place + 1) for side in SIDES]
        within = [walk.clamp(0, size - 1) for walk in walks]
        kinds, scores = student(read, sentence, verb, within)
        loss = _surprise(kinds, labels.kinds[token.flatten()].float().softmax(-1)).sum()
        for found, walk, at in zip(scores, walks, within, strict=True):
            loss = loss + _walk_loss(found, labels.scores[first + at].float(), walk == at)
        loss = loss / BATCH_TOKENS
        model.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        for optimiser in optimisers:
            optimiser.step()
        recent.lerp_(loss.detach(), 0.005)
        if step % 2000 == 0:
            print(f"student step {step}, {progress:.0%}: loss {recent.item():.4f}")
    return {
        "shape": asdict(shape),
        "weights": {name: weights.cpu().clone() for name, weights in student.state_dict().items()},
        "vectors": vectors().detach().half().cpu(),
        "keys": words.keys.cpu(),
    }
