"""The published methods: their papers' figures beside ours, and their speed.

python -m benchmarks.methods papers DATA [--sample N] [--repeats N]
python -m benchmarks.methods thresholds DATA [--sample N] [--repeats N]
python -m benchmarks.methods speed DATA [METHOD...]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import purport
from benchmarks.measuring import PURPORT, process, table
from benchmarks.public import labelled
from purport._runtime.work import QUIET
from purport.clustering.algorithms import ALGORITHMS
from purport.concepts.analysis import analyse
from purport.evaluation import scores
from purport.files import Table, write
from purport.settings import Settings
from purport.vectors.methods import METHODS

BROWN_GENRES = set(
    """news reviews religion hobbies lore belles_lettres learned science_fiction romance
    humor""".split()
)
# Shehata's Tables I and II: F-measure and entropy for tfidf, synonyms and hypernyms.
SHEHATA = {
    ("Reuters", "ward"): ((0.723, 0.251), (0.928, 0.011), (0.931, 0.0087)),
    ("Reuters", "single-pass"): ((0.411, 0.523), (0.852, 0.062), (0.856, 0.059)),
    ("Reuters", "knn"): ((0.511, 0.348), (0.921, 0.012), (0.926, 0.011)),
    ("CACM", "ward"): ((0.697, 0.317), (0.923, 0.039), (0.921, 0.041)),
    ("CACM", "single-pass"): ((0.398, 0.608), (0.811, 0.148), (0.805, 0.149)),
    ("CACM", "knn"): ((0.491, 0.402), (0.896, 0.102), (0.894, 0.108)),
    ("Brown", "ward"): ((0.581, 0.385), (0.908, 0.015), (0.912, 0.013)),
    ("Brown", "single-pass"): ((0.437, 0.551), (0.807, 0.039), (0.813, 0.032)),
    ("Brown", "knn"): ((0.462, 0.316), (0.907, 0.021), (0.911, 0.017)),
}
SHEHATA_METHODS = ("tfidf", "synonyms", "hypernyms")
SHEHATA_THRESHOLDS = {"single-pass": 0.3, "knn": 0.35}
# AlAgha and Nafee's Tables 2 and 3, with k-means: F-measure and purity on Reuters and OHSUMED.
ALAGHA = {
    "tfidf": ((0.64, 0.57), (0.47, 0.36)),
    "merged-synonyms": ((0.77, 0.64), (0.65, 0.49)),
    "related-path": None,
    "related-lch": ((0.70, 0.59), (0.49, 0.39)),
    "related-wup": ((0.64, 0.56), (0.55, 0.41)),
    "related-res": ((0.61, 0.48), (0.65, 0.43)),
    "related-jcn": ((0.48, 0.40), (0.39, 0.30)),
    "related-lin": ((0.55, 0.48), (0.55, 0.41)),
    "related-lesk": ((0.67, 0.54), (0.57, 0.42)),
    "related-hso": ((0.58, 0.46), (0.62, 0.42)),
}
UNTABLED = [*(name for name in METHODS if name.startswith("concepts")), "synonyms-hypernyms"]


def collections(data):
    pairs = zip(*labelled(data, "brown"), strict=True)
    return {
        "Reuters": labelled(data, "reuters"),
        "Brown": tuple(zip(*(pair for pair in pairs if pair[1] in BROWN_GENRES), strict=True)),
        "CACM": labelled(data, "cacm", "full"),
        "OHSUMED": labelled(data, "ohsumed"),
    }


def papers(data, sample, repeats):
    found = {}
    for name, (texts, labels) in collections(data).items():
        options = {"sample": sample if len(texts) > sample else 0.8, "repeats": repeats}
        grids = [(UNTABLED, ["ward"]), (SHEHATA_METHODS, ["ward", *SHEHATA_THRESHOLDS])]
        if name in ("Reuters", "OHSUMED"):
            grids.append((list(ALAGHA), ["kmeans"]))
        for method, algorithm in grids:
            result = purport.compare(texts, labels, method=method, algorithm=algorithm, **options)
            found |= {(name, each.method, each.algorithm): each for each in result.results}
        print(
            f"{name}: {result.documents} documents, {result.classes} classes, {result.sample} a run"
        )
    print()

    table(
        [
            "Collection",
            "Algorithm",
            "Method",
            "F, paper",
            "F, ours",
            "Entropy, paper",
            "Entropy, ours",
            "Clusters",
        ],
        rows=(
            [
                name,
                algorithm,
                f"`{method}`",
                f,
                shown(ours.f_measure),
                entropy,
                shown(ours.entropy),
                f"{ours.clusters.mean:.0f}",
            ]
            for (name, algorithm), published in SHEHATA.items()
            for method, (f, entropy) in zip(SHEHATA_METHODS, published, strict=True)
            for ours in [found[name, method, algorithm]]
        ),
    )
    table(
        ["Collection", "Method", "F, paper", "F, ours", "Purity, paper", "Purity, ours"],
        rows=(
            [name, f"`{method}`", f, shown(ours.f_measure), purity, shown(ours.purity)]
            for at, name in enumerate(("Reuters", "OHSUMED"))
            for method, published in ALAGHA.items()
            for f, purity in [[f"{x:.2f}" for x in published[at]] if published else ["", ""]]
            for ours in [found[name, method, "kmeans"]]
        ),
    )
    names = ("Reuters", "Brown", "CACM", "OHSUMED")
    table(
        ["Method", *names],
        rows=(
            [f"`{method}`", *(shown(found[name, method, "ward"].f_measure) for name in names)]
            for method in ("tfidf", *UNTABLED)
        ),
    )


def thresholds(data, sample, repeats):
    """The default threshold beside Shehata's, as a cosine and on the scale of his plain product."""
    found, scales = {}, []
    for name, (texts, labels) in collections(data).items():
        if (name, "knn") not in SHEHATA:
            continue
        random = np.random.default_rng(0)
        size = sample if len(texts) > sample else round(0.8 * len(texts))
        whole = analyse(texts).with_roles()
        for chosen in (random.permutation(len(texts))[:size] for _ in range(repeats)):
            for method in ("synonyms", "hypernyms"):
                embedding = METHODS[method].fit(whole.take(chosen), Settings(method=method), QUIET)[
                    1
                ]
                # The plain product is the cosine times the two vectors' lengths.
                scales.append((embedding.weights.data**2).sum() / size)
                for algorithm, published in SHEHATA_THRESHOLDS.items():
                    rules = {
                        "The paper's, as a cosine": published,
                        "The paper's, on its scale": published / scales[-1],
                        "The default": None,
                    }
                    for rule, threshold in rules.items():
                        run = ALGORITHMS[algorithm](embedding, None, Settings(threshold=threshold))
                        each = scores(np.array(labels)[chosen], run)
                        cell = found.setdefault((algorithm, rule), {}).setdefault(name, [])
                        cell.append([each["f_measure"], each["ami"], run.max() + 1])
    print(f"The plain product is {np.mean(scales):.2f} times the cosine.\n")
    table(
        ["Algorithm", "Threshold", *next(iter(found.values()))],
        rows=(
            [*key, *("{:.2f}, {:.2f}, {:.0f}".format(*np.mean(c, 0)) for c in cells.values())]
            for key, cells in found.items()
        ),
    )


