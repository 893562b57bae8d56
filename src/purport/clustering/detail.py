"""The levels of detail, which are the depths of a collection's tree."""

from typing import Literal, get_args

from purport.errors import InputError, unknown

Detail = Literal["broad", "normal", "fine"]
DETAILS: tuple[Detail, ...] = get_args(Detail)


def check_detail(detail: object, k: int | None = None) -> None:
    if detail is None:
        return
    if not isinstance(detail, str) or detail not in DETAILS:
        raise unknown("level of detail", detail, DETAILS)
    if k is not None:
        raise InputError("k and detail both set the number of clusters. Give only one of them.")
