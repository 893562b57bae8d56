"""Random adds, edits, undos and exports, against a model that holds two promises.

What the user gave survives every later action, or the action says beforehand what will go. Every
count is what one would get by counting the exported table.
"""

import copy
import csv
import io
import random
import re
from collections import Counter
from dataclasses import dataclass, field

import pytest

import purport
from purport import InputError, LossError, files

STOCK = ["Too expensive", "=price", "n/a", "", ""]


@dataclass
class Model:
    rows: dict = field(default_factory=dict)
    """Each id's text and plan."""
    names: dict = field(default_factory=dict)
    """Each name that must be shown, with the texts that it was given to."""
    merged: list = field(default_factory=list)
    moved: dict = field(default_factory=dict)
    """Each moved text, with the texts of the cluster that it was put in."""

    def release(self, texts):
        """The user has put these texts somewhere else, or removed them."""
        self.merged = [group - texts for group in self.merged]
        self.moved = {t: to - texts for t, to in self.moved.items() if t not in texts}


class Run:
    def __init__(self, tickets, seed, path):
        self.random, self.unused = random.Random(seed), list(tickets[70:])
        self.model, self.past, self.future, self.serial = Model(), [], [], 0
        ids, texts, table = self.batch(tickets[:70])
        purport.cluster(texts, 6, ids, table=table, encoder=None).save(path)
        self.c = purport.open(path)

    def batch(self, texts):
        texts = [*texts, *self.random.choices(STOCK, k=4)]
        plans = self.random.choices(["basic", "plus", ""], k=len(texts))
        ids = [f"r{self.serial + at}" for at in range(len(texts))]
        self.serial += len(ids)
        self.model.rows |= dict(zip(ids, zip(texts, plans, strict=True), strict=True))
        return ids, texts, {"plan": plans}

    def pick(self, count=1):
        return self.random.sample([each for each in self.c.clusters if each.size], count)

    def texts(self, *clusters):
        return {each.text for cluster in clusters for each in self.c.documents(cluster)}

    def add(self):
        ids, texts, table = self.batch([self.unused.pop() for _ in range(5)])
        assert self.c.add(texts, ids, table=table).added == len(ids)

    def rename(self):
        (cluster,), name = self.pick(), f"Name {self.random.randrange(10**9)}"
        for part in cluster.name.split(" & "):
            self.model.names.pop(part, None)
        self.model.names[name] = self.texts(cluster)
        self.c.rename(cluster, name)

    def merge(self):
        if sum(each.size > 0 for each in self.c.clusters) < 2:
            raise InputError("There is nothing to merge.")
        pair = self.pick(2)
        own = self.texts(*pair)
        self.c.merge(pair)
        self.model.merged.append(own - self.model.moved.keys())

    def move(self):
        (source,), (target,) = self.pick(), self.pick()
        document, there = self.random.choice(self.c.documents(source)), self.texts(target)
        copies = len(self.c.copies(document.id))
        if source == target:
            raise InputError("It is there already.")
        assert self.c.move(document.id, target) == copies
        self.model.release({document.text})
        self.model.moved[document.text] = there

    def split(self):
        (cluster,) = self.pick()
        own = self.texts(cluster)
        try:
            self.c.split(cluster, 2)
        except LossError as error:
            self.forget(error)
            self.c.split(cluster, 2, force=True)
        self.model.release(own)

    def forget(self, error):
        said = " ".join(error.losses)
        self.model.names = {n: own for n, own in self.model.names.items() if n not in said}
        if "moves and merges" in said:
            self.model.merged, self.model.moved = [], {}

    def recluster(self):
        k, before = self.random.randint(2, 14), self.seen()
        try:
            self.c.recluster(k)
        except LossError as error:
            assert self.seen() == before
            self.forget(error)
            self.c.recluster(k, force=True)
        apart = any(each.name == "no answer" for each in self.c.clusters)
        # The non-answers' cluster is left out of k, also if it has been renamed or merged.
        assert len(self.c.clusters) in ({k + 1} if apart else {k, k + 1})

    def remove(self):
        id = self.random.choice(list(self.model.rows))
        self.c.remove(id)
        text, _ = self.model.rows.pop(id)
        if all(text != other for other, _ in self.model.rows.values()):
            self.model.release({text})
        self.past, self.future = [], []

    def seen(self):
        return self.c.to_table(), self.c.clusters, self.c.themes

    def step(self):
        edits = ["add", "rename", "rename", "merge", "move", "split", "recluster", "recluster"]
        kind = self.random.choice([*edits, "undo", "undo", "redo", "remove"])
        before = copy.deepcopy(self.model), self.seen()
        if kind in ("undo", "redo"):
            source, target = (self.past, self.future)[:: 1 if kind == "undo" else -1]
            if not source:
                with pytest.raises(InputError):
                    getattr(self.c, kind)()
                return
            getattr(self.c, kind)()
            target.append(before)
            self.model, expected = source.pop()
            assert self.seen() == expected, kind
            return
        try:
            getattr(self, kind)()
        except InputError:
            self.model = before[0]
            assert self.seen() == before[1]
            return
        if kind != "remove":
            self.past.append(before)
            self.future = []

    def check(self):
        exported = files.to_bytes(self.c.to_table(), "csv").decode("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(exported, newline="")))
        for row in rows:
            row |= {name: cell.removeprefix("'") for name, cell in row.items()}
        assert [(r["id"], (r["text"], r["plan"])) for r in rows] == list(self.model.rows.items())
        rows = [row for row in rows if row["cluster"]]
        self.check_counts(rows)
        self.check_edits({row["text"]: row["cluster"] for row in rows})

    def check_counts(self, rows):
        c = self.c
        assert c.with_text == len(rows) == sum(bool(text) for text, _ in self.model.rows.values())
        sizes = {(str(each.id), each.name): each.size for each in c.clusters if each.size}
        assert sizes == Counter((row["cluster"], row["cluster_name"]) for row in rows)
        assert c.breakdown("plan") == Counter(row["plan"] for row in rows)
        (cluster,) = self.pick()
        own = [row for row in rows if row["cluster"] == str(cluster.id)]
        assert c.breakdown("plan", cluster) == Counter(row["plan"] for row in own)
        for each in c.concepts(cluster):
            words = map(re.escape, each.concept.replace("-", " ").split())
            phrase = re.compile(r"(?<!\w)" + r"[\s-]+".join(words) + r"(?!\w)", re.IGNORECASE)
            counts = [sum(bool(phrase.search(r["text"])) for r in part) for part in (own, rows)]
            assert [each.documents, each.everywhere] == counts, each.concept

    def check_edits(self, label):
        for group in self.model.merged:
            assert len({label[text] for text in group}) <= 1
        for text, there in self.model.moved.items():
            assert not there or label[text] in {label[each] for each in there}
        nodes = self.c.clusters + self.c.themes + self.c.subclusters
        assert len({each.name for each in nodes}) == len(nodes)
        for name, own in self.model.names.items():
            bearers = [each for each in nodes if name in each.name.split(" & ")]
            assert bearers, name
            for each in bearers:
                assert self.texts(each) & own or each.size < 3, name


@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_lost_and_every_count_is_true(tickets, tmp_path, seed):
    run = Run(tickets, seed, tmp_path / "x.purport")
    for _ in range(25):
        run.step()
        run.check()
