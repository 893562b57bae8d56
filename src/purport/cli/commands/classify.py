"""`purport classify`."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from purport.cli import collections, options
from purport.cli.output import progress_shown, say, say_json
from purport.errors import InputError, counted
from purport.settings import DEFAULT_ENCODER

if TYPE_CHECKING:
    from purport.files import Source, Value

app = Typer()


@app.command()
@options.takes_input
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
    encoder: options.Encoder = DEFAULT_ENCODER,
    stop_words: options.StopWords = None,
    output: options.Output = None,
    json: options.Json = False,
) -> None:
    """Put documents into classes, from the classes' names or from labelled examples."""
    from purport import files
    from purport.classification import predict

    if (labels is None) == (train is None) or (train is None) != (label is None):
        raise InputError(
            "Give either the names of the classes (--labels billing,delivery), "
            "or examples and their column of classes (--train FILE --label COL)."
        )
    inputs = [*given.inputs, *filter(None, [train, stop_words])]
    collections.check_outputs(inputs, output)
    source = given.read()
    examples = None if train is None or label is None else _examples(given, source, train, label)
    names = None if labels is None else [name.strip() for name in labels.split(",") if name.strip()]
    if names is not None and len(names) == 1:
        raise InputError(
            f"--labels names only the class {names[0]!r}. Give two or more, with commas between."
        )
    with progress_shown() as progress:
        found = predict(
            source.texts, names, examples, encoder=encoder, stop_words=stop_words, progress=progress
        )
    scores = [None if score != score else round(score, 3) for score in found.scores.tolist()]
    new = {"predicted": found.labels, "score": scores}
    if output:
        collections.write_table(source.table.with_results(new), output)
    ids = source.ids or range(1, len(scores) + 1)
    if json:
        rows = files.Table({"id": list(ids)}).with_columns(new).rows()
        return say_json({"documents": list(rows)})
    say(f"{counted(len(scores), 'document')}{collections.origin(source)}")
    if not output:
        for id, name, score, text in zip(ids, found.labels, scores, source.texts, strict=True):
            line = "no text" if score is None else f"{name} | {score:.3f} | {(text or '')[:1000]}"
            say(f"{id} | {line}", fit=True)
    say()
    for name, count in Counter(found.labels).most_common():
        say(f"{count:>7,} {'with no text' if name is None else name}")
    return None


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
