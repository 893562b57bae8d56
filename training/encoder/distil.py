"""Label the text with the teacher, then fit the word vectors and the encoder to those labels."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.functional import normalize
from torch.optim import Optimizer
from transformers import AutoModel, AutoTokenizer

from training.encoder.batches import Batch, batches
from training.encoder.device import DEVICE, HALF
from training.encoder.spans import Corpus, draw_spans, extended, plain
from training.encoder.student import DIMENSIONS, Student, pruned
from training.encoder.teacher import Teacher, principal_axes
from training.encoder.texts import read_lines
from training.muon import Muon

# The usual rates at these sizes, not tuned. The pieces' table is already good.
LAYER_RATE, PIECE_RATE, WORD_RATE = 1e-3, 4e-4, 3e-3
WARM_UP, WEIGHT_DECAY = 0.03, 0.03
# The loss on who is near whom in a batch: its weight beside the cosine's, and its sharpness.
NEIGHBOUR_WEIGHT, TEMPERATURE = 0.5, 0.07
# The commonest pieces are left out of half the sums, since stop words will be in use.
STOP_PIECES = 120
# The share of the time for fitting that goes to the word vectors.
WORD_SHARE = 0.07


def distil(
    work: Path, start: str, teachers: list[str], label_seconds: float, seconds: float, rows: int
) -> None:
    """Write the float weights and `tokenizer.json` to `work/checkpoint`, within about `seconds`."""
    end = time.monotonic() + seconds
    torch.manual_seed(0)
    files = [work / "public.txt", work / "lemmas.txt", *sorted(work.glob("generated-*.txt"))]
    corpus = Corpus.of(list(dict.fromkeys(line for file in files for line in read_lines(file))))
    _say(f"{len(corpus.bounds) - 1:,} texts of {len(corpus.words):,} words")
    old = plain(AutoTokenizer.from_pretrained(start).backend_tokenizer)
    new = extended(old, corpus)
    numbers = new.get_vocab()
    vocabulary = sorted(numbers, key=numbers.get)
    corpus = corpus.with_swaps(
        [piece for piece in vocabulary if piece.isascii() and piece.isalpha()]
    )
    old_pieces, pieces = corpus.pieces(old), corpus.pieces(new)
    spans = draw_spans(corpus, old_pieces)
    spans = spans[torch.randperm(len(spans), device=DEVICE)]
    _say(f"{len(spans):,} samples of {old_pieces.offsets[spans].diff().sum():,} pieces")

    teacher = Teacher(teachers)
    labels = teacher.label(corpus, spans, label_seconds)
    mean, axes = principal_axes(labels[:500_000], DIMENSIONS)

    def reduced(vectors: Tensor) -> Tensor:
        return torch.cat([normalize((part - mean) @ axes) for part in vectors.split(500_000)])

    targets = reduced(labels)
    _say(f"{len(targets):,} samples labelled")
    source = batches(pieces.ids, pieces.offsets[spans[: len(targets)]], numbers["[CLS]"], rows)
    checkpoint = work / "checkpoint"
    checkpoint.mkdir(exist_ok=True)
    new.save(str(checkpoint / "tokenizer.json"), pretty=False)

    table = nn.Parameter(
        reduced(teacher.encode([piece.removeprefix("##") for piece in vocabulary]))
    )
    counts = pieces.ids.bincount(minlength=len(vocabulary))
    _fit_words(table, counts, source, targets, WORD_SHARE * (end - time.monotonic()))
    save_file({"words": table.detach().half()}, checkpoint / "words.safetensors")

    bert = AutoModel.from_pretrained(start, dtype=torch.float32).to(DEVICE)
    student = pruned(bert, old, new, _sample(old, old_pieces.ids, rows))
    _fit_student(student, source, targets, end - time.monotonic(), checkpoint)


def _sample(tokenizer: Tokenizer, ids: Tensor, rows: int) -> Tensor:
    """Random runs of the text, between BERT's markers."""
    starts = torch.randint(len(ids) - 32, (rows, 1), device=DEVICE)
    sample = ids[starts + torch.arange(32, device=DEVICE)]
    sample[:, 0], sample[:, -1] = tokenizer.encode("").ids
    return sample


