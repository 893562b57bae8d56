"""The library's messages name Python's arguments. These give them in the app's words."""

import re

from purport.errors import PurportError

UPDATED = "The file is now in this version's format. Earlier versions can no longer open it."
# In place of the library's advice, by the option that it is about.
_ADVICE = {
    "algorithm": "Set “Detail” to Normal, or choose another “Algorithm” under “More options”.",
    "cluster": "Reload the page, and choose one of the clusters that it lists.",
    "column": "Choose a column, or a filter that leaves some documents out.",
    "date": "Choose the column that holds the dates.",
    "day_first": "Say whether the day or the month comes first.",
    "embeddings": "Only the program that has their model can give it new text.",
    "encoder": "If the model is still to be downloaded, connect the computer that runs Purport to "
    "the internet, and try again. New documents can be grouped or coded without it: tick “Use no "
    "model” under “More options”.",
    "force": "You can go ahead anyway, and undo it later.",
    "k": "Change “Number of clusters”, or choose another “Detail”.",
    "number": "Another tab may have changed the collection.",
    "per": "Choose a longer period.",
    "refresh": "In a terminal, “purport edit FILE refresh” reads its texts again, and keeps its "
    "clusters and edits. The overview shows its file.",
    "repeats": "Choose whether to keep or skip such repeats.",
    "replace": "Tick “Replace documents” to update them, or say that their ids start again.",
    "seeds": "Change “Subjects that you expect”, under “Use what you know”.",
    "text": "Tick the column that holds the text.",
}
_LABELS = {
    "text": "“Text”",
    "id": "“Id column”",
    "sheet": "“Sheet”",
    "header_row": "“Header row”",
    "delimiter": "“Delimiter”",
    "encoding": "“Encoding”",
}
_ARGUMENT = re.compile(rf"`({'|'.join(_LABELS)})s?=(\d*)`")
_SENTENCES = re.compile(r"(?<=\.) ")


def of_error(error: PurportError) -> str:
    if advice := error.advice and _ADVICE.get(error.option or ""):
        return f"{of_note(error.problem)} {advice}"
    return of_note(str(error))


def of_note(note: str) -> str:
    """Name the preview's fields in place of the arguments for reading files.

    The first sentence is the cause. A later one that needs any other code is left out.
    """
    note = note.replace("give it as an input or use `text=`", "send it on its own")
    note = note.replace("Pass `", "Set `").replace("pass `", "set `")
    note = _ARGUMENT.sub(lambda own: _LABELS[own[1]] + f" to {own[2]}" * bool(own[2]), note)
    cause, *advice = _SENTENCES.split(note)
    return " ".join([cause, *(each for each in advice if "`" not in each)])
