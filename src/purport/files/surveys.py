"""The header rows that Qualtrics and SurveyMonkey put under a table's first."""

from collections.abc import Sequence

from purport.files.table import fold
from purport.files.values import Value, cell_text, is_blank

# Qualtrics spells out each column's name in the row under it. The last is its legacy format.
_QUALTRICS = {("responseid", "response id"), ("startdate", "start date"), ("v1", "responseid")}
# SurveyMonkey's second row names the kind or the choice of answer, and is empty under these.
_SURVEYMONKEY_IDS = {"respondent id", "collector id", "respondentid", "collectorid"}
_SURVEYMONKEY_KINDS = {"", "response", "open ended response"}


def extra_header_rows(rows: Sequence[Sequence[Value]]) -> int:
    """How many of the rows after the first are headers too."""
    if len(rows) < 2:
        return 0
    first, second = ([fold(cell_text(cell)[:99]) for cell in row] for row in rows[:2])
    pairs = set(zip(first, second, strict=False))
    unanswered = {name for name, under in pairs if name and not under}
    # The import ids are as wide as the header, and a title row is not.
    if len(rows) > 2 and _are_import_ids(rows[2]) and len(_filled(first)) >= len(_filled(rows[2])):
        return 2
    return int(
        _are_import_ids(rows[1])
        or not pairs.isdisjoint(_QUALTRICS)
        or len(unanswered & _SURVEYMONKEY_IDS) > (0 if "open ended response" in second else 1)
        or ("open ended response" in second and _SURVEYMONKEY_KINDS.issuperset(second))
    )


def _filled(cells: Sequence[Value]) -> list[int]:
    return [at for at, cell in enumerate(cells) if not is_blank(cell)]


def _are_import_ids(cells: Sequence[Value]) -> bool:
    starts = ('{"ImportId"', "{'ImportId'")
    # A column that was added later has none.
    ids = sum(cell_text(cell).startswith(starts) for cell in cells)
    return 2 * ids > len(_filled(cells))
