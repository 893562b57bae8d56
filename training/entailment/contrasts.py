"""Make minimal pairs, which natural text seldom has: one change that keeps or turns the meaning."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from purport import statements
from training import written
from training.entailment.edits import edits
from training.entailment.pairs import PREMISE_WORDS, Pair, public_texts, write

REVERSALS, EACH_OPPOSITE, EACH_CHANGE = 9000, 15, 1200
# This share of the participants are pronouns, given here as subject and object.
PRONOUN_SHARE = 0.25
# This share of the reversals come with a passive that names no agent.
AGENTLESS = 0.3
_PRONOUNS = (("I", "me"), ("I", "me"), ("we", "us"), ("they", "them"), ("you", "you"))
_PARTICIPANT = re.compile(r"(?:the|a|my|our|your) (?:[a-z]+ )?[a-z]+|me|us")
_TAIL = re.compile(r"(?: (?:for|in|on|at|with|after|last|twice|again)\b.{,40})?")
_ACTIVE = ("{who} {did} {whom}", "{who} {did} {whom}", "{who} had {did} {whom}")
_PASSIVE = ("{what} was {did} by {agent}", "{what} got {did} by {agent}")
# Two things in a frame, and what it does to the meaning if they change places.
_ORDERS = (("from {} to {}", "-"), ("from {} to {}", "-"), ("for {} and {}", "+"))
_CHANGES = (
    (r"\bfrom ((?:the |my )?[a-z]+) to ((?:the |my )?[a-z]+)\b", r"from \2 to \1", "-"),
    (r"\b(?:keeps?|kept|started|is still) (?=[a-z]{3,}ing\b)", "stopped ", "-"),
    (r"\b(?:stopped|quit) (?=[a-z]+ing\b)", "is ", "-"),
    (r"\b(?:stopped|quit) (?=[a-z]+ing\b)", "is still ", "-"),
    (r"\b(?:stopped|quit) (?=[a-z]+ing\b)", "is no longer ", "+"),
    (r"(?<= )(?=(?:works|makes|gets|shows|comes) )", "no longer ", "-"),
    (r"\b([a-z]{2})[a-z]([a-z]{4,})\b", r"\1\2", "+"),
)
_ASIDES = ("Thanks.", "Really.", "That is all.")
# A pointer of WordNet's data files to the antonym of a synset's first word.
_ANTONYM = re.compile(r" ! (\d{8}) \w 0101")


def _reversals(texts: list[str]) -> Iterator[Pair]:
    """Real verbs and participants, in either voice and either order."""
    found = statements.joined(list(statements.read(texts)))
    messages, people, deeds = found.messages(texts), set(), set()
    for at, row in enumerate(found.text.tolist()):
        (first, last), (start, end) = found.who[at], found.what[at]
        who, did = messages[row][first:last], messages[row][last:start].strip()
        tail = messages[row][end : max(end, found.span[at, 1])]
        if last and re.fullmatch(r"[a-z]{3,}ed", did) and _PARTICIPANT.fullmatch(who.lower()):
            people.add(who.lower())
            if _PARTICIPANT.fullmatch(messages[row][start:end]) and _TAIL.fullmatch(tail):
                deeds.add((did, tail))
    names, verbs = sorted(people), sorted(deeds)

    def person() -> tuple[str, str]:
        return random.choice(_PRONOUNS if random.random() < PRONOUN_SHARE else nouns)

    def said(agent: tuple[str, str], did: str, patient: tuple[str, str]) -> str:
        frame = random.choice(_ACTIVE if random.random() < 0.6 else _PASSIVE)
        return frame.format(who=agent[0], agent=agent[1], did=did, what=patient[0], whom=patient[1])

    nouns = [(each, each) for each in names]
    for did, _ in random.choices(verbs, k=EACH_CHANGE):
        (frame, mark), deed = random.choice(_ORDERS), f"{person()[0]} {did} {person()[1]} "
        ends = [each.split(" ", random.randrange(2))[-1] for each in random.sample(names, 2)]
        yield deed + frame.format(*ends), deed + frame.format(*ends[::-1]), mark
    for did, tail in random.choices(verbs, k=REVERSALS):
        if (one := person()) != (other := person()):
            premise, same = said(one, did, other) + tail, random.random() < 0.45
            hypothesis = said(one, did, other) if same else said(other, did, one)
            ending = random.choice(["", "."])
            yield premise + ending, hypothesis + (tail + ending) * random.randrange(2), "-+"[same]
            if random.random() < AGENTLESS:
                mark, (subject, _) = random.choice([("+", other), ("+", other), ("!", one)])
                yield premise + ending, f"{subject} was {did}", mark


def _opposites(nltk: Path) -> dict[str, str]:
    found = {}
    for part in ("verb", "adj"):
        lines = (nltk / "corpora" / "wordnet" / f"data.{part}").read_text().splitlines()
        words = {line[:8]: line.split()[4] for line in lines if line[0] != " "}
        linked = ((line[:8], _ANTONYM.search(line)) for line in lines)
        found |= {words[own]: words[other[1]] for own, other in linked if other}
    return {word: other for word, other in found.items() if (word + other).isalpha()}


def _changed(sentences: list[str], opposites: dict[str, str]) -> Iterator[Pair]:
    for pattern, replacement, mark in _CHANGES:
        for sentence in list(filter(re.compile(pattern).search, sentences))[:EACH_CHANGE]:
            yield sentence, re.sub(pattern, replacement, sentence, count=1), mark
    # Or a long pair in nearly the same words would always be a contradiction.
    for sentence in random.sample(sentences, 2 * EACH_CHANGE):
        yield sentence, random.choice([sentence, f"{sentence} {random.choice(_ASIDES)}"]), "+"
    uses = Counter(" ".join(sentences).split())
    left = {word: EACH_OPPOSITE for word in opposites if min(uses[word], uses[opposites[word]]) > 5}
    for sentence in sentences:
        for word in [each for each in sentence.split() if left.get(each)][:1]:
            left[word] -= 1
            yield sentence, re.sub(rf"\b{word}\b", opposites[word], sentence, count=1), "-"


def contrasts(data: Path, nltk: Path, work: Path) -> None:
    random.seed(0)
    blocks = [block for block in written.blocks() if block.field not in written.HELD_OUT]
    texts = [quote for block in blocks for _, _, quote in block.quotes]
    public = public_texts(data, nltk)
    texts += public["reviews"] + public["web"] + public["requests"] + public["agnews"]
    sentences = [each for each in texts if 3 <= len(each.split()) <= PREMISE_WORDS // 2]
    random.shuffle(sentences)
    changed = (
        (*random.sample(pair, 2), mark) for *pair, mark in _changed(sentences, _opposites(nltk))
    )
    write(work / "pairs" / "contrasts.jsonl", [*_reversals(texts), *changed, *edits(sentences)])
