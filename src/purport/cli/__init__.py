"""The command line: parse, call, show. Commands import the library only when they run."""

import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from purport.cli import commands
from purport.cli.output import note
from purport.errors import PurportError

app = typer.Typer(
    name="purport",
    help="Group documents by what they mean, name the groups, and see why.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{_module.name}").app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"purport {import_module('purport').__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # A document may hold any character, whatever the terminal can show.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="purport")
    except PurportError as error:
        note(" ".join([f"Error: {error}", *getattr(error, "__notes__", ())]))
        sys.exit(2)