def shown(summary):
    star = "\\*" if summary.p is not None and summary.p < 0.05 else ""
    return f"{summary.mean:.2f} ± {summary.spread or 0:.2f}{star}"


def speed(data, methods):
    """Whole runs of the command on the suite's Reuters stories. Each is the better of two."""
    with tempfile.TemporaryDirectory() as folder:
        stories = Path(folder) / "reuters.jsonl"
        write(Table({"text": labelled(data, "reuters")[0]}), stories)

        def seconds(method):
            return process([*PURPORT, "cluster", stories, "--method", method]).seconds

        names = dict.fromkeys(["meaning", *(methods or METHODS)])
        best = {method: min(seconds(method), seconds(method)) for method in names}
    rows = ([f"`{name}`", f"{t:.1f}", f"{t / best['meaning']:.2f}"] for name, t in best.items())
    table(["Method", "Seconds", "Times the default's"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=["papers", "thresholds", "speed"])
    parser.add_argument("data", help="the folder of public collections")
    parser.add_argument("methods", nargs="*", help="for speed; all if left out")
    parser.add_argument("--sample", type=int, default=600)
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    if given.job == "speed":
        speed(given.data, given.methods)
    else:
        job = papers if given.job == "papers" else thresholds
        job(given.data, given.sample, given.repeats)
