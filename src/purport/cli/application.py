"""The commands, joined into one program."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import purport
from purport.cli.commands import (
    add,
    classify,
    cluster,
    compare,
    edit,
    example,
    language,
    search,
    serve,
    show,
)

# As the help lists them: make a collection, keep it, look into it, and then the rest.
ORDER = (
    "cluster show assign add remove edit export search similar explain "
    "classify compare roles concepts serve example"
).split()


class _InOrder(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=ORDER.index)


app = typer.Typer(
    name="purport",
    cls=_InOrder,
    help="Group documents by what they mean, name the groups, and see why.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in (cluster, show, add, edit, search, classify, compare, language, serve, example):
    app.add_typer(_module.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"purport {purport.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
