"""Values as bytes, without pickle, for collections, checkpoints and workers alike.

The bytes are the length of a JSON outline, the outline, and the arrays that it points to.
"""

import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

Class = TypeVar("Class", bound=type)

# Each array starts at a multiple of this, so that NumPy can use it where it lies.
ALIGNMENT = 16
_CLASSES: dict[str, type] = {}
_TAGS: dict[type, str] = {}


def tagged(tag: str) -> Callable[[Class], Class]:
    """Let a dataclass be packed. The tag stands for it in the bytes, whatever it is called."""

    def register(kind: Class) -> Class:
        if _CLASSES.setdefault(tag, kind) is not kind:
            raise TypeError(f"The tag {tag!r} is already that of {_CLASSES[tag].__name__}.")
        _TAGS[kind] = tag
        return kind

    return register


def pack(value: Any) -> bytes:
    """Arrays, plain values, and `tagged` dataclasses, lists, tuples and dicts of them."""
    body = bytearray()
    outline = json.dumps(_outline(value, body)).encode()
    outline += b" " * (-len(outline) % ALIGNMENT)
    return b"".join([len(outline).to_bytes(ALIGNMENT, "little"), outline, body])


def unpack(packed: bytes | bytearray) -> Any:
    """The value that was packed, equal in every number and type.

    The modules of its dataclasses must have been imported. Its arrays share a `bytearray`'s memory.
    """
    data = packed if isinstance(packed, bytearray) else bytearray(packed)
    end = ALIGNMENT + int.from_bytes(data[:ALIGNMENT], "little")
    return _value(json.loads(data[ALIGNMENT:end]), memoryview(data)[end:])


def packed_result(function: Callable[[Any], Any], batch: Any) -> bytes:
    return pack(function(batch))


def _outline(value: Any, body: bytearray) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return _array_outline(np.asarray(value), body)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        kind = "list" if isinstance(value, list) else "tuple"
        return [kind, *(each if type(each) is str else _outline(each, body) for each in value)]
    if isinstance(value, dict):
        return ["dict", *(_outline(item, body) for item in value.items())]
    if getattr(value, "format", None) == "csr":
        parts = (value.data, value.indices, value.indptr), value.shape
        return ["csr", *(_outline(part, body) for part in parts)]
    if tag := _TAGS.get(type(value)):
        own = {each.name: _outline(getattr(value, each.name), body) for each in fields(value)}
        return {"tag": tag, "fields": own}
    raise TypeError(f"A {type(value).__name__} cannot be packed.")


def _array_outline(array: np.ndarray, body: bytearray) -> list[Any]:
    if array.dtype.kind not in "biuf":
        raise TypeError(f"An array of {array.dtype} cannot be packed.")
    # Whole numbers go in the smallest type that holds them all.
    narrow = array.dtype.kind in "iu" and array.size and array.min() >= 0
    stored = (np.min_scalar_type(array.max()) if narrow else array.dtype).newbyteorder("<")
    body += bytes(-len(body) % ALIGNMENT)
    outline = ["array", len(body), stored.str, array.dtype.name, array.shape]
    body += array.astype(stored, copy=False).tobytes()
    return outline


def _value(outline: Any, body: memoryview) -> Any:
    if isinstance(outline, dict):
        own = {name: _value(part, body) for name, part in outline["fields"].items()}
        return _CLASSES[outline["tag"]](**own)
    if not isinstance(outline, list):
        return outline
    kind, *parts = outline
    if kind == "array":
        start, stored, dtype, shape = parts
        array = np.frombuffer(body, stored, int(np.prod(shape)), start).reshape(shape)
        return array.astype(dtype, copy=False)[()]
    parts = [each if type(each) is str else _value(each, body) for each in parts]
    if kind == "csr":
        from scipy import sparse

        matrix = sparse.csr_array(*parts)
        matrix.check_format()
        return matrix
    return {"list": list, "tuple": tuple, "dict": dict}[kind](parts)
