"""Time a call or a process, and print a Markdown table."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PURPORT = (sys.executable, "-m", "purport")
# The system gives peak memory in bytes on macOS, and in kilobytes elsewhere.
_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: bytes
    cpu_seconds: float


def seconds(work, *arguments, **options):
    """The wall time of one call."""
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def process(command, **options):
    """Run a command to its end, and give its wall time, its peak memory and what it printed."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=log, **options)
        _, status, usage = os.wait4(child.pid, 0)
        spent = time.perf_counter() - started
        output.seek(0)
        log.seek(0)
        if status:
            raise SystemExit(f"{command} failed:\n{log.read().decode(errors='replace')}")
        cpu = usage.ru_utime + usage.ru_stime
        return Run(spent, usage.ru_maxrss / _PER_MEGABYTE, output.read(), cpu)


def processor():
    """The kind of CPU, and the cores that this process may use."""
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{named[1] if named else platform.processor()}, {cores} cores"


def table(header, rows):
    """Each row is printed as soon as `rows` yields it."""
    _row(header)
    _row(["---"] * len(header))
    for cells in rows:
        _row(cells)
    print(flush=True)


def _row(cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
