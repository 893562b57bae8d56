import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

PURPORT = [sys.executable, "-m", "purport"]


def test_help_lists_the_commands_in_the_order_of_use(run):
    listed = re.findall(r"^  (\w+)", run("--help").stdout.partition("Commands:")[2], re.MULTILINE)
    assert listed[:3] == ["cluster", "show", "statements"] and listed[-1] == "example"
    assert listed[-2:] == ["serve", "example"]


@pytest.mark.parametrize("command", ["--version", "example"], ids=["buffered", "long"])
def test_a_closed_pipe_ends_it_quietly(command, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        result = subprocess.run([*PURPORT, command], stdout=pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output_is_one_message():
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run([*PURPORT, "example"], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert result.stderr.decode().splitlines() == [
        "Error: The disk is full. Free some space, or write elsewhere."
    ]


def test_ctrl_c_ends_it_quietly():
    with subprocess.Popen(
        [*PURPORT, "cluster", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # More than a pipe holds, so the command is reading by the time that this returns.
        process.stdin.write(b"one more line\n" * 20_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors) == (130, b"Stopped.\n")
