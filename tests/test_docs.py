"""Every command and snippet in the README and the docs runs, and prints what the page shows."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def commands(block):
    """Each command of a console block, with the output shown under it."""
    parts = re.split(r"^\$ (.*)", block.replace("\\\n", ""), flags=re.MULTILINE)
    return list(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))


def agrees(shown, output):
    """Spacing does not count, and "..." stands for anything."""
    pattern = ".*?".join(map(re.escape, " ".join(["", *shown.split(), ""]).split("...")))
    # The spaces on both sides of a gap are one and the same if nothing was left out.
    pattern = pattern.replace(r"\ .*?\ ", r"\ (?:.*?\ )?")
    return bool(re.fullmatch(pattern, " ".join(["", *output.split(), ""])))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name
)
def test_examples_run(page, tickets_file, tmp_path, monkeypatch, request):
    if page.name == "languages.md":
        request.getfixturevalue("multilingual")
    shutil.copy(tickets_file, tmp_path / "tickets.csv")
    monkeypatch.chdir(tmp_path)
    alias = f'purport() {{ {shlex.quote(sys.executable)} -m purport "$@"; }}; set -o pipefail; '
    names = {}
    for kind, block in BLOCK.findall(text_of(page)):
        if kind == "python":
            exec(compile(block, page.name, "exec"), names)
            continue
        for command, shown in commands(block):
            result = subprocess.run(
                ["bash", "-c", alias + command],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            assert result.returncode == 0, f"$ {command}\n{result.stdout}"
            assert not shown or agrees(shown, result.stdout), f"$ {command}\n{result.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_with_commands_shows_some_output(page):
    blocks = [block for kind, block in BLOCK.findall(text_of(page)) if kind == "console"]
    shown = [shown for block in blocks for _, shown in commands(block)]
    assert not blocks or "".join(shown).replace("...", "").strip()


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("3 rows\n  read in 2 s", True),
        ("3 rows\n...", True),
        ("...\nread in ... s\n...", True),
        ("3 rows", False),
        ("4 rows\n...", False),
        ("3 row\n...", False),
        ("... read ... rows ...", False),
    ],
)
def test_shown_output_is_compared_in_order_and_in_full(shown, expected):
    assert agrees(shown, "3  rows\nread in 2 s\n") == expected


def places(page):
    """What may follow the page's name in a link: nothing, or a heading's anchor."""
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE) if page.suffix == ".md" else []
    return {"", *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, place in re.findall(
        r"\]\((?!https?:)([^)#]*)#?(.*?)\)", BLOCK.sub("", text_of(page))
    ):
        target = page.parent / (name or page.name)
        assert target.exists() and place in places(target), f"{name}#{place}"
