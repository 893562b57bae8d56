"""`purport serve`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from purport._runtime.progress import progress_shown
from purport.cli import options
from purport.cli.output import note, say
from purport.settings import DEFAULT_ENCODER, encoder_name

app = Typer()


@app.command()
def serve(
    path: Annotated[
        Path | None,
        Argument(metavar="[X.purport]", help="A collection to open. Edits are written to it."),
    ] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port; 0 for any free one.")
    ] = 8080,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Beyond loopback it needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(metavar="TEXT", envvar="PURPORT_TOKEN", help="What every client must send."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        Option(metavar="URL", help="A site whose pages may use the server. May be repeated."),
    ] = None,
    folder: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            file_okay=False,
            help="Where collections made in the app are kept. Your data folder if left out.",
        ),
    ] = None,
    encoder: options.Encoder = DEFAULT_ENCODER,
) -> None:
    """Start the web app and the REST API."""
    from platformdirs import user_data_path

    import purport
    from purport.web import running
    from purport.web.app import create_app

    folder = folder or user_data_path("purport", appauthor=False) / "collections"
    application = create_app(folder, path, token, encoder_name(encoder), allow_origin or ())
    with running.listen(host, port, token) as listener:
        if path:
            with progress_shown() as progress:
                purport.open(path, progress=progress).close()
        say(f"Purport is at {running.address(listener)}")
        sys.stdout.flush()
        if path:
            note(f"Edits are written to {path}.")
        note(f"New collections are kept in {folder}. Press Ctrl-C to stop.")
        with suppress(KeyboardInterrupt):
            running.server(application).run([listener])
