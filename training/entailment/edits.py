"""Minimal pairs of a real clause: denied, asked, wished for, or with another word."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from purport import statements, wordnet
from purport._runtime.arrays import unit
from purport.clauses.records import Trait
from purport.language import ENGLISH
from purport.statements.wording import tidied
from training.entailment.pairs import CLAUSE_WORDS, PREMISE_WORDS, Pair

CLAUSES = 9000
# A word gives way to one of so many common ones of its kind, with a lower cosine than this.
COMMON_WORDS, UNLIKE = 150, 0.35
_AUXILIARY = re.compile(r"is|are|was|were|has|have|had|could|would|should")
_KIND = re.compile(r"(?:ed|ing|ly|s|)$")


def _forms(who: str, verb: str, rest: str) -> tuple[list[str], str, str]:
    """A clause's denials, its question, and a wish for it."""
    root = wordnet.root(verb, "v")
    if _AUXILIARY.fullmatch(verb):
        denials, question = [f"{verb} not", f"{verb}n't", f"{verb} never"], f"{verb} {who}"
    else:
        do = "do" if verb == root else "does" if verb.endswith("s") else "did"
        denials = [f"{do} not {root}", f"{do}n't {root}", f"never {verb}", f"failed to {root}"]
        question = f"{do} {who} {root}"
    wish = random.choice(["I want", "I expected", "We asked", "I'd like", "I need"])
    wished = f"I want to {root}" if who == "I" else f"{wish} {who} to {root}"
    return [f"{who} {each}{rest}" for each in denials], f"{question}{rest}?", wished + rest


def _clauses(texts: list[str]) -> Iterator[tuple[str, str, tuple[str, str, str]]]:
    """Each plain clause's sentence and span, and its subject, its verb and the rest."""
    found = statements.joined(list(statements.read(texts)))
    unsaid = Trait.DENIED | Trait.UNREAL | Trait.QUESTION | Trait.VERBLESS
    plain, messages = found.has(Trait.WHOLE) & ~found.has(unsaid), found.messages(texts)
    for at in plain.nonzero()[0]:
        message, (start, end) = messages[found.text[at]], found.span[at]
        sentence, clause = message[slice(*found.sentence[at])], message[start:end]
        subject = next((b for a, b in (found.who[at], found.what[at]) if a == start and b), end)
        parts = re.fullmatch(r" ([a-z]+)( .*|)", message[subject:end])
        short = len(clause.split()) <= CLAUSE_WORDS and len(sentence.split()) <= PREMISE_WORDS
        follows = found.predicate[at, 0] == subject + 1
        if parts and short and (follows or _AUXILIARY.fullmatch(parts[1])):
            yield sentence, clause, (tidied(message[start:subject]), *parts.groups())


def edits(texts: list[str]) -> Iterator[Pair]:
    clauses = random.sample(found := list(_clauses(texts)), min(CLAUSES, len(found)))
    uses = Counter(word for _, clause, _ in found for word in re.findall(r"\b[a-z]{3,}\b", clause))
    words = [word for word, _ in uses.most_common() if word not in ENGLISH.stop_words]
    vectors = dict(zip(words, unit(ENGLISH.word_vectors(words)), strict=True))
    kinds, by_kind = {}, defaultdict(list)
    for word, part in zip(words, ENGLISH.lexicon.usual_pos(words), strict=True):
        kinds[word] = part, _KIND.search(word)[0]
        by_kind[kinds[word]].append(word)

    def changed(wording: str) -> Iterator[str]:
        if own := [word for word in wording.split() if word in kinds]:
            other = random.choice(by_kind[kinds[word := random.choice(own)]][:COMMON_WORDS])
            if vectors[word] @ vectors[other] < UNLIKE:
                yield re.sub(rf"\b{word}\b", other, wording, count=1)

    for sentence, clause, parts in clauses:
        denials, question, wish = _forms(*parts)
        wording, (denied, again) = tidied(clause), random.choices(denials, k=2)
        opposite = sentence.replace(clause, denied)
        yield random.choice([(sentence, wording, "+"), (opposite, again, "+")])
        yield random.choice([(opposite, wording, "-")] * 2 + [(sentence, denied, "-")])
        premise, hypothesis = random.choice([(sentence, wording)] * 2 + [(opposite, again)])
        yield from ((premise, each, "!") for each in changed(hypothesis))
        asked = question[0].upper() + question[1:]
        unsaid = [(asked, wording, "!"), (wish, wording, "!"), (f"Why {question}", wording, "+")]
        yield random.choice(unsaid)
