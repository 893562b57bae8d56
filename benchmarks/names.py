"""Purport's names beside BERTopic's, on the same clusters of the suite. Prints Markdown tables."""

import argparse
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.clustering import peer_result
from benchmarks.measuring import process, table
from benchmarks.public import SUITE, labelled
from purport.collection.describe import described
from purport.language import ENGLISH
from purport.naming import describe
from purport.pipeline.run import group
from purport.settings import Settings


class NoLexicon:
    """What naming asks of a lexicon, from one that knows no word."""

    def roots(self, words, pos=None):
        return [word.lower() for word in words]

    def usual_pos(self, words):
        return [""] * len(words)


class WithoutWordNet(type(ENGLISH)):
    lexicon = NoLexicon()


def variants(analysis, labels, boilerplate, copies):
    """The names of the same clusters, with and without the role labeller's tags and WordNet."""
    untagged = replace(analysis.frames, pos=np.zeros_like(analysis.frames.pos))
    analyses = {
        "Purport": analysis,
        "Purport, no roles": replace(analysis, frames=untagged),
        "Purport, no WordNet": replace(analysis, language=WithoutWordNet()),
    }
    return {
        namer: [each.name for each in describe(one, labels, boilerplate, copies=copies)]
        for namer, one in analyses.items()
    }


def own_clusters(texts):
    found = group(texts, None, Settings.of())
    chosen, analysis, boilerplate = found.batches.to_name(found.labels)
    names = variants(analysis, found.labels[chosen], boilerplate, found.distinct.copies[chosen])
    return {"labels": found.labels[found.distinct.row].tolist(), "names": names}


def clusterings(args, name):
    """One set's texts, and each program's clusters with Purport's names for them."""
    texts, classes = labelled(args.data, name)
    labels = peer_result(args, "bertopic", name, len(set(classes)))["labels"]
    names = [each.name for each in described(texts, np.array(labels), Settings.of(), ())]
    theirs = {"labels": labels, "names": {"Purport": names}}
    return {"texts": texts, "Purport": own_clusters(texts), "BERTopic": theirs}


def _stems(text):
    text = re.sub("n['’]t|(?<=can)not", " not", text.lower())
    return set(ENGLISH.stems(re.findall(r"[^\W_]+", text)))


def rare_names(stems, labels, names):
    """The names with a word whose stem is in under a tenth of their documents' `stems`."""
    clusters = [[] for _ in names]
    for each, label in zip(stems, labels, strict=True):
        if label >= 0:
            clusters[label].append(each)
    return [
        name
        for name, own in zip(names, clusters, strict=True)
        if any(10 * sum(word in each for each in own) < len(own) for word in _stems(name))
    ]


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
    stems = {name: list(map(_stems, sets[name]["texts"])) for name in SUITE}

    for maker in ("Purport", "BERTopic"):
        results = [judged[name][maker] for name in SUITE]
        rows = [["Clusters", *(len(each["names"]["Purport"]) for each in results), "", "", ""]]
        for namer in results[0]["shares"]:
            shares = [each["shares"][namer] for each in results]
            names = [name for each in results for name in each["names"][namer]]
            words = np.mean([len(name.replace("& ", "").split()) for name in names])
            figures = [f"{share:.2f}" for share in shares]
            rare = sum(
                len(rare_names(stems[name], sets[name][maker]["labels"], each["names"][namer]))
                for name, each in zip(SUITE, results, strict=True)
            )
            means = [f"{np.mean(shares):.3f}", f"{words:.1f}", f"{rare / len(names):.1%}"]
            rows.append([namer, *figures, *means])
        table([f"{maker}'s clusters", *SUITE, "Mean", "Words", "Rare"], rows)
    if args.names:
        for name in SUITE:
            names = judged[name]["Purport"]["names"]
            table([f"{name}: {namer}" for namer in names], zip(*names.values(), strict=True))


if __name__ == "__main__":
    main()
