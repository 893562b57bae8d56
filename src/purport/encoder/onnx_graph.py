"""Write an ONNX graph in protobuf's wire format. The `onnx` package would add over 20 MB.

The numbers are the fields of onnx.proto, which the format never changes.
"""

import struct

import numpy as np

IR_VERSION = 8
OPSETS = {"": 17, "com.microsoft": 1}
TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}

Attribute = int | float | list[int]


class Graph:
    """Nodes and constants, added in the order in which they run. A value is known by its name."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def op(self, kind: str, *inputs: str | np.ndarray | np.generic, **attributes: Attribute) -> str:
        """Add a node, and give its output. `kind` may start with a domain and a colon."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain, _, kind = kind.rpartition(":")
        output = self._name()
        fields = [*((1, name) for name in names), (2, output), (4, kind), (7, domain)]
        settings = [(5, _attribute(name, value)) for name, value in attributes.items()]
        self._parts.append(_message((1, _message(*fields, *settings))))
        return output

    def external(self, file: str, dtype: str, shape: tuple[int, ...]) -> str:
        """A constant that opens a file beside the graph's. ONNX Runtime maps it into memory."""
        place = {"location": file, "length": str(np.prod(shape) * np.dtype(dtype).itemsize)}
        entries = [(13, _message((1, key), (2, value))) for key, value in place.items()]
        return self._tensor(dtype, shape, *entries, (14, 1))

    def model(self, ids: str, states: str) -> bytes:
        """The file of a network from [texts, pieces] to [texts, pieces, width]."""
        ends = _message(
            (2, "encoder"),
            (11, _described(ids, "int64", "texts", "pieces")),
            (12, _described(states, "float32", "texts", "pieces", "width")),
        )
        opsets = [(8, _message((1, domain), (2, version))) for domain, version in OPSETS.items()]
        return _message((1, IR_VERSION), (7, b"".join([*self._parts, ends])), *opsets)

    def _name(self) -> str:
        return f"value{len(self._parts)}"

    def _constant(self, value: np.ndarray | np.generic) -> str:
        array = np.asarray(value, value.dtype.newbyteorder("<"))
        return self._tensor(array.dtype.name, array.shape, (9, array.tobytes()))

    def _tensor(self, dtype: str, shape: tuple[int, ...], *data: tuple[int, bytes | int]) -> str:
        name = self._name()
        tensor = _message(*((1, size) for size in shape), (2, TYPES[dtype]), (8, name), *data)
        self._parts.append(_message((5, tensor)))
        return name


def _attribute(name: str, value: Attribute) -> bytes:
    if isinstance(value, list):
        return _message((1, name), *((8, each) for each in value), (20, 7))
    return _message(
        (1, name), *([(2, value), (20, 1)] if isinstance(value, float) else [(3, value), (20, 2)])
    )


def _described(name: str, dtype: str, *axes: str) -> bytes:
    shape = _message(*((1, _message((2, axis))) for axis in axes))
    return _message((1, name), (2, _message((1, _message((1, TYPES[dtype]), (2, shape))))))


def _message(*fields: tuple[int, bytes | str | int | float]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value % 2**64)]
        elif isinstance(value, float):
            parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
