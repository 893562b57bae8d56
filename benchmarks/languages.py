"""Clusters in other languages, their speed beside BERTopic's, and the converted networks."""

import argparse
import json
import statistics
import string
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import purport
from benchmarks.measuring import PURPORT, process, table
from benchmarks.public import labelled
from purport import encoder
from purport.encoder.sources import PINNED

SETS = "ar-banking de-news es-sib zh-titles ja-sib mixed-sib ru-sib tr-sib".split()
MODELS = (
    "multilingual",
    "sentence-transformers/all-MiniLM-L6-v2",
    "intfloat/e5-small-v2",
)

# These two run in the peers' environment.
BERTOPIC = """
import gzip, json, sys
from bertopic import BERTopic
texts = [json.loads(line)["text"] for line in gzip.open(sys.argv[1])]
print(BERTopic(language="multilingual").fit_transform(texts)[0])
"""
PYTORCH = """
import json, sys
from sentence_transformers import SentenceTransformer
found = []
for name, texts in json.loads(sys.argv[1]):
    model = SentenceTransformer(name)
    model.max_seq_length = 128
    found.append(model.encode(texts, normalize_embeddings=True).tolist())
print(json.dumps(found))
"""


def scored(texts, classes, **options):
    """AMI with k given, and AMI and ARI with k chosen."""
    with encoder.remembering():
        given = purport.cluster(texts, len(set(classes)), **options).labels
        chosen = purport.cluster(texts, **options).labels
    ami = [adjusted_mutual_info_score(classes, labels) for labels in (given, chosen)]
    return [*ami, adjusted_rand_score(classes, chosen)]


def score_table(rows):
    cells = ([name, *(f"{figure:.3f}" for figure in figures)] for name, figures in rows)
    table(["", "AMI, k given", "AMI, k chosen", "ARI, k chosen"], cells)


def quality(args):
    found = {name: scored(*labelled(args.data, name, "languages")) for name in SETS}
    score_table([*found.items(), ("Mean", np.mean(list(found.values()), axis=0))])


def made_sets(data):
    """Two languages in unequal parts, and short requests in a language that no model knows."""
    (spanish, first), (russian, second) = (
        labelled(data, f"{c}-sib", "languages") for c in ("es", "ru")
    )
    for every in (2, 7):
        rows = [(t, c) for at, (t, c) in enumerate(zip(spanish, first, strict=True)) if at % every]
        rows += list(zip(russian, second, strict=True))[::every]
        yield f"Spanish, with one in {every} Russian", *zip(*rows, strict=True), {}
    texts, classes = labelled(data, "banking77")
    cipher = str.maketrans(string.ascii_lowercase, "ecdfighjoklmnpuqrstvawxzyb")
    kept = [at for at, name in enumerate(classes) if name in sorted(set(classes))[::4]]
    requests = [texts[at].lower().translate(cipher) for at in kept]
    yield "Requests in a cipher", requests, [classes[at] for at in kept], {"language": "zu"}


def harder(args):
    sets = made_sets(args.data)
    score_table((name, scored(texts, classes, **options)) for name, texts, classes, options in sets)


def speed(args):
    """The whole process, with models cached, in turn with multilingual BERTopic's."""
    # Not in this process, whose memory would count in its children's peak.
    process([sys.executable, "-c", "from purport import encoder; encoder.load('multilingual')"])
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in args.sets:
            source = args.data / "languages" / f"{name}.jsonl.gz"
            command = [*PURPORT, "cluster", source, "-o", f"{folder}/out.csv"]
            ours = [process(command)]
            theirs = process([args.peers, "-c", BERTOPIC, source])
            ours.append(process(command))
            seconds = statistics.mean(run.seconds for run in ours)
            cpu = statistics.mean(run.cpu_seconds for run in ours)
            rows.append(
                [
                    name,
                    f"{seconds:.1f} s, {max(run.megabytes for run in ours):.0f} MB",
                    f"{theirs.seconds:.1f} s, {theirs.megabytes:.0f} MB",
                    f"{theirs.seconds / seconds:.1f}x",
                    f"{theirs.cpu_seconds / cpu:.1f}x",
                ]
            )
    table(["", "Purport", "BERTopic", "Ratio", "Ratio of CPU times"], rows)


def conversion(args):
    """The cosine of each converted network's vectors to PyTorch's, on 40 texts."""
    ours, asked = [], []
    for name in args.models:
        source = ("mixed-sib", "languages") if name in PINNED else ("agnews", "suite")
        texts = labelled(args.data, *source)[0][:40]
        ours.append(encoder.load(name).encode(texts, 126))
        prompted = [f"query: {text}" if "e5" in name else text for text in texts]
        asked.append([PINNED.get(name, [name])[0], prompted])
    theirs = json.loads(process([args.peers, "-c", PYTORCH, json.dumps(asked)]).output)
    cosines = [(own * other).sum(axis=1) for own, other in zip(ours, theirs, strict=True)]
    rows = zip(args.models, cosines, strict=True)
    table(
        ["Model", "Mean cosine", "Least"],
        ([n, f"{c.mean():.4f}", f"{c.min():.4f}"] for n, c in rows),
    )


def main():
    tables = {each.__name__: each for each in (quality, harder, speed, conversion)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--peers", help="the Python of the peers' environment")
    parser.add_argument("--sets", nargs="+", default=["de-news", "es-sib"], help="to time")
    parser.add_argument("--models", nargs="+", default=MODELS, help="to convert")
    args = parser.parse_args()
    if args.table in ("speed", "conversion") and not args.peers:
        parser.error(f"{args.table} needs --peers")
    tables[args.table](args)


if __name__ == "__main__":
    main()
