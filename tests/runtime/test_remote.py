"""A real scheduler and workers on loopback, and their faults."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import onnx
import psutil
import pytest
from distributed import Client, LocalCluster
from onnx import TensorProto, helper, numpy_helper

from purport._runtime import dask_client
from purport.clustering import sampled
from purport.encoder.sources import BUNDLED_FOLDER
from purport.errors import InputError, WorkerError
from purport.pipeline import batching
from purport.pipeline.run import group
from purport.settings import Settings

PLAIN = Settings(encoder=None)
HOST = "127.0.0.1"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch, tmp_path):
    monkeypatch.setenv("PURPORT_CHECKPOINTS", str(tmp_path / "kept"))
    monkeypatch.setattr(batching, "SAMPLE_DOCUMENTS", 100)
    monkeypatch.setattr("purport.vectors.embedder.BATCH_DOCUMENTS", 24)
    monkeypatch.setattr(sampled, "SAMPLE_DOCUMENTS", 150)
    monkeypatch.setattr(sampled, "BATCH_VECTORS", 50)


@contextmanager
def scheduler():
    with LocalCluster(
        n_workers=0,
        host=HOST,
        scheduler_port=0,
        dashboard_address=f"{HOST}:0",
        processes=False,
        protocol="tcp://",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        yield cluster


@contextmanager
def worker(cluster, folder, before=""):
    """A worker in a folder of its own, with no models cached and no way to fetch one."""
    code = f"""{before}
import asyncio, distributed
async def serve():
    options = dict(host={HOST!r}, dashboard_address="{HOST}:0", dashboard=False, nthreads=1)
    worker = await distributed.Worker({cluster.scheduler_address!r}, local_directory=".", **options)
    await worker.finished()
asyncio.run(serve())"""
    environment = os.environ | {"HF_HOME": str(folder), "HF_HUB_OFFLINE": "1"}
    known = set(cluster.scheduler.workers)
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as child:
        try:
            while not set(cluster.scheduler.workers) - known:
                assert child.poll() is None
                time.sleep(0.05)
            yield child
        finally:
            child.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with scheduler() as cluster, worker(cluster, tmp_path_factory.mktemp("worker")):
        yield cluster


def assert_same(found, expected):
    assert (found.vectors == expected.vectors).all()
    assert (found.labels == expected.labels).all()
    assert found.descriptions == expected.descriptions


def local_nodes():
    """The scheduler, and then the workers."""
    children = sorted(psutil.Process().children(), key=lambda each: (each.create_time(), each.pid))
    return [each for each in children if "purport._runtime.dask_node:serve" in each.cmdline()]


def test_local_workers_stay_on_loopback_survive_a_kill_and_leave_nothing(tickets, capfd):
    expected = group(tickets, None, PLAIN)
    listening, killed, environment = set(), [], dict(os.environ)

    def progress(stage, done, total):
        if stage == batching.READING and listening and not killed:
            killed.extend(local_nodes()[1:])
            for each in killed:
                each.kill()
        elif stage == batching.READING and not killed:
            ports = [port for each in local_nodes() for port in each.net_connections()]
            listening.update(port.laddr.ip for port in ports if port.status == "LISTEN")

    assert_same(group(tickets, None, PLAIN, progress, workers=2), expected)
    assert (len(killed), listening) == (2, {HOST})
    assert not local_nodes()
    assert dict(os.environ) == environment
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("documents", [60, None])
def test_a_client_gives_the_same_result_and_is_left_open_and_empty(tickets, cluster, documents):
    texts = tickets[:documents]
    with Client(cluster, set_as_default=False) as client:
        assert_same(group(texts, 5, PLAIN, scheduler=client), group(texts, 5, PLAIN))
        assert client.run(lambda dask_worker: dask_worker.state.executed_count).popitem()[1] > 0
        assert not any(client.refcount.values())


def test_an_encoder_is_sent_to_workers_that_cannot_see_it(tickets, cluster, tmp_path, monkeypatch):
    tokenizer = (BUNDLED_FOLDER / "tokenizer.json").read_bytes()
    pieces = len(json.loads(tokenizer)["model"]["vocab"])
    table = np.random.default_rng(0).normal(size=(pieces, 4)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["rows"])],
        "table",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "pieces"])],
        [helper.make_tensor_value_info("rows", TensorProto.FLOAT, [None] * 3)],
        [numpy_helper.from_array(table, "table")],
    )
    folder = tmp_path / "model"
    (folder / "1_Pooling").mkdir(parents=True)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "model.onnx")
    (folder / "tokenizer.json").write_bytes(tokenizer)
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode": "max"}')
    monkeypatch.chdir(tmp_path)
    settings = Settings(encoder="model")
    found = group(tickets, 5, settings, scheduler=cluster.scheduler_address)
    assert_same(found, group(tickets, 5, settings))


def test_a_worker_with_another_version_is_named(tickets, tmp_path):
    with (
        scheduler() as cluster,
        worker(cluster, tmp_path, "import purport; purport.__version__ = '0.0.1'"),
        pytest.raises(WorkerError, match=r"at tcp://127\.0\.0\.1:\d+ has Purport 0\.0\.1"),
    ):
        group(tickets, 5, PLAIN, scheduler=cluster.scheduler_address)


def test_a_scheduler_that_stops_part_way_is_explained_and_the_run_resumes(tickets, tmp_path):
    with scheduler() as cluster, worker(cluster, tmp_path):

        def progress(stage, done, total):
            if stage == batching.READING:
                cluster.close()

        with pytest.raises(WorkerError, match="stopped answering") as caught:
            group(tickets, 5, PLAIN, progress, scheduler=cluster.scheduler_address)
    assert "resumes" in caught.value.__notes__[0]


def test_a_cluster_without_workers_is_not_waited_for_forever(tickets, monkeypatch):
    monkeypatch.setattr(dask_client, "WORKERLESS_SECONDS", 0.3)
    with scheduler() as cluster, pytest.raises(WorkerError, match="no workers"):
        group(tickets, 5, PLAIN, scheduler=cluster.scheduler_address)


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_where_no_scheduler_answers_is_refused(tickets, monkeypatch, listens):
    monkeypatch.setattr(dask_client, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind((HOST, 0))
        if listens:
            silent.listen()
        address = f"tcp://{HOST}:{silent.getsockname()[1]}"
        with pytest.raises(WorkerError, match=f"Cannot reach a Dask scheduler at '{address}'"):
            group(tickets, 5, PLAIN, scheduler=address)


@pytest.mark.parametrize(
    "options",
    [
        {"workers": 0},
        {"workers": True},
        {"workers": 1.5},
        {"workers": 100_000},
        {"scheduler": " "},
        {"scheduler": 8786},
        {"workers": 2, "scheduler": "anything"},
    ],
)
def test_options_that_cannot_work_are_refused(options):
    with pytest.raises(InputError):
        group(["one", "two"], None, PLAIN, **options)


def test_without_dask_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install '\.\[dask\]'"):
        group(["one", "two"], None, PLAIN, workers=2)


def test_workers_skim_and_read_as_one_process_does(tickets, cluster, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE_DOCUMENTS", 100)
    monkeypatch.setattr("purport.pipeline.skimming.CHECKED_DOCUMENTS", 50)
    found = group(tickets, 5, Settings(), scheduler=cluster.scheduler_address, keep=True)
    assert_same(found, group(tickets, 5, Settings()))
    assert len(found.batches.skimmed.order) == len(found.labels) - 150
