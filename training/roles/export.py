"""Write the student as ONNX graphs in 8-bit integers.

Integer sums are exact and every scale is fixed, so a sentence's scores do not depend on its batch.
ONNX Runtime's integer LSTM takes its scale from the range of the batch. To fix that too, its input
and its state each get two more units, pinned at 1 and -1, which the others never pass.
"""

import hashlib
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from purport.roles import POS
from purport.roles.spans import PREDICATE, SIDES
from training.roles.student import VECTOR_LIMIT, Shape

# Weights take 7 bits: without VNNI, x86 adds pairs of products in 16 bits, and 8 would overflow.
WEIGHT_STEPS = 63
PINS = np.array([1, -1], np.float32)
SATURATED = 20  # a gate or a cell this far from zero gives exactly 0, 1 or -1

Weights = dict[str, np.ndarray]


def _quantise(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers for [..., input, output], and each output's scale."""
    scale = np.maximum(np.abs(matrix).max(axis=-2), 1e-8) / WEIGHT_STEPS
    return np.rint(matrix / scale[..., None, :]).astype(np.int8), scale.astype(np.float32)


def _spread(array: np.ndarray, widths: list[int], axis: int, pin: float = 0) -> np.ndarray:
    """The array with room for the pinned units after each run of `widths` along an axis."""
    places = np.repeat(np.cumsum(widths), len(PINS))
    pins = np.tile(PINS, len(widths)) * pin if array.ndim == 1 else 0
    return np.insert(array, places, pins, axis)


class _Graph:
    """An ONNX graph, written an operation at a time. A value is its name or a constant."""

    def __init__(self, weights: Weights) -> None:
        self.weights, self.nodes, self.constants = weights, [], []

    def _name(self, value: object) -> str:
        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def __call__(self, operation: str, *inputs: object, outputs: int = 1, **attributes: object):
        names = [f"v{len(self.nodes)}_{index}" for index in range(outputs)]
        node = helper.make_node(operation, list(map(self._name, inputs)), names, **attributes)
        self.nodes.append(node)
        return names if outputs > 1 else names[0]

    def clip(self, value: str) -> str:
        return self("Clip", value, np.float32(-1), np.float32(1))

    def to_bytes(self, value: str) -> str:
        return self("QuantizeLinear", value, np.float32(1 / 127), np.uint8(128))

    def linear(
        self, value: str, weight: np.ndarray, bias: np.ndarray, step: float = 1 / 127
    ) -> str:
        """A layer of [output, input] weights, on bytes that are `step` apart."""
        matrix, scale = _quantise(weight.T)
        inputs = value, matrix, np.float32(step), scale, np.uint8(128), "", bias
        return self("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def layer(
        self, name: str, inputs: list[int], outputs: list[int], pin: float
    ) -> list[np.ndarray]:
        """A layer's weight and bias, with pinned units among its inputs and outputs."""
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        weight = _spread(weight, inputs, 1) if inputs else weight
        if not outputs:
            return [weight, bias]
        return [_spread(weight, outputs, 0), _spread(bias, outputs, 0, pin)]

    def lstm(self, name: str, value: str, hidden: str, cell: str, ways: list[str]) -> list[str]:
        def gates(part: str, way: str) -> list[np.ndarray]:
            enter, forget, new, out = np.split(self.weights[f"{name}.{part}_l0{way}"], 4)
            return [enter, out, forget, new]

        def matrix(part: str) -> tuple[np.ndarray, np.ndarray]:
            room = ((0, len(PINS)), (0, len(PINS)))
            padded = [np.vstack([np.pad(gate, room) for gate in gates(part, way)]) for way in ways]
            return _quantise(np.stack(padded).transpose(0, 2, 1))

        def bias(way: str) -> np.ndarray:
            summed = np.add(gates("bias_ih", way), gates("bias_hh", way))
            # The pinned units take nothing in, and keep and show all that their cell holds.
            pinned = np.repeat([[-SATURATED], [SATURATED], [SATURATED], [0]], len(PINS), 1)
            joined = np.hstack([summed, pinned]).ravel()
            return np.append(joined, np.zeros_like(joined)).astype(np.float32)

        (w, w_scale), (r, r_scale) = matrix("weight_ih"), matrix("weight_hh")
        zero = np.zeros(w_scale.shape, np.int8)
        return self(
            "DynamicQuantizeLSTM",
            *(value, w, r, np.stack([bias(way) for way in ways]), "", hidden, cell, ""),
            *(w_scale, zero, r_scale, zero),
            outputs=3,
            domain="com.microsoft",
            hidden_size=r.shape[1],
            direction="bidirectional" if len(ways) == 2 else "forward",
        )

    def save(self, path: Path, inputs: dict[str, tuple[int, list]], outputs: list[str]) -> None:
        graph = helper.make_graph(
            self.nodes,
            path.stem,
            [helper.make_tensor_value_info(name, *kind) for name, kind in inputs.items()],
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def _write_encoder(weights: Weights, shape: Shape, path: Path) -> None:
    g = _Graph(weights)
    padded = g("Pad", "vectors", [1, 0, 0, 1, 0, 0], np.uint8(128))
    shifted = [g("Slice", padded, [a], [b], [0]) for a, b in ((0, -2), (1, -1), (2, 1 << 30))]
    widths = [shape.link]
    window = g.layer("window", [], widths, SATURATED)
    read = g.clip(g.linear(g("Concat", *shifted, axis=2), *window, step=VECTOR_LIMIT / 127))
    seen = g("Concat", g.to_bytes(read), "vectors", axis=2)

    state = g("Concat", [2], g("Shape", "vectors", start=1, end=2), [1], axis=0)
    cell = g("Expand", _spread(np.zeros(shape.reader, "f"), [shape.reader], 0, SATURATED), state)
    for layer in range(shape.layers):
        if layer:
            link = g.layer(f"links.{layer - 1}", widths, [shape.link], SATURATED)
            read = g.clip(g.linear(seen, *link))
        both = g.to_bytes(g.lstm(f"readers.{layer}", read, "", cell, ["", "_reverse"])[0])
        ways = [g("Squeeze", way, [1]) for way in g("Split", both, axis=1, outputs=2)]
        seen = g("Concat", seen, *ways, axis=2)
        widths = [*widths, shape.reader + (0 if layer else shape.vector), shape.reader]

    seen = g("Flatten", seen, axis=2)
    words = g.linear(seen, *g.layer("word", widths, [shape.link], 0))
    states, kinds = g("Split", words, [shape.link + len(PINS), len(POS)], axis=1, outputs=2)
    kind = g("ArgMax", kinds, axis=1, keepdims=0)
    verbs = g("Gather", seen, g("Squeeze", g("NonZero", g("Equal", kind, PREDICATE)), [0]))
    verbs = g.to_bytes(g.clip(g.linear(verbs, *g.layer("verb", widths, [], 0))))
    parts = [shape.link, shape.walker, shape.walker]
    starts = g.linear(verbs, *g.layer("starts", [], parts * len(SIDES), SATURATED))
    starts = g("Reshape", starts, [-1, len(SIDES), sum(parts) + len(parts) * len(PINS)])
    inputs = {"vectors": (TensorProto.UINT8, ["words", "sentences", shape.vector])}
    g.save(path, inputs, [kind, states, starts])


def _write_walker(weights: Weights, shape: Shape, side: int, path: Path) -> None:
    g = _Graph(weights)
    read = g.clip(g("Add", "words", "verb"))
    walked, hidden, cell = g.lstm(f"walkers.{side}", read, g.clip("hidden"), "cell", [""])
    walked = g.to_bytes(g("Squeeze", walked, [1]))
    scores = g.linear(walked, *g.layer(f"scorers.{side}", [shape.walker], [], 0))
    link, state = shape.link + len(PINS), [1, "walks", shape.walker + len(PINS)]
    sizes = {"words": ["steps", "walks", link], "verb": ["walks", link]}
    sizes |= {"hidden": state, "cell": state}
    inputs = {name: (TensorProto.FLOAT, size) for name, size in sizes.items()}
    g.save(path, inputs, [scores, hidden, cell])


def export(student: dict, folder: Path) -> str:
    """Write a trained student's files, and return their id."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: tensor.numpy() for name, tensor in student["weights"].items()}
    shape = Shape(**student["shape"])
    vectors = np.rint(student["vectors"].float().numpy() * 127 / VECTOR_LIMIT)
    np.save(folder / "vectors.npy", vectors.astype(np.int8))
    np.save(folder / "vocabulary.npy", student["keys"].numpy().view(np.uint64))
    _write_encoder(weights, shape, folder / "encoder.onnx")
    for side, name in enumerate(("left", "right")):
        _write_walker(weights, shape, side, folder / f"{name}.onnx")
    files = sorted(path for path in folder.iterdir() if path.suffix in (".npy", ".onnx"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
