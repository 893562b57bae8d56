"""Read many files."""

from collections.abc import Callable, Mapping
from pathlib import Path

from purport.errors import InputError
from purport.files import formats
from purport.files.parts import Options, Part


def read_files(
    files: Mapping[Path, str], options: Options, progress: Callable[[int, int], None]
) -> dict[Path, Part | InputError]:
    """Each file's rows, or why it cannot be read. `files` gives each one's format."""
    results: dict[Path, Part | InputError] = {}
    for path, name in files.items():
        try:
            results[path] = formats.read_file(path, name, options)
        except InputError as error:
            results[path] = error
        progress(len(results), len(files))
    return results
