"""Results go to standard output, progress and notes to standard error. Text stays text."""

import json
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from purport.progress import Progress

# Work that ends sooner shows no progress, which would only flicker.
QUIET_SECONDS = 1.0
# Away from a terminal, progress is a line now and then.
LOG_SECONDS = 10.0


def say(line: str = "", *, fit: bool = False, bold: bool = False) -> None:
    """Print one line of a result. With `fit`, it is cut to the width of the terminal."""
    from purport.files import printable

    indent = line[: len(line) - len(line.lstrip(" "))]
    line = indent + printable(line[len(indent) :])
    width = shutil.get_terminal_size((100, 24)).columns
    if fit and len(line) > width:
        line = line[: width - 3] + "..."
    print(f"\x1b[1m{line}\x1b[0m" if bold and sys.stdout.isatty() else line)


def say_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def note(message: str) -> None:
    from purport.files import printable

    print(printable(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """A callback that shows long work: a bar on a terminal, and otherwise an occasional line."""
    with ExitStack() as stack:
        shown = time.monotonic()
        bar = None
        current = ("", shown)

        def report(stage: str, done: int, total: int) -> None:
            nonlocal bar, current, shown
            now = time.monotonic()
            if stage != current[0]:
                current = (stage, now)
            left = f"{(now - current[1]) * (total - done) / done:.0f} s left" if done else ""
            if not sys.stderr.isatty():
                if now - shown > LOG_SECONDS and done < total:
                    note(f"{stage}: {done:,} of {total:,}, {left}" if done else f"{stage}...")
                    shown = now
            elif now - shown > QUIET_SECONDS:
                bar = bar or stack.enter_context(_bar())
                bar.update(
                    bar.task_ids[0], description=stage, completed=done, total=total, left=left
                )

        yield report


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
