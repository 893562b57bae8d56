"""The commands, joined into one program."""

import re
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import purport
from purport.cli import commands

# As the help lists them: make a collection, keep it, look into it, and then the rest.
ORDER = (
    "cluster show statements trends breakdown duplicates "
    "assign add remove edit export search similar explain "
    "classify compare roles concepts serve example"
).split()
# The fix for each usual slip, by the start of what Typer says of it.
HINTS = {
    r"Got unexpected extra argument": "Put quotes round words that belong together.",
    r"No such option\W+--(k|(n.|num.)?clusters|topics)\b": "The number of clusters is -k N.",
    r"No such command '[^']*\.purport'": (
        "The collection comes straight after the command, as in: purport edit X.purport undo"
    ),
    r"No such command '[^']*[./](?!purport')": "To group its documents: purport cluster INPUT",
}


class _InOrder(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=lambda name: [*ORDER, name].index(name))

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:  # Typer does not export the class of its usage errors
            if (said := getattr(error, "message", None)) and hasattr(error, "ctx"):
                for slip, hint in HINTS.items():
                    if re.match(slip, said):
                        vars(error)["message"] = f"{said.rstrip('.')}. {hint}"
            raise


def application(command: str | None = None) -> typer.Typer:
    """The program. If `command` is a module's name and its command's, that module is enough."""
    app = typer.Typer(
        name="purport",
        cls=_InOrder,
        callback=_options,
        help="Group documents by what they mean, name the groups, and see why.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    modules = [module.name for module in iter_modules(commands.__path__)]
    for name in [command] if command in modules and command in ORDER else modules:
        app.add_typer(import_module(f"{commands.__name__}.{name}").app)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"purport {purport.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
