"""What the teacher's and the student's training share: the device, the clock and checkpoints."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

WARM_UP = 0.04  # the share of training over which the learning rate rises
CHECKPOINT_SECONDS = 120


def on_device(values: np.ndarray | list) -> torch.Tensor:
    return torch.as_tensor(np.asarray(values, np.int64)).to(DEVICE)


def save_whole(value: object, path: Path) -> None:
    """Save so that an interrupted run leaves no half of a file."""
    partial = path.with_suffix(".partial")
    torch.save(value, partial)
    partial.replace(path)


@dataclass(frozen=True)
class Budget:
    """Training ends at whichever limit comes first."""

    steps: int
    seconds: float


def schedule(
    budget: Budget, model: torch.nn.Module, optimisers: list[torch.optim.Optimizer], path: Path
) -> Iterator[tuple[int, float]]:
    """Each step and the share of the budget spent, with the learning rates set to match.

    Saves the model and optimisers at `path` now and then, and goes on from there if it exists.
    """
    groups = [(group, group["lr"]) for each in optimisers for group in each.param_groups]
    parts, step, spent = [model, *optimisers], 0, 0.0
    if path.exists():
        step, spent, states = torch.load(path, map_location=DEVICE)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
        current = [group for each in optimisers for group in each.param_groups]
        groups = [(group, peak) for group, (_, peak) in zip(current, groups, strict=True)]
    began, saved = time.monotonic() - spent, spent
    while (progress := max(step / budget.steps, spent / budget.seconds)) < 1:
        for group, peak in groups:
            group["lr"] = peak * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        yield step, progress
        step, spent = step + 1, time.monotonic() - began
        if spent - saved > CHECKPOINT_SECONDS:
            save_whole((step, spent, [part.state_dict() for part in parts]), path)
            saved = spent
    print(f"{step} steps in {spent:.0f} s")
