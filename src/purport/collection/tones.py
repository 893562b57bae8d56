"""The tone of a collection's documents. Each text's is read when it is first needed, and kept."""

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress
from purport.collection.view import View, Viewing
from purport.store import caches, spaces, texts
from purport.store.database import Database
from purport.store.tree import Node

TONES = ("negative", "neutral", "positive")
# Texts whose tones are found and kept at a time.
BLOCK = 4096
# Kept as the tone of a text in another language. NaN marks one that is still to be read.
NO_TONE = np.inf


def prepare(viewing: Viewing, progress: Progress) -> None:
    """Read the tones that the view's texts lack. Each block is kept as it comes."""
    from purport.sentiment import tone

    with viewing() as view:
        db, numbers, known = view.db, view.members["number"], _known(view.db)
        stamp, language = db.get("documents_stamp"), spaces.settings(db).language
        if np.isnan(known[numbers]).any():  # Another process may have read them.
            kept = caches.tones(db)
            known[kept["number"]] = kept["tone"]
    lacking = np.unique(numbers[np.isnan(known[numbers])])
    for block in blocks(len(lacking), BLOCK):
        progress("Reading the tone", block.start, len(lacking))
        with db.reading(stamp):
            contents = texts.contents(db, own := lacking[block])
        known[own] = np.nan_to_num(tone(contents, language=language), nan=NO_TONE, posinf=NO_TONE)
        db.cache(stamp, caches.keep_tones, own, known[own])


def of_documents(view: View, node: Node | None = None) -> Ints:
    """Each row's place in `TONES`, or -1 if it has no English text, once they are prepared.

    A document's tone is that of its passages in the node. The strongest count most.
    """
    from purport.sentiment import tone_labels

    members = view.members_of(node)
    tones = _known(view.db)[members["number"]].astype(float)
    rows, tones, count = members["row"][tones != NO_TONE], tones[tones != NO_TONE], len(view.rows)
    total, weight = (np.bincount(rows, each, count) for each in (tones * abs(tones), abs(tones)))
    labels = tone_labels((total / np.maximum(weight, 1e-9)).tolist())
    found = np.array([TONES.index(label) for label in labels], np.int64)
    return np.where(np.bincount(rows, minlength=count) > 0, found, -1)


def _known(db: Database) -> Floats:
    """By each text's number."""
    return db.of_documents("tones", lambda: np.full(db.get("next_text"), np.nan, np.float32))
