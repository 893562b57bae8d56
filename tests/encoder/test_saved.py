"""A saved collection keeps to the weights that made it."""

import shutil

import pytest
from huggingface_hub import hf_hub_download

import purport
from purport import CollectionError, ModelError

NAME = "maker/model"


def found(collection):
    return [(hit.id, hit.score) for hit in collection.search("my card was declined")]


@pytest.fixture(params=["today", "0.3.0"])
def version(request):
    return request.param


@pytest.fixture
def save(version, tickets, tmp_path, monkeypatch, restart):
    """Gives the file, and what a search finds in it."""

    def save(name):
        with monkeypatch.context() as patch:
            if version == "0.3.0":  # Its spaces hold the name as it was given.
                patch.setattr("purport.vectors.embedder._with_encoder", lambda space, _: space)
            collection = purport.cluster(tickets[:30], 3, encoder=name)
            collection.save(path := tmp_path / "saved.purport")
        hits = found(collection)
        restart()
        return path, hits

    return save


def test_the_hub_and_its_cache_may_change(hub, model_files, save, version, restart, tmp_path):
    hub.commit(model_files("safetensors", "onnx"))
    for file in model_files("safetensors"):
        hf_hub_download(NAME, file)
    path, hits = save(NAME)

    def check():
        restart()
        assert found(purport.open(path)) == hits

    hf_hub_download(NAME, "model.onnx")
    hub.requests.clear()
    check()
    assert not hub.requests

    shutil.rmtree(tmp_path / "home")
    check()

    hub.commit(newer := model_files("onnx", seed=1))
    for file in newer:
        hf_hub_download(NAME, file)
    check()

    shutil.rmtree(tmp_path / "home")
    hub.status = 404
    with pytest.raises(ModelError, match="Cannot download"):
        check()
    hub.status = None
    if version == "today":
        check()
    else:
        with pytest.raises(CollectionError, match="refresh"):
            check()


def test_a_folder_may_gain_weights_but_not_lose_them(cache, model_files, save, restart, tmp_path):
    def write(files):
        (tmp_path / "model/1_Pooling").mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (tmp_path / "model" / name).write_bytes(content)

    write(model_files("safetensors"))
    path, hits = save(tmp_path / "model")
    write(model_files("safetensors", "onnx"))
    other = purport.cluster(["one text", "another"], 1, encoder=tmp_path / "model")
    assert found(other)
    assert found(purport.open(path)) == hits

    write(model_files("safetensors", "onnx", seed=1))
    restart()
    with pytest.raises(CollectionError, match="refresh"):
        found(collection := purport.open(path))
    collection.refresh()
    assert found(collection) != hits
