"""The role labeller's accuracy and speed.

    python -m benchmarks.roles accuracy DATA [--set ewt-dev]
    python -m benchmarks.roles speed DATA

DATA is the folder of public data. A word is what stands between spaces: punctuation is not
counted apart.
"""

import argparse
import statistics
from pathlib import Path

from benchmarks.measuring import seconds, table
from benchmarks.public import labelled
from purport._runtime.parallel import cores
from purport.roles import label, label_roles
from purport.text import from_words, tokenize
from training.roles.gold import read_gold, score

COLLECTIONS = ("bbc", "reuters", "ohsumed", "20ng")
COMMON_ROLE = 40  # roles with fewer gold arguments get no row
REPEATS = 3


def accuracy(options):
    rows = read_gold(options.data, options.set)

    def scored(case):
        tokens = from_words([list(map(case, row["words"])) for row in rows])
        return score(rows, tokens, label(tokens))

    def row(name, count, figures):
        return [name, f"{count:,}", *(f"{each:.1f}" for each in figures)]

    result = scored(str)
    lines = [row("all", result.gold.total(), result.figures())]
    for role, count in result.gold.most_common():
        if count >= COMMON_ROLE:
            lines.append(row(role, count, result.figures(role)))
    for name, case in (("all, in lower case", str.lower), ("all, in capitals", str.upper)):
        lines.append(row(name, result.gold.total(), scored(case).figures()))
    table(["Role", "Gold arguments", "Precision", "Recall", "F1"], lines)


def speed(options):
    print(f"First call, loading included: {seconds(lambda: label_roles('It works.')):.2f} s")
    print(f"Words a second on {cores()} cores, the median of {REPEATS} runs:\n")

    def row(name):
        texts, _ = labelled(options.data, name)
        words, joined = sum(len(text.split()) for text in texts), "\n\n".join(texts)
        jobs = (
            lambda: tokenize(texts),
            lambda: label(tokenize(texts)),
            lambda: label_roles(joined),
        )
        rates = [words / statistics.median(seconds(job) for _ in range(REPEATS)) for job in jobs]
        return [name, f"{words:,}", *(f"{round(rate, -3):,.0f}" for rate in rates)]

    header = ["Collection", "Words", "`tokenize`", "`label(tokenize(texts))`", "`label_roles`"]
    table(header, map(row, COLLECTIONS))


def main():
    commands = {"accuracy": accuracy, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command", choices=commands)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", choices=("ewt-dev", "ewt-test"), default="ewt-dev")
    options = parser.parse_args()
    commands[options.command](options)


if __name__ == "__main__":
    main()
