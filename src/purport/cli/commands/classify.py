"""`purport classify`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import say, say_json
from purport.errors import InputError, counted
from purport.settings import DEFAULT_ENCODER

if TYPE_CHECKING:
    from purport.classification import Prediction
    from purport.files import Source, Value
    from purport.pipeline.suggestions import Suggestion

OTHER = "other"

app = Typer()


@app.command()
@options.with_groups
def classify(
    given: options.Input,
    labels: Annotated[
        str | None, Option(metavar="NAME,NAME,...", help="The names of the classes.")
    ] = None,
    train: Annotated[
        str | None, Option(metavar="FILE", help="A table of examples, with a column of classes.")
    ] = None,
    label: Annotated[
        str | None,
        Option(metavar="COL", help="The --train table's column of classes, or `folder`."),
    ] = None,
    codebook: Annotated[
        Path | None,
        Option(metavar="FILE", help="A table of code, and optionally description and example."),
    ] = None,
    multi: Annotated[
        bool, Option("--multi", help="Give a document a class for each of its subjects.")
    ] = False,
    other: Annotated[
        str | None,
        Option(metavar="NAME", help="The name for what fits no class. With --codebook: other."),
    ] = None,
    encoder: options.Encoder = DEFAULT_ENCODER,
    stop_words: options.StopWords = None,
    language: options.Language = "auto",
    output: options.Output = None,
    wide: Annotated[
        bool, Option("--wide", help="With -o, add a 0 or 1 column for each class.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Put documents into classes, from their names, labelled examples or a code book."""
    from purport import files
    from purport.classification import Codebook, predict

    if (labels, train, codebook) == (None, None, None) or (train is None) != (label is None):
        raise InputError(
            "Give the names of the classes (--labels billing,delivery), examples and their column "
            "of classes (--train FILE --label COL), or a code book (--codebook FILE)."
        )
    collections.check_outputs([*given.inputs, *filter(None, [train, codebook, stop_words])], output)
    book = Codebook.read(codebook) if codebook else Codebook({}, ([], []))
    if codebook and other is None:
        other = next((code for code in book.labels if code.casefold() == OTHER), OTHER)
    names = dict.fromkeys(filter(None, map(str.strip, (labels or "").split(",")))) | book.labels
    if len(names) == 1 and other is None and train is None:
        raise InputError(
            f"--labels names only the class {next(iter(names))!r}. Give two or more, with commas "
            "between, or name the rest with --other."
        )
    source = given.read()
    if output:
        files.check_output(output, table=source.table)
    texts, classes = _examples(given, source, train, label) if train and label else ([], [])
    if names:  # Names are strings, and must meet the classes that a workbook has as numbers.
        classes = list(map(files.cell_text, classes))
    examples = [*book.examples[0], *texts], [*book.examples[1], *classes]
    suggestions = []
    with progress_shown() as progress:
        how: dict[str, Any] = {"encoder": encoder, "stop_words": stop_words, "language": language}
        found = predict(
            source.texts, names, examples, multi=multi, other=other, progress=progress, **how
        )
        if other is not None and found.unmatched:
            from purport.pipeline.suggestions import suggest_codes

            suggestions = suggest_codes(found.unmatched, found.matched, progress=progress, **how)
    new = found.columns(wide)
    if output:
        collections.write_table(source.table.with_results(new), output)
    ids = source.ids or range(1, len(found.labels) + 1)
    if json:
        rows = zip(ids, found.labels, new["score"], strict=True)
        documents = [dict(zip(("id", "predicted", "score"), row, strict=True)) for row in rows]
        suggested = {} if other is None else {"suggested": list(map(asdict, suggestions))}
        return say_json({"documents": documents, **suggested})
    say(f"{counted(len(ids), 'document')}{collections.origin(source)}")
    if not output:
        for id, name, score, text in zip(
            ids, new["predicted"], new["score"], source.texts, strict=True
        ):
            result = "no answer" if score is None else f"{name} | {score:.3f}"
            say(f"{id} | {result} | {text[:1000]}" if text else f"{id} | no text", fit=True)
    _say_counts(found, source.texts.count(None), multi)
    _say_suggestions(suggestions, "passage" if multi else "document")
    return None


def _say_counts(found: "Prediction", blank: int, multi: bool) -> None:
    if multi:
        say("Each subject has a class, so counts may add up to more than the documents.")
    say()
    for name, count in found.counts().items():
        say(f"{count:>7,} {name}")
    for count, what in ((found.labels.count(None) - blank, "no answer"), (blank, "no text")):
        if count:
            say(f"{count:>7,} with {what}")


def _say_suggestions(suggestions: list["Suggestion"], noun: str) -> None:
    if suggestions:
        say()
        say(f"Suggested new codes, from the {noun}s that fit none:")
    for each in suggestions:
        say()
        say(f"{each.name} ({counted(each.size, noun)})", bold=True)
        if each.concepts:
            say(f"   concepts: {', '.join(each.concepts)}", fit=True)
        say(f"   typical:  {each.examples[0][:1000]}", fit=True)


def _examples(
    given: options.Input, source: "Source", train: str, label: str
) -> tuple[list[str | None], list["Value"]]:
    """The examples' texts, from the same columns as the input's where they have them."""
    from purport.files import cell_text

    plain = options.Input([train])
    try:
        examples = replace(given, inputs=[train], text=list(source.text_columns), id=None).read()
    except InputError:
        examples = plain.read()  # If the input's options were not the cause, the error comes again.
    classes = [
        value if isinstance(value, int) else cell_text(value).strip()
        for value in collections.classes_in(examples, label)
    ]
    return examples.texts, list(classes)
