"""Build an int8 ONNX network from the safetensors of BERT or one of its kin, without PyTorch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport.encoder.failures import UnsuitableError
from purport.encoder.onnx_graph import Graph

# Changes whenever the same weights would give another network. Collections then need a refresh.
VERSION = 3
NETWORK = "model.onnx"
TABLE = f"{NETWORK}_data"
# Weights take 7 bits: AVX2 adds two 8-bit products in 16 bits, which full weights can overflow.
WEIGHT_STEPS = 63
BLOCK_ROWS = 16_384
# Both run in the quicker form, by tanh. They differ by far less than the rounding to 8 bits.
ACTIVATIONS = ("gelu", "gelu_new")
_PIECES = "embeddings.word_embeddings.weight"
_RELATIVE = "encoder.relative_attention_bias.weight"


@dataclass(frozen=True)
class Architecture:
    """What a kind of model calls the parts of a layer."""

    layer: str = "encoder.layer"
    attention: tuple[str, ...] = (
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "attention.output.LayerNorm",
    )
    feed_forward: tuple[str, ...] = ("intermediate.dense", "output.dense", "output.LayerNorm")
    first_position: int = 0


ARCHITECTURES = {
    "bert": Architecture(),
    **dict.fromkeys(["roberta", "xlm-roberta", "camembert"], Architecture(first_position=2)),
    "mpnet": Architecture(
        attention=(*(f"attention.attn.{part}" for part in "qkvo"), "attention.LayerNorm"),
        first_position=2,
    ),
    "distilbert": Architecture(
        "transformer.layer",
        (*(f"attention.{part}_lin" for part in ("q", "k", "v", "out")), "sa_layer_norm"),
        ("ffn.lin1", "ffn.lin2", "output_layer_norm"),
    ),
}


def check(config: dict[str, Any]) -> None:
    """Refuse a model that `convert` cannot build, from its config.json alone."""
    if (kind := config.get("model_type")) not in ARCHITECTURES:
        raise UnsuitableError(
            f"it has no ONNX file, and its type, {kind}, is none of {', '.join(ARCHITECTURES)}"
        )
    if _activation(config) not in ACTIVATIONS:
        raise UnsuitableError(f"its {_activation(config)} activation is not supported")
    if (positions := config.get("position_embedding_type", "absolute")) != "absolute":
        raise UnsuitableError(f"its {positions} positions are not supported")


def open_tensors(path: Path) -> Any:
    """A safetensors file, whose tensors are read as NumPy arrays."""
    import ml_dtypes  # noqa: F401  It gives NumPy the type bfloat16.
    from safetensors import safe_open

    return safe_open(path, "np")


def convert(weights: Path, config: dict[str, Any], folder: Path) -> None:
    """Write `NETWORK` and `TABLE` into the folder."""
    with open_tensors(weights) as file:
        (folder / NETWORK).write_bytes(_Builder(file, config).network(folder / TABLE))


def piece_table(network: Path, width: int) -> tuple[Ints, Floats]:
    """Each piece's int8 row in a network that `convert` built, and its scale."""
    data = np.asarray(np.memmap(network.with_name(TABLE), np.int8, "r"))
    end = len(data) // (width + 4) * width
    return data[:end].reshape(-1, width), data[end:].view("<f4")


def _activation(config: dict[str, Any]) -> str:
    return str(config.get("hidden_act") or config.get("activation", "gelu"))


