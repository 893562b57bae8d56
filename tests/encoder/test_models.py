"""Models from a folder or the hub: their pooling, their limits and their faults."""

import json
import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from purport import encoder
from purport._runtime.arrays import unit
from purport.encoder.sources import BUNDLED_FOLDER
from purport.errors import ModelError

MINILM = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = (BUNDLED_FOLDER / "tokenizer.json").read_text(encoding="utf-8")
SPLIT = Tokenizer.from_str(TOKENIZER)
SPLIT = SPLIT.compile() if hasattr(SPLIT, "compile") else SPLIT  # From tokenizers 1.0 on.
TABLE = np.random.default_rng(0).normal(size=(SPLIT.get_vocab_size(), 4)).astype(np.float32)
TEXT = "the printer is out of paper"
ROWS = TABLE[SPLIT.encode(TEXT).ids]


def write_model(folder, files=None, nodes=(), outputs=None, inputs=("input_ids",), kind=np.int64):
    """A model whose vector for each piece, `rows`, is a row of TABLE."""
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["rows"]), *nodes],
        "table",
        [helper.make_tensor_value_info(name, kind, ["texts", "pieces"]) for name in inputs],
        [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * rank)
            for name, rank in (outputs or {"rows": 3}).items()
        ],
        [numpy_helper.from_array(TABLE, "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / "model.onnx")
    (folder / "tokenizer.json").write_text(TOKENIZER, encoding="utf-8")
    write_settings(folder, files or {})
    return folder


def write_settings(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))


def modules(*kinds):
    return [
        {"type": f"sentence_transformers.models.{kind}", "path": f"{number}_{kind}"}
        for number, kind in enumerate(("Transformer", *kinds))
    ]


def assert_gives(model, expected):
    np.testing.assert_allclose(encoder.load(model).encode([TEXT])[0], unit(expected), atol=1e-6)


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", f"from purport.encoder import load\n{code}"],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (None, ROWS.mean(0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, ROWS[0]),
        ({"pooling_mode_lasttoken": True}, ROWS[-1]),
        ({"pooling_mode": "max"}, ROWS.max(0)),
        ({"pooling_mode": "weightedmean"}, np.arange(1, len(ROWS) + 1) @ ROWS),
        (
            {"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True},
            np.r_[ROWS.max(0), ROWS.mean(0)],
        ),
        (
            {"pooling_mode": ["mean_sqrt_len_tokens", "cls"]},
            np.r_[ROWS.sum(0) / len(ROWS) ** 0.5, ROWS[0]],
        ),
    ],
)
def test_a_model_is_pooled_as_it_declares(tmp_path, config, expected):
    assert_gives(write_model(tmp_path, config and {"1_Pooling/config.json": config}), expected)


def test_dense_modules_follow_the_pooling(tmp_path):
    files = {
        "modules.json": modules("Pooling", "Dense", "Normalize"),
        "1_Pooling/config.json": {"pooling_mode": "cls"},
        "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
    }
    write_model(tmp_path, files)
    weight, bias = TABLE[:3], TABLE[3, :3]
    save_file(
        {"linear.weight": weight, "linear.bias": bias}, tmp_path / "2_Dense/model.safetensors"
    )
    assert_gives(tmp_path, np.tanh(weight @ ROWS[0] + bias))
    assert encoder.load(tmp_path).dimensions == 3


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ({"rows": 3, "sentence_embedding": 2}, ROWS.max(0)),
        ({"embedding": 2}, ROWS.max(0)),
        ({"pooler_output": 2, "rows": 3}, ROWS.mean(0)),
    ],
)
def test_a_pooled_output_is_used_unless_it_is_berts_pooler(tmp_path, outputs, expected):
    [flat] = set(outputs) - {"rows"}
    node = helper.make_node("ReduceMax", ["rows"], [flat], axes=[1], keepdims=0)
    assert_gives(write_model(tmp_path, nodes=[node], outputs=outputs), expected)


def test_a_network_gets_the_inputs_it_asks_for(tmp_path):
    inputs = ("attention_mask", "input_ids", "position_ids", "token_type_ids")
    assert_gives(write_model(tmp_path, inputs=inputs, kind=np.int32), ROWS.mean(0))


@pytest.mark.parametrize(
    "files",
    [
        {"sentence_bert_config.json": {"max_seq_length": 3}},
        {"tokenizer_config.json": {"model_max_length": 3}},
        {"config.json": {"max_position_embeddings": 5, "model_type": "xlm-roberta"}},
        {
            "config.json": {"max_position_embeddings": 3},
            "tokenizer_config.json": {"model_max_length": 10**30},
        },
    ],
)
def test_a_text_is_cut_to_the_models_limit(tmp_path, files):
    assert_gives(write_model(tmp_path, files), ROWS[:3].mean(0))


