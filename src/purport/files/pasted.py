"""A table that was copied from a chat or a README, in a code fence or as a Markdown table."""

import re

from purport.errors import InputError
from purport.files import limits

# What is said before or after a table, such as "Here is your file:", is no longer than this.
REMARK_CHARACTERS = 1000
# Enough for a wide header and the line under it.
HEAD_CHARACTERS = 20_000

_FENCE = re.compile(r"(?<![^\r\n]) {0,3}(`{3,}|~{3,})[ \t]*+([\w-]*)[ \t]*(?![^\r\n])")
_TABLE_LANGUAGES = ("csv", "tsv", "json", "jsonl", "ndjson")
_RULE = re.compile(r" *+\|? *:?-+:? *+(?:\| *+:?-+:? *+)*\|? *")
_BAR = re.compile(r"(?<!\\)\|")
_LINE = re.compile(r"[^\r\n]+")


def unfenced(text: str, is_table: bool = True) -> str:
    """What the fence holds, on the lines where it stood, or the text itself if it has none.

    Text that need not be a table keeps a fence that is only a part of it.
    """
    opening = _FENCE.search(text[:REMARK_CHARACTERS])
    # After a quote, it may be a piece of code inside a cell.
    if opening is None or text.count('"', 0, opening.start()) % 2:
        return text
    last = _FENCE.finditer(text, max(opening.end(), len(text) - REMARK_CHARACTERS))
    end = max((fence.start() for fence in last), default=len(text))
    before, inside, after = text[: opening.start()], text[opening.end() : end], text[end:]
    if not before.strip() and not _FENCE.sub("", after).strip() and not _has_fence(inside):
        return _LINE.sub("", before) + inside
    if not is_table:
        return text
    if opening[2].lower() not in _TABLE_LANGUAGES or _has_fence(inside) or not after:
        raise InputError(
            f"Line {len(before.splitlines()) + 1} is a Markdown code fence, and it is not plain "
            "which lines are the table. Keep only those, or put quotes round a cell with code."
        )
    return _LINE.sub("", before) + inside


def markdown_rows(text: str) -> list[tuple[int, list[str]]] | None:
    """The numbered rows of a Markdown table, without the rule under its header, if it is one."""
    top = _LINE.findall(text[:HEAD_CHARACTERS])
    if len(top) < 2 or not ("|" in top[0] and "|" in top[1] and _RULE.fullmatch(top[1])):
        return None
    limits.check_shape(text.count("\n") - 2, 1)
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    header, _, *body = ((number, _cells(line)) for number, line in lines if line)
    return [header, *body]


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in (cells if cells[-1] else cells[:-1])]


def _has_fence(text: str) -> bool:
    """Whether a fence stands outside every quoted cell."""
    return any(
        ("```" in part or "~~~" in part) and _FENCE.search(part) for part in text.split('"')[::2]
    )
