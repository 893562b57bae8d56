"""Random adds, removals and edits, against a model of which words the file may still hold.

No word that only removed rows held is left in the file's bytes, whatever the options.
"""

import random
import zlib

import numpy as np
import pandas as pd
import pytest

import purport
from purport import InputError
from purport.vectors.methods import METHODS


class Hashing:
    """Stands for a user's own model."""

    def encode(self, texts):
        return np.array([np.random.default_rng(zlib.crc32(t.encode())).random(8) for t in texts])


class Run:
    """Each group of rows has its own sender, subject word and ids, and a later one a column."""

    def __init__(self, tickets, options, path):
        self.random, self.tickets, self.path = random.Random(0), tickets, path
        self.words, self.present = {}, set()
        frame = pd.concat([self.group("note") for _ in range(4)])
        made = purport.cluster(frame["text"], 4, frame["id"], table=frame, **options)
        made.save(path)
        self.c = purport.open(path, encoder=options["encoder"] if made.settings.supplied else None)

    def word(self):
        return "".join(self.random.choices("bcdfghklmnprstvz", k=5)) + "umbo"

    def group(self, column):
        first, last, subject, *own = words = [self.word() for _ in range(9)]
        name = f"{first.title()} {last.title()}"
        said = [
            f"{name} lost my {subject}s.",
            f"<p>The {subject[:4]}<b>{subject[4:]}</b> broke.</p>",
        ]
        texts = [
            f"{said[at % 2]} {name} did not care.\n\n{text}"
            for at, text in enumerate(self.random.sample(self.tickets, len(own)))
        ]
        self.words[tuple(own)] = words
        self.present.add(tuple(own))
        self.last = tuple(own)
        return pd.DataFrame({"id": own, "text": texts, "who": name, column: own}, index=own)

    def add(self):
        frame = self.group(column := self.word())
        self.words[self.last].append(column)
        self.c.add(frame["text"], table=frame)

    def undo_an_addition(self):
        self.add()
        self.derive()
        self.c.undo()
        self.c.redo()
        self.c.undo()
        self.present.remove(self.last)
        self.rename()  # Until the next edit, the rows are kept for `redo`.

    def some_group(self):
        return self.random.choice(sorted(self.present))

    def remove(self):
        self.c.remove(ids := self.some_group())
        self.present.remove(ids)

    def replace(self):
        ids = self.some_group()
        words = self.words[ids]
        self.words[words[0],], self.words[ids] = words[:3], words[3:]
        texts = self.random.sample(self.tickets, len(ids))
        self.c.add(texts, ids, replace=True, table={"who": [None] * len(ids)})

    def rename(self):
        self.c.rename(self.c.clusters[-1], f"Name {self.random.randrange(10**9)}")

    def edit(self):
        self.c.move(self.some_group()[0], self.c.clusters[0])
        try:
            self.c.recluster(4)
        except InputError:
            self.c.merge(self.c.clusters[:2])

    def derive(self):
        """Reading keeps clauses, statements and tones in the file."""
        self.c.statements()
        self.c.crosstab("who", of="tone")

    def check(self):
        data = self.path.read_bytes().lower().replace(b"\0", b"")
        gone = [w for ids, own in self.words.items() if ids not in self.present for w in own]
        kept = {w for ids in self.present for w in self.words[ids]}
        assert not [word for word in gone if word not in kept and word.encode() in data]
        assert all(word.encode() in data for word in kept)


OPTIONS = {
    "default": {"encoder": "auto"},
    "across": {"across": "who"},
    "sentences": {"unit": "sentence", "across": "who"},
    "paragraphs": {"unit": "paragraph"},
    "own model": {"encoder": Hashing(), "across": "who"},
    "knowledge": {"seeds": ["refund"], "stop_words": ["please"], "vocabulary": "terms.csv"},
    "languages": {"language": "en,de"},
    "kmeans": {"algorithm": "kmeans"},
    **{name: {"method": name} for name in METHODS if name != "meaning"},
}


@pytest.mark.parametrize("name", OPTIONS)
def test_removed_rows_leave_no_word(tickets, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text("term,parent\npassword,account\nparcel,delivery\n")
    run = Run(tickets, {"encoder": None, **OPTIONS[name]}, tmp_path / "x.purport")
    steps = [run.add, run.remove, run.remove, run.replace, run.undo_an_addition, run.edit]
    steps = [run.remove] if "method" in OPTIONS[name] else [*steps, run.c.refresh]
    random.Random(name).shuffle(steps)
    for step in steps:
        run.derive()
        step()
        run.check()
    assert sorted(each.name for each in tmp_path.iterdir()) == ["terms.csv", "x.purport"]


def test_masked_names_follow_undo_and_redo(tickets, tmp_path):
    run = Run(tickets, {"encoder": None, "across": "who"}, tmp_path / "x.purport")
    before = run.c.settings.masked
    run.add()
    after = run.c.settings.masked
    assert " ".join(run.words[run.last][:2]) in set(after) - set(before)
    run.c.undo()
    assert run.c.settings.masked == before
    run.c.redo()
    assert run.c.settings.masked == after


def test_a_name_goes_though_its_words_stay(tickets, tmp_path):
    who = ["Alpha Bravo", "Alpha Delta", "Gamma Bravo"] * 10
    texts = [f"{name} here. {text}" for name, text in zip(who, tickets, strict=False)]
    purport.cluster(texts, 3, across=who, encoder=None).save(path := tmp_path / "x.purport")
    collection = purport.open(path)
    assert "alpha bravo" in collection.settings.masked
    collection.remove(range(0, 30, 3))
    assert b"alpha bravo" not in path.read_bytes().lower()
    assert "alpha delta" in collection.settings.masked
