"""`purport cluster`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option, Typer

import purport
from purport.cli import options
from purport.cli.output import counted, note, progress_shown, say, say_json
from purport.settings import DEFAULT_ENCODER

app = Typer()


@app.command()
@options.takes_input
def cluster(
    given: options.Input,
    k: Annotated[
        int | None, Option("-k", metavar="N", help="The number of clusters. Chosen if left out.")
    ] = None,
    method: Annotated[str, Option(metavar="M", help="How documents are compared.")] = "meaning",
    algorithm: Annotated[str, Option(metavar="A", help="How they are grouped.")] = "graph",
    encoder: options.Encoder = DEFAULT_ENCODER,
    seed: options.Seed = 0,
    stop_words: options.StopWords = None,
    match: options.Match = "partial",
    top_terms: Annotated[
        float | None,
        Option(metavar="SHARE", help="The share of terms that the WordNet methods keep."),
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            metavar="T", help="The least similarity to join a cluster, for single-pass and knn."
        ),
    ] = None,
    output: options.Output = None,
    json: options.Json = False,
) -> None:
    """Group documents by meaning and name the groups."""
    from purport import files

    if output:
        files.check_output(output, [*given.inputs, *filter(None, [stop_words])])
    source = given.read()
    with progress_shown() as progress:
        collection = purport.cluster(
            source.texts,
            k,
            method=method,
            algorithm=algorithm,
            encoder=encoder,
            seed=seed,
            stop_words=stop_words,
            match=match,
            top_terms=top_terms,
            threshold=threshold,
            progress=progress,
        )
    if output:
        labels = [label if label >= 0 else None for label in collection.labels.tolist()]
        names = {each.id: each.name for each in collection.clusters}
        new = {
            "cluster": labels,
            "cluster_name": [names.get(label) for label in labels],
            "score": [None if x != x else round(x, 3) for x in collection.scores.tolist()],
        }
        files.write(source.table.with_columns(new), output)
        note(f"Wrote {output}")
    if json:
        say_json({"clusters": [asdict(each) for each in collection.clusters]})
        return
    say(
        f"{counted(len(source.texts), 'document')} in {counted(len(collection.clusters), 'cluster')}"
        f" (text from {', '.join(source.text_columns)})"
    )
    for each in collection.clusters:
        say()
        say(f"{each.id}. {each.name} ({counted(each.size, 'document')})", bold=True)
        say(f"   concepts: {', '.join(each.concepts)}", fit=True)
        say(f"   typical:  {each.examples[0]}", fit=True)
