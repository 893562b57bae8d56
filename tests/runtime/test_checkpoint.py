"""Checkpoints: what they keep, who can read it, and when it goes."""

import os
import stat
import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays, floating_dtypes, integer_dtypes
from scipy import sparse

from purport._runtime.checkpoint import opened
from purport._runtime.serialise import pack, unpack
from purport._runtime.work import Work
from purport.errors import LimitError

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PURPORT_CHECKPOINTS", str(tmp_path / "kept"))
    return tmp_path / "kept"


def squares(job=b"job", stop_at=None):
    """Run five batches, and give those that had to be computed."""
    computed = []

    def square(number):
        if number == stop_at:
            raise KeyboardInterrupt
        computed.append(number)
        return np.full(50, number**2)

    with suppress(KeyboardInterrupt), opened([job]) as checkpoint:
        results = Work(checkpoint=checkpoint).map("Squaring", square, range(5))
        assert [each[0] for each in results] == [0, 1, 4, 9, 16]
    return computed


def test_a_stopped_run_resumes_and_then_leaves_nothing(folder):
    assert squares(stop_at=2) == [0, 1]
    assert squares(stop_at=4) == [2, 3]
    assert squares() == [4]
    assert not list(folder.iterdir())


def test_a_run_stopped_before_any_result_leaves_nothing(folder):
    assert squares(stop_at=0) == []
    assert not list(folder.iterdir())


def test_another_job_takes_nothing_from_it():
    squares(stop_at=3)
    assert squares(b"other") == [0, 1, 2, 3, 4]
    assert squares() == [3, 4]


@pytest.mark.parametrize(
    ("damage", "redone"),
    [
        (lambda data: data[:-7], [2, 3, 4]),
        (lambda data: data[:-7] + bytes(7), [2, 3, 4]),
        (lambda data: data + bytes(100), [3, 4]),
        (lambda data: data[::-1], [0, 1, 2, 3, 4]),
    ],
)
def test_only_what_a_crash_damaged_is_done_again(folder, damage, redone):
    squares(stop_at=3)
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert squares() == redone


@posix
def test_only_its_user_can_read_it(folder):
    squares(stop_at=1)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())]
    assert modes == [0o700, 0o600]


def test_stale_checkpoints_are_cleared_and_other_files_are_not(folder):
    squares(b"old", stop_at=1)
    (folder / "my.checkpoint").touch()
    for path in folder.iterdir():
        os.utime(path, (time.time() - 8 * 86_400,) * 2)
    squares()
    assert [path.name for path in folder.iterdir()] == ["my.checkpoint"]


def test_two_runs_of_one_job_do_not_meet(folder):
    with opened([b"job"]) as checkpoint:
        assert list(Work(checkpoint=checkpoint).map("Squaring", abs, [-7])) == [7]
        assert squares() == [0, 1, 2, 3, 4]
    assert list(checkpoint.results("Squaring")) == [7]
    assert not list(folder.iterdir())


def test_a_folder_that_cannot_be_made_only_costs_the_resuming(folder):
    folder.write_text("a file")
    assert squares(stop_at=2) == [0, 1]
    assert squares() == [0, 1, 2, 3, 4]


def test_a_stage_that_comes_twice_keeps_both_results():
    with opened([b"job"]) as checkpoint:
        work = Work(checkpoint=checkpoint)
        assert [work.once("Step", lambda: 1), work.once("Step", lambda: 2)] == [1, 2]


@posix
def test_a_full_disk_is_explained_and_loses_nothing(folder):
    import resource

    squares(stop_at=2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(
        resource.RLIMIT_FSIZE, (next(folder.iterdir()).stat().st_size + 9, limits[1])
    )
    try:
        with pytest.raises(LimitError, match="PURPORT_CHECKPOINTS"):
            squares()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert squares() == [2, 3, 4]


@given(arrays(integer_dtypes() | floating_dtypes(), array_shapes(min_side=0)))
def test_an_array_is_unpacked_as_it_was_in_native_byte_order(array):
    native = array.astype(array.dtype.newbyteorder("="))
    np.testing.assert_array_equal(unpack(pack(array)), native, strict=True)


def test_nested_values_are_unpacked_as_they_were():
    value = (("a", "é"), [["list"], None, 2.5], {3: "x"}, np.uint64(2**64 - 1))
    assert unpack(pack(value)) == value
    matrix = sparse.csr_array(np.eye(3, 400, 300, np.float32))
    assert (unpack(pack(matrix)) != matrix).nnz == 0


@dataclass
class Stranger:
    pass


def test_only_tagged_dataclasses_are_made():
    with pytest.raises((KeyError, TypeError), match="Stranger"):
        unpack(pack(Stranger()))
