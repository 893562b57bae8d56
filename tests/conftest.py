import csv
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import settings

from purport import ModelError, encoder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public collections, which stands beside the checkout if it is there at all."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public collections in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def tickets_file():
    return Path(str(files("purport") / "data" / "tickets.csv"))


@pytest.fixture(scope="session")
def tickets(tickets_file):
    """The texts of the bundled example."""
    with tickets_file.open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


@pytest.fixture
def run(tmp_path):
    """Run the command in a process of its own, in the test's folder, and check its exit code."""

    def run(*arguments, code=0, stdin="", **options):
        result = subprocess.run(
            [sys.executable, "-m", "purport", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            **options,
        )
        assert result.returncode == code, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def multilingual():
    """Fetched once: the hub's client locks each file against other processes."""
    try:
        return encoder.load("multilingual")
    except ModelError as error:
        pytest.skip(f"needs the multilingual encoder: {error}")
