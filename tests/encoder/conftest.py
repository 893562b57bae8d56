"""An empty cache, small models, and a hub on loopback that serves them."""

import json
import threading
from hashlib import sha1, sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants, hf_api
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save

from purport.encoder.sources import BUNDLED_FOLDER

PIECES, WIDTH = len(np.load(BUNDLED_FOLDER / "word_scales.npy")), 8


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Where converted networks go."""
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "home/assets"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    return tmp_path / "home/assets/purport"


@pytest.fixture
def restart(monkeypatch):
    """Forgets the loaded models, as a new process would."""
    return lambda: monkeypatch.setattr("purport.encoder.model._LOADED", {})


@pytest.fixture(scope="session")
def model_files():
    """The files of a model that only looks its pieces up, with its weights in each of `formats`."""

    def model_files(*formats, seed=0):
        table = np.random.default_rng(seed).normal(size=(PIECES, WIDTH)).astype(np.float32)
        tensors = {
            "embeddings.word_embeddings.weight": table,
            "embeddings.position_embeddings.weight": np.zeros((512, WIDTH), np.float32),
            "embeddings.LayerNorm.weight": np.ones(WIDTH, np.float32),
            "embeddings.LayerNorm.bias": np.zeros(WIDTH, np.float32),
        }
        graph = helper.make_graph(
            [helper.make_node("Gather", ["table", "input_ids"], ["rows"])],
            "table",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [None] * 2)],
            [helper.make_tensor_value_info("rows", TensorProto.FLOAT, [None] * 3)],
            [numpy_helper.from_array(table, "table")],
        )
        onnx = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        weights = {"safetensors": save(tensors), "onnx": onnx.SerializeToString()}
        return {
            "tokenizer.json": (BUNDLED_FOLDER / "tokenizer.json").read_bytes(),
            "config.json": b'{"model_type": "bert", "n_heads": 1, "n_layers": 0}',
            "1_Pooling/config.json": b"{}",
        } | {f"model.{each}": weights[each] for each in formats}

    return model_files


class Hub(ThreadingHTTPServer):
    """Serves one model under any name."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.commits, self.requests = {}, []
        self.status = None  # An error to answer with.
        self.cuts = 0  # So many downloads of weights stop half way.

    def commit(self, files):
        """Move the main branch on."""
        self.main = sha1(bytes(len(self.commits))).hexdigest()
        self.commits[self.main] = files


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.requests.append(path)
        listing = "/tree/" in path
        if status := hub.status if listing or "/resolve/" in path else 404:
            self.send_error(status)
            return
        revision, _, name = path.partition("/tree/" if listing else "/resolve/")[2].partition("/")
        commit = revision if revision in hub.commits else hub.main
        files = hub.commits[commit]
        listed = [{"type": "file", "path": n, "size": len(files[n]), "oid": "0"} for n in files]
        body = json.dumps(listed).encode() if listing else files[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        if self.command == "GET":
            if hub.cuts and name.startswith("model."):
                hub.cuts -= 1
                body = body[: len(body) // 2]
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch, cache, restart):
    """The hub's client, with an empty cache, talks to this server."""
    restart()
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(hf_api.api, "endpoint", server.address)
        for name, value in {
            "ENDPOINT": server.address,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.address
            + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "home/hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        yield server
        server.shutdown()