def _fit_words(
    table: nn.Parameter, counts: Tensor, source: Iterator[Batch], targets: Tensor, seconds: float
) -> None:
    """Make the sum of a sample's rows point as the teacher's vector does."""
    # Start from smooth inverse frequency (Arora, Liang and Ma).
    table.data *= 1e-3 / (1e-3 + counts[:, None] / counts.sum())
    stop = counts >= counts.topk(STOP_PIECES).values[-1]

    def vectors(batch: Batch) -> Tensor:
        without = torch.rand(len(batch.ids), 1, device=DEVICE) < 0.5
        kept = (batch.places > 0) & ~(stop[batch.ids] & without)
        # The faint remainder gives a direction to a sample of stop words alone.
        weights = (kept + 0.02 * (batch.places > 0))[..., None]
        return batch.means(functional.embedding(batch.ids, table) * weights)

    _fit([_adam([table], WORD_RATE)], vectors, source, targets, seconds, lambda: None)


def _fit_student(
    student: Student, source: Iterator[Batch], targets: Tensor, seconds: float, checkpoint: Path
) -> None:
    def vectors(batch: Batch) -> Tensor:
        with torch.autocast(DEVICE, HALF, enabled=DEVICE == "cuda"):
            # The projection is linear, and pooling after it moves less memory.
            features = student.project(student(batch.ids, batch.places, batch.mask()))
        return batch.means(features)

    def save() -> None:
        weights = {name: tensor.half() for name, tensor in student.state_dict().items()}
        save_file(weights, checkpoint / "encoder.safetensors")

    layers = list(student.layers.parameters())
    optimisers = [
        _adam([student.pieces.weight, student.places.weight], PIECE_RATE),
        _adam(
            [each for each in layers if each.ndim == 1] + [*student.project.parameters()],
            LAYER_RATE,
        ),
        Muon([each for each in layers if each.ndim == 2], LAYER_RATE, WEIGHT_DECAY, HALF),
    ]
    _fit(optimisers, vectors, source, targets, seconds, save)


def _adam(parameters: list[Tensor], rate: float) -> Optimizer:
    return torch.optim.Adam(parameters, rate, betas=(0.9, 0.98), fused=True)


def _fit(
    optimisers: list[Optimizer],
    vectors: Callable[[Batch], Tensor],
    source: Iterator[Batch],
    targets: Tensor,
    seconds: float,
    save: Callable[[], None],
) -> None:
    """Train for this long, with rates that rise and then fall to zero by the clock."""
    groups = [optimiser.param_groups[0] for optimiser in optimisers]
    rates = [group["lr"] for group in groups]
    parameters = [each for group in groups for each in group["params"]]
    began, tenths = time.monotonic(), 0
    for step, batch in enumerate(source):
        done = min(1, (time.monotonic() - began) / max(seconds, 1))
        for group, rate in zip(groups, rates, strict=True):
            group["lr"] = rate * min(done / WARM_UP, (step + 1) / 100, 1 - done)
        cosine, neighbours = _losses(normalize(vectors(batch)), targets[batch.samples])
        (1 - cosine + NEIGHBOUR_WEIGHT * neighbours).backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        if int(10 * done) > tenths:
            tenths = int(10 * done)
            _say(f"step {step:,}: cosine {cosine:.4f}, neighbours' divergence {neighbours:.4f}")
            save()
        if done == 1:
            return


def _losses(vectors: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """The mean cosine with the targets, and how far each sample's neighbours are from theirs."""
    itself = torch.eye(len(vectors), device=DEVICE) * -1e4
    ours, theirs = (
        torch.addmm(itself, each, each.T, alpha=1 / TEMPERATURE).log_softmax(1)
        for each in (vectors, targets)
    )
    divergence = functional.kl_div(ours, theirs, reduction="batchmean", log_target=True)
    return (vectors * targets).sum(1).mean(), divergence


def _say(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, flush=True)
