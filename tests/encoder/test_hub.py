"""Downloads and caches that fail, move or change."""

import hashlib
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
from filelock import FileLock
from huggingface_hub import constants, hf_hub_download

import purport
from purport import ModelError, encoder

NAME = "maker/model"
PREPARING = "Preparing the encoder, once"


def loaded(name):
    """A text's vector, and the stages that loading reported."""
    stages = []
    model = encoder.load(name, lambda stage, *_: stages.append(stage))
    return model.encode(["the printer is out of paper"])[0].tolist(), stages


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("links", [True, False])
def test_a_copied_cache_needs_no_request_and_no_write(
    hub, model_files, restart, tmp_path, monkeypatch, links
):
    hub.commit(model_files("safetensors"))
    vector, stages = loaded(NAME)
    assert stages == [f"Downloading {NAME} (1 MB), once", PREPARING]
    copy = shutil.copytree(tmp_path / "home", tmp_path / "copy", links, copy_function=shutil.copy)
    shutil.rmtree(tmp_path / "home")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(copy / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(copy / "assets"))
    monkeypatch.delattr(hashlib, "file_digest")  # Nor are the weights read again.
    before, hub.requests = set(tmp_path.rglob("*")), []
    restart()
    assert loaded(NAME) == (vector, [])
    assert (set(tmp_path.rglob("*")), hub.requests) == (before, [])


def test_a_folders_network_follows_its_content(cache, model_files, restart, tmp_path):
    folder = write(tmp_path / "model", model_files("safetensors"))
    vector, _ = loaded(folder)
    (weights := folder / "model.safetensors").touch()
    restart()
    assert loaded(folder) == loaded(shutil.copytree(folder, tmp_path / "copy")) == (vector, [])
    stat = weights.stat()
    write(folder, model_files("safetensors", seed=1))
    os.utime(weights, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    restart()
    assert loaded(folder)[0] != vector


def test_the_users_cache_takes_a_network_that_the_hubs_cannot(
    cache, model_files, restart, tmp_path
):
    folder = write(tmp_path / "model", model_files("safetensors"))
    (tmp_path / "home").touch()  # Not even root can make a folder in a file.
    (tmp_path / "user").touch()
    with pytest.raises(ModelError, match="no cache folder can be written"):
        encoder.load(folder)
    (tmp_path / "user").unlink()
    vector, stages = loaded(folder)
    restart()
    assert (stages, loaded(folder)) == ([PREPARING], (vector, []))


@pytest.mark.parametrize(
    ("kind", "file"),
    [
        ("safetensors", "assets/**/model.onnx"),
        ("safetensors", "assets/**/model.onnx_data"),
        ("safetensors", "assets/**/digests/*"),
        ("onnx", "hub/**/model.onnx"),
        ("onnx", "hub/**/tokenizer.json"),
        ("onnx", "hub/*/snapshots/*/config.json"),
    ],
)
def test_a_file_that_is_cut_off_is_replaced(hub, model_files, restart, tmp_path, kind, file):
    hub.commit(model_files(kind))
    vector, _ = loaded(NAME)
    [path] = (tmp_path / "home").glob(file)
    whole = path.read_bytes()
    path.write_bytes(whole[:-10])
    hub.commit(model_files(kind, seed=1))
    restart()
    assert loaded(NAME)[0] == vector
    assert path.read_bytes() == whole


def test_what_a_killed_run_left_is_removed(hub, model_files, cache, tmp_path):
    hub.commit(model_files("safetensors"))
    blobs = tmp_path / "home/hub/models--maker--model/blobs"
    write(blobs, {"dead.1234abcd.incomplete": b"half", "live.1234abcd.incomplete": b"half"})
    write(cache / "networks", {"abandoned/model.onnx_data": b"half"})
    locks = write(tmp_path / "home/hub/.locks/models--maker--model", {"live.lock": b""})
    with FileLock(locks / "live.lock"):
        encoder.load(NAME)
    assert [path.name for path in blobs.glob("*.incomplete")] == ["live.1234abcd.incomplete"]
    assert len(list(cache.glob("networks/*/"))) == 1


def test_progress_can_stop_a_download(hub, model_files):
    def stop(*_):
        raise InterruptedError

    hub.commit(model_files("onnx"))
    with pytest.raises(InterruptedError):
        encoder.load(NAME, stop)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"status": 404}, "the model hub does not have it, or denies access to it"),
        ({"status": 503}, "the model hub is busy or out of service"),
        ({"cuts": 100}, "the connection to the model hub failed"),
    ],
)
def test_a_failed_download_is_a_plain_sentence_and_the_next_is_whole(
    hub, model_files, monkeypatch, tmp_path, fault, reason
):
    monkeypatch.setattr("time.sleep", lambda _: None)  # The client waits between its tries.
    hub.commit(model_files("onnx"))
    vars(hub).update(fault)
    with pytest.raises(ModelError) as raised:
        encoder.load(NAME)
    assert raised.value.problem == f"Cannot download the encoder {NAME!r}: {reason}."
    assert raised.value.option == "encoder"
    assert "encoder=None" in raised.value.advice
    hub.status, hub.cuts = None, 0
    assert loaded(NAME)[0] == loaded(write(tmp_path / "model", model_files("onnx")))[0]
    assert not any(tmp_path.rglob("*.incomplete"))


def test_the_clients_retries_are_not_printed(hub, model_files, tmp_path):
    hub.commit(model_files("onnx"))
    hub.cuts = 1
    own = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    own |= {"HF_HOME": str(tmp_path / "home"), "HF_ENDPOINT": hub.address}
    code = f"""import contextlib, time, purport.encoder
time.sleep = lambda _: None
with contextlib.suppress(purport.ModelError):  # The oldest clients do not try again.
    purport.encoder.load({NAME!r})"""
    result = subprocess.run([sys.executable, "-c", code], env=own, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr, hub.cuts) == (0, b"", b"", 0)


def test_offline_an_earlier_commit_stands_in_for_main(hub, model_files, restart):
    hub.commit(model_files("onnx"))
    vector, _ = loaded(NAME)
    hub.commit(model_files("onnx", seed=1))
    hf_hub_download(NAME, "config.json")  # As another program would.
    hub.status = 404
    restart()
    assert loaded(NAME) == (vector, [])


def test_a_fitted_estimator_keeps_its_weights(hub, model_files, restart, tickets):
    hub.commit(model_files("safetensors", "onnx"))
    for file in model_files("safetensors"):
        hf_hub_download(NAME, file)
    fitted = purport.ConceptClusterer(3, encoder=NAME).fit(tickets[:30])
    before, saved = fitted.transform(tickets[30:33]), pickle.dumps(fitted)
    hf_hub_download(NAME, "model.onnx")
    restart()
    assert encoder.load(NAME).exact_name == f"{NAME}@{hub.main}/model.onnx"
    np.testing.assert_array_equal(pickle.loads(saved).transform(tickets[30:33]), before)


def test_a_fitted_estimator_moves_with_its_folder(
    cache, model_files, restart, tickets, tmp_path, monkeypatch
):
    monkeypatch.chdir(write(tmp_path / "here/model", model_files("safetensors")).parent)
    fitted = purport.ConceptClusterer(3, encoder="model").fit(tickets[:30])
    before = fitted.transform(tickets[30:33])
    monkeypatch.chdir(write(tmp_path / "there/model", model_files("safetensors", "onnx")).parent)
    shutil.rmtree(tmp_path / "here")
    restart()
    np.testing.assert_array_equal(fitted.transform(tickets[30:33]), before)
