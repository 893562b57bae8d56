"""Try a client's patterns in a process of their own, with limits on its time and memory.

A time limit on matching would not do: `((a{999}){999}){999}` fills the memory while it compiles.
"""

import json
import re
import subprocess
import sys
from collections.abc import Sequence

from purport._runtime import subprocesses
from purport.errors import InputError

# Java's spellings that `regex` lacks. Any other escape is matched so that it is passed over whole.
_JAVA = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\x\{(\w+)\}|\\k<(\w+)>|\\.|\(\?([a-zU]+)([:)])", re.DOTALL)


def matching(
    patterns: Sequence[str], texts: Sequence[str], seconds: float, memory: int
) -> set[str]:
    """The texts that any of the patterns, in Java's syntax, matches whole."""
    if not patterns:
        return set()
    try:
        done = subprocess.run(
            subprocesses.command(__name__, "main", "-S"),
            input=json.dumps([patterns, texts, memory]).encode(),
            capture_output=True,
            timeout=seconds,
            check=True,
        )
    except subprocess.SubprocessError:
        raise InputError(
            f"The dictionaries' patterns need over {seconds:g} seconds or too much memory. "
            "Simplify them: repeats inside repeats are the usual cause."
        ) from None
    found = json.loads(done.stdout)
    if isinstance(found, str):
        raise InputError(found)
    return set(found)


def main() -> None:
    """Print the matching texts, or else one string that says what is wrong."""
    import regex

    patterns, texts, memory = json.load(sys.stdin)
    subprocesses.limit_memory(memory)
    found: set[str] = set()
    for pattern in patterns:
        try:
            compiled = regex.compile(_JAVA.sub(_translated, pattern), regex.V1)
        except (regex.error, ValueError) as error:
            print(json.dumps(f"The pattern {pattern[:200]!r} cannot be read: {error}."))
            return
        found.update(filter(compiled.fullmatch, texts))
    print(json.dumps(list(found)))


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
