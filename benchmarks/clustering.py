"""Purport's clusters beside its peers', on the suite. Each table is printed as Markdown."""

import argparse
import json
import statistics
import sys
import tempfile
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import purport
from benchmarks.measuring import process, table
from benchmarks.peers import CHOOSING_K, GIVEN_K
from benchmarks.public import SUITE, labelled
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import keys_of
from purport.vectors.default import meaning, weighting


def scores(classes, labels):
    return adjusted_mutual_info_score(classes, labels), adjusted_rand_score(classes, labels)


def score_row(name, scored):
    """AMI on each set, then the mean AMI and ARI."""
    figures = [ami for ami, _ in scored] + list(np.mean(scored, axis=0))
    return [name, *(f"{figure:.3f}" for figure in figures)]


def peer_command(args, peer, name, output):
    source = args.data / "suite" / f"{name}.jsonl.gz"
    return [args.peers, "-m", "benchmarks.peers", peer, source, output]


def peer_result(args, peer, name, k):
    """A peer's labels and names. They are kept, so that a stopped run goes on where it was."""
    args.work.mkdir(parents=True, exist_ok=True)
    output = args.work / f"{name}.{peer}.json"
    if not output.exists():
        cache = args.work / f"{name}.minilm.npy"
        process([*peer_command(args, peer, name, output), "-k", k, "--cache", cache])
    return json.loads(output.read_text())


def quality(args):
    """AMI on each set, with k chosen and with k given. Without --peers, of Purport alone."""
    sets = {name: labelled(args.data, name) for name in SUITE}
    for given, peers in ((False, CHOOSING_K), (True, GIVEN_K)):
        peers = peers if args.peers else ()
        found = {name: [] for name in ("Purport", *peers)}
        chosen = []
        for name, (texts, classes) in sets.items():
            k = len(set(classes))
            collection = purport.cluster(texts, k if given else None)
            chosen.append(f"{len(collection.clusters)} of {k}")
            found["Purport"].append(scores(classes, collection.labels))
            for peer in peers:
                found[peer].append(scores(classes, peer_result(args, peer, name, k)["labels"]))
        rows = [score_row(name, scored) for name, scored in found.items()]
        if not given:
            rows.insert(1, ["Its clusters, of classes", *chosen, "", ""])
        table(["k given" if given else "k chosen", *SUITE, "Mean AMI", "Mean ARI"], rows)


def stem_keys(forms, language):
    return keys_of(language.stems(forms))


def parts(args):
    """What each part of the default method adds: AMI with k given, leaving it out."""
    concept, _, encoder = meaning.VIEW_WEIGHTS
    without = {
        "Nothing": (nullcontext(), {}),
        "Roles": (patch.object(Analysis, "with_roles", lambda self, *_: self), {}),
        "WordNet": (patch.object(weighting, "word_keys", stem_keys), {}),
        "Word vectors": (patch.object(meaning, "VIEW_WEIGHTS", (concept, 0, encoder)), {}),
        "Encoder": (nullcontext(), {"encoder": None}),
    }
    sets = [labelled(args.data, name) for name in SUITE]
    rows = []
    for part, (left_out, options) in without.items():
        with left_out:
            scored = [
                scores(classes, purport.cluster(texts, len(set(classes)), **options).labels)
                for texts, classes in sets
            ]
        rows.append(score_row(part, scored))
    table(["Left out", *SUITE, "Mean AMI", "Mean ARI"], rows)


def seeds(args):
    """The mean ARI between runs with three seeds, with k chosen."""
    agreement = []
    for name in SUITE:
        texts, _ = labelled(args.data, name)
        runs = [purport.cluster(texts, seed=seed).labels for seed in range(3)]
        agreement.append(np.mean([adjusted_rand_score(*pair) for pair in combinations(runs, 2)]))
    table([*SUITE, "Mean"], [[f"{each:.3f}" for each in [*agreement, np.mean(agreement)]]])


def speed(args):
    """The whole process, from start to labels in a file, in turn with BERTopic's."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in ("20ng", "stackoverflow"):
            source = args.data / "suite" / f"{name}.jsonl.gz"
            command = [sys.executable, "-m", "purport", "cluster", source, "-o", f"{folder}/o.csv"]
            ours = [process(command) for _ in range(3)]
            theirs = process(peer_command(args, "bertopic", name, f"{folder}/o.json"))
            ours += [process(command) for _ in range(2)]
            seconds = statistics.median(run.seconds for run in ours)
            rows.append(
                [
                    name,
                    f"{seconds:.2f} s, {max(run.megabytes for run in ours):.0f} MB",
                    f"{theirs.seconds:.1f} s, {theirs.megabytes:.0f} MB",
                    f"{theirs.seconds / seconds:.1f}x",
                ]
            )
    table(["", "Purport", "BERTopic", "Ratio"], rows)


def main():
    tables = {each.__name__: each for each in (quality, parts, seeds, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--peers", help="the Python of the peers' environment")
    parser.add_argument("--work", type=Path, default=Path("build/peers"), help="the peers' results")
    args = parser.parse_args()
    if args.table == "speed" and not args.peers:
        parser.error(f"{args.table} needs --peers")
    tables[args.table](args)


if __name__ == "__main__":
    main()
