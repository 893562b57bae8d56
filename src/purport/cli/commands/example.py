"""`purport example`."""

import sys
from importlib.resources import files

from typer import Typer

app = Typer()


@app.command()
def example() -> None:
    """Print a CSV of model-written support tickets to try Purport on."""
    sys.stdout.buffer.write(files("purport").joinpath("data/tickets.csv").read_bytes())
