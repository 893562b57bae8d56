"""Read files as people save them, and give tables back intact.

Each format's library is imported only when a file of that format is met.
"""

from purport.files.parts import Skipped
from purport.files.sources import Preview, Source, preview, read, read_like, read_words
from purport.files.table import Table
from purport.files.terminal import printable
from purport.files.values import Value, cell_text, row_from_json, row_to_json
from purport.files.writing import OUTPUT_FORMATS, check_output, replacing, to_bytes, write

__all__ = [
    "OUTPUT_FORMATS",
    "Preview",
    "Skipped",
    "Source",
    "Table",
    "Value",
    "cell_text",
    "check_output",
    "preview",
    "printable",
    "read",
    "read_like",
    "read_words",
    "replacing",
    "row_from_json",
    "row_to_json",
    "to_bytes",
    "write",
]
