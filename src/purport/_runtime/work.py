"""Where batches of long work run, what is kept of them, and who hears of their progress."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from purport._runtime.progress import Progress, silent

if TYPE_CHECKING:
    from purport._runtime.checkpoint import Checkpoint

Batch = TypeVar("Batch")
Result = TypeVar("Result")

Runner = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
"""Gives a function's result for each batch, in order, as `map` does."""


@dataclass(frozen=True)
class Work:
    """Runs batches: in this process unless given another runner, and once only if checkpointed."""

    progress: Progress = silent
    runner: Runner = map
    checkpoint: "Checkpoint | None" = None

    def map(
        self, stage: str, function: Callable[[Batch], Result], batches: Sequence[Batch]
    ) -> Iterator[Result]:
        """The results of a pure function, in order. It is module-level, or a partial of one.

        The function and each batch may be sent to another machine, so they hold only what is
        needed. A result is made of arrays, plain values and the package's dataclasses.
        """
        if self.checkpoint is None:
            return self._reported(stage, self.runner(function, batches), 0, len(batches))
        return self._resumed(self.checkpoint, stage, function, batches)

    def once(self, stage: str, compute: Callable[[], Result]) -> Result:
        """The result of a step that runs in this process, or of the same step in an earlier run."""
        if self.checkpoint is None:
            return compute()
        from purport._runtime.serialise import pack

        kept = self.checkpoint.begin(stage)
        if kept:
            return kept[0]
        result = compute()
        kept.append(pack(result))
        return result

    def _resumed(
        self,
        checkpoint: "Checkpoint",
        stage: str,
        function: Callable[[Batch], Result],
        batches: Sequence[Batch],
    ) -> Iterator[Result]:
        from purport._runtime.serialise import packed_result, unpack

        kept = checkpoint.begin(stage)
        yield from kept
        if rest := batches[len(kept) :]:
            results = self.runner(partial(packed_result, function), rest)
            for packed in self._reported(stage, results, len(kept), len(batches)):
                kept.append(packed)
                yield unpack(packed)

    def _reported(self, stage: str, results: Iterator[Any], done: int, total: int) -> Iterator[Any]:
        self.progress(stage, done, total)
        for count, result in enumerate(results, done + 1):
            yield result
            self.progress(stage, count, total)


QUIET = Work()

JOB: ContextVar[ExitStack | None] = ContextVar("job", default=None)
"""Inside `one_job`, what holds the checkpoints open."""


@contextmanager
def one_job() -> Iterator[None]:
    """Keep checkpoints until the whole block succeeds, as when a result is still to be written."""
    with ExitStack() as stack:
        stack.callback(JOB.reset, JOB.set(stack))
        yield
