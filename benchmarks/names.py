"""Purport's names beside BERTopic's, on the same clusters of the suite. Prints Markdown tables."""

import argparse
import json
from pathlib import Path

import numpy as np

import purport
from benchmarks.clustering import peer_result
from benchmarks.measuring import process, table
from benchmarks.public import SUITE, labelled
from purport.collection.describe import described
from purport.settings import Settings


def clusterings(args, name):
    """One set's texts, and each program's clusters with Purport's names for them."""
    texts, classes = labelled(args.data, name)
    ours = purport.cluster(texts)
    theirs = peer_result(args, "bertopic", name, len(set(classes)))["labels"]
    found = {
        "Purport": (ours.labels.tolist(), sorted(ours.clusters, key=lambda each: each.id)),
        "BERTopic": (theirs, described(texts, np.array(theirs), Settings.of(), ())),
    }
    return {"texts": texts} | {
        maker: {"labels": labels, "names": {"Purport": [each.name for each in clusters]}}
        for maker, (labels, clusters) in found.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--peers", required=True, help="the Python of the peers' environment")
    parser.add_argument("--work", type=Path, default=Path("build/peers"), help="the peers' results")
    parser.add_argument("--names", action="store_true", help="print the names side by side")
    args = parser.parse_args()
    request, answer = args.work / "names.json", args.work / "name_scores.json"
    sets = {name: clusterings(args, name) for name in SUITE}
    request.write_text(json.dumps(sets))
    process([args.peers, "-m", "benchmarks.name_judge", request, answer])
    judged = json.loads(answer.read_text())

    for maker in ("Purport", "BERTopic"):
        results = [judged[name][maker] for name in SUITE]
        rows = [["Clusters", *(len(each["names"]["Purport"]) for each in results), "", ""]]
        for namer in results[0]["shares"]:
            shares = [each["shares"][namer] for each in results]
            names = [name for each in results for name in each["names"][namer]]
            words = np.mean([len(name.replace("& ", "").split()) for name in names])
            figures = [f"{share:.2f}" for share in shares]
            rows.append([namer, *figures, f"{np.mean(shares):.3f}", f"{words:.1f}"])
        table([f"{maker}'s clusters", *SUITE, "Mean", "Words"], rows)
    if args.names:
        for name in SUITE:
            names = judged[name]["Purport"]["names"]
            table([f"{name}: {namer}" for namer in names], zip(*names.values(), strict=True))


if __name__ == "__main__":
    main()
