"""Turn the vectors of a text's pieces into one, as the model's own files direct.

The files are those of sentence-transformers. No step uses BLAS, whose rounding would depend on
the size of the batch.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from purport._runtime.arrays import Floats, unit
from purport.encoder.failures import UnsuitableError
from purport.encoder.sources import settings

Step = Callable[[Floats], Floats]


def _weighted_mean(states: Floats) -> Floats:
    weights = np.arange(1, states.shape[1] + 1, dtype=np.float32)
    return (states * weights[:, None]).sum(axis=1) / weights.sum()


# Each mode's flag in older files, and its work. Several flags are joined in this order.
MODES: dict[str, tuple[str, Step]] = {
    "cls": ("cls_token", lambda states: states[:, 0]),
    "max": ("max_tokens", lambda states: states.max(axis=1)),
    "mean": ("mean_tokens", lambda states: states.mean(axis=1)),
    "mean_sqrt_len_tokens": (
        "mean_sqrt_len_tokens",
        lambda states: states.sum(axis=1) / states.shape[1] ** 0.5,
    ),
    "weightedmean": ("weightedmean_tokens", _weighted_mean),
    "lasttoken": ("lasttoken", lambda states: states[:, -1]),
}

ACTIVATIONS: dict[str, Step] = {
    "Identity": lambda vectors: vectors,
    "Tanh": np.tanh,
    "ReLU": lambda vectors: np.maximum(vectors, 0),
}


@dataclass(frozen=True)
class Pooling:
    """The ways to pool, whose results are joined, and the steps that follow."""

    modes: tuple[str, ...] = ("mean",)
    steps: tuple[Step, ...] = ()
    weights: tuple[Path, ...] = ()

    def __call__(self, states: Floats) -> Floats:
        """From [texts, pieces, width], with no padding, to [texts, dimensions]."""
        vectors = np.concatenate([MODES[mode][1](states) for mode in self.modes], axis=1)
        for step in self.steps:
            vectors = step(vectors)
        return vectors


def read_pooling(model: Path) -> Pooling:
    """The pooling that a model declares; the mean, as in sentence-transformers, if it has none."""
    modes = Pooling.modes
    steps: list[Step] = []
    weights: list[Path] = []
    modules = settings(model / "modules.json")
    if not modules and (model / "1_Pooling").is_dir():
        modules = [{"type": "Pooling", "path": "1_Pooling"}]
    for module in modules:
        kind, folder = module["type"].rpartition(".")[2], model / module["path"]
        if kind == "Pooling":
            modes = _modes(folder)
        elif kind == "Dense":
            weights.append(folder / "model.safetensors")
            steps.append(_dense(weights[-1], settings(folder / "config.json")))
        elif kind == "Normalize":
            steps.append(unit)
        elif kind not in ("Transformer", "Dropout"):
            raise UnsuitableError(f"its {kind} module is not supported")
    return Pooling(modes, tuple(steps), tuple(weights))


def _modes(folder: Path) -> tuple[str, ...]:
    config = json.loads((folder / "config.json").read_bytes())
    flagged = [mode for mode, (flag, _) in MODES.items() if config.get(f"pooling_mode_{flag}")]
    named = config.get("pooling_mode") or flagged or "mean"
    modes = (named,) if isinstance(named, str) else tuple(named)
    if strange := set(modes) - set(MODES):
        raise UnsuitableError(f"pooling by {min(strange)} is not supported")
    return modes


def _dense(path: Path, config: dict[str, str]) -> Step:
    from purport.encoder.conversion import open_tensors

    with open_tensors(path) as file:
        names = file.keys()
        tensors = {name: file.get_tensor(name).astype(np.float32) for name in names}
    weight, bias = tensors["linear.weight"], tensors.get("linear.bias", np.float32(0))
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in ACTIVATIONS:
        raise UnsuitableError(f"its {activation} activation is not supported")
    return lambda vectors: ACTIVATIONS[activation](np.einsum("ni,oi->no", vectors, weight) + bias)
