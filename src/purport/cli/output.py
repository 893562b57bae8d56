"""Results go to standard output, progress and notes to standard error. Text stays text."""

import json
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from purport._runtime.progress import DOWNLOADING, Progress
from purport._runtime.work import one_job

# Work that ends sooner shows no progress, which would only flicker.
QUIET_SECONDS = 1.0
# Away from a terminal, progress is a line now and then.
LOG_SECONDS = 10.0


def terminal_width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def say(line: str = "", *, fit: bool = False, bold: bool = False) -> None:
    """Print one line of a result. With `fit`, it is cut to the width of the terminal."""
    from purport.files import printable

    indent = line[: len(line) - len(line.lstrip(" "))]
    line = indent + printable(line[len(indent) :])
    if fit:
        line = cut(line, terminal_width())
    print(f"\x1b[1m{line}\x1b[0m" if bold and sys.stdout.isatty() else line)


def say_columns(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Each column is as wide as its widest cell. Users' text in a cell stays text."""
    from purport.files import printable

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(indent + "  ".join(padded).rstrip())


def say_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def note(message: str) -> None:
    from purport.files import printable

    print(printable(message), file=sys.stderr)


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """A callback that shows long work: a bar on a terminal, and otherwise an occasional line."""
    with ExitStack() as stack:
        shown = time.monotonic()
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
            if stage.startswith(DOWNLOADING):
                note(f"{stage}...")
            if not sys.stderr.isatty():
                if now - shown > LOG_SECONDS and done < total:
                    note(f"{stage}: {done / total:.0%}, {left}" if left else f"{stage}...")
                    shown = now
            elif now - shown > QUIET_SECONDS:
                bar = bar or stack.enter_context(_bar())
                bar.update(
                    bar.task_ids[0], description=stage, completed=done, total=total, left=left
                )

        yield report


@contextmanager
def resumable() -> Iterator[None]:
    """Keep a long run's work until the command has succeeded, and say so after Ctrl-C."""
    try:
        with one_job():
            yield
    except KeyboardInterrupt as stop:
        note(" ".join(["Stopped.", *getattr(stop, "__notes__", ())]))
        raise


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