def _int8(rows: Floats, steps: int) -> tuple[Ints, Floats]:
    """Each row as small integers, and the scale that restores it."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-9) / steps
    return np.round(rows / scales[:, None]).astype(np.int8), scales


class _Builder:
    """Texts come without padding, so there is no mask."""

    def __init__(self, file: Any, config: dict[str, Any]) -> None:
        self.file, self.config, self.graph = file, config, Graph()
        self.op = self.graph.op
        self.parts = ARCHITECTURES[config["model_type"]]
        self.heads = config.get("num_attention_heads") or config["n_heads"]
        stored = file.keys()
        # A model saved with a head has a prefix, and early ones name a norm's weights in Greek.
        prefix = next((n.removesuffix(_PIECES) for n in stored if n.endswith(_PIECES)), "")
        self.names = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): name
            for name in stored
        }

    def stored(self, name: str) -> Any:
        if name not in self.names:
            raise UnsuitableError(f"its weights lack {name}")
        return self.file.get_slice(self.names[name])

    def tensor(self, name: str) -> Floats:
        return self.stored(name)[:].astype(np.float32)

    def network(self, table: Path) -> bytes:
        length = self.op("Shape", "input_ids", start=1)
        places = self.tensor("embeddings.position_embeddings.weight")[self.parts.first_position :]
        if (types := "embeddings.token_type_embeddings.weight") in self.names:
            places += self.tensor(types)[0]
        placed = self.op("Slice", places, np.array([0], np.int64), length)
        states = self.norm("embeddings.LayerNorm", self.pieces(table), placed)
        bias = self.relative_bias(length, len(places)) if _RELATIVE in self.names else None
        for layer in range(self.config.get("num_hidden_layers") or self.config["n_layers"]):
            prefix = f"{self.parts.layer}.{layer}."
            *projections, mix, norm = (prefix + name for name in self.parts.attention)
            attended = self.linear(mix, self.quantised(self.attention(projections, states, bias)))
            states = self.norm(norm, attended, states, mix)
            expand, reduce, norm = (prefix + name for name in self.parts.feed_forward)
            inner = self.linear(expand, self.quantised(states))
            inner = self.op("com.microsoft:FastGelu", inner, self.tensor(f"{expand}.bias"))
            states = self.norm(norm, self.linear(reduce, self.quantised(inner)), states, reduce)
        return self.graph.model("input_ids", states)

    def pieces(self, table: Path) -> str:
        """Look up the pieces, in a file of which only the rows that are used are ever read."""
        stored, scales = self.stored(_PIECES), []
        count, width = stored.get_shape()
        with table.open("wb") as file:
            for block in blocks(count, BLOCK_ROWS):
                rows, scale = _int8(stored[block.start : min(block.stop, count)].astype("f4"), 127)
                file.write(rows.tobytes())
                scales.append(scale[:, None])
            file.write(np.vstack(scales).astype("<f4").tobytes())  # For `piece_table`.
        found = self.op(
            "Gather", self.graph.external(table.name, "int8", (count, width)), "input_ids"
        )
        return self.op(
            "Mul", self.op("Cast", found, to=1), self.op("Gather", np.vstack(scales), "input_ids")
        )

    def relative_bias(self, length: str, positions: int) -> str:
        """MPNet's bias of attention, by T5's buckets: exact to 8 pieces, then logarithmic."""
        offset = np.arange(1 - positions, positions)
        far = 8 + (np.log(np.abs(offset).clip(1) / 8) / np.log(16) * 8 + 1e-9).astype(int)
        bucket = np.where(np.abs(offset) < 8, np.abs(offset), far.clip(max=15)) + 16 * (offset > 0)
        place = self.op("Range", np.int64(0), self.op("Squeeze", length), np.int64(1))
        apart = self.op("Sub", place, self.op("Unsqueeze", place, np.array([1], np.int64)))
        index = self.op("Add", apart, np.int64(positions - 1))
        return self.op("Gather", self.tensor(_RELATIVE)[bucket].T, index, axis=1)

    def attention(self, projections: list[str], states: str, bias: str | None) -> str:
        quantised, parts = self.quantised(states), []
        orders = ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3])
        for name, order in zip(projections, orders, strict=True):
            part = self.op("Add", self.linear(name, quantised), self.tensor(f"{name}.bias"))
            by_head = self.op("Reshape", part, np.array([0, 0, self.heads, -1], np.int64))
            parts.append(self.op("Transpose", by_head, perm=order))
        query, key, value = parts
        width = len(self.tensor(f"{projections[0]}.bias")) // self.heads
        scores = self.op("Mul", self.op("MatMul", query, key), np.float32(width**-0.5))
        scores = scores if bias is None else self.op("Add", scores, bias)
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        mixed = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self.op("Reshape", mixed, np.array([0, 0, -1], np.int64))

    def quantised(self, states: str) -> tuple[str, str]:
        """Bytes, and each piece's own scale, so that no text depends on the rest of its batch."""
        reach = self.op("ReduceMax", self.op("Abs", states), axes=[-1])
        reach = self.op("Add", reach, np.float32(1e-9))
        scaled = self.op("Mul", states, self.op("Reciprocal", reach))
        return self.op("QuantizeLinear", scaled, np.float32(1 / 127), np.uint8(128)), reach

    def linear(self, name: str, quantised: tuple[str, str]) -> str:
        """The product in integers, without the bias."""
        weights, scales = _int8(self.tensor(f"{name}.weight"), WEIGHT_STEPS)
        factors = quantised[0], weights.T, np.float32(1 / 127), scales, np.uint8(128)
        return self.op("Mul", self.op("com.microsoft:MatMulIntegerToFloat", *factors), quantised[1])

    def norm(self, name: str, branch: str, states: str, biased: str | None = None) -> str:
        """The layer norm of a sum, with the bias of the product that gave `branch`."""
        branch = self.op("Add", branch, self.tensor(f"{biased}.bias")) if biased else branch
        # ONNX Runtime would fuse an Add with the norm, into a kernel that is several times slower.
        total = self.op("Sum", branch, states)
        weights = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        epsilon = float(self.config.get("layer_norm_eps", 1e-12))
        return self.op("LayerNormalization", total, *weights, epsilon=epsilon)
