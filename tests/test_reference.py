"""The reference pages name everything that a user can type."""

import inspect
import re
from pathlib import Path

import pytest
from typer.main import get_command

import purport
from purport.cli.application import application

DOCS = Path(__file__).parents[1] / "docs"
COMMANDS = (DOCS / "commands.md").read_text(encoding="utf-8")
PYTHON = (DOCS / "python.md").read_text(encoding="utf-8")


def leaves(group, above=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from leaves(command, f"{name} X ")
        else:
            yield above + name, command


def options_in(text):
    return set(re.findall(r"`(--?[a-z][a-z-]*)", text))


def section(title):
    return COMMANDS.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("name", dict(leaves(get_command(application()))))
def test_a_command_has_a_row_with_its_options(name):
    row = re.search(rf"^\| `{name}[ `].*", COMMANDS, re.MULTILINE)[0]
    listed = options_in(row)
    if "INPUT" in row:
        listed |= options_in(section("Input"))
    if "FILTER" in row:
        listed |= options_in(section("Filter"))
    if name == "cluster":
        listed |= options_in(section("Clustering"))
    if name not in ("serve", "example"):
        listed.add("--json")
    command = dict(leaves(get_command(application())))[name]
    real = {
        flag
        for each in command.params
        for flag in each.opts + each.secondary_opts
        if flag.startswith("-")
    }
    assert listed - {"--output"} == real - {"--output"}


@pytest.mark.parametrize("owner", [purport, purport.Collection], ids=lambda each: each.__name__)
def test_every_public_name_is_there_with_its_parameters(owner):
    for name in (name for name in dir(owner) if not name.startswith("_")):
        member = getattr(owner, name)
        if inspect.isfunction(member) or name.startswith("Concept"):
            real = [each for each in inspect.signature(member).parameters if each != "self"]
            written = re.findall(rf"`{name}\((.*?)\)`", PYTHON)
            assert real in [re.findall(r"(?:^|, )\*?(\w+)", each) for each in written], name
        else:
            assert f"`{name}`" in PYTHON
