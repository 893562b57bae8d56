"""Write the checkpoint as the files that ship: an int8 ONNX graph and an int8 table of words."""

import hashlib
import json
import random
import re
import unicodedata
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from torch import nn

from training.encoder.student import (
    CLIP,
    DIMENSIONS,
    HEAD_WIDTH,
    HEADS,
    POSITIONS,
    WIDTH,
    Layer,
    Student,
)
from training.encoder.texts import read_lines

# Weights take 7 bits: AVX2 adds two 8-bit products in 16 bits, which full weights can overflow.
WEIGHT_STEPS = 63
CALIBRATION_TEXTS = 1000
# The graph keeps states at length 1, where the student keeps their mean square at 1.
GAIN = WIDTH**0.5


def _int8(rows: np.ndarray, steps: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Each row as small integers, and the scale that restores it."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-9).astype(np.float32) / steps
    return np.round(rows / scales[:, None]).astype(np.int8), scales


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy()


class Graph:
    """Builds the student's graph. Every activation has a fixed scale, found by `_reaches`."""

    def __init__(self, reaches: dict[nn.Module, float]) -> None:
        self.reaches = reaches
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | np.ndarray | np.generic, **attributes: object) -> str:
        names = []
        for each in inputs:
            if not isinstance(each, str):
                name = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(np.asarray(each), name))
            names.append(each if isinstance(each, str) else name)
        self.nodes.append(helper.make_node(kind, names, [f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def linear(
        self, linear: nn.Linear, x: str, gain: float = 1, parts: int = 1, signed: bool = True
    ) -> list[str]:
        """`linear(gain * x)` in integers. Quantising clips, and if unsigned it is also the ReLU."""
        step = np.float32(self.reaches[linear] / (127 if signed else 255))
        zero = np.uint8(128 if signed else 0)
        quantised = self.op("QuantizeLinear", x, step / np.float32(gain), zero)
        weights, scales = _int8(_array(linear.weight), WEIGHT_STEPS)
        split = (np.split(each, parts) for each in (weights, scales, _array(linear.bias)))
        return [
            self.op(
                "MatMulIntegerToFloat",
                *(quantised, weight.T, step, scale, zero, "", bias),
                domain="com.microsoft",
            )
            for weight, scale, bias in zip(*split, strict=True)
        ]

    def join(self, states: str, kept: torch.Tensor, branch: str) -> str:
        residual = self.op("Mul", states, _array(kept * GAIN))
        return self.op("LpNormalization", self.op("Add", residual, branch))

    def attention(self, layer: Layer, states: str, heads: int = HEADS, gain: float = GAIN) -> str:
        by_head = np.array([0, 0, heads, HEAD_WIDTH])
        orders = ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3])
        query, key, value = (
            self.op("Transpose", self.op("Reshape", part, by_head), perm=order)
            for part, order in zip(self.linear(layer.attend, states, gain, 3), orders, strict=True)
        )
        scores = self.op("Mul", self.op("MatMul", query, key), np.float32(HEAD_WIDTH**-0.5))
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        mixed = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self.linear(layer.mix, self.op("Reshape", mixed, np.array([0, 0, -1])))[0]

    def model(self, student: Student) -> onnx.ModelProto:
        table, scales = _int8(_array(student.pieces.weight))
        rows = self.op("Cast", self.op("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        pieces = self.op("Mul", rows, self.op("Gather", scales[:, None], "input_ids"))
        length = self.op("Shape", "input_ids", start=1)
        places = self.op("Slice", _array(student.places.weight), np.array([0]), length)
        states = self.op("LpNormalization", self.op("Add", pieces, places))
        for layer in student.layers:
            states = self.join(states, layer.before_attention, self.attention(layer, states))
            [inner] = self.linear(layer.expand, states, GAIN)
            if layer.reduce is not None:
                [reduced] = self.linear(layer.reduce, inner, signed=False)
                states = self.join(states, layer.before_expansion, reduced)
        # A product with equal shares, since ReduceMean rounds differently for a batch of one.
        ones = self.op(
            "Cast", self.op("GreaterOrEqual", "input_ids", np.int64(0)), to=TensorProto.FLOAT
        )
        shares = self.op("Unsqueeze", self.op("LpNormalization", ones, p=1), np.array([1]))
        means = [
            self.op("Flatten", self.op("MatMul", shares, self.op("Clip", x, *np.float32(limits))))
            for x, limits in ((states, (-CLIP / GAIN, CLIP / GAIN)), (inner, (0, CLIP)))
        ]
        weight = _array(student.project.weight).T.copy()
        weight[:WIDTH] *= GAIN
        self.op("Gemm", self.op("Concat", *means, axis=1), weight, _array(student.project.bias))
        return self.finished("purport-small", "sentence_embedding", DIMENSIONS)

    def finished(self, name: str, output: str, width: int) -> onnx.ModelProto:
        """The model whose output is that of the last node."""
        self.nodes[-1].output[0] = output
        describe = helper.make_tensor_value_info
        graph = helper.make_graph(
            self.nodes,
            name,
            [describe("input_ids", TensorProto.INT64, ["texts", "pieces"])],
            [describe(output, TensorProto.FLOAT, ["texts", width])],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)


@torch.no_grad()
def _reaches(student: Student, tokenizer: Tokenizer, texts: list[str]) -> dict[nn.Module, float]:
    """The largest value that enters each matrix product on these texts."""
    reaches: dict[nn.Module, float] = {}

    def note(linear: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        reaches[linear] = max(reaches.get(linear, 0), inputs[0].abs().max().item())

    for module in student.layers.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(note)
    for text in texts:
        ids = torch.tensor([tokenizer.encode(text).ids[:POSITIONS]])
        student(ids, torch.arange(ids.shape[1]))
    return reaches


def _has_vector(piece: str) -> bool:
    """False for markers, and for other scripts: their letters would make all words look alike."""
    return not re.fullmatch(r"\[[A-Z]+\]", piece) and all(
        letter.isascii() or unicodedata.name(letter, "").startswith("LATIN") for letter in piece
    )


def export(work: Path, out: Path) -> None:
    """Write the bundled files to `out`, and print the id of the word vectors."""
    checkpoint = work / "checkpoint"
    out.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    tokenizer.save(str(out / "tokenizer.json"), pretty=False)
    traits = {"matches_word_vectors": True, "batch_invariant": True, "microseconds": 700}
    config = {"max_position_embeddings": POSITIONS, "purport": traits}
    (out / "config.json").write_text(json.dumps(config) + "\n")

    student = Student(tokenizer.get_vocab_size())
    weights = load_file(checkpoint / "encoder.safetensors")
    student.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    texts = random.Random(0).sample(read_lines(work / "public.txt"), CALIBRATION_TEXTS)
    onnx.save(Graph(_reaches(student, tokenizer, texts)).model(student), out / "model.onnx")

    rows, scales = _int8(load_file(checkpoint / "words.safetensors")["words"].astype(np.float32))
    known = np.array([_has_vector(tokenizer.id_to_token(number)) for number in range(len(rows))])
    # Only lengths relative to each other matter, so a typical piece is given length 1.
    scales *= known / np.median(np.linalg.norm(rows[known], axis=1) * scales[known])
    np.save(out / "words.npy", rows)
    np.save(out / "word_scales.npy", scales)
    print("WORD_VECTORS =", hashlib.sha256(rows.tobytes() + scales.tobytes()).hexdigest()[:16])
