"""The long work itself. Each function runs in a process of its own: see `processes`."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import purport
from purport import files
from purport._runtime.progress import Progress
from purport.errors import InputError

PREVIEW_ROWS = 6
PREVIEW_CHARACTERS = 200
PREVIEW_SKIPPED = 50


def preview(progress: Progress, folder: str, reading: dict, usual: list[str]) -> dict[str, Any]:
    """A table whose text cannot be read as asked is still shown, with the problem."""
    found: files.Source | files.Preview
    try:
        found = _read(progress, folder, reading, usual)
        text, problem = found.text_columns, None
    except InputError as error:
        with _inside(folder):
            found = files.preview(_inputs(), **reading)
        text, problem = tuple(reading["text"]), str(error)
    return {
        "documents": len(found.table),
        "columns": list(found.table.columns),
        "rows": [
            [files.cell_text(value)[:PREVIEW_CHARACTERS] for value in row.values()]
            for row in islice(found.table.rows(), PREVIEW_ROWS)
        ],
        "text": text,
        "problem": problem,
        "notes": found.notes,
        "skipped": len(found.skipped),
        "reasons": [f"{each.path}: {each.reason}" for each in found.skipped[:PREVIEW_SKIPPED]],
    }


def cluster(progress: Progress, folder: str, reading: dict, options: dict, draft: str) -> str:
    source = _read(progress, folder, reading, [])
    collection = purport.cluster(source, **options, progress=progress)
    progress("Saving", 0, 1)
    collection.save(draft)
    return f"Documents: {len(collection):,}. Clusters: {len(collection.clusters):,}."


def add(progress: Progress, folder: str, reading: dict, replace: bool, path: str) -> str:
    with _open(path) as collection:
        source = _read(progress, folder, reading, collection.text_columns)
        added = collection.add(source, replace=replace, progress=progress)
    counts = {"Replaced": added.replaced, "Already there": added.skipped}
    founded = ", ".join(each.name for each in added.new_clusters)
    return " ".join(
        [f"Added {added.added:,} of {len(added.ids):,} documents."]
        + [f"{what}: {count:,}." for what, count in counts.items() if count]
        + [f"New clusters: {founded}." if founded else "No new cluster."]
    )


def recluster(progress: Progress, k: int | None, path: str) -> str:
    progress("Clustering", 0, 1)
    with _open(path) as collection:
        collection.recluster(k)
        return f"{collection.history[-1].summary}."


def _open(path: str) -> "purport.Collection":
    from purport.store.database import Database

    db = Database.open(Path(path))
    # A change that spilled into the file before its end would lock the server's readers out.
    db.run("PRAGMA cache_spill = OFF")
    return purport.Collection(db)


def _read(progress: Progress, folder: str, reading: dict, usual: list[str]) -> files.Source:
    with _inside(folder):
        return files.read_like(usual, _inputs(), **reading, progress=progress)


@contextmanager
def _inside(folder: str) -> Iterator[None]:
    """Read from inside an upload, so that messages name its files as the user knows them."""
    try:
        with chdir(folder):
            yield
    except FileNotFoundError as error:
        raise InputError("The upload was deleted while it was read. Send it again.") from error


def _inputs() -> list[Path]:
    """One file or folder is read as itself, and several as a folder."""
    tops = list(islice(Path().iterdir(), 2))
    if not tops:
        raise InputError("The upload has no files. Send at least one.")
    return tops if len(tops) == 1 else [Path()]