def test_quantising_by_batch_cannot_mix_texts(tmp_path):
    nodes = [
        helper.make_node("DynamicQuantizeLinear", ["rows"], ["bytes", "scale", "zero"]),
        helper.make_node("DequantizeLinear", ["bytes", "scale", "zero"], ["rounded"]),
    ]
    model = encoder.load(write_model(tmp_path, nodes=nodes, outputs={"rounded": 3}))
    texts = ["red", "green", "blue", "black", "white"]
    np.testing.assert_array_equal(model.encode(texts), [model.encode([t])[0] for t in texts])


def test_the_fingerprint_follows_weights_and_pooling_but_not_the_folder(tmp_path):
    def fingerprint(name, *arguments, **options):
        return encoder.load(write_model(tmp_path / name, *arguments, **options)).fingerprint

    assert fingerprint("a") == fingerprint("b")
    assert fingerprint("a") != fingerprint("c", {"1_Pooling/config.json": {"pooling_mode": "cls"}})
    assert fingerprint("a") != fingerprint("d", kind=np.int32)


def test_a_name_loads_the_same_model_from_any_working_folder(tmp_path, monkeypatch):
    write_model(tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    model = encoder.load("model")
    monkeypatch.chdir(tmp_path.parent)
    assert encoder.load(model.name) is model


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda model: (model / "model.onnx").unlink(), "holds none of"),
        (lambda model: (model / "model.onnx").write_text("no graph"), "model.onnx"),
        (lambda model: (model / "tokenizer.json").unlink(), "no tokenizer.json"),
        (lambda model: write_model(model, inputs=("input_ids", "pixels")), "pixels"),
        (lambda model: write_settings(model, {"modules.json": modules("LSTM")}), "LSTM"),
        (lambda model: write_settings(model, {"modules.json": modules("Pooling")}), "1_Pooling"),
        (lambda model: model.rename(model.with_name("moved")), "no such folder"),
    ],
)
def test_a_broken_model_is_a_clear_error(tmp_path, spoil, cause):
    spoil(write_model(tmp_path / "model"))
    with pytest.raises(ModelError, match=f"{cause}.*encoder=None"):
        encoder.load(tmp_path / "model")


@pytest.mark.parametrize("name", ["", "minilm", "a/b/c", "nul\0"])
def test_a_name_that_is_no_model_is_a_clear_error(name):
    with pytest.raises(ModelError, match="encoder=None"):
        encoder.load(name)


def test_a_model_that_cannot_be_fetched_is_a_clear_error(tmp_path):
    result = run_python(f"load({MINILM!r})", HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert "ModelError" in result.stderr.splitlines()[-1]
    assert "`encoder=None`" in result.stderr.splitlines()[-1]


@pytest.fixture
def cached(tmp_path):
    """Gives a model's folder in a hub cache."""

    def cached(name):
        root = tmp_path / f"models--{name.replace('/', '--')}"
        (root / "refs").mkdir(parents=True)
        (root / "refs/main").write_text("0" * 40)
        return root / "snapshots" / ("0" * 40)

    return cached


@pytest.mark.parametrize("config", [{}, {"_name_or_path": "maker/model"}])
def test_a_model_that_another_program_cached_works_offline(cached, config, tmp_path):
    write_model(cached("mirror/model"), {"config.json": config})
    code = f"print(load('mirror/model').encode([{TEXT!r}])[0].tolist())"
    result = run_python(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    np.testing.assert_allclose(json.loads(result.stdout), unit(ROWS.mean(0)), atol=1e-6)


def test_a_mirror_takes_the_pooling_of_the_model_it_copies(cached, tmp_path):
    write_model(cached("mirror/model"), {"config.json": {"_name_or_path": "maker/model"}})
    pooling = {"modules.json": modules("Pooling"), "1_Pooling/config.json": {"pooling_mode": "max"}}
    write_settings(cached("maker/model"), pooling)
    code = f"print(load('mirror/model').encode([{TEXT!r}])[0].tolist())"
    result = run_python(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    np.testing.assert_allclose(json.loads(result.stdout), unit(ROWS.max(0)), atol=1e-6)


def test_a_hub_model_is_fetched_in_silence_and_then_needs_no_network():
    code = f"print(load({MINILM!r}).fingerprint)"
    fetched, offline = run_python(code), run_python(code, HF_HUB_OFFLINE="1")
    assert fetched.stderr == offline.stderr == ""
    assert fetched.stdout == offline.stdout == encoder.load(MINILM).fingerprint + "\n"


def test_minilm_agrees_with_sentence_transformers():
    # The first values that sentence-transformers gives for its all-MiniLM-L6-v2.
    expected = [0.06766, 0.0635, 0.04871, 0.0793]
    vector = encoder.load(MINILM).encode(["This is an example sentence"])[0]
    np.testing.assert_allclose(vector[:4], expected, atol=1e-4)
