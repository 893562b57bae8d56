"""`purport compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

import purport
from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import note, say, say_columns, say_json
from purport.errors import InputError, counted
from purport.settings import DEFAULT_ENCODER

if TYPE_CHECKING:
    from purport.evaluation import Comparison, Summary

app = Typer()

# The usual level, below which the table stars a difference.
SIGNIFICANT = 0.05


@app.command()
@options.with_groups
def compare(
    given: options.Input,
    label: Annotated[
        str, Option(metavar="COL", help="The column of known classes, or `folder` for each file's.")
    ],
    method: Annotated[
        list[str] | None, Option(metavar="M", help="A method, or all; repeat for several.")
    ] = None,
    algorithm: Annotated[
        list[str] | None, Option(metavar="A", help="An algorithm, or all; repeat for several.")
    ] = None,
    k: Annotated[
        int | None,
        Option("-k", metavar="N", help="The number of clusters, if not that of the classes."),
    ] = None,
    choose_k: Annotated[
        bool, Option("--choose-k", help="Let each run choose its number of clusters.")
    ] = False,
    repeats: Annotated[int, Option(metavar="N", help="The number of subsamples.")] = 5,
    sample: Annotated[
        float | None,
        Option(metavar="SHARE|N", help="Each subsample's size. Usually 0.8, and at most 3000."),
    ] = None,
    encoder: options.Encoder = DEFAULT_ENCODER,
    seed: options.Seed = 0,
    stop_words: options.StopWords = None,
    language: options.Language = "auto",
    match: options.Match = "partial",
    top_terms: options.TopTerms = None,
    threshold: Annotated[
        list[str] | None,
        Option(
            metavar="T",
            help="The least similarity to join a cluster, for single-pass and knn; repeat for "
            "several.",
        ),
    ] = None,
    vocabulary: options.Vocabulary = None,
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Write the scores: csv, tsv, xlsx, jsonl, json or parquet.",
        ),
    ] = None,
    chart: Annotated[Path | None, Option(metavar="X.svg", help="Draw the scores.")] = None,
    json: options.Json = False,
) -> None:
    """Score methods and algorithms against known classes."""
    from purport import files

    inputs: list[str | Path] = [*given.inputs, *filter(None, [stop_words]), *(vocabulary or ())]
    if output:
        files.check_output(output, inputs)
    if chart:
        files.check_output(chart, inputs, extensions=["svg"])
    thresholds = [_number(each) for each in _each(threshold) or ()]
    source = given.read()
    classes = collections.classes_in(source, label)
    with progress_shown() as progress:
        comparison = purport.compare(
            source.texts,
            [files.cell_text(value) for value in classes],
            method=_each(method),
            algorithm=_each(algorithm),
            k=k,
            choose_k=choose_k,
            repeats=repeats,
            sample=sample,
            encoder=encoder,
            seed=seed,
            stop_words=stop_words,
            language=language,
            match=match,
            top_terms=top_terms,
            threshold=thresholds,
            vocabulary=vocabulary or None,
            progress=progress,
        )
    if comparison.left_out:
        note(f"Left out {counted(comparison.left_out, 'row')} without a text or a label.")
    if output:
        collections.write_table(comparison.to_table(), output)
    if chart:
        comparison.chart(chart)
        note(f"Wrote {chart}")
    if json:
        say_json(comparison.to_dict())
    else:
        _show(comparison, ", ".join(source.text_columns))


def _each(names: list[str] | None) -> list[str] | None:
    """An option may be repeated, or list several with commas."""
    return names and [name.strip() for name in ",".join(names).split(",")]


def _number(threshold: str) -> float:
    try:
        return float(threshold)
    except ValueError:
        raise InputError(f"The threshold is a similarity from 0 to 1, not {threshold!r}.") from None


def _show(comparison: "Comparison", text_columns: str) -> None:
    from purport.evaluation import SCORES

    say(
        f"{counted(comparison.documents, 'document')} in {comparison.classes:,} classes (text from "
        f"{text_columns}); {counted(comparison.repeats, 'subsample')} of {comparison.sample:,}; "
        f"analysed once, in {comparison.analysis_seconds:.1f} s"
    )
    say()
    given = comparison.has_thresholds
    rows = [
        [
            result.method,
            result.algorithm,
            *["" if result.threshold is None else f"{result.threshold:g}"] * given,
            *(_cell(getattr(result, name)) for name in SCORES),
            f"{result.clusters.mean:.0f}",
            f"{result.seconds.mean:.2f}",
            "" if result.f_measure.p is None else f"{result.f_measure.p:.3f}",
        ]
        for result in comparison.results
    ]
    header = ["Method", "Algorithm", *["Threshold"] * given, *SCORES.values()]
    header += ["Clusters", "Seconds", "p of F"]
    say_columns([header, *rows])
    if comparison.repeats > 1:
        say()
        say(
            "Mean ± standard deviation. * differs from tfidf with the same algorithm "
            f"{'and threshold ' * given}(paired t-test, p < {SIGNIFICANT})."
        )


def _cell(summary: "Summary") -> str:
    spread = "" if summary.spread is None else f"±{summary.spread:.3f}"
    star = "*" if summary.p is not None and summary.p < SIGNIFICANT else ""
    return f"{summary.mean:.3f}{spread}{star}"
