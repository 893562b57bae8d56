"""Documents as users give them, and the table that they get back."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.collection.frames import cell, index_of, only_counts
from purport.concepts.distinct import canonical, checked
from purport.errors import InputError
from purport.files import Source, Table, Value, cell_text, row_to_json
from purport.files.table import fold, free_name, unique_names
from purport.store.documents import Id

Texts = Iterable[str | None] | Source


@dataclass(frozen=True)
class Rows:
    texts: list[str | None]
    ids: list[Id] | None
    table: Table
    """It may have no columns."""
    text_columns: tuple[str, ...] = ()
    """The columns that the texts came from."""
    from_file: bool = False
    folder: str | None = None
    """If the ids are the paths of files, the name of the folder that they were read from."""
    index: Any = None
    """The pandas index that they came with."""
    given_ids: bool = True
    """False once Purport has numbered them."""

    def with_text(self, name: str) -> "Rows":
        """With the texts as a first column of about this name, if no column holds them."""
        if self.text_columns:
            return self
        name = free_name(name, set(map(fold, self.table.columns)))
        return replace(self, table=with_first(self.table, name, self.texts), text_columns=(name,))

    def without_default_index(self) -> "Rows":
        own = self.index is not None and not only_counts(self.index)
        return self if own else replace(self, index=None)

    def id_column(self) -> str | None:
        """The column that holds the ids."""
        for name, values in self.table.columns.items() if self.ids else ():
            pairs = zip(values, self.ids or (), strict=True)
            if all(canonical(cell_text(value)) == str(id) for value, id in pairs):
                return name
        return None


def rows_of(texts: Texts, ids: Iterable[Id] | None = None, table: Any = None) -> Rows:
    """From what `files.read` gave, or from texts with their ids and a table of other columns."""
    if isinstance(texts, Source):
        folder = _folder_of(texts) if ids is None else None
        ids = texts.ids if ids is None else ids
        rows = Rows(texts.texts, None, texts.table, texts.text_columns, True, folder)
    else:
        indexes = [each for each in map(index_of, (texts, table)) if each is not None]
        index = min(indexes, key=only_counts, default=None)
        strings, table = checked(texts), _table(table)
        same = [name for name, values in table.columns.items() if values == strings]
        rows = Rows(strings, None, table, tuple(same[:1]), index=index)
    if rows.table.columns and len(rows.table) != len(rows.texts):
        raise InputError(
            f"The table has {len(rows.table):,} rows for {len(rows.texts):,} texts. "
            "Give one row for each text."
        )
    return rows if ids is None else with_ids(rows, ids)


def _folder_of(source: Source) -> str | None:
    if not (source.ids and source.paths and source.paths[0].name in source.ids[0]):
        return None
    parts = source.paths[0].absolute().parts[: -len(source.ids[0].split("/"))]
    return canonical(parts[-1]) if len(parts) > 1 else "new"


def with_ids(rows: Rows, ids: Iterable[Any]) -> Rows:
    given = listed_ids(ids)
    if len(given) != len(rows.texts):
        raise InputError(
            f"There are {len(given):,} ids for {len(rows.texts):,} texts. Give one for each text."
        )
    check_distinct(given)
    return replace(rows, ids=given)


def check_distinct(ids: Iterable[Id]) -> None:
    for id, count in Counter(map(str, ids)).most_common(1):
        if count > 1:
            raise InputError(f"The id {id!r} is given more than once. Make the ids distinct.")


def ids_in(index: Any) -> list[Id] | None:
    """The labels of a pandas index, if they are distinct and each is an id as it stands."""
    with suppress(InputError):
        labels = [] if index is None else index.tolist()
        ids = list(map(checked_id, labels))
        if ids and ids == labels and len(set(map(str, ids))) == len(ids):
            return ids
    return None


def listed_ids(ids: Any) -> list[Id]:
    """One id or several, as a list."""
    one = isinstance(ids, str | bytes) or not isinstance(ids, Iterable)
    return [checked_id(id) for id in ([ids] if one else ids)]


def checked_id(id: object) -> Id:
    if isinstance(id, Integral) and not isinstance(id, bool):
        return int(id) if abs(int(id)) < 2**63 else str(id)
    if isinstance(id, str) and id.strip():
        return canonical(id)
    raise InputError(f"{id!r} cannot be an id. Use whole numbers, or strings that are not blank.")


def with_first(table: Table, name: str, values: Iterable[Value]) -> Table:
    return Table({name: list(values), **table.columns}, table.headers)


def with_results(table: Table, labels: Ints, scores: Floats, names: Mapping[int, str]) -> Table:
    """The table with `cluster`, `cluster_name` and `score`, which are empty where there is none."""
    found = labels.tolist()
    return table.with_results(
        {
            "cluster": [label if label >= 0 else None for label in found],
            "cluster_name": [names.get(label) for label in found],
            "score": [None if score != score else round(score, 3) for score in scores.tolist()],
        }
    )


def clusters_by_row(members: np.ndarray, rows: int) -> list[list[int]]:
    """Each row's clusters, once each, in the text's order."""
    own: list[dict[int, None]] = [{} for _ in range(rows)]
    for row, cluster in members[["row", "cluster"]][members["cluster"] >= 0].tolist():
        own[row][cluster] = None
    return list(map(list, own))


def with_memberships(
    table: Table, members: np.ndarray, names: Mapping[int, str], joined: bool, wide: bool
) -> Table:
    """With `clusters`, each row's names in the text's order, and a 0 or 1 column for each."""
    own = clusters_by_row(members, len(table))
    if joined:
        cells = ("; ".join(map(names.__getitem__, each)) or None for each in own)
        table = table.with_columns({"clusters": cells})
    flags = {name: [int(id in each) for each in own] for id, name in names.items() if wide}
    return table.with_columns(flags)


def _table(table: Any) -> Table:
    """From a `Table`, a mapping of columns, or a pandas or Polars data frame."""
    if table is None or isinstance(table, Table):
        return table or Table({})
    if not isinstance(table, Mapping) and not hasattr(table, "columns"):
        raise InputError("`table` must be a data frame, or a mapping from names to columns.")
    pairs = table.items() if hasattr(table, "items") else table.to_dict().items()
    named = [(str(name), values) for name, values in pairs]
    columns = {}
    for name, (_, values) in zip(unique_names([name for name, _ in named]), named, strict=True):
        try:
            if isinstance(values, str):
                raise TypeError("It is one string.")
            columns[name] = [cell(value) for value in values]
            row_to_json({name: columns[name]})
        except TypeError as error:
            raise InputError(
                f"The column {name!r} cannot be kept. {error} Give a list of strings, numbers or "
                "dates."
            ) from error
    if len(set(map(len, columns.values()))) > 1:
        raise InputError("The table's columns differ in length. Give one row for each text.")
    return Table(columns)
