import subprocess
import sys
import threading

import pytest

from purport._runtime.subprocesses import Child, ChildDiedError, ChildTimeoutError
from purport.errors import LimitError
from purport.files.parts import OwnOutputError

MODULE = """
import os, sys, time
from purport.errors import *
from purport.files.parts import OwnOutputError

def run(code, progress=None):
    names = globals() | {"progress": progress}
    exec(code, names)
    return names.get("result")
"""


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Runs code in one child, and gives what the code names `result`."""
    (tmp_path / "child.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    with Child("child:run") as child:

        def call(code, **options):
            return child.call({"code": code}, **options)

        call.child = child
        yield call


@pytest.mark.parametrize(
    "value", [None, {"é\n": [1, 2.5]}, "\ud800", b"", b"\n\0\xff" * 50_000], ids=range(5)
)
def test_results_come_back_whatever_is_printed(call, value):
    assert call(f"print('noise', flush=True); os.write(1, b'more'); result = {value!r}") == value


def test_progress_comes_in_order_and_may_stop_the_child(call):
    steps, code = [], "for n in range(3): progress('Reading', n, 3)"
    call(code, progress=lambda *step: steps.append(step))
    assert steps == [("Reading", n, 3) for n in range(3)]
    with pytest.raises(ZeroDivisionError):
        call(code, progress=lambda *step: 1 / 0)
    assert not call.child.running


@pytest.mark.parametrize("kind", [LimitError, OwnOutputError])
def test_an_error_keeps_its_class_and_attributes(call, kind):
    pid = call("result = os.getpid()")
    with pytest.raises(kind) as caught:
        call(f"error = {kind.__name__}('Too long.'); error.lines = [3]; raise error")
    assert type(caught.value) is kind and str(caught.value) == "Too long."
    assert vars(caught.value) == vars(kind("Too long.")) | {"lines": [3]}
    assert call("result = os.getpid()") == pid


@pytest.mark.parametrize(
    ("code", "limits", "error"),
    [
        ("os._exit(0)", {}, ChildDiedError),
        ("1 / 0", {}, ChildDiedError),
        ("time.sleep(60)", {"seconds": 0.2}, ChildTimeoutError),
        pytest.param(
            "bytearray(1 << 29)",
            {"memory": 1 << 28},
            ChildDiedError,
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits memory."),
        ),
    ],
)
def test_a_child_that_dies_is_replaced(call, code, limits, error):
    with pytest.raises(ChildDiedError) as caught:
        call(code, **limits)
    assert type(caught.value) is error
    assert call("result = 1") == 1


def test_closing_ends_a_call_on_another_thread_for_good(call):
    threading.Timer(0.3, call.child.__exit__).start()
    for code in ("time.sleep(60)", "result = 1"):
        with pytest.raises(ChildDiedError):
            call(code)


def test_standard_input_is_not_the_pipe(call):
    """On Windows, a library that looks at it while the pipe is being read would hang."""
    assert call("import numpy; result = sys.stdin.read()", seconds=60) == ""


def test_a_child_imports_nothing_from_a_folder_that_it_moves_into(call, tmp_path):
    (tmp_path / "upload").mkdir()
    (tmp_path / "upload" / "colorsys.py").write_text("raise SystemExit")
    assert call("os.chdir('upload'); import colorsys; result = colorsys.ONE_THIRD") == 1 / 3


def test_a_busy_child_clears_up_and_ends_when_its_parent_is_killed(call, tmp_path):
    busy = (
        "from purport._runtime.subprocesses import orphan_cleanup\n"
        "orphan_cleanup.callback(os.mkdir, 'cleared'); progress(os.getpid()); time.sleep(60)"
    )
    script = (
        "from purport._runtime.subprocesses import Child\n"
        f"Child('child:run', quiet=False).call({{'code': {busy!r}}}, progress=print)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", script], **pipes) as parent:
        assert int(parent.stdout.readline())
        parent.kill()
        parent.communicate(timeout=30)  # The child holds standard error open while it lives.
    assert (tmp_path / "cleared").is_dir()
