"""The training text, and its two targets: whether a sentence has a tone, and which."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.special import expit

from purport.clauses.negation import NEGATORS
from purport.sentiment import read_sentences
from training import written
from training.public import read_rows

# A text, its chance of being positive, and its chance of having a tone. NaN is unknown.
Example = tuple[str, float, float]

# A mean rating, of 4 at most, at which a sentence is as likely to have a tone as not.
MILD = 0.55
RATED = ("amazonReviewSnippets", "tweets", "nytEditorialSnippets", "movieReviewSnippets")
# The most texts from a list of pros or of cons, and from a collection of titles.
MOST_LISTED = 5000
MOST_TITLES = 1400
# How often an epoch reads the sources that are most like users' feedback. It reads others once.
REPEATS = {"feedback": 2, "messages": 5}
# One text in this many is held out to choose settings. Of the feedback, whole fields are.
HELD_OUT = 8

_SPACED = re.compile(r" (?=[.,!?;:)]|n't\b|'(?:s|m|re|ve|ll|d)\b)")


def lexicon(vader: Path, nltk: Path) -> dict[str, float]:
    """Each word's valence, from -1 to 1: the mean of two lexicons."""
    lines = (vader / "vaderSentiment" / "vader_lexicon.txt").read_text().splitlines()
    found = {row[0]: float(row[1]) / 6 for row in (line.split("\t") for line in lines if line)}
    for name, sign in (("positive", 1), ("negative", -1)):
        path = nltk / "corpora" / "opinion_lexicon" / f"{name}-words.txt"
        for word in path.read_text("latin-1").splitlines():
            found[word] = found.get(word, 0) + sign * 0.4
    return {word: value for word, value in found.items() if word.isalpha() and word.isascii()}


def _labelled(text: str, tone: int) -> Example:
    return text, (tone + 1) / 2 if tone else np.nan, abs(tone)


def _feedback(held: bool) -> Iterator[Example]:
    for block in written.blocks():
        if (block.field in written.HELD_OUT) == held:
            yield from (_labelled(text, block.tone) for text in block.wordings)
            yield from (_labelled(text, tone) for _, tone, text in block.quotes)


def _messages() -> Iterator[Example]:
    """Model-written messages to a company, each after the letter of its tone."""
    for line in Path(__file__).with_name("messages.txt").read_text("utf-8").splitlines():
        yield _labelled(line[2:], written.TONES[line[0]])


def _rated(vader: Path, name: str) -> Iterator[Example]:
    path = vader / "hutto_ICWSM_2014" / f"{name}_GroundTruth.txt"
    rows = [line.split("\t", 2) for line in path.read_text(errors="replace").splitlines()]
    for _, rating, text in [row for row in rows if len(row) == 3][:: 2 if "movie" in name else 1]:
        yield text, expit(3 * float(rating)), expit(5 * (abs(float(rating)) - MILD))


def _pros_and_cons(nltk: Path) -> Iterator[Example]:
    """A heading tells which way a text leans, but "size, battery" has no tone by itself."""
    for name, positive in (("Pros", 1), ("Cons", 0)):
        lines = (nltk / "corpora" / "pros_cons" / f"Integrated{name}.txt").read_text("latin-1")
        texts = [text for text in re.findall(r">(.+)</", lines) if len(text.split()) > 2]
        for text in texts[:: len(texts) // MOST_LISTED + 1]:
            # Many a list of cons says that there are none.
            if not re.search(r"\b(none|nothing|any)\b", text, re.I):
                yield text, positive, np.nan


def _opinions(nltk: Path) -> Iterator[Example]:
    """Review sentences whose opinions, as in "zoom[+2]##The zoom is superb", all go one way."""
    for path in sorted((nltk / "corpora" / "product_reviews_2").glob("*.txt")):
        for opinions, text in re.findall(r"(.*)##(.+)", path.read_text("latin-1")):
            if len(signs := set(re.findall(r"\[([+-])", opinions))) == 1:
                yield _SPACED.sub("", text), "+" in signs, 1


def _titles(data: Path, valence: dict[str, float]) -> Iterator[Example]:
    def titles(name: str) -> list[str]:
        rows = read_rows(data / f"{name}.jsonl.gz")[:MOST_TITLES]
        return [re.split(r"\n|\. | \.", row["text"])[0][:200] for row in rows]

    # A paper's "error" or "failure" is no complaint, but a question's or a headline's may be.
    for title in titles("search/cranfield.docs") + titles("suite/ohsumed"):
        yield _labelled(title, 0)
    for title in titles("suite/stackoverflow") + titles("suite/reuters"):
        words = re.findall(r"[a-z]+", title.lower().replace("'", ""))
        if not any(word in NEGATORS or abs(valence.get(word, 0)) >= 0.4 for word in words):
            yield _labelled(title, 0)


def gather(data: Path, vader: Path, nltk: Path, work: Path) -> None:
    """Write the network's inputs and targets. Runs in Purport's environment."""
    valence = lexicon(vader, nltk)
    sources = {name: _rated(vader, name) for name in RATED} | {
        "pros and cons": _pros_and_cons(nltk),
        "opinions": _opinions(nltk),
        "titles": _titles(data, valence),
    }
    rows = [
        (*example, name, at % HELD_OUT == 0)
        for name, examples in sources.items()
        for at, example in enumerate(examples)
    ]
    rows += [(*each, "feedback", held) for held in (False, True) for each in _feedback(held)]
    rows += [(*each, "messages", False) for each in _messages()]
    distinct = {row[0].strip(): row[1:] for row in rows if row[0].strip()}
    positive, has_tone, source, held = zip(*distinct.values(), strict=True)
    # Without stops inside, a text is read as one sentence.
    texts = [re.sub(r"[.!?]+(?=\s+\S)", ",", text) for text in distinct]
    sentences = read_sentences(texts, valence)
    work.mkdir(parents=True, exist_ok=True)
    np.savez(
        work / "examples.npz",
        **asdict(sentences),
        source=np.array(source)[sentences.text],
        repeats=np.where(held, 0, [REPEATS.get(name, 1) for name in source])[sentences.text],
        targets=np.column_stack([positive, has_tone]).astype(np.float32)[sentences.text],
        lexicon=np.array(list(valence)),
        valence=np.array(list(valence.values()), np.float16),
    )
