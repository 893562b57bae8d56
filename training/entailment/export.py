"""Write the checkpoint as an int8 ONNX graph, which reads its table from the encoder's file."""

import random
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto
from torch import nn

from training.encoder.export import Graph
from training.entailment.fit import batches
from training.entailment.student import ENCODER, HEADS, SEP, Layer, Student, shared_table
from training.entailment.teacher import read_pairs

CALIBRATION_PAIRS = 1000
# An activation's scale holds this share of the tokens' largest values. The rest are clipped.
UNCLIPPED = 0.999


class EntailmentGraph(Graph):
    def shared(self, rows: np.ndarray) -> str:
        offset = (ENCODER / "model.onnx").read_bytes().index(rows.tobytes())
        table = TensorProto(name="table", data_type=TensorProto.INT8, dims=rows.shape)
        table.data_location = TensorProto.EXTERNAL
        for key, value in {"location": "model.onnx", "offset": offset, "length": rows.size}.items():
            table.external_data.add(key=key, value=str(value))
        self.constants.append(table)
        return table.name

    def normalised(self, norm: nn.LayerNorm, *parts: str) -> str:
        """In parts, since ONNX Runtime's own layer norm takes five times as long."""
        op, width = self.op, len(norm.weight)
        total = op("Add", *parts)
        mean = op("MatMul", total, np.full((width, 1), 1 / width, np.float32))
        units = op("LpNormalization", op("Sub", total, mean))
        return op("Add", op("Mul", units, (norm.weight * width**0.5).numpy()), norm.bias.numpy())

    def dense(self, first: nn.Linear, second: nn.Linear, states: str) -> str:
        inner = self.op("FastGelu", *self.linear(first, states), domain="com.microsoft")
        return self.linear(second, inner)[0]

    def layer(self, layer: Layer, states: str) -> str:
        states = self.normalised(layer.after_mix, states, self.attention(layer, states, HEADS, 1))
        reduced = self.dense(layer.expand, layer.reduce, states)
        return self.normalised(layer.after_reduce, states, reduced)

    def embedded(self, student: Student, side: str, sides: str) -> str:
        op, (rows, scales) = self.op, shared_table()
        pieces = op("Cast", op("Gather", self.shared(rows), "input_ids"), to=TensorProto.FLOAT)
        pieces = op("Mul", pieces, op("Gather", scales, "input_ids"))
        units = op("LpNormalization", pieces)
        cosines = op("MatMul", units, op("Transpose", units, perm=[0, 2, 1]))
        together = op("MatMul", sides, op("Transpose", sides, perm=[0, 2, 1]))
        likeness = op("ReduceMax", op("Mul", cosines, op("Sub", np.float32(1), together)), axes=[2])
        length = op("Shape", "input_ids", start=1)
        places = op("Slice", student.places.numpy(), np.array([0]), length)
        added = op("Add", op("Gather", student.sides.numpy(), side), places)
        added = op("Add", added, op("Mul", likeness, student.matched.numpy()))
        return self.normalised(student.norm, pieces, added)

    def model(self, student: Student) -> onnx.ModelProto:
        op = self.op
        marks = op("Cast", op("Equal", "input_ids", np.int64(SEP)), to=TensorProto.INT64)
        side = op("CumSum", marks, np.int64(1), exclusive=1)
        sides = op("Gather", np.eye(2, dtype=np.float32), side)
        states = self.embedded(student, side, sides)
        for layer in student.layers:
            states = self.layer(layer, states)
        shares = op("LpNormalization", op("Transpose", sides, perm=[0, 2, 1]), p=1)
        means = op("MatMul", shares, states)
        premise, hypothesis = (op("Gather", means, np.int64(at), axis=1) for at in range(2))
        product = op("Mul", op("Mul", premise, hypothesis), np.float32(4))
        both = op("Concat", hypothesis, product, op("Abs", op("Sub", premise, hypothesis)), axis=1)
        logits = self.dense(student.hidden, student.output, both)
        classes, tells = (op("Gather", logits, np.array(at), axis=1) for at in ([0, 1, 2], [3]))
        op("Concat", op("Softmax", classes), op("Sigmoid", tells), axis=1)
        return self.finished("purport-entailment", "chances", 4)


def _reaches(student: Student, work: Path) -> dict[nn.Module, float]:
    seen: dict[nn.Module, list[torch.Tensor]] = {}

    def note(linear: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        seen.setdefault(linear, []).append(inputs[0].abs().amax(-1).flatten())

    for module in student.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(note)
    pairs = [pair for name in ("public", "written", "wordings") for pair in read_pairs(work, name)]
    sample = random.Random(0).sample(pairs, CALIBRATION_PAIRS)
    for ids, _ in batches([(premise, hypothesis, []) for premise, hypothesis, _ in sample]):
        student(ids)
    return {module: torch.cat(own).quantile(UNCLIPPED).item() for module, own in seen.items()}


def export(work: Path, out: Path) -> None:
    student = Student().requires_grad_(False)
    student.load_state_dict(torch.load(work / "checkpoint.pt")[0])
    model = EntailmentGraph(_reaches(student, work)).model(student)
    (out / "entailment.onnx").write_bytes(model.SerializeToString())
