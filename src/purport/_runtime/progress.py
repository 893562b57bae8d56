"""How long work reports to its caller. The caller may raise from the callback to stop it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the steps done and the steps in all."""
DOWNLOADING = "Downloading"
"""How a stage starts that fetches a model. It is reported once, with the size."""


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
