"""The statements that a user asks for: one in their own words, or those with some roles."""

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.progress import Progress, silent
from purport.clauses.records import Clauses, Trait
from purport.encoder import entailment
from purport.errors import InputError
from purport.language.detection import are_english
from purport.statements.candidates import brief, candidates_of, near_groups
from purport.statements.groups import Group, Texts
from purport.statements.quotes import SURE
from purport.statements.reading import read

# Matches with this cosine are asked whether they say the same. Those that do not are grouped again.
NEAR, ROUNDS = 0.6, 3
# So few are grouped with no word of progress.
QUICK_MATCHES = 256


def checked_wording(says: object) -> str:
    """What a user asks for, on one line, if the model can read all of it."""
    if not isinstance(says, str) or not any(map(str.isalpha, says)):
        raise InputError(f'says is a short sentence, such as "my card was declined", not {says!r}.')
    wording = " ".join(says.split())
    if len(entailment.pieces_of([wording])[0]) > 1 + entailment.HYPOTHESIS_PIECES:
        raise InputError("says is too long. Give one claim, in up to about 25 words.")
    if not are_english([wording])[0]:
        raise InputError("says is read in English alone. In other languages, use search.")
    return wording


def saying(texts: Texts, wording: str, progress: Progress = silent) -> list[Group]:
    """The statement with this wording, unless no text says it."""
    *_, found = texts.sentences.saying(wording, progress)
    if not len(found):
        return []
    denied = bool(next(read([wording])).has(Trait.DENIED).any())
    return texts.groups([(wording, denied, texts.sentences.places(found))])


def matching(texts: Texts, clauses: Clauses, chosen: Ints, progress: Progress) -> list[Group]:
    """Group some of the texts' clauses by what they say. One that is like no other stands alone."""
    chosen = chosen[texts.english[clauses.text[chosen]]]
    short = brief(clauses)[chosen]
    spans = np.where(clauses.has(Trait.WHOLE)[chosen, None], short, clauses.span[chosen])
    found = candidates_of(texts, np.arange(len(clauses)), clauses, chosen, spans)
    leader, free = np.arange(len(found.spans)), np.arange(len(found.spans))
    for done in range(ROUNDS):
        if len(free) > QUICK_MATCHES:
            progress("Grouping", done, ROUNDS)
        near = near_groups(found.vectors[free], found.weights[free], found.kinds[free], NEAR)
        groups = [free[own] for own in near if len(own) > 1]
        asked = [(found.source[own[1:]], found.wording(own[0])) for own in groups]
        free = free[:0]
        for own, chances in zip(groups, texts.sentences.chances(asked), strict=True):
            leader[own[1:][chances >= SURE]] = own[0]
            free = np.append(free, own[1:][chances < SURE])
    places: dict[tuple[str, bool], dict[int, int]] = {}
    wordings = {at: (found.wording(at), found.denied(at)) for at in np.unique(leader).tolist()}
    for use in np.argsort(leader[found.span] != found.span, kind="stable").tolist():
        uses = places.setdefault(wordings[leader[found.span[use]]], {})
        uses.setdefault(texts.sentences.row[found.place[use]], found.place[use])
    return texts.groups([(*key, np.array([*own.values()])) for key, own in places.items()])
