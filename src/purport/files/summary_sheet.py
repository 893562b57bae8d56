"""A workbook's summary: its rows counted by the cluster or class that Purport gave them."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from purport.files import text_columns
from purport.files.table import JOINER, MEMBERSHIPS, RESULT_COLUMNS, Table
from purport.files.values import Value, cell_text, is_blank

SHEET = "Summary"
# A sheet that starts so is Purport's, and is not read as documents.
TITLE = "Purport's summary of the rows on the first sheet"
HEADER = ["name", "documents", "share", "most typical"]
TYPICAL_CHARACTERS = 300


@dataclass(frozen=True)
class Summary:
    """`rows` go under `HEADER`, the largest first, and `note` says what the shares are out of."""

    rows: list[tuple[str, int, float, str]]
    note: str


def summary_of(table: Table) -> Summary | None:
    """None if the table has no results. Of two runs' results, the later are counted."""
    order = list(table.columns)
    kinds = filter(None, (table.result_columns([kind]) for kind in RESULT_COLUMNS))
    if not (results := max(kinds, key=lambda names: order.index(names[-1]), default=None)):
        return None
    main = list(map(cell_text, table.columns[results[-2]]))
    after = order[order.index(results[-1]) + 1 :]
    if results[-2].startswith("predicted"):
        cells, whole = main, _single_classes(set(main))
    elif after and after[0] in results and after[0].startswith(MEMBERSHIPS):
        cells, whole = list(map(cell_text, table.columns[after[0]])), set(main)
    else:
        cells, whole = main, set(main)
    counts: Counter[str] = Counter()
    for cell, copies in Counter(filter(None, cells)).items():
        counts.update(dict.fromkeys(_names(cell, whole), copies))
    if not (total := sum(map(bool, cells))):
        return None
    typical = _typical(table, main, table.columns[results[-1]])
    rows = [(name, n, n / total, typical.get(name, "")) for name, n in counts.most_common()]
    note = f"Shares are out of the {total:,} rows that have a result, of {len(table):,}."
    if counts.total() > total:
        note += " A row may have several, so shares add up to more than 100%."
    return Summary(rows, note)


def _single_classes(cells: set[str]) -> set[str]:
    """The cells that are one class: those whose parts stand in no other."""
    uses = Counter(part for cell in cells for part in set(cell.split(JOINER)))
    return {cell for cell in cells if all(uses[part] == 1 for part in cell.split(JOINER))}


def _names(cell: str, whole: Collection[str]) -> Iterator[str]:
    """The names in a cell. One that is known to be `whole` may itself hold the joint."""
    parts = cell.split(JOINER)
    while parts:
        count = next((n for n in range(len(parts), 1, -1) if JOINER.join(parts[:n]) in whole), 1)
        yield JOINER.join(parts[:count])
        del parts[:count]


def _typical(table: Table, main: list[str], scores: list[Value]) -> dict[str, str]:
    """For each name, the start of the text that scores best, if it is plain which is the text."""
    columns = [table.columns[name] for name in text_columns.suggest(table)]
    best: dict[str, tuple[float, int]] = {}
    for row, (name, score) in enumerate(zip(main, scores, strict=True)):
        if not is_blank(score):
            ranked = float(cell_text(score).replace(",", ".")), -row
            best[name] = max(best.get(name, ranked), ranked)
    texts = {
        name: " ".join(" ".join(cell_text(column[-row]) for column in columns).split())
        for name, (_, row) in best.items()
    }
    most = TYPICAL_CHARACTERS
    return {name: text[:most] + "…" * (len(text) > most) for name, text in texts.items()}
