"""Choose each cluster's name and key concepts from its shortlist."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, count

from purport.arrays import Bools, Ints, unit
from purport.concepts.analysis import Analysis
from purport.concepts.words import stems
from purport.naming.shortlists import Phrase, Shortlist, shortlists
from purport.naming.spelling import Speller

KEY_CONCEPTS = 8
# A second phrase joins a name if it has this share of the first one's merit, if the two together
# come this much nearer to the cluster's meaning for each word of the first, and if the name stays
# this short.
SECOND_SHARE = 0.2
SECOND_GAIN = 0.05
MOST_WORDS = 4
# For a cluster whose texts have no content word at all.
NAMELESS = "miscellaneous"


@dataclass(frozen=True)
class Description:
    name: str
    concepts: tuple[str, ...]


def describe(
    analysis: Analysis, labels: Ints, boilerplate: Bools, taken: Collection[str] = ()
) -> list[Description]:
    """A description of each cluster, from label 0 up, by what sets it apart from the rest.

    Documents with the label -1 only serve as the rest. No name repeats another, or one `taken`.
    """
    speller = Speller(analysis)
    used = {_likeness(name) for name in taken}
    descriptions = []
    for shortlist in shortlists(analysis, labels, boilerplate):
        concepts = [speller.phrase(each.places) for each in _varied(shortlist.phrases)]
        name = next(name for name in _names(shortlist, speller) if _likeness(name) not in used)
        # Its first half alone would read as the same name, cut short.
        used |= {_likeness(name), _likeness(name.partition(" & ")[0])}
        descriptions.append(Description(name, tuple(concepts)))
    return descriptions


def _likeness(name: str) -> frozenset[str]:
    """What two names share if a reader would take them for the same."""
    return frozenset(stems(name.lower().replace("-", " ").replace("&", " ").split()))


def _varied(phrases: list[Phrase]) -> list[Phrase]:
    """The best phrases, each of which has mostly new words."""
    kept: list[Phrase] = []
    seen: set[int] = set()
    for phrase in phrases:
        if 2 * len(phrase.words - seen) >= len(phrase.words) and len(kept) < KEY_CONCEPTS:
            kept.append(phrase)
            seen |= phrase.words
    return kept


def _names(shortlist: Shortlist, speller: Speller) -> Iterator[str]:
    """Names for one cluster, the best first, without end."""

    def worded() -> Iterator[str]:
        for phrase in shortlist.phrases:
            name = speller.phrase(phrase.places)
            if second := _second(phrase, shortlist):
                yield f"{name} & {speller.phrase(second.places)}"
            yield name

    best = next(worded(), NAMELESS)
    return chain([best], worded(), (f"{best} {number}" for number in count(2)))


def _second(first: Phrase, shortlist: Shortlist) -> Phrase | None:
    """The phrase that best covers what the first leaves out, if one is worth adding."""

    def gain(other: Phrase) -> float:
        return float((unit(first.vector + other.vector) - first.vector) @ shortlist.centre)

    others = [
        other
        for other in shortlist.phrases
        if other.merit >= SECOND_SHARE * first.merit
        and not other.words & first.words
        and len(other.words | first.words) <= MOST_WORDS
        and gain(other) >= SECOND_GAIN * len(first.words)
    ]
    return max(others, key=lambda other: other.merit * gain(other) ** 2, default=None)
