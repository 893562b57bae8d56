"""Load and run the bundled encoder on a core that would be idle while a run starts.

An error is left to come again when the encoder is used.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from purport._runtime.parallel import alongside, blocks, cores, one_core
from purport.encoder.model import AHEAD, DEFAULT, Memory, load, remembering
from purport.errors import ModelError

# A text this short is usually its own passage, and within this many pieces.
LONGEST_TEXT = 120
PIECES = 32
# More than one core can read before the run asks for them.
MOST_TEXTS = 2000
BLOCK_TEXTS = 96


def preload() -> None:
    """Start loading it, and return at once."""

    def quietly() -> None:
        with suppress(ModelError):
            load(DEFAULT)

    threading.Thread(target=quietly).start()


@contextmanager
def reading_ahead(texts: Sequence[str | None]) -> Iterator[None]:
    """Encode short texts until the encoder is first used in the block, which then knows them."""
    if AHEAD.get():
        yield
        return
    stop, known = threading.Event(), Memory()

    def read() -> None:
        model = load(DEFAULT)
        short = [text for text in texts[:MOST_TEXTS] if text and len(text) <= LONGEST_TEXT]
        if len(short) < 2 * BLOCK_TEXTS or cores() == 1:
            return
        short.sort(key=lambda text: (text.count(" "), len(text)))  # A batch is of one length.
        with one_core(), remembering(known):
            for block in blocks(len(short), BLOCK_TEXTS):
                if not stop.is_set():
                    model.encode(short[block], PIECES)

    def so_far() -> Memory:
        stop.set()
        return known

    with alongside(read):
        token = AHEAD.set(so_far)
        try:
            yield
        finally:
            stop.set()
            AHEAD.reset(token)
