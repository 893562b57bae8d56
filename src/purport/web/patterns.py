"""Try a client's patterns in a process of their own, with limits on its time and memory.

A time limit on matching would not do: `((a{999}){999}){999}` fills the memory while it compiles.
"""

import re
from collections.abc import Sequence

from purport._runtime.subprocesses import Child, ChildDiedError
from purport.errors import InputError

# Java's spellings that `regex` lacks. Any other escape is matched so that it is passed over whole.
_JAVA = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\x\{(\w+)\}|\\k<(\w+)>|\\.|\(\?([a-zU]+)([:)])", re.DOTALL)


def matching(
    patterns: Sequence[str], texts: Sequence[str], seconds: float, memory: int
) -> set[str]:
    """The texts in which any of the patterns, in Java's syntax, matches some fragment."""
    if not patterns:
        return set()
    try:
        with Child(f"{__name__}:search") as child:
            arguments = {"patterns": patterns, "texts": texts}
            return set(child.call(arguments, seconds=seconds, memory=memory))
    except ChildDiedError:
        raise InputError(
            f"The dictionaries' patterns need over {seconds:g} seconds or too much memory. "
            "Simplify them: repeats inside repeats are the usual cause."
        ) from None


def search(patterns: list[str], texts: list[str]) -> list[str]:
    """The child's side of `matching`."""
    import regex

    found: set[str] = set()
    for pattern in patterns:
        try:
            compiled = regex.compile(_JAVA.sub(_translated, pattern), regex.V1)
        except (regex.error, ValueError) as error:
            raise InputError(f"The pattern {pattern[:200]!r} cannot be read: {error}.") from None
        found.update(filter(compiled.search, texts))
    return list(found)


def _translated(match: re.Match[str]) -> str:
    quoted, code, group, flags, end = match.groups()
    if quoted is not None:
        return re.escape(quoted)
    if code:
        return re.escape(chr(int(code, 16)))
    if group:
        return f"(?P={group})"
    # Java's flags for Unicode and for Unix line ends are how `regex` works anyway.
    return f"(?{re.sub('[Uud]', '', flags)}{end}" if flags else match[0]
