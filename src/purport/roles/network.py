"""The trained network, run by ONNX Runtime. `training/roles` makes its files."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from purport._runtime import onnx_session
from purport._runtime.arrays import Floats, Ints
from purport.errors import ModelError
from purport.roles.features import table_rows
from purport.roles.spans import BEYOND, SCORES, SIDES, TAGS, softmax

WEIGHTS = Path(__file__).parents[1] / "data" / "roles"

# A walk ends once it is this likely to have passed the last argument. Most end within a few words,
# which halves the work and costs no F1 on ewt-dev.
STOP_PROBABILITY = 0.6


def _stride(done: int) -> int:
    """Words to read before asking again which walks have ended: more as fewer are left."""
    return 2 + done // 10


class Network:
    """An encoder that reads each sentence once, and a walker for each side of a verb."""

    def __init__(self, folder: Path) -> None:
        try:
            self._vocabulary = np.load(folder / "vocabulary.npy")
            self._table = np.load(folder / "vectors.npy")
            graphs = [(folder / f"{n}.onnx").read_bytes() for n in ("encoder", "left", "right")]
        except OSError as error:
            raise ModelError(
                f"The role labeller's weights cannot be read ({error}). Reinstall purport."
            ) from error
        self._encoder, *walkers = map(onnx_session.session, graphs)
        self._walkers = dict(zip(SIDES, walkers, strict=True))

    def vectors(self, forms: Sequence[str]) -> Ints:
        """Each form's vector, in bytes with zero at 128."""
        total = np.full((len(forms), self._table.shape[1]), 128, np.int16)
        for rows in table_rows(forms, self._vocabulary).T:
            total += self._table.take(rows, axis=0)
        return total.clip(0, 255).astype(np.uint8)

    def encode(self, vectors: Ints) -> list[np.ndarray]:
        """Read sentences of one length, given as [word, sentence, vector].

        Gives each word's kind and state, and for each predicate among them the start of its walks.
        """
        return self._encoder.run(None, {"vectors": vectors})

    def walk(
        self, side: int, states: Floats, starts: Floats, at: Ints, step: Ints, room: Ints
    ) -> tuple[Floats, Ints]:
        """Walk from `states[at]` by `step`, for at most `room` words.

        Gives the scores, and each word's row among them as `find_arguments` takes it.
        """
        width = states.shape[1]
        start = starts[:, SIDES.index(side)]
        verb, (hidden, cell) = start[:, :width], np.split(start[None, :, width:], 2, axis=2)
        scores = [np.zeros((0, SCORES), np.float32)]
        rows = np.full((room.max(initial=0), len(at)), -1, np.int32)
        walking = going = np.flatnonzero(room)
        done = count = 0
        while len(walking):
            left = room[walking]
            steps = np.arange(done + 1, min(done + _stride(done), left.max()) + 1)[:, None]
            passed = np.add(at[walking], np.minimum(steps, left) * step[walking])
            feed = {
                "words": states.take(passed, axis=0),
                "verb": verb[walking],
                "hidden": hidden.take(going, axis=1),
                "cell": cell.take(going, axis=1),
            }
            found, hidden, cell = self._walkers[side].run(None, feed)
            scores.append(found.reshape(-1, SCORES))
            new = np.arange(count, count + len(scores[-1])).reshape(len(steps), -1)
            rows[done : done + len(steps), walking] = np.where(steps <= left, new, -1)
            done, count = done + len(steps), count + new.size
            beyond = softmax(found[-1, :, :TAGS].T.copy())[BEYOND]
            going = np.flatnonzero((left > done) & (beyond < STOP_PROBABILITY))
            walking = walking[going]
        return np.concatenate(scores), rows[:done]


@cache
def load(folder: Path = WEIGHTS) -> Network:
    """The network in this folder, loaded once."""
    return Network(folder)
