"""The library's messages name flags and commands. These give them in the app's words."""

import re

from purport.errors import PurportError

# In place of the library's advice, by the option that it is about.
_ADVICE = {
    "cluster": "Reload the page, and choose one of the clusters that it lists.",
    "date": "Choose the column that holds the dates.",
    "day_first": "Say whether the day or the month comes first.",
    "force": "To accept that, force it.",
    "number": "Another tab may have changed the collection.",
    "per": "Choose a longer period.",
    "repeats": "Choose whether to keep or skip such repeats.",
    "replace": "Tick “Replace documents” to update them, or give the new ones other ids.",
    "text": "Tick the column that holds the text.",
}
_LABELS = {
    "--text": "“Text”",
    "--id": "“Id column”",
    "--sheet": "“Sheet”",
    "--header-row": "“Header row”",
    "--delimiter": "“Delimiter”",
    "--encoding": "“Encoding”",
    "--lines": "“Each line is a document”",
}


def of_error(error: PurportError) -> str:
    if error.advice and error.option in _ADVICE:
        return f"{error.problem} {_ADVICE[error.option]}"
    return error.problem if "`show`" in error.advice else of_note(str(error))


def of_note(note: str) -> str:
    """Name the preview's fields in place of the flags for reading files."""
    note = note.replace("give it as an input or use --text", "send it on its own")
    note = re.sub(r"(?<=--header-row )(?=\d)", "to ", note)
    note = note.replace("Pass --", "Set --").replace("pass --", "set --")
    return re.sub(r"(?<= )--[a-z-]+", lambda flag: _LABELS.get(flag[0], flag[0]), note)
