"""Lists into the flat arrays that `purport.wordnet.compiled` reads."""

import runpy
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import numpy as np

PACKAGE = Path(__file__).parents[1] / "src" / "purport"

# Run as a file, since importing `purport` would need its run-time dependencies.
encoding = SimpleNamespace(**runpy.run_path(str(PACKAGE / "wordnet" / "encoding.py")))

Arrays = dict[str, np.ndarray]


def flat(rows: list, dtype: type) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), dtype)


def ragged(name: str, rows: list, dtype: type = np.int32) -> Arrays:
    return {
        name: flat(rows, dtype),
        f"{name}_bounds": np.cumsum([0, *map(len, rows)], dtype=np.int32),
    }


def lines(name: str, texts: list[str]) -> Arrays:
    return {
        name: letters([text + "\n" for text in texts]),
        f"{name}_bounds": np.cumsum([0, *(len(text) + 1 for text in texts)], dtype=np.int32),
    }


def letters(texts: list[str]) -> np.ndarray:
    return np.frombuffer("".join(texts).encode("ascii"), np.uint8)
