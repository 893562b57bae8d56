"""Where batches of long work run, and who hears of their progress."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from purport.progress import Progress, silent

Batch = TypeVar("Batch")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Work:
    """Runs batches in this process, one after another."""

    progress: Progress = silent

    def map(
        self, stage: str, function: Callable[[Batch], Result], batches: Sequence[Batch]
    ) -> Iterator[Result]:
        """The results of a pure function, in order. It is module-level, or a partial of one."""
        self.progress(stage, 0, len(batches))
        for done, batch in enumerate(batches, 1):
            yield function(batch)
            self.progress(stage, done, len(batches))


QUIET = Work()
