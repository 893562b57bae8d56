"""What a collection's documents say, counted within a view."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from purport._runtime.arrays import ranges
from purport.collection import browse
from purport.collection.finder import Finder, Question
from purport.collection.results import Quoting
from purport.collection.view import Scope, View, narrowed, prepared
from purport.errors import InputError
from purport.files import Table
from purport.files.tabular import table_of
from purport.language import language_of
from purport.statements import Group, RoleFilter, checked_wording
from purport.store import spaces
from purport.store.documents import Id
from purport.store.tree import Tree

Roles = tuple[str | None, str | None, str | None]


class Quote(NamedTuple):
    """Where a document makes a statement: its `id`, and `start` and `end` in its `text`."""

    id: Id
    start: int
    end: int


@dataclass(frozen=True)
class Statement:
    """One thing that documents say, however each words it.

    Attributes
    ----------
    text : str
        A short clause, in one document's words.
    size : int
        The documents that say it.
    ids : tuple
        Their ids, the surest first.
    cluster : int
        The cluster that most of them are in.
    denied : bool
        Whether it says that something is not so.
    tone : {"negative", "positive", "neutral"} or None
        That of its quotes. None if it is not in English.
    quotes : tuple of Quote
        One for each of those documents, in the same order.
    entailed : bool
        Whether each quote entails `text`. If not, as in any language but English, the documents
        are only on its subject.
    verbatim : int
        The most of them whose quotes are in the very same words, as reposts are.
    """

    text: str
    size: int
    ids: tuple[Id, ...]
    cluster: int
    denied: bool
    tone: str | None
    quotes: tuple[Quote, ...]
    entailed: bool
    verbatim: int


class Statements(Quoting[Statement]):
    """What `statements` gives."""

    key = "statements"
    tree: Tree

    def to_table(self) -> Table:
        """Give a row for each quote, with its text, as a `files.Table`."""
        texts = self._texts(id for each in self for id in each.ids)
        columns = ("statement", "size", "denied", "tone", "cluster", "cluster_name", "id", "quote")
        heads = [(s.text, s.size, s.denied, s.tone, s.cluster) for s in self]
        return table_of(
            (*columns, "entailed"),
            (
                (*head, self.tree[each.cluster].name, id, texts[id][start:end], each.entailed)
                for head, each in zip(heads, self, strict=True)
                for id, start, end in each.quotes
            ),
        )


def question(
    view: View, says: str | None, roles: Roles = (None, None, None), denied: bool | None = None
) -> Question:
    settings, by_role = spaces.settings(view.db), roles != (None, None, None)
    if denied not in (None, True, False):
        raise InputError(f"`denied` is True, False or None, not {denied!r}.")
    if says is not None and (by_role or denied is not None):
        raise InputError("Ask by says, or by who, did, what and denied, but not by both.")
    if (by_role or says is not None) and "en" not in language_of(settings).codes:
        what = "Who did what goes by roles, which are" if by_role else "What a text says is"
        raise InputError(f"{what} found in English alone. Use search instead.")
    if by_role:
        return Question(roles=RoleFilter(*roles, denied, settings.vocabulary))
    return Question(None if says is None else checked_wording(says))


def statements(
    finder: Finder,
    cluster: object,
    n: int | None,
    says: str | None,
    roles: Roles,
    denied: bool | None,
) -> Statements:
    most = None if n is None else browse.whole_number("n", n)
    with finder.viewing() as view:
        finder = replace(
            finder, node=view.node(cluster), question=question(view, says, roles, denied)
        )
    with prepared(finder.viewing, finder.groups) as view:
        found = [each for each in counted(finder, view) if denied in (None, each.denied)]
        stamp = view.db.get("documents_stamp")
        return Statements(found[:most], tree=view.tree, db=view.db, stamp=stamp)


def saying(finder: Finder, says: str) -> Scope:
    """The rows of the finder's view that say it."""
    with finder.viewing() as view:
        finder = replace(finder, question=question(view, says))
    with prepared(finder.viewing, finder.groups) as view:
        own = finder.read(view)
        said = np.concatenate([own["number"][:0], *(each.rows for each in finder.groups())])
        rows = view.rows[own["row"][np.isin(own["number"], said)]]
        return narrowed(view, rows, [f"the text says “{finder.question.says}”"])


def counted(finder: Finder, view: View, mainly: bool = False) -> list[Statement]:
    """The largest first. With `mainly`, each is counted only in the cluster that it is mostly in.

    Only a question gives statements of one document.
    """
    members = view.at_level(finder.read(view))
    members = members[np.argsort(members["number"], kind="stable")]
    numbers = np.ascontiguousarray(members["number"])
    least, found = 1 + (finder.question == Question()), []
    for group in finder.groups():
        first, last = np.searchsorted(numbers, [group.rows, group.rows + 1])
        own, text = members[ranges(first, last)], np.repeat(np.arange(len(first)), last - first)
        if len(np.unique(own["row"])) >= least:
            found.append(_statement(group, own, text, view, mainly))
    return sorted(found, key=lambda each: -each.size)


def _statement(
    group: Group, own: np.ndarray, text: np.ndarray, view: View, mainly: bool
) -> Statement:
    """Given the members that say it, and which of the group's texts each has."""
    cluster = int(np.bincount(own["cluster"]).argmax())
    kept = np.flatnonzero(own["cluster"] == cluster) if mainly else np.arange(len(own))
    kept = kept[np.sort(np.unique(own["row"][kept], return_index=True)[1])]
    own, text = own[kept], text[kept]
    ids = tuple(view.ids[row] for row in own["row"].tolist())
    quotes = tuple(map(Quote, ids, *(own["start"] + group.span[text].T).tolist()))
    verbatim, entailed = int(np.bincount(group.wording[text]).max()), group.tone is not None
    return Statement(
        group.text, len(ids), ids, cluster, group.denied, group.tone, quotes, entailed, verbatim
    )
