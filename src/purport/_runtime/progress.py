"""How long work reports to its caller. The caller may raise from the callback to stop it."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

from purport.errors import InputError

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the steps done and the steps in all."""
DOWNLOADING = "Downloading"
"""How a stage starts that fetches a model. It is reported once, with the size."""

# Work that ends sooner shows no progress, which would only flicker.
QUIET_SECONDS = 1.0
# Away from a terminal, progress is a line now and then.
LOG_SECONDS = 10.0


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""


def reporting(progress: Progress | bool | None) -> AbstractContextManager[Progress]:
    """The callback for a public function's `progress`."""
    if progress is True:
        return progress_shown(every_stage=True)
    if progress and not callable(progress):
        raise InputError("`progress` is True, or a function of (stage, done, total).")
    return nullcontext(progress or silent)


@contextmanager
def progress_shown(every_stage: bool = False) -> Iterator[Progress]:
    """A callback that shows long work: a bar on a terminal, and otherwise an occasional line."""
    with ExitStack() as stack:
        shown, told = time.monotonic(), set()
        bar = None
        began, first, last = shown, 0, (0, 0)

        def report(stage: str, done: int, total: int) -> None:
            nonlocal bar, began, first, last, shown
            now = time.monotonic()
            # A long run keeps one count through all its stages, and may resume part-way.
            if total != last[1] or done < last[0] or not done:
                began, first = now, done
            last = (done, total)
            left = _left((now - began) * (total - done) / (done - first)) if done > first else ""
            if stage.startswith(DOWNLOADING) or (every_stage and stage not in told):
                told.add(stage)
                print(f"{stage}...", file=sys.stderr)
            if not sys.stderr.isatty():
                if now - shown > LOG_SECONDS and done < total:
                    line = f"{stage}: {done / total:.0%}, {left}" if left else f"{stage}..."
                    print(line, file=sys.stderr)
                    shown = now
            elif now - shown > QUIET_SECONDS:
                bar = bar or stack.enter_context(_bar())
                bar.update(
                    bar.task_ids[0], description=stage, completed=done, total=total, left=left
                )

        yield report


def _left(seconds: float) -> str:
    return f"{seconds:.0f} s left" if seconds < 100 else f"{seconds / 60:.0f} min left"


def _bar() -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn(),
        "{task.description}",
        progress.BarColumn(),
        "{task.fields[left]}",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", left="")
    return bar
