"""What a vocabulary, seeds and `across` do for the clusters, and what a vocabulary costs.

python -m benchmarks.knowledge vocabulary|across|seeds|methods|speed DATA [--repeats N]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import purport
from benchmarks.measuring import PURPORT, process, table
from benchmarks.methods import shown
from benchmarks.public import SUITE, labelled
from purport import encoder
from purport.vocabulary.reading import read

FIRMS = ("Wells Fargo", "Delta Air Lines", "Vodafone")
# Model-written ways in which a customer names a firm.
FRAMES = ("{firm}: {text}", "{text} I am with {firm}.", "Hello {firm}, {text}", "{text} ({firm})")
# Subjects that are no class of any seeded collection, though some are near one.
ABSENT = ("volcanoes", "knitting patterns", "medieval poetry", "beekeeping", "dental surgery")
NAMED = ("20ng", "agnews", "banking77", "bbc")
INFORMED = ("merged-synonyms", "synonyms", "hypernyms", "synonyms-hypernyms", "meaning")


def ontology(data):
    return data / "vocabularies" / "doid.obo.gz"


def held_out(data):
    """The rows of the whole OHSUMED that are not in the suite. No constant was chosen on them."""
    seen = set(labelled(data, "ohsumed")[0])
    pairs = zip(*labelled(data, "ohsumed", "full"), strict=True)
    return tuple(zip(*(pair for pair in pairs if pair[0] not in seen), strict=True))


def ami(texts, classes, repeats, **options):
    """With k given, as the mean over seeds."""
    k = len(set(classes))
    runs = [purport.cluster(texts, k, seed=seed, **options) for seed in range(repeats)]
    return statistics.mean(adjusted_mutual_info_score(classes, each.labels) for each in runs)


def vocabulary(data, repeats):
    """AMI without the Disease Ontology and with it."""

    def row(name, texts, classes):
        plain = ami(texts, classes, repeats)
        informed = ami(texts, classes, repeats, vocabulary=ontology(data))
        return [name, f"{plain:.3f}", f"{informed:.3f}", f"{informed - plain:+.3f}"]

    sets = {"ohsumed": labelled(data, "ohsumed"), "ohsumed, held out": held_out(data)}
    sets |= {name: labelled(data, name) for name in SUITE}
    table(["Collection", "Without", "With", "Gain"], (row(n, *each) for n, each in sets.items()))


def branded(texts):
    """The texts, each naming a firm that was drawn at random, and those firms."""
    random = np.random.default_rng(0)
    firms, frames = (random.choice(each, len(texts)).tolist() for each in (FIRMS, FRAMES))
    triples = zip(frames, firms, texts, strict=True)
    return [frame.format(firm=firm, text=text) for frame, firm, text in triples], firms


def across(data, repeats):
    """AMI on banking77 as it is, with a firm named in each row, and across those firms."""
    texts, classes = labelled(data, "banking77")
    named, firms = branded(texts)
    runs = {
        "As they are": (texts, None),
        "With a firm in each": (named, None),
        "The same, with `across`": (named, firms),
    }
    rows = (
        [name, f"{ami(given, classes, repeats, across=values):.3f}"]
        for name, (given, values) in runs.items()
    )
    table(["Texts", "AMI"], rows)


def seeds(data, _):
    """Every other class's name is a seed, beside some that are absent. k is chosen."""

    def row(name):
        texts, classes = labelled(data, name)
        classes = np.array(classes)
        wanted = {" ".join(each.split(".")): each for each in sorted(set(classes.tolist()))[::2]}
        plain, seeded = purport.cluster(texts), purport.cluster(texts, seeds=[*wanted, *ABSENT])
        met = [each for each in wanted if each not in seeded.unmet_seeds]
        pairs = [(seeded.labels == seeded.cluster(n).id, classes == wanted[n]) for n in met]
        f1 = np.mean([2 * np.sum(a & b) / (a.sum() + b.sum()) for a, b in pairs])
        return [
            name,
            f"{len(met)} of {len(wanted)}",
            f"{f1:.2f}",
            f"{len(set(ABSENT) - set(seeded.unmet_seeds))} of {len(ABSENT)}",
            *(f"{adjusted_mutual_info_score(classes, c.labels):.3f}" for c in (plain, seeded)),
        ]

    header = ["Collection", "Seeds found", "Their F1", "Absent ones found", "AMI", "With seeds"]
    table(header, map(row, NAMED))


def methods(data, _):
    """The published methods on OHSUMED, with the subsamples of `benchmarks.methods papers`."""
    texts, classes = labelled(data, "ohsumed")
    options = {"method": INFORMED, "algorithm": ["ward", "kmeans"], "sample": 600}
    plain, informed = (
        purport.compare(texts, classes, vocabulary=each, **options).results
        for each in (None, ontology(data))
    )
    table(
        ["Method", "Algorithm", "F", "With the ontology", "Purity", "With the ontology"],
        (
            [f"`{a.method}`", a.algorithm]
            + [shown(getattr(each, score)) for score in ("f_measure", "purity") for each in (a, b)]
            for a, b in zip(plain, informed, strict=True)
        ),
    )


def speed(data, repeats):
    """Whole runs of the command on OHSUMED, in turn, with the ontology already compiled."""
    terms = len(read(ontology(data)))
    with tempfile.TemporaryDirectory() as folder:
        command = [*PURPORT, "cluster", data / "suite/ohsumed.jsonl.gz", "-o", f"{folder}/o.csv"]
        commands = (command, [*command, "--vocabulary", ontology(data)])
        runs = [[process(each).seconds for each in commands] for _ in range(repeats)]
    plain, informed = np.median(runs, axis=0)
    row = [f"{terms:,}", f"{plain:.2f}", f"{informed:.2f}", f"{informed / plain - 1:.0%}"]
    table(["Terms", "Seconds without", "With", "Added"], [row])


if __name__ == "__main__":
    jobs = {each.__name__: each for each in (vocabulary, across, seeds, methods, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=jobs)
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--repeats", type=int, default=2)
    given = parser.parse_args()
    with encoder.remembering():
        jobs[given.job](given.data, given.repeats)
