"""Train the role labeller from the public data. Run it again to go on after an interruption."""

import argparse
import math
from dataclasses import fields
from pathlib import Path

import torch

from purport.roles.labeller import label_with
from purport.roles.network import WEIGHTS, Network
from purport.text import from_words
from training.roles import corpus, teacher, vocabulary
from training.roles.distil import distil
from training.roles.export import export
from training.roles.gold import read_gold, score
from training.roles.schedule import DEVICE, Budget, save_whole
from training.roles.student import Shape


def gather_text(options: argparse.Namespace, path: Path) -> None:
    partial = path.with_suffix(".partial.npz")
    corpus.save(corpus.gather(options.data, options.seed), partial)
    partial.replace(path)


def train_teacher(options: argparse.Namespace, path: Path) -> None:
    model = teacher.Teacher(options.teacher).to(DEVICE)
    budget = Budget(options.teacher_steps, options.teacher_seconds)
    teacher.train(model, options.data, budget, path.with_suffix(".checkpoint"), options.seed)
    save_whole(model.state_dict(), path)


def label_text(options: argparse.Namespace, path: Path) -> None:
    model = teacher.Teacher(options.teacher).to(DEVICE)
    model.load_state_dict(torch.load(options.work / FILES["teacher"], map_location=DEVICE))
    rows = read_gold(options.data, "ewt-dev")
    dev = from_words([row["words"] for row in rows])
    found = teacher.label(model, dev).frames(dev)
    print(f"teacher F1 on ewt-dev: {score(rows, dev, found).figures()[2]:.2f}")
    text = corpus.load(options.work / FILES["text"])
    labels = teacher.label(model, text)
    print(f"labelled {len(text.form):,} tokens, with {len(labels.predicate):,} frames")
    save_whole((vars(labels), vars(vocabulary.choose(model, text))), path)


def train_student(options: argparse.Namespace, path: Path) -> None:
    labels, words = torch.load(options.work / FILES["labels"], map_location=DEVICE)
    student = distil(
        corpus.load(options.work / FILES["text"]),
        teacher.Labels(**labels),
        vocabulary.Vocabulary(**words),
        Shape(**{field.name: getattr(options, field.name) for field in fields(Shape)}),
        Budget(options.student_steps, options.student_seconds),
        path.with_suffix(".checkpoint"),
        options.seed,
    )
    save_whole(student, path)


STAGES = {
    "text": gather_text,
    "teacher": train_teacher,
    "labels": label_text,
    "student": train_student,
}
FILES = {
    "text": "text.npz",
    "teacher": "teacher.pt",
    "labels": "labels.pt",
    "student": "student.pt",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.roles", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds roles/ and full/")
    parser.add_argument("work", type=Path, help="a folder for each stage's result")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--until", choices=STAGES, help="stop after this stage")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--teacher", default="FacebookAI/roberta-base", help="a name or a folder")
    for stage, steps in (("teacher", 2200), ("student", 30_000)):
        parser.add_argument(f"--{stage}-steps", type=int, default=steps)
        parser.add_argument(f"--{stage}-seconds", type=float, default=math.inf)
    for field in fields(Shape):
        parser.add_argument(f"--{field.name}", type=int, default=field.default)
    options = parser.parse_args()

    torch.set_float32_matmul_precision("high")
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape of batch
    options.work.mkdir(parents=True, exist_ok=True)
    for name, stage in STAGES.items():
        if not (options.work / FILES[name]).exists():
            torch.manual_seed(options.seed)
            stage(options, options.work / FILES[name])
        if name == options.until:
            return
    identity = export(torch.load(options.work / FILES["student"]), options.out)
    rows = read_gold(options.data, "ewt-dev")
    dev = from_words([row["words"] for row in rows])
    found = label_with(Network(options.out), dev)
    print(f"student F1 on ewt-dev: {score(rows, dev, found).figures()[2]:.2f}")
    print(f'Set LABELLER = "{identity}" in purport/roles/labeller.py.')


if __name__ == "__main__":
    main()
