"""Every command and snippet in the README and the docs runs, page by page."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name
)
def test_examples_run(page, tickets_file, tmp_path, monkeypatch):
    shutil.copy(tickets_file, tmp_path / "tickets.csv")
    monkeypatch.chdir(tmp_path)
    alias = f'purport() {{ {shlex.quote(sys.executable)} -m purport "$@"; }}; set -o pipefail; '
    names = {}
    for kind, block in BLOCK.findall(text_of(page)):
        if kind == "python":
            exec(compile(block, page.name, "exec"), names)
            continue
        for command in re.findall(r"^\$ (.*)", block.replace("\\\n", ""), re.MULTILINE):
            result = subprocess.run(["bash", "-c", alias + command], capture_output=True, text=True)
            assert result.returncode == 0, f"{command}\n{result.stderr}"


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
