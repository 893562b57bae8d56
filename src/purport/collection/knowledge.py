"""What a user brings to a first clustering: a model, seeds, a column to look across, a namer."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from purport.collection.browse import Cluster
from purport.collection.frames import cell
from purport.collection.rows import Rows
from purport.corpus.distinct import canonical
from purport.errors import InputError, LimitError, counted
from purport.files import Table
from purport.files.table import find, fold, free_name
from purport.store.tree import LONGEST_NAME

if TYPE_CHECKING:
    from purport.collection.build import Fresh

Namer = Callable[[Cluster], str | None]
MOST_SEEDS = 1000


def seed_names(seeds: Any) -> tuple[str, ...]:
    """From a list of names, or from one string with commas between them. Repeats are dropped."""
    if seeds is None:
        return ()
    listed = seeds.split(",") if isinstance(seeds, str) else seeds
    listed = list(listed) if isinstance(listed, Iterable) else [listed]
    if not all(isinstance(each, str) for each in listed):
        raise InputError('`seeds` is a list of names, such as ["refunds", "late delivery"].')
    names = {name.casefold(): name for name in map(_spaced, reversed(listed)) if name}
    if len(names) > MOST_SEEDS or any(len(name) > LONGEST_NAME for name in names):
        raise LimitError(f"Give at most {MOST_SEEDS:,} subjects of {LONGEST_NAME} characters each.")
    return tuple(reversed(names.values()))


def with_across(rows: Rows, across: Any) -> tuple[Rows, str | None]:
    """The rows, and the name of the column. Values that are given directly become a column."""
    columns = rows.table.columns
    if across is None:
        return rows, None
    if isinstance(across, str):
        if not columns:
            raise InputError(
                f"There is no column {across!r}, since the texts came without a table. Pass "
                "`table=`, or a value for each text as `across`."
            )
        if (name := find(across, columns, "column")) in rows.text_columns:
            raise InputError(f"{name!r} holds the texts. Name another column, such as the company.")
        return rows, name
    values = list(map(cell, across)) if isinstance(across, Iterable) else [across]
    if len(values) != len(rows.texts):
        raise InputError(
            f"`across` has {counted(len(values), 'value')} for {counted(len(rows.texts), 'text')}. "
            "Give one for each text, or the name of a column."
        )
    if same := [name for name, own in columns.items() if own == values]:
        return rows, same[0]
    name = free_name(str(getattr(across, "name", "") or "across"), set(map(fold, columns)))
    return replace(rows, table=Table({**columns, name: values}, rows.table.headers)), name


def named(fresh: "Fresh", namer: Namer) -> "Fresh":
    """With the namer's names. Seeds and the non-answers keep theirs, and None keeps any."""
    grouping = fresh.grouping
    names = names_by(namer, fresh.clusters, {grouping.no_answer, *grouping.given})
    descriptions = [
        replace(each, name=names.get(id, each.name))
        for id, each in enumerate(grouping.descriptions)
    ]
    given = grouping.given | names.keys()
    return replace(fresh, grouping=replace(grouping, descriptions=descriptions, given=given))


def names_by(
    namer: Namer, level: Sequence[Cluster], fixed: Container[int | None]
) -> dict[int, str]:
    """By id, those that it gives to a level's clusters, made distinct."""
    names = {}
    for cluster in (each for each in level if each.id not in fixed):
        if not isinstance(name := namer(cluster), str | None):
            raise InputError(f"`namer` must return a string or None, not {name!r:.80}.")
        if name := _spaced(name or "")[: LONGEST_NAME - 8].rstrip():
            names[cluster.id] = name
    taken = {each.name.casefold() for each in level if each.id not in names}
    for id, name in names.items():
        numbered = (name if n == 1 else f"{name} {n}" for n in range(1, len(level) + 2))
        names[id] = next(each for each in numbered if each.casefold() not in taken)
        taken.add(names[id].casefold())
    return names


def _spaced(name: str) -> str:
    return " ".join(canonical(name).split())
