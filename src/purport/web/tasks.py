"""The long work itself. Each function runs in a process of its own: see `processes`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import purport
from purport import files
from purport._runtime.progress import Progress
from purport.collection.coverage import Coverage
from purport.collection.reading import Reading
from purport.errors import InputError, counted
from purport.findings.results import excerpt
from purport.language.detection import collection_codes
from purport.language.notes import added_note
from purport.web import received, wording

PREVIEW_ROWS = 6
PREVIEW_CHARACTERS = 200
LISTED_SKIPPED = 50
EXAMPLES = 5

Steps = list[dict[str, Any]]
"""The arguments of each `select` that narrows a collection."""


def preview(progress: Progress, folder: str, reading: dict, path: str | None) -> dict[str, Any]:
    """A table whose text cannot be read as asked is still shown, with the problem.

    With `path`, it is read as an addition to that collection.
    """
    found: files.Source | files.Preview
    with _open(path) if path else nullcontext() as collection:
        try:
            found = _read(progress, folder, reading, collection)
            texts = [text for text in found.texts if text is not None]
            shown: dict[str, Any] = {"text": found.text_columns, "with_text": len(texts)}
            if collection is None:
                shown["languages"] = collection_codes(texts)
            else:
                shown["overlap"] = vars(collection.overlap(found))
        except InputError as error:
            with _inside(folder):
                found = files.preview(_inputs(), **reading)
            shown = {
                "text": reading["text"],
                "problem": wording.of_error(error),
                "option": error.option,
            }
    return {
        "documents": len(found.table),
        "columns": list(found.table.columns),
        "rows": [
            [files.cell_text(value)[:PREVIEW_CHARACTERS] for value in row.values()]
            for row in islice(found.table.rows(), PREVIEW_ROWS)
        ],
        "notes": list(map(wording.of_note, found.notes)),
        **_skipped(found),
        **shown,
    }


def cluster(
    progress: Progress,
    folder: str,
    reading: dict,
    options: dict,
    draft: str,
    vocabulary: str | None,
) -> dict[str, Any]:
    if vocabulary is not None:
        options["vocabulary"] = _vocabularies(progress, vocabulary)
    source = _read(progress, folder, reading, None)
    collection = purport.cluster(source, **options, keep=True, progress=progress)
    progress("Saving", 0, 1)
    collection.save(draft)
    settings, notes = collection.settings, []
    if unmet := collection.unmet_seeds:
        notes.append(f"No cluster was found for these subjects: {', '.join(unmet)}.")
    if settings.masked:
        names = excerpt(", ".join(settings.masked), PREVIEW_CHARACTERS)
        notes.append(
            f"These words tell each row's {settings.across}, and were passed over: {names}"
        )
    return _result(source, f"{Coverage(collection).headline()}.", notes=notes)


def open_file(progress: Progress, folder: str, draft: Path, encoder: str | None) -> dict[str, Any]:
    progress("Checking the file", 0, 1)
    with _inside(folder):
        # On its own, since SQLite would act on a journal that came beside it.
        held = received.copy(_only_file("A collection"), draft, encoder, progress)
    return {"message": f"Opened a copy, with {held}."}


def add(progress: Progress, folder: str, reading: dict, options: dict, path: str) -> dict[str, Any]:
    with _open(path) as collection:
        source = _read(progress, folder, reading, collection)
        outdated = collection.outdated
        added = collection.add(source, **options, progress=progress)
        foreign = added_note(collection.settings, list(filter(None, source.texts)))
    blank = source.texts.count(None)
    counts = {"Replaced": added.replaced, "Already there": added.skipped, "With no text": blank}
    founded = ", ".join(each.name for each in added.new_clusters)
    return _result(
        source,
        f"Added {added.added:,} of {counted(len(added.ids), 'row' if blank else 'document')}.",
        *(f"{what}: {count:,}." for what, count in counts.items() if count),
        f"New clusters: {founded}." if founded else "No new cluster.",
        notes=list(filter(None, [foreign, wording.UPDATED if outdated else None])),
    )


def recluster(progress: Progress, options: dict, path: str) -> dict[str, Any]:
    progress("Clustering", 0, 1)
    with _open(path) as collection:
        notes = [wording.UPDATED] * collection.outdated
        collection.recluster(**options, progress=progress)
        return {"message": f"{collection.history[-1].summary}.", "notes": notes}


def classify(
    progress: Progress, folder: str, reading: dict, options: dict, codebook: str
) -> dict[str, Any]:
    from purport.classification import Codebook, predict
    from purport.pipeline.suggestions import suggest_codes

    with _inside(codebook):
        book = Codebook.read(_only_file("A code book"))
    source = _read(progress, folder, reading, None)
    found = predict(source.texts, book.labels, book.examples, **options, progress=progress)
    alike = {name: options[name] for name in ("encoder", "language")}
    suggested = suggest_codes(found.unmatched, found.matched, **alike, progress=progress)
    examples: dict[object, list[str]] = {}
    for row in np.argsort(-found.scores, kind="stable").tolist():
        label = found.labels[row]
        for code in label if isinstance(label, list) else [label]:
            own = examples.setdefault(code, [])
            if len(own) < EXAMPLES and (text := excerpt(source.texts[row] or "")) not in own:
                own.append(text)
    coded = sum(label is not None for label in found.labels)
    return {
        **_result(source, f"Coded {counted(coded, 'document')}."),
        "coded": {
            "documents": len(found.labels),
            "coded": coded,
            "multi": options["multi"],
            "codes": [
                {"name": str(code), "size": size, "examples": examples.get(code, [])}
                for code, size in found.counts().items()
            ],
            "suggestions": [
                {"name": s.name, "size": s.size, "examples": list(map(excerpt, s.examples))}
                for s in suggested
            ],
            "columns": found.columns(wide=True),
            "narrow": list(found.columns(wide=False)),
        },
    }


def coded_table(
    progress: Progress, folder: str, reading: dict, columns: dict, format: str
) -> bytes:
    source = _read(progress, folder, reading, None)
    return files.to_bytes(source.table.with_results(columns), format)


def selected(part: Reading, steps: Steps, progress: Progress) -> Reading:
    for step in steps:
        part = part.select(**step, progress=progress)
    return part


def prepare(progress: Progress, path: str, steps: Steps, method: str, arguments: dict) -> None:
    """Call a method for what it leaves in the file: clauses, statements, tones or duplicates."""
    with purport.open(path) as collection:
        getattr(selected(collection, steps, progress), method)(**arguments, progress=progress)


def save(progress: Progress, path: str, steps: Steps, copy: str) -> None:
    with purport.open(path) as collection:
        if not (part := selected(collection, steps, progress)).rows:
            raise InputError("No document passes the filter. Widen it.")
        part.save(copy)  # type: ignore[attr-defined]


def report(progress: Progress, path: str, steps: Steps, options: dict) -> bytes:
    from purport.report import html

    with purport.open(path) as collection:
        return html(selected(collection, steps, progress), **options).encode()


def _result(source: files.Source, *sentences: str, notes: Sequence[str] = ()) -> dict[str, Any]:
    if count := len(source.skipped):
        sentences += (f"{counted(count, 'file')} {'was' if count == 1 else 'were'} left out.",)
    return {"message": " ".join(sentences), "notes": list(notes), **_skipped(source)}


def _skipped(found: files.Source | files.Preview) -> dict[str, Any]:
    first = found.skipped[:LISTED_SKIPPED]
    reasons = [f"{each.path}: {wording.of_note(each.reason)}" for each in first]
    return {"skipped": len(found.skipped), "reasons": reasons}


def _open(path: str) -> "purport.Collection":
    collection = purport.open(path)
    # A change that spilled into the file before its end would lock the server's readers out.
    collection._store().run("PRAGMA cache_spill = OFF")
    return collection


def _read(
    progress: Progress, folder: str, reading: dict, to: "purport.Collection | None"
) -> files.Source:
    usual, ids = ([], None) if to is None else (to.text_columns, to.id_column)
    with _inside(folder):
        return files.read_like(usual, _inputs(), id_column=ids, **reading, progress=progress)


@contextmanager
def _inside(folder: str) -> Iterator[None]:
    """Read from inside an upload, so that messages name its files as the user knows them."""
    try:
        with chdir(folder):
            yield
    except FileNotFoundError as error:
        raise InputError("The upload was deleted while it was read. Send it again.") from error


def _vocabularies(progress: Progress, folder: str) -> list[Path]:
    """An upload's files. They are compiled and cached here, where errors name them as sent."""
    from purport.vocabulary.reading import read

    progress("Reading the vocabulary", 0, 1)
    # Whole paths, since a relative one that starts with "~" would be taken for a home folder.
    if not (paths := sorted(path for path in Path(folder).rglob("*") if path.is_file())):
        raise InputError("The vocabulary's upload has no files. Send at least one.")
    try:
        read(paths)
    except InputError as error:
        raise type(error)(str(error).replace(f"{folder}{os.sep}", "")) from None
    return paths


def _only_file(what: str) -> Path:
    if not (found := _inputs()[0]).is_file():
        raise InputError(f"{what} is one file. Send it on its own.")
    return found


def _inputs() -> list[Path]:
    """One file or folder is read as itself, and several as a folder."""
    tops = list(islice(Path().iterdir(), 2))
    if not tops:
        raise InputError("The upload has no files. Send at least one.")
    return tops if len(tops) == 1 else [Path()]
