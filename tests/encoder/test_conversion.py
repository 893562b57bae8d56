"""Networks built from safetensors, against a plain NumPy BERT and against a published export."""

import json

import ml_dtypes
import numpy as np
import onnx
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from purport import encoder
from purport._runtime.arrays import unit
from purport.encoder.sources import BUNDLED_FOLDER
from purport.errors import ModelError

TOKENIZER = (BUNDLED_FOLDER / "tokenizer.json").read_text(encoding="utf-8")
SPLIT = Tokenizer.from_str(TOKENIZER)
SPLIT = SPLIT.compile() if hasattr(SPLIT, "compile") else SPLIT  # From tokenizers 1.0 on.
TEXTS = ["the printer is out of paper", "my card was declined twice", "hi"]
WIDTH, HEADS = 32, 4
CONFIG = {"model_type": "bert", "num_attention_heads": HEADS, "num_hidden_layers": 1}
LAYER = "encoder.layer.0."

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture(scope="module")
def weights():
    shapes = {
        "embeddings.word_embeddings.weight": (SPLIT.get_vocab_size(), WIDTH),
        "embeddings.position_embeddings.weight": (64, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    linear = ["self.query", "self.key", "self.value", "output.dense"]
    for name in [*(f"attention.{each}" for each in linear), "intermediate.dense", "output.dense"]:
        shapes |= {f"{LAYER}{name}.weight": (WIDTH, WIDTH), f"{LAYER}{name}.bias": (WIDTH,)}
    for name in ("embeddings", f"{LAYER}attention.output", f"{LAYER}output"):
        shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for part in ("weight", "bias")}
    random = np.random.default_rng(0)
    return {
        name: random.normal("Norm.weight" in name, 0.2, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def bert(weights, text, first=0, unpooled=0):
    def linear(name, x):
        return x @ weights[f"{LAYER}{name}.weight"].T + weights[f"{LAYER}{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    ids = SPLIT.encode(text).ids
    tables = [
        weights[f"embeddings.{each}_embeddings.weight"]
        for each in ("word", "position", "token_type")
    ]
    x = norm("embeddings", tables[0][ids] + tables[1][first : first + len(ids)] + tables[2][0])
    q, k, v = (
        linear(f"attention.self.{part}", x).reshape(len(ids), HEADS, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )
    mixed = softmax(q @ k.swapaxes(1, 2) / np.sqrt(WIDTH / HEADS), axis=-1) @ v
    x += linear("attention.output.dense", mixed.swapaxes(0, 1).reshape(len(ids), -1))
    x = norm(f"{LAYER}attention.output", x)
    inner = linear("intermediate.dense", x)
    x = norm(f"{LAYER}output", x + linear("output.dense", inner * (1 + erf(inner / 2**0.5)) / 2))
    return unit(x[unpooled:].mean(axis=0))


def write(folder, weights, files=None, **config):
    (folder / "1_Pooling").mkdir(parents=True)
    save_file(weights, folder / "model.safetensors")
    (folder / "tokenizer.json").write_text(TOKENIZER, encoding="utf-8")
    usual = {"config.json": CONFIG | config, "1_Pooling/config.json": {}}
    for name, content in (usual | (files or {})).items():
        (folder / name).write_text(json.dumps(content))
    return folder


@pytest.mark.parametrize(("kind", "prefix", "first"), [("bert", "", 0), ("roberta", "roberta.", 2)])
def test_the_network_is_the_models(tmp_path, weights, cache, kind, prefix, first):
    stored = {prefix + name: each for name, each in weights.items()}
    model = encoder.load(write(tmp_path / "model", stored, model_type=kind))
    for text, vector in zip(TEXTS, model.encode(TEXTS), strict=True):
        assert vector @ bert(weights, text, first) > 0.9995
    assert (model.encode([TEXTS[0], "a b c d e f"])[0] == model.encode(TEXTS[:1])[0]).all()
    onnx.checker.check_model(next(cache.rglob("model.onnx")))


@pytest.mark.parametrize("pooled", [True, False])
def test_the_prompt_that_it_asks_for_is_added(tmp_path, weights, pooled):
    files = {
        "config_sentence_transformers.json": {"prompts": {"query": "a: ", "Clustering": "topic: "}},
        "1_Pooling/config.json": {"include_prompt": pooled},
    }
    vector = encoder.load(write(tmp_path / "model", weights, files)).encode(TEXTS[:1])[0]
    assert vector @ bert(weights, f"topic: {TEXTS[0]}", 0, 0 if pooled else 3) > 0.9995


def test_bfloat16_weights_give_what_their_values_give_in_float32(tmp_path, weights):
    files = {
        "modules.json": [{"type": "Dense", "path": "2_Dense"}],
        "2_Dense/config.json": {"activation_function": "Identity"},
    }
    vectors = []
    for kind in ("bfloat16", "float32"):
        stored = {n: each.astype(ml_dtypes.bfloat16).astype(kind) for n, each in weights.items()}
        (tmp_path / kind / "2_Dense").mkdir(parents=True)
        dense = {"linear.weight": stored[f"{LAYER}output.dense.weight"]}
        save_file(dense, tmp_path / kind / "2_Dense/model.safetensors")
        vectors.append(encoder.load(write(tmp_path / kind, stored, files)).encode(TEXTS))
    np.testing.assert_array_equal(*vectors)


def test_what_cannot_be_built_is_a_clear_error_and_leaves_no_file(tmp_path, weights, cache):
    cut = write(tmp_path / "cut", weights)
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:-100])
    lacking = {name: each for name, each in weights.items() if "intermediate" not in name}
    for folder, cause in [
        (cut, "Cannot use the encoder"),
        (write(tmp_path / "lacking", lacking), "lack encoder.layer.0.intermediate"),
        (write(tmp_path / "t5", weights, model_type="t5"), "its type, t5"),
    ]:
        with pytest.raises(ModelError, match=cause):
            encoder.load(folder)
    assert not any((cache / "networks").glob("*/"))


def test_a_hub_model_agrees_with_its_published_export(tmp_path, monkeypatch):
    exported = encoder.load("Xenova/all-MiniLM-L6-v2").encode(TEXTS)
    monkeypatch.setattr("purport.encoder.sources.NETWORKS", ())
    built = encoder.load("sentence-transformers/all-MiniLM-L6-v2").encode(TEXTS)
    assert (built * exported).sum(axis=1).min() > 0.98
