"""What is refused as too large. Each limit stands well above real use; docs/files.md lists them."""

from purport.errors import LimitError

MB = 1 << 20

# Three times War and Peace.
DOCUMENT_CHARACTERS = 10_000_000
# A text file is held in memory about three times over while it is read.
FILE_BYTES = 2048 * MB
# Prose compresses about 3 to 1 and a sheet's XML about 20 to 1; a bomb, 1,000 to 1.
EXPANSION = 100
# Below this size even a bomb is harmless, and very repetitive files are let through.
FREE_EXPANSION_BYTES = 64 * MB
# Exports from real services nest under 10 deep.
NESTING = 100
# Five full Excel sheets.
ROWS = 5_000_000
# Counted before any is parsed, so that a file of nothing but line ends is refused at once.
LINES = 20_000_000
# Excel's own limit.
COLUMNS = 16_384
# Empty cells count, since each costs a pointer: 400 MB in all.
CELLS = 50_000_000


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION_BYTES, EXPANSION * packed):
        raise LimitError(
            f"It expands to more than {EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it or save it as plain CSV or text first."
        )
    check_file_size(unpacked)


def check_file_size(size: int, limit: int = FILE_BYTES) -> None:
    if size > limit:
        raise LimitError(f"It is over the limit of {limit // MB:,} MB. Split it into parts.")


def check_lines(count: int) -> None:
    if count > LINES:
        raise LimitError(f"It is over the limit of {LINES:,} lines. Split it into parts.")


def parser_bytes(size: int, is_table: bool) -> int:
    """The memory that a parser may use on a file. A table's packed cells each become an object."""
    return 768 * MB + (300 if is_table else 40) * size


def parser_seconds(size: int) -> float:
    """The time that a parser may take on a file: many times what the slowest needs."""
    return 60 + 20 * size / MB


def check_document(characters: int, what: str = "It") -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise LimitError(
            f"{what} is over the limit of {DOCUMENT_CHARACTERS:,} characters for one document. "
            "Split it into parts."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (rows * columns, CELLS, "cells, counting empty ones"),
    ):
        if count > limit:
            raise LimitError(
                f"It is over the limit of {limit:,} {what}. Keep only the part that you need."
            )


def out_of_memory() -> LimitError:
    return LimitError("It is too large for the memory that it may use. Split it into parts.")


def too_deep() -> LimitError:
    return LimitError(f"It is nested more than {NESTING} deep, which is the limit. Flatten it.")
