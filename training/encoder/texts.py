"""Gather the public training text, leaving out every sentence of the benchmark suite."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from training.public import read_rows

# Sentences that share a run of this many words are taken for quotations of each other.
SHARED_RUN = 8
# A passage of this many words about fills the 128 pieces that the encoder reads.
PASSAGE_WORDS = 90

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
_WORD = re.compile(r"[a-z0-9]+")
_QUOTE_MARKS = re.compile(r"^[ \t]*(?:[>|:}][ \t]*)+", re.MULTILINE)


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def as_lines(texts: Iterable[str]) -> str:
    return "".join(" ".join(text.split()) + "\n" for text in texts if text.strip())


def gather(data: Path, wordnet: Path, work: Path) -> None:
    """Write `public.txt`, a passage a line, and `lemmas.txt`, WordNet's words."""
    suite = [row["text"] for path in data.glob("suite/*.gz") for row in read_rows(path)]
    documents = [row["text"] for path in sorted(data.glob("full/*.gz")) for row in read_rows(path)]
    for name in ("ewt-train", "masc", "frame-examples"):
        documents += [" ".join(row["words"]) for row in read_rows(data / f"roles/{name}.jsonl.gz")]
    lemmas, glosses = _wordnet(wordnet)
    work.mkdir(parents=True, exist_ok=True)
    (work / "lemmas.txt").write_text(as_lines(lemmas), encoding="utf-8")
    passages = dict.fromkeys(unseen_passages(documents + glosses, suite))
    (work / "public.txt").write_text(as_lines(passages), encoding="utf-8")


def unseen_passages(documents: list[str], suite: list[str]) -> Iterator[str]:
    """The documents' prose in passages, without the suite's texts or sentences that quote them."""
    barred_texts = set(suite)
    barred = {mark for text in suite for sentence in _sentences(text) for mark in _marks(sentence)}
    for document in documents:
        if document in barred_texts:
            continue
        passage: list[str] = []
        for sentence in _sentences(document):
            if not _is_prose(sentence) or not barred.isdisjoint(_marks(sentence)):
                continue
            words = sentence.split()
            if len(passage) + len(words) > PASSAGE_WORDS and passage:
                yield " ".join(passage)
                passage = []
            passage += words
        if passage:
            yield " ".join(passage)


def _sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(_QUOTE_MARKS.sub("", text))


def _marks(sentence: str) -> list[int]:
    """A hash of each run of words in a sentence, or of all of a short one."""
    words = tuple(_WORD.findall(sentence.lower()))
    starts = range(max(1, len(words) - SHARED_RUN + 1))
    return [hash(words[start : start + SHARED_RUN]) for start in starts]


def _is_prose(sentence: str) -> bool:
    """False for tables, signatures and encoded files."""
    ink = "".join(sentence.split())
    return sum(map(str.islower, ink)) > 0.5 * len(ink) or ink.isalpha()


def _wordnet(folder: Path) -> tuple[list[str], list[str]]:
    """WordNet's words, and its definitions and examples."""
    lemmas: set[str] = set()
    glosses = []
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):
                continue
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            spellings = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            words = [word.partition("(")[0].replace("_", " ") for word in spellings]
            lemmas.update(words)
            definition = gloss.partition('"')[0].strip("; ")
            glosses += [f"{', '.join(words)}: {definition}", *re.findall(r'"([^"]+)"', gloss)]
    return sorted(lemmas), glosses
