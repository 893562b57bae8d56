"""False alarms and power of trends and differences, by simulation. Prints Markdown tables.

With --speed DATA, it times them on a large saved collection instead.
"""

import argparse
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
from scipy import stats

import purport
from benchmarks.measuring import seconds, table
from benchmarks.public import labelled
from purport.columns.dates import Dates, day_number
from purport.columns.values import Values, membership
from purport.findings.by_value import differences
from purport.findings.groups import Groups
from purport.findings.over_time import trends

NEW_YEAR = day_number(date(2025, 1, 1))
DOCUMENTS, CLUSTERS = 3000, 20


def grouped(random, labels, texts=None):
    """Copies have one number in `texts`."""
    count, k = len(labels), labels.max() + 1
    texts = np.arange(count) if texts is None else texts
    hashes = random.integers(0, 2**64, count, "u8")[texts]
    members = membership(labels, np.arange(count), (k, count))
    names = list(map(str, range(k)))
    return Groups(names, names, list(range(k)), np.ones(k, bool), members, hashes)


def over_time(groups, days):
    dates = Dates(np.arange(len(days)), NEW_YEAR + days, NEW_YEAR + days, 0, [], [])
    return trends(groups, dates, "date", None)


def zipf(random, kinds, count):
    weights = 1 / np.arange(1, kinds + 1)
    return random.choice(kinds, count, p=weights / weights.sum())


def shuffled(random, case):
    """Groups, and days and values that have nothing to do with them."""
    count = {"200 documents": 200}.get(case, DOCUMENTS)
    labels, texts = random.integers(0, CLUSTERS, count), None
    days, values = random.integers(0, 365, count), random.integers(0, 5, count)
    if case == "150 clusters and 40 values, of unequal sizes":
        labels, values = zipf(random, 150, count), zipf(random, 40, count)
    elif case == "Two months, or two values, in shares of 97% and 3%":
        values = (random.random(count) < 0.03).astype(int)
        labels, days = zipf(random, 150, count), np.where(values, 32, random.integers(0, 31, count))
    elif case == "Two in three are copies":
        texts = zipf(random, count, count)
        labels = labels[texts]
    return grouped(random, labels, texts), days, values


def false_alarms(random, runs):
    cases = (
        "3,000 documents, 20 clusters, 5 values",
        "200 documents",
        "150 clusters and 40 values, of unequal sizes",
        "Two months, or two values, in shares of 97% and 3%",
        "Two in three are copies",
    )
    for case in cases:
        alarms = np.zeros(2)
        for _ in range(runs):
            groups, days, codes = shuffled(random, case)
            values = Values(list(map(str, range(codes.max() + 1))), codes)
            found = over_time(groups, days).findings, differences(groups, values, "group")
            alarms += list(map(bool, found))
        yield [case, *(f"{each / runs:.1%}" for each in alarms)]


def doubling(random, start, step, count=DOCUMENTS):
    """Whether the first cluster is found to rise, and whether an uncorrected test would find it."""
    days = random.integers(0, 365, count)
    inside = random.random(count) < start * (1 + (days >= 182 if step else days / 364))
    labels = np.where(inside, 0, random.integers(1, CLUSTERS, count))
    found = over_time(grouped(random, labels), days)[0].direction == "rising"
    return found, stats.pearsonr(days, inside, alternative="greater").pvalue <= 0.05


def large_collection(data, count, path):
    """Pairs of question titles, with a time and a group. Its statements and tones are kept."""
    titles, classes = map(np.array, labelled(data, "stackoverflow", "full"))
    random, order = np.random.default_rng(0), np.argsort(classes, kind="stable")
    first = random.integers(0, len(titles), count)
    second = (first + random.integers(1, 20, count)) % len(titles)
    texts = [f"{a}. {b}" for a, b in zip(titles[order[first]], titles[order[second]], strict=True)]
    times = np.datetime64("2025-01-01T00:00") + random.integers(0, 365 * 24 * 60, count)
    columns = {"sent": list(map(str, times)), "group": [f"g{n}" for n in zipf(random, 40, count)]}
    collection = purport.cluster(texts, CLUSTERS, encoder=None, table=columns)
    for of in ("statements", "tone"):
        collection.trends("sent", of=of)
    collection.save(path)


def speed(path):
    """Each call on a collection that has just been opened, and then again."""
    for of in ("clusters", "statements", "tone"):
        row = [of]
        for call, column in (("trends", "sent"), ("differences", "group")):
            with purport.open(path) as collection:
                times = [seconds(getattr(collection, call), column, of=of) for _ in range(2)]
            row += [f"{each:.2f} s" for each in times]
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--speed", metavar="DATA", help="the folder of public collections")
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir()))
    given = parser.parse_args()
    if given.speed:
        if not (path := given.scratch / f"trends-{given.documents}.purport").exists():
            large_collection(given.speed, given.documents, path)
        table(["Of", "Trends", "Again", "Differences", "Again"], speed(path))
        return
    runs, random = given.runs, np.random.default_rng(0)
    table(["Shuffled column", "Any trend", "Any difference"], list(false_alarms(random, runs)))
    rows = []
    for start, step, count in [
        (0.05, True, 3000),
        (0.10, False, 3000),
        (0.05, False, 3000),
        (0.05, False, 7000),
    ]:
        rates = np.mean([doubling(random, start, step, count) for _ in range(runs)], axis=0)
        shape = f"{start:.0%} to {2 * start:.0%}, {'at midyear' if step else 'evenly'}"
        rows.append([shape, f"{count:,}", *(f"{rate:.0%}" for rate in rates)])
    table(["Share", "Documents", "Found", "One-sided test of that cluster alone"], rows)


if __name__ == "__main__":
    main()
