"""Documents as users give them, and the table that they get back."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Protocol

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.collection.frames import cell, index_of, only_counts
from purport.corpus.distinct import canonical, checked
from purport.errors import InputError, counted
from purport.files import Source, Table, Value, cell_text, row_to_json, text_columns
from purport.files.parts import PATH
from purport.files.table import fold, free_name, matching, unique_names
from purport.store.documents import Id


class Frame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> Any: ...


Texts = Iterable[str | None] | Source | Frame | Mapping[Any, Any]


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
    named_ids: str | None = None
    """The column that was named as the ids."""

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
        if self.named_ids in self.table.columns:
            return self.named_ids
        for name, values in self.table.columns.items() if self.ids else ():
            pairs = zip(values, self.ids or (), strict=True)
            if all(canonical(cell_text(value)) == str(id) for value, id in pairs):
                return name
        return None


def rows_of(
    texts: Any,
    ids: Iterable[Id] | None = None,
    table: Any = None,
    text: Any = None,
    usual: Sequence[str] = (),
) -> Rows:
    """From a data frame, what `files.read` gave, or texts with a table of other columns.

    `ids` may name a column. A frame's texts are in the columns `text`, or else in the `usual` ones.
    """
    if _is_frame(texts):
        if table is not None:
            raise InputError("The data frame has the other columns already. Leave out `table`.")
        rows = _of_frame(texts, text, usual)
    elif text is not None:
        raise InputError("`text` names a column of a data frame. Pass the frame, or leave it out.")
    elif isinstance(texts, Source):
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
    # Beside a lone text, a string is its id.
    if isinstance(ids, str) and rows.table.columns and (_is_frame(texts) or len(rows.texts) != 1):
        return _with_id_column(rows, rows.table.find(ids))
    return rows if ids is None else with_ids(rows, ids)


def later_rows(
    texts: Texts, ids: Iterable[Id] | None, table: Any, usual: Sequence[str], id_column: str | None
) -> Rows:
    """`rows_of`, for a collection that has these text columns and this column of ids."""
    if isinstance(texts, Source) and ids is None and id_column == PATH:
        texts = texts.among_files()
    rows = rows_of(texts, ids, table, usual=usual)
    if ids is None and _is_frame(texts) and id_column in rows.table.columns:
        with suppress(InputError):  # `identifiers.given` takes a column with gaps, as strings.
            return _with_id_column(rows, id_column)
    return rows


def later_texts(texts: Texts, usual: Sequence[str]) -> list[str | None]:
    """Only the texts of `later_rows`. A frame's other columns are not read."""
    if _is_frame(texts):
        columns = _columns(texts)
        if all(found := [matching(name, columns) for name in usual]):
            texts = {name: columns[name] for names in found for name in names}
    return rows_of(texts, usual=usual).texts


def _is_frame(given: object) -> bool:
    return isinstance(given, Mapping) or hasattr(given, "columns")


def _of_frame(frame: Any, text: Any, usual: Sequence[str]) -> Rows:
    table = _table(frame)
    several = isinstance(text, Iterable) and not isinstance(text, str)
    named = [] if text is None else list(map(str, text if several else [text]))
    if not (columns := text_columns.chosen(table, named, usual)):
        wanted = " and ".join(map(repr, usual))
        raise InputError(
            "It is not plain which column holds the text. "
            + (f"The collection's is in {wanted}. " if usual else "Name it with `text=`. ")
            + f"The columns are: {text_columns.listed(table) or 'none'}."
        )
    return Rows(text_columns.texts(table, columns), None, table, columns, index=index_of(frame))


def _with_id_column(rows: Rows, name: str) -> Rows:
    ids = list(map(_as_id, rows.table.columns[name]))
    if gaps := sum(not str(id).strip() for id in ids):
        raise InputError(
            f"The column {name!r} is empty in {counted(gaps, 'row')}. Fill it in, or leave out "
            "`ids=`."
        )
    return replace(with_ids(rows, ids), named_ids=name)


def _as_id(value: Value) -> Id:
    """pandas holds whole numbers as floats once their column has had a gap."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else cell_text(value)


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


def _columns(table: Any) -> dict[str, Any]:
    """Each column as it was given, under a distinct name."""
    if isinstance(table, Table):
        return table.columns
    if not (_is_frame(table) and (hasattr(table, "items") or hasattr(table, "to_dict"))):
        raise InputError(
            "A `table` must be a pandas or Polars data frame, or a mapping from names to columns, "
            f"not a {type(table).__name__}."
        )
    pairs = list(table.items() if hasattr(table, "items") else table.to_dict().items())
    names = unique_names([str(name) for name, _ in pairs])
    return {name: values for name, (_, values) in zip(names, pairs, strict=True)}


def _table(table: Any) -> Table:
    """From a `Table`, a mapping of columns, or a pandas or Polars data frame."""
    if table is None or isinstance(table, Table):
        return table or Table({})
    columns = {}
    for name, values in _columns(table).items():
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
