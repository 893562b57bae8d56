"""Planted near copies: recall, precision and CPU time. Prints Markdown tables.

With --peer PYTHON, datasketch runs on the same texts in that interpreter's environment.
"""

import argparse
import json
import random
import re
import subprocess
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from benchmarks.measuring import table
from benchmarks.public import labelled
from purport.corpus.near_copies import near_copies

SETS = ("agnews", "banking77", "bbc", "ohsumed", "stackoverflow")
PLANTED = 300
ADDITIONS = ("Please help.", "Any ideas?", "Thank you", "(updated)", "Urgent:")
VERB = re.compile(r"\b(is|are|was|were|has|have|can|will|do|does|did)\b")
KEPT = re.compile(r"(?i)\W*(not?|never|none|nor|without|\w+n't|cannot)\W*")
# Character 5-grams, as in Purport. Of the thresholds 0.5 to 0.8, 0.6 is the highest that finds 95%.
PEER = """
import json, re, sys, time
from datasketch import MinHash, MinHashLSH
texts = json.load(sys.stdin)
began = time.process_time()
plain = (" ".join(re.findall(r"\\w+", text.lower())) for text in texts)
shingles = ([t[at : at + 5].encode() for at in range(max(len(t) - 4, 1))] for t in plain)
hashes, index, group = [], MinHashLSH(threshold=THRESHOLD, num_perm=128), []
for at, own in enumerate(MinHash.generator(shingles, num_perm=128)):
    near = [each for each in index.query(own) if own.jaccard(hashes[each]) >= THRESHOLD]
    group.append(group[min(near)] if near else at)
    index.insert(at, own)
    hashes.append(own)
print(json.dumps([group, time.process_time() - began]))
"""


def near_copy(text, rng):
    """One edit for each 20 words: a typo, or a word dropped, doubled or put at an end."""
    words = text.split()
    for _ in range(max(len(words) // 20, 1)):
        at, edit = rng.randrange(len(words)), rng.choice(["typo", "drop", "double", "add"])
        word = words[at]
        if KEPT.fullmatch(word):
            continue
        if edit == "typo" and len(word) > 3:
            cut = rng.randrange(1, len(word) - 1)
            words[at] = word[:cut] + word[cut + 1 :]
        elif edit == "drop":
            del words[at]
        elif edit == "double":
            words.insert(at, word)
        else:
            words.insert(rng.choice([0, len(words)]), rng.choice(ADDITIONS))
    return rng.choice([str, str.lower, str.upper])(" ".join(words))


def planted(texts, rng):
    """With near copies of some texts of eight words or more, and denials of others."""
    texts = list(dict.fromkeys(texts))
    long = [at for at, text in enumerate(texts) if len(text.split()) >= 8]
    rng.shuffle(long)
    copied, rest = long[:PLANTED], long[PLANTED:]
    denied = [at for at in rest if VERB.search(texts[at]) and not re.search("n[o']t", texts[at])]
    denied = denied[:PLANTED]
    copies = [near_copy(texts[at], rng) for at in copied]
    denials = [VERB.sub(r"\1 not", texts[at], count=1) for at in denied]
    pairs = list(zip([*copied, *denied], range(len(texts), 2**62), strict=False))
    return [*texts, *copies, *denials], set(pairs[: len(copied)]), set(pairs[len(copied) :])


def ours(texts):
    began = time.process_time()
    group = near_copies(lambda places: [texts[at] for at in places.tolist()], len(texts))
    return group.tolist(), time.process_time() - began


def theirs(texts, python, threshold=0.6):
    script = PEER.replace("THRESHOLD", str(threshold))
    run = subprocess.run(
        [python, "-c", script], input=json.dumps(texts), capture_output=True, text=True, check=True
    )
    return json.loads(run.stdout)


def pairs_in(group):
    members = defaultdict(list)
    for at, leader in enumerate(group):
        members[leader].append(at)
    return {pair for each in members.values() for pair in combinations(each, 2)}


def scores(group, copies, denials):
    """Precision is over the pairs that hold a planted text, since the sets have copies already.

    A planted copy may meet whatever its original meets.
    """
    found = pairs_in(group)
    source = {new: old for old, new in copies}
    judged = [pair for pair in found if pair[1] >= min(source)]
    right = [
        pair
        for pair in judged
        if all(at < min(source) or at in source for at in pair)
        and len({group[source.get(at, at)] for at in pair}) == 1
        and all(group[source.get(at, at)] == group[at] for at in pair)
    ]
    rates = (len(found & copies) / len(copies), len(right) / len(judged))
    return [*(f"{r:.3f}" for r in rates), len(found & denials), len(found) - len(judged)]


def made(count, titles, shared, rng):
    """One text in ten is a near copy of the one before, and the others are 18 random words.

    If `shared`, they are two whole titles, so that each half is also in many other texts.
    """
    parts, size = (titles, 2) if shared else (" ".join(titles).split(), 18)
    found = []
    for at in range(count):
        copy = at % 10 == 9
        found.append(near_copy(found[-1], rng) if copy else " ".join(rng.sample(parts, size)))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--peer", help="a Python that has datasketch")
    parser.add_argument("--sets", nargs="*", default=SETS)
    parser.add_argument("--sizes", nargs="*", type=int, default=[10_000, 100_000])
    parser.add_argument("--shared", action="store_true", help="time texts that share halves")
    given = parser.parse_args()
    finders = {"Purport": ours}
    if given.peer:
        finders["datasketch"] = lambda texts: theirs(texts, given.peer)
    ours(["the cat chased a big black dog", "a big black dog chased the cat"] * 2)
    rows = []
    for name in given.sets:
        texts, copies, denials = planted(labelled(given.data, name)[0], random.Random(1))
        for finder, find in finders.items():
            group, seconds = find(texts)
            rows.append([name, finder, *scores(group, copies, denials), f"{seconds:.1f}"])
    table(["Set", "", "Recall", "Precision", "Denials joined", "Other pairs", "CPU s"], rows)
    titles, rows = labelled(given.data, "stackoverflow", "full")[0], []
    for size in given.sizes:
        texts = made(size, titles, given.shared, random.Random(1))
        for finder, find in finders.items():
            group, seconds = find(texts)
            recall = sum(group[at] == group[at - 1] for at in range(9, size, 10)) / (size // 10)
            rows.append([f"{size:,}", finder, f"{recall:.3f}", f"{seconds:.1f}"])
    table(["Texts", "", "Recall", "CPU s"], rows)


if __name__ == "__main__":
    main()
