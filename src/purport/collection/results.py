"""The lists that a collection's methods give, each with its table and its JSON."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from purport.collection.layout import EXPORTED_IDS, Layout
from purport.collection.rows import with_first, with_results
from purport.collection.units import Membership
from purport.errors import InputError
from purport.files import Table
from purport.files.table import fold, free_name
from purport.files.tabular import Item, Listing, plain
from purport.store import documents
from purport.store.database import Database
from purport.store.documents import Document, Id
from purport.store.tree import Tree


class Named(Listing[Item]):
    """Items that are each in a node. The table gives its name, as it was when they were found."""

    tree: Tree

    def to_table(self) -> Table:
        """Give a row for each item, as a `files.Table`."""
        names = [self.tree[each.cluster].name for each in self]  # type: ignore[attr-defined]
        return super().to_table().with_columns({"cluster_name": names})


class Hits(Named[Item]):
    """What `search` and `similar` give."""

    key = "hits"

    def to_dict(self) -> dict[str, Any]:
        """Give it in JSON's types, as `--json` prints it."""
        return {
            "hits": [row | {"cluster_name": self.tree[row["cluster"]].name} for row in plain(self)]
        }


class Documents(Listing[Document]):
    """What `documents` gives."""

    tree: Tree
    layout: Layout
    best: Mapping[Id, Membership]
    """Where passages are the unit, each document's best one in the node that was asked for."""

    def to_table(self) -> Table:
        """Give their rows as the collection's table has them, after a column of their ids."""
        cells = {name: [each.columns.get(name) for each in self] for name in self.layout.columns}
        name = free_name(EXPORTED_IDS, set(map(fold, cells)))
        table = with_first(Table(cells, self.layout.headers), name, (each.id for each in self))
        rows = self.to_dict()["documents"]
        labels, scores = (
            np.array([row[key] for row in rows], float) for key in ("cluster", "score")
        )
        names = {id: node.name for id, node in self.tree.items()}
        table = with_results(table, np.nan_to_num(labels, nan=-1).astype(int), scores, names)
        passages = {"passage": [row.get("passage") for row in rows]} if self.best else {}
        return table.with_columns(passages)

    def to_dict(self) -> dict[str, Any]:
        """Give it in JSON's types, as `--json` prints it."""
        rows = []
        for each in self:
            row = {name: getattr(each, name) for name in ("id", "cluster", "score", "text")}
            if best := self.best.get(each.id):
                row |= plain(best) | {"passage": (each.text or "")[best.start : best.end]}
            rows.append(row)
        return {"documents": rows}


class Quoting(Listing[Item]):
    """Its table has texts, which are read from the collection only then."""

    db: Database
    stamp: str
    """The collection's `documents_stamp` when the items were found."""

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def _texts(self, ids: Iterable[Id]) -> dict[Id, str]:
        with self.db.reading() as db:
            if db.get("documents_stamp") != self.stamp:
                raise InputError(
                    f"The documents have changed since these {self.key} were found. Ask again."
                )
            positions = documents.require(db, list(dict.fromkeys(ids)))[0]
            return {each.id: each.text or "" for each in documents.at(db, positions)}
