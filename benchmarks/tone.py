"""Tone on review sentences that people labelled, and on text with none. Prints Markdown tables."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from benchmarks.measuring import table
from benchmarks.public import labelled
from purport.sentiment import tone, tone_labels

TONES = ("negative", "neutral", "positive")


def shares(name, scores):
    counts = Counter(tone_labels(scores))
    return [name, len(scores), *(f"{counts[each] / len(scores):.2f}" for each in TONES)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public collections")
    data = parser.parse_args().data
    texts, labels = labelled(data, "restaurants", "tone")
    scores, labels = tone(texts), np.array(labels)
    accuracy = balanced_accuracy_score(labels == "positive", scores > 0)
    table(["Balanced accuracy, by the sign"], [[f"{accuracy:.3f}"]])

    rows = [shares(f"{each} reviews", scores[labels == each]) for each in ("negative", "positive")]
    titles = [text.split("\n")[0] for text in labelled(data, "cacm", "full")[0]]
    table(["Texts", "Count", *TONES], [*rows, shares("cacm titles", tone(titles))])


if __name__ == "__main__":
    main()
