"""How many clusters are wanted: a number, or one of the corpus's own levels of detail."""

from typing import Literal, get_args

from purport.errors import InputError, unknown

Detail = Literal["broad", "normal", "fine"]
DETAILS: tuple[Detail, ...] = get_args(Detail)
Count = int | Detail | None
"""A number of clusters, or the detail at which it is to be chosen. None is "normal"."""


def count_of(k: int | None, detail: object) -> Count:
    """Whichever of the two was given. `k` has been checked."""
    if detail is None:
        return None if k is None else int(k)
    if not isinstance(detail, str) or detail not in DETAILS:
        raise unknown("level of detail", detail, DETAILS)
    if k is not None:
        raise InputError("k and detail both set the number of clusters. Give only one of them.")
    return None if detail == "normal" else detail


def detail_of(count: Count) -> Detail | None:
    """The level that this count stands for, or None for a number."""
    return None if isinstance(count, int) else count or "normal"
