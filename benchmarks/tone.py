"""Tone on reviews and tweets that people labelled, and on text with none. Prints Markdown."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score, precision_recall_fscore_support

from benchmarks.measuring import table
from benchmarks.public import labelled
from purport.sentiment import tone, tone_labels

TONES = ("negative", "neutral", "positive")


def shares(name, scores):
    counts = Counter(tone_labels(scores))
    return [name, len(scores), *(f"{counts[each] / len(scores):.2f}" for each in TONES)]


def airline(data):
    tweets = pd.read_csv(data / "feedback" / "airline.csv.gz")
    found = tone_labels(tone(tweets["text"]))
    figures = precision_recall_fscore_support(tweets["airline_sentiment"], found, labels=TONES)
    rows = [
        [name, count, f"{recall:.3f}", f"{precision:.3f}"]
        for name, precision, recall, _, count in zip(TONES, *figures, strict=True)
    ]
    table(["Airline tweets", "Count", "Recall", "Precision"], rows)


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
    airline(data)


if __name__ == "__main__":
    main()
