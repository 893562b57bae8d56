"""Results as compact bytes, without pickle: a JSON outline and the arrays that it points to."""

import io
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy import sparse


def pack(value: Any) -> bytes:
    """Arrays, plain values, and the package's dataclasses, lists, tuples and dicts of them."""
    arrays: list[np.ndarray] = []
    outline = json.dumps(_outline(value, arrays)).encode()
    packed = io.BytesIO()
    for array in (np.frombuffer(outline, np.uint8), *arrays):
        np.save(packed, array, allow_pickle=False)
    return packed.getvalue()


def unpack(packed: bytes) -> Any:
    """The value that was packed, equal in every number and type."""
    file, arrays = io.BytesIO(packed), []
    while file.tell() < len(packed):
        arrays.append(np.load(file, allow_pickle=False))
    return _value(json.loads(arrays[0].tobytes()), arrays[1:])


def packed_result(function: Callable[[Any], Any], batch: Any) -> bytes:
    return pack(function(batch))


def _outline(value: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        arrays.append(_narrowed(np.asarray(value)))
        return ["array", len(arrays) - 1, value.dtype.str]
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        kind = "list" if isinstance(value, list) else "tuple"
        return [kind, *(each if type(each) is str else _outline(each, arrays) for each in value)]
    if isinstance(value, dict):
        return ["dict", *(_outline(item, arrays) for item in value.items())]
    if isinstance(value, sparse.csr_array):
        parts = (value.data, value.indices, value.indptr), value.shape
        return ["sparse", *(_outline(part, arrays) for part in parts)]
    if is_dataclass(value):
        kind = f"{type(value).__module__}:{type(value).__qualname__}"
        return [kind, *(_outline(getattr(value, each.name), arrays) for each in fields(value))]
    raise TypeError(f"A {type(value).__name__} cannot be packed.")


def _narrowed(array: np.ndarray) -> np.ndarray:
    """The same numbers in the smallest type that holds them all."""
    if array.dtype.kind in "iu" and array.size and array.min() >= 0:
        return array.astype(np.min_scalar_type(array.max()), copy=False)
    return array


def _value(outline: Any, arrays: list[np.ndarray]) -> Any:
    if not isinstance(outline, list):
        return outline
    kind, *parts = outline
    if kind == "array":
        array = arrays[parts[0]].astype(parts[1], copy=False)
        return array if array.ndim else array[()]
    parts = [_value(part, arrays) if type(part) is list else part for part in parts]
    if kind == "sparse":
        return sparse.csr_array(*parts)
    if kind in ("list", "tuple", "dict"):
        return {"list": list, "tuple": tuple, "dict": dict}[kind](parts)
    made = resolve_name(kind) if kind.startswith("purport.") else None
    if not isinstance(made, type) or not is_dataclass(made):
        raise TypeError(f"{kind} is not one of the package's dataclasses.")
    return made(**{each.name: part for each, part in zip(fields(made), parts, strict=True)})
