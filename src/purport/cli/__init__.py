"""The command line: parse, call, show. Commands import the library only when they run."""

import errno
import gc
import os
import sys

from purport.errors import PurportError

# Exit codes. The first and last are those that Typer gives for the same causes.
OUTPUT_CLOSED = 1
BAD_INPUT = 2
INTERRUPTED = 130
# Imports and words make millions of objects and hardly a cycle, so the collector runs seldom.
OBJECTS_BETWEEN_COLLECTIONS = 200_000
# glibc maps each large array afresh, and so clears its pages again, until a block this large has
# been freed. From then on it reuses them (mallopt(3), M_MMAP_THRESHOLD). Elsewhere it is harmless.
REUSED_BYTES = 30 << 20


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    bytes(REUSED_BYTES)
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _drop_output()
        sys.exit(OUTPUT_CLOSED)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        _drop_output()
        print("Error: The disk is full. Free some space, or write elsewhere.", file=sys.stderr)
        sys.exit(BAD_INPUT)


def _run() -> None:
    # Imported here, so that Ctrl-C is quiet from the first moment.
    command = "".join(sys.argv[1:2])
    if command == "cluster":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its other threads would only spin.
    from purport.cli.application import application
    from purport.cli.output import note

    # A document may hold any character, whatever the terminal can show.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        application(command)(prog_name="purport")
    except PurportError as error:
        note(" ".join([f"Error: {error}", *getattr(error, "__notes__", ())]))
        sys.exit(BAD_INPUT)
    finally:
        gc.freeze()  # or Python would go through them all once more as it exits
        sys.stdout.flush()


def _drop_output() -> None:
    """Python flushes standard output again as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
