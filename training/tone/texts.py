"""The training text, and its two targets: whether a sentence has a tone, and which.

The teacher knows only positive and negative, so it decides which tone a sentence has, never
whether it has one. That comes from people's ratings, and from rules on the lexicon.
"""

import json
import re
from dataclasses import asdict
from pathlib import Path

import numpy as np

from training.public import read_rows
from training.tone.teacher import read_labels
from training.tone.written import written

NAN = float("nan")
# The teacher's log odds past which it is taken as sure.
SURE = 4
# A mean rating, of 4 at most, at which a sentence is as likely to have a tone as not.
MILD = 0.55
RATED = ("amazonReviewSnippets", "tweets", "nytEditorialSnippets", "movieReviewSnippets")
# The most sentences from one of the larger sources.
MOST = 5000

_NEGATION = re.compile(r"n't\b|\b(?:not|no|never|cannot|unable|without|nothing|cant|dont)\b", re.I)
_PLAIN_WISH = re.compile(r"(?:i (?:want|need|would like|'d like)|please|tell me)\b[^.]*.$", re.I)
_PLAIN_QUESTION = re.compile(r"(?:how|what|where|when|which|can|could|do|does|is|are)\b.*\?$", re.I)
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


def ask(data: Path, work: Path) -> None:
    """Write the texts for the teacher."""
    found = unrated(data)
    texts = [*found["reviews"], *found["requests"], *found["answers"]]
    work.mkdir(parents=True, exist_ok=True)
    (work / "ask.json").write_text(json.dumps(list(dict.fromkeys(texts))))


def lexicon(vader: Path, nltk: Path) -> dict[str, float]:
    """Each word's valence, from -1 to 1: the mean of two lexicons."""
    lines = (vader / "vaderSentiment" / "vader_lexicon.txt").read_text().splitlines()
    found = {row[0]: float(row[1]) / 6 for row in (line.split("\t") for line in lines if line)}
    for name, sign in (("positive", 1), ("negative", -1)):
        path = nltk / "corpora" / "opinion_lexicon" / f"{name}-words.txt"
        for word in path.read_text("latin-1").splitlines():
            found[word] = found.get(word, 0) + sign * 0.4
    return {word: value for word, value in found.items() if word.isalpha() and word.isascii()}


def _sigmoid(value: float) -> float:
    return float(1 / (1 + np.exp(-value)))


def _targets(data: Path, vader: Path, nltk: Path, work: Path, valence: dict[str, float]):
    """Each text's source, its chance of being positive, and of having a tone. NaN is unknown."""
    teacher = read_labels(work)

    def extremes(text):
        values = [valence.get(word, 0) for word in re.findall(r"[a-z]+", text.lower())]
        return min(values, default=0), max(values, default=0)

    def plain(text):
        low, high = extremes(text)
        return low > -0.3 and high < 0.45 and not _NEGATION.search(text)

    for text, tone in written(24).items():
        yield text, "written", (tone + 1) / 2 if tone else NAN, abs(tone)
    for name in RATED:
        for text, rating in list(rated(vader, name).items())[:: 2 if name == RATED[-1] else 1]:
            yield text, name, _sigmoid(3 * rating), _sigmoid(5 * (abs(rating) - MILD))
    for name, positive in (("Pros", 1), ("Cons", 0)):
        lines = (nltk / "corpora" / "pros_cons" / f"Integrated{name}.txt").read_text("latin-1")
        texts = [text for text in re.findall(r">(.+)</", lines) if len(text.split()) > 2]
        for text in texts[:: len(texts) // MOST + 1]:
            # Many a list of cons says that there are none.
            if not re.search(r"\b(none|nothing|any)\b", text, re.I):
                yield text, "pros and cons", positive, NAN if plain(text) else 1
    for name, texts in unrated(data).items():
        for text in texts:
            odds, (low, high) = teacher.get(text, 0), extremes(text)
            complains = odds < -SURE and (low < -0.3 or bool(_NEGATION.search(text)))
            if name == "reviews":
                has_tone = abs(odds) > SURE and len(text.split()) > 3
                yield text, name, _sigmoid(odds / 1.5), 1 if has_tone else NAN
            elif _PLAIN_QUESTION.match(text) and not _NEGATION.search(text):
                yield text, name, NAN, 0
            elif plain(text):
                # A customer who tells what happened is often complaining, in whatever words.
                if name != "requests" or _PLAIN_WISH.match(text):
                    yield text, name, NAN, 0
            elif complains:
                yield text, name, 0, 1 if name == "requests" else NAN
            elif odds > SURE and high > 0.45 and name != "requests":
                yield text, name, 1, NAN
    for name in ("stackoverflow", "ohsumed", "reuters"):
        for text in _texts(data, name)[:1200]:
            if plain(opening := text.split("\n")[0].split(". ")[0][:200]):
                yield opening, name, NAN, 0
    # A paper's "error" or "failure" is no complaint.
    for row in read_rows(data / "search" / "cranfield.docs.jsonl.gz"):
        yield row["text"].split("\n")[0].split(" .")[0][:200], "cranfield", NAN, 0


def gather(data: Path, vader: Path, nltk: Path, work: Path) -> None:
    """Write the network's inputs and targets. Runs in Purport's environment."""
    from purport.sentiment import read_sentences

    valence = lexicon(vader, nltk)
    rows = {row[0]: row for row in _targets(data, vader, nltk, work, valence) if row[0].strip()}
    texts, source, positive, has_tone = zip(*rows.values(), strict=True)
    # Without stops inside, a text is read as one sentence.
    sentences = read_sentences([re.sub(r"[.!?]+(?=\s+\S)", ",", text) for text in texts], valence)
    np.savez(
        work / "examples.npz",
        **asdict(sentences),
        source=np.array(source)[sentences.text],
        targets=np.column_stack([positive, has_tone]).astype(np.float32)[sentences.text],
        lexicon=np.array(list(valence)),
        valence=np.array(list(valence.values()), np.float16),
    )
