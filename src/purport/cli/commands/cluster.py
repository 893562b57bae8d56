"""`purport cluster`."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Option, Typer

import purport
from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import note, resumable, say, say_json
from purport.settings import DEFAULT_ENCODER

app = Typer()

SHOWN_NAMES = 12


@app.command()
@options.with_groups
@resumable()
def cluster(
    given: options.Input,
    k: options.Count = None,
    detail: options.Detail = None,
    unit: Annotated[
        Literal["document", "paragraph", "sentence"],
        Option(help="What is clustered. A document is in the cluster of each of its passages."),
    ] = "document",
    method: Annotated[str, Option(metavar="M", help="How documents are compared.")] = "meaning",
    algorithm: Annotated[str, Option(metavar="A", help="How they are grouped.")] = "graph",
    encoder: options.Encoder = DEFAULT_ENCODER,
    seed: options.Seed = 0,
    stop_words: options.StopWords = None,
    language: options.Language = "auto",
    match: options.Match = "partial",
    top_terms: options.TopTerms = None,
    threshold: options.Threshold = None,
    vocabulary: options.Vocabulary = None,
    seeds: Annotated[
        list[str] | None,
        Option(metavar="NAME,NAME", help="Subjects that you expect. Each found is a cluster."),
    ] = None,
    across: Annotated[
        str | None,
        Option(metavar="COL", help="A column, such as the firm, not to cluster by."),
    ] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    output: options.Output = None,
    wide: options.Wide = False,
    report: collections.Report = None,
    date: collections.ReportDate = None,
    by: collections.ReportBy = None,
    day_first: options.DayFirst = None,
    save: Annotated[
        Path | None,
        Option(metavar="X.purport", help="Keep the collection, to add to, edit and search."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Let --save overwrite a file.")] = False,
    json: options.Json = False,
) -> None:
    """Group documents by meaning and name the groups."""
    from purport.encoder.ahead import preload, reading_ahead

    if usual := (method, encoder) == ("meaning", DEFAULT_ENCODER):
        preload()
    from purport import files

    inputs: list[str | Path] = [*given.inputs, *filter(None, [stop_words]), *(vocabulary or ())]
    collections.check_outputs(inputs, output, report, save)
    collections.check_report(report, date, by)
    if save:
        from purport.collection.save import check_target

        check_target(save, force)
    source = given.read()
    if output:
        files.check_output(output, table=source.table)
    if report:
        from purport.collection.findings import check_columns

        check_columns(source, date, by or [], day_first)
    with reading_ahead(source.texts) if usual else nullcontext(), progress_shown() as progress:
        from purport.collection.coverage import Coverage
        from purport.language.notes import language_note

        collection = purport.cluster(
            source,
            k,
            detail=detail,
            unit=unit,
            method=method,
            algorithm=algorithm,
            encoder=encoder,
            seed=seed,
            stop_words=stop_words,
            language=language,
            match=match,
            top_terms=top_terms,
            threshold=threshold,
            vocabulary=vocabulary or None,
            seeds=",".join(seeds or ()),
            across=across,
            workers=workers,
            scheduler=scheduler,
            keep=bool(save or report),
            progress=progress,
        )
        table = collection.to_table(wide=wide) if output else None
        # A run that is for its files does not wait for statements, unless its report needs them.
        wanted = not json and bool(report or not (output or save))
        said = collections.quick_statements(collection, source) if wanted else []
        covered = Coverage(collection)
        # Nor does it wait for subclusters, unless it keeps them.
        below = covered.subclusters if wanted or (save and not json) else {}
        if save:
            progress("Saving", 0, 1)
            collection.save(save, force)
    if save:
        note(f"Wrote {save}")
    if output and table is not None:
        collections.write_table(table, output)
    if report:
        collections.write_report(collection, report, date, by, day_first)
    if read_as := language_note(collection.settings):
        note(read_as)
    if masked := collection.settings.masked:
        shown = ", ".join(masked[:SHOWN_NAMES]) + ", ..." * (len(masked) > SHOWN_NAMES)
        note(f"Passed over the words that tell each row's {collection.settings.across}: {shown}")
    if unmet := collection.unmet_seeds:
        note(f"No cluster was found for these seeds: {', '.join(unmet)}")
    clusters = collection.clusters
    if json:
        say_json(
            {
                "documents": len(collection),
                "with_text": collection.with_text,
                "languages": collection.settings.language.split(","),
                "text_columns": source.text_columns,
                **({"unmet_seeds": unmet} if seeds else {}),
                "clusters": [asdict(each) for each in clusters],
            }
        )
        return
    say(f"{covered.headline()}{collections.origin(source)}")
    collections.say_if_several(collection)
    collections.say_summary(collection, said, below)
