"""The public training text: sentences with people's ratings, and sentences for the teacher."""

import re
from pathlib import Path

from training.public import read_rows

_SPACED = re.compile(r" (?=[.,!?;:)]|n't\b|'(?:s|m|re|ve|ll|d)\b)")
# The English Web Treebank names its reviews by six digits, and its forum answers by a date.
_GENRES = {"reviews": r"\d{6}\.xml", "answers": r"20\d{12}", "mail": "enronsent"}


def _ewt(data: Path) -> dict[str, list[str]]:
    rows = [
        row
        for part in ("train", "dev", "test")
        for row in read_rows(data / "roles" / f"ewt-{part}.jsonl.gz")
    ]
    return {
        genre: [_SPACED.sub("", " ".join(row["words"])) for row in rows if re.match(at, row["doc"])]
        for genre, at in _GENRES.items()
    }


def _texts(data: Path, name: str) -> list[str]:
    return [row["text"] for row in read_rows(data / "suite" / f"{name}.jsonl.gz")]


def rated(vader: Path, name: str) -> dict[str, float]:
    """Texts with their mean rating, from -4 to 4."""
    lines = (vader / "hutto_ICWSM_2014" / f"{name}_GroundTruth.txt").read_text(errors="replace")
    rows = [line.split("\t", 2) for line in lines.splitlines()]
    return {row[2].strip(): float(row[1]) for row in rows if len(row) == 3}


def unrated(data: Path) -> dict[str, list[str]]:
    """The texts of each source that the teacher labels."""
    found = _ewt(data) | {"requests": _texts(data, "banking77")}
    return {name: [text for text in texts if len(text) <= 240] for name, texts in found.items()}
