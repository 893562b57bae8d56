"""`purport roles` and `purport concepts`: the analysis, as it is."""

import sys
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option, Typer

import purport
from purport._runtime.progress import progress_shown
from purport.cli import options
from purport.cli.output import cut, say, say_columns, say_json
from purport.settings import Settings

app = Typer()

# On the screen, a concept is cut to this many characters and shown with this many links of a kind.
SHOWN_WIDTH = 48
SHOWN_LINKS = 3


@app.command()
def roles(
    text: Annotated[str, Argument(metavar="TEXT|-", help="A text, or - for standard input.")],
    json: options.Json = False,
) -> None:
    """Show each sentence's verb-argument structures."""
    from purport.files import content

    if text == "-":
        text = content.text_of(content.drain(sys.stdin.buffer)) if sys.stdin else ""
    if not text.strip():
        raise purport.InputError("The text is empty. Give a sentence in quotes, or pipe one to -.")
    sentences = purport.label_roles(text)
    if json:
        say_json({"sentences": [asdict(sentence) for sentence in sentences]})
        return
    for at, sentence in enumerate(sentences):
        if at:
            say()
        say(text[sentence.char_start : sentence.char_end], bold=True)
        for frame in sentence.frames:
            say(f"  {sentence.words[frame.predicate]}")
            say_columns([[arg.role, arg.text] for arg in frame.args], indent="    ")
        if not sentence.frames:
            say("  (no verb)")


@app.command()
@options.with_groups
def concepts(
    given: options.Input,
    n: Annotated[
        int, Option("-n", metavar="N", min=0, help="How many concepts to list; 0 for all.")
    ] = 30,
    stop_words: options.StopWords = None,
    language: options.Language = "auto",
    match: options.Match = "partial",
    vocabulary: options.Vocabulary = None,
    json: options.Json = False,
) -> None:
    """List the weightiest concepts, with their ctf, tf, df and WordNet links."""
    from purport._runtime.work import Work
    from purport.pipeline.concept_listing import list_concepts

    settings = Settings.of(stop_words=stop_words, vocabulary=vocabulary or None)
    source = given.read()
    with progress_shown() as progress:
        listed = list_concepts(
            source.texts,
            n or None,
            match=match,
            stop_words=settings.stop_words,
            vocabulary=settings.vocabulary,
            language=language,
            work=Work(progress),
        )
    if json:
        say_json({"concepts": [asdict(each) for each in listed]})
        return
    rows = [
        [
            cut(each.concept, SHOWN_WIDTH),
            f"{each.ctf:.2f}",
            str(each.tf),
            str(each.df),
            ", ".join(each.synonyms[:SHOWN_LINKS]),
            ", ".join(each.hypernyms[:SHOWN_LINKS]),
        ]
        for each in listed
    ]
    say_columns([["Concept", "ctf", "tf", "df", "Synonyms", "Hypernyms"], *rows])
