"""From one cluster's clauses to its statements."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from purport import encoder
from purport._runtime.arrays import Floats, Ints, running_sums
from purport._runtime.parallel import one_blas_thread
from purport._runtime.serialise import tagged
from purport.clauses.claims import Claims
from purport.clauses.grammar import NUMBERS
from purport.clauses.records import Clauses, Trait
from purport.language.detection import are_english
from purport.sentiment import NEUTRAL, tone_labels
from purport.statements.filters import RoleFilter
from purport.statements.paraphrases import paraphrases
from purport.statements.propositions import propositions, telling
from purport.statements.support import OTHER_MOOD, encoded, mood_of, tones_of
from purport.statements.wording import Draft
from purport.text import source_spans

# Texts of up to this many characters are grouped whole, since they seldom make two points. Longer
# ones are grouped clause by clause.
SHORT_TEXT = 300
# A text with more figures than this, and than this share of its words, counts as long too.
TABLE_FIGURES, TABLE_SHARE = 3, 0.12
# Where short texts are under this share of a cluster, their clauses are only counted with the rest.
SHORT_SHARE = 0.25
# The claims of long texts that are worded, in each cluster.
MOST_CLAIMS = 60
# Wordings with this cosine are one statement, unless one denies or reverses the other,
SAME_WORDING = 0.82
# or with this one if they have the same predicate, object and mood,
SAME_CLAIM = 0.6
# and so are those that share this much of the smaller one's clauses.
SAME_CLAUSES = 0.5
# A longer sentence is quoted by its clause alone.
LONGEST_QUOTE = 400

# A footer has this many words or more, and stands word for word in this many distinct texts, which
# are this share of the cluster.
FOOTER_WORDS = 4
FOOTER_TEXTS = 5
FOOTER_SHARE = 0.3
# Texts with fewer other words than this are copies with a reference number or a name.
OWN_WORDS = 3


@tagged("statement")
@dataclass(frozen=True)
class Group:
    """A statement. Its arrays have an entry for each text that makes it, the most typical first."""

    text: str
    denied: bool
    tone: str | None
    size: int
    """The documents that make it, copies included."""
    rows: Ints
    start: Ints
    """With `end`, the offsets of the quote that shows it, in the text as it was given."""
    end: Ints


def summarise(clauses: Clauses, texts: Sequence[str], copies: Ints, vectors: Floats) -> list[Group]:
    """One cluster's statements, the largest first. Each argument has a row for each of its texts.

    A statement has two documents or more, unless the cluster has no such statement.
    """
    claims = Claims(without_footers(clauses), clauses.messages(texts))
    clauses, copies = claims.clauses, np.asarray(copies)
    lengths = np.bincount(
        clauses.text, np.diff(clauses.sentence).ravel() * clauses.opens, len(clauses)
    )
    foreign = np.bincount(clauses.text, ~clauses.has(Trait.FOREIGN), len(clauses)) == 0
    figures = np.bincount(clauses.word_text, claims.numeric[claims.word], len(clauses))
    tables = figures > np.maximum(TABLE_FIGURES, TABLE_SHARE * np.diff(clauses.word_bounds))
    long = ((lengths > SHORT_TEXT) | tables) & ~foreign
    short = (lengths > 0) & ~long
    if copies[short].sum() < SHORT_SHARE * copies.sum():
        short &= foreign
    with one_blas_thread(), encoder.remembering():
        drafts = _of_short_texts(claims, np.flatnonzero(short), vectors)
        shared = [draft for draft in drafts if copies[clauses.text[draft.members]].sum() > 1]
        if long.any():
            chosen = np.flatnonzero(telling(claims))
            shared += propositions(claims, chosen, copies, 2, MOST_CLAIMS)
            drafts += propositions(claims, chosen, copies, 1, 1) if not shared else []
        return _groups(
            claims, texts, copies, _merged(claims, copies, shared or drafts[:1], not long.any())
        )


def matching(
    clauses: Clauses, texts: Sequence[str], copies: Ints, wanted: RoleFilter
) -> list[Group]:
    """The statements of the clauses that pass a filter, single ones too, the largest first."""
    claims, copies = Claims(clauses, clauses.messages(texts)), np.asarray(copies)
    by_text: dict[tuple[str, bool], list[Draft]] = {}
    for draft in propositions(claims, wanted.select(clauses), copies, 1, None):
        by_text.setdefault((draft.text.lower(), claims.claim(draft.members[0]).denied), []).append(
            draft
        )
    return _groups(claims, texts, copies, by_text.values())


def _of_short_texts(claims: Claims, rows: Ints, vectors: Floats) -> list[Draft]:
    number = claims.clauses_in(rows)
    if not len(rows):
        return []
    if len(rows) < len(claims.clauses):
        claims = Claims(claims.clauses.take(rows), [claims.texts[row] for row in rows.tolist()])
    drafts = paraphrases(claims, np.asarray(vectors[rows], np.float32))
    return [Draft(draft.text, number[draft.members]) for draft in drafts]


def _merged(claims: Claims, copies: Ints, drafts: list[Draft], loosely: bool) -> list[list[Draft]]:
    """Each draft joins the largest that says the same.

    Counted clauses are not joined `loosely`, by cosine alone: "cuts rate" is near "raises rate".
    """
    drafts = sorted(drafts, key=lambda draft: -copies[claims.clauses.text[draft.members]].sum())
    texts = [draft.text for draft in drafts]
    meanings, tones = encoded(texts), np.nan_to_num(_tones(claims, drafts))
    foreign = claims.clauses.has(Trait.FOREIGN)
    moods = [
        claims.clauses.traits[each.members[0]] & (Trait.UNREAL | Trait.QUESTION) for each in drafts
    ]
    asking = np.array(list(map(mood_of, texts)), np.int64)
    leaders: dict[int, list[Draft]] = {}
    leader_of = np.full(len(foreign), -1)
    for at, draft in enumerate(drafts):
        claim = claims.claim(draft.members[0])
        shared = np.bincount(leader_of[draft.members] + 1, minlength=at + 1)[1:]
        alike = shared > SAME_CLAUSES * len(draft.members)
        cosines = meanings[:at] @ meanings[at] * (not foreign[draft.members[0]])
        alike |= (cosines >= SAME_WORDING) & loosely
        alike &= OTHER_MOOD[asking[at], asking[:at]] < OTHER_MOOD.max()
        near = (alike | (cosines >= SAME_CLAIM)) & (tones[:at] * tones[at] > -(NEUTRAL**2))
        into = at
        for other in filter(leaders.__contains__, np.flatnonzero(near).tolist()):
            theirs = claims.claim(drafts[other].members[0])
            polarity = claims.polarity(claim, theirs)
            same = alike[other] and (polarity or claim.denied == theirs.denied) > 0
            same |= (
                polarity > 0
                and claims.relation(claim.what, theirs.what) > 0
                and moods[at] == moods[other] == 0
            )
            if texts[other] == draft.text or (
                same and _figures(texts[other]) <= _figures(draft.text)
            ):
                into = other
                break
        leaders.setdefault(into, []).append(draft)
        leader_of[draft.members[leader_of[draft.members] < 0]] = into
    return list(leaders.values())


def _tones(claims: Claims, drafts: list[Draft]) -> Floats:
    return tones_of(claims.clauses, [d.members[0] for d in drafts], [d.text for d in drafts])


def _tone_labels(claims: Claims, drafts: list[Draft]) -> list[str | None]:
    tones = _tones(claims, drafts)
    # Terse foreign texts were read as English. They are sought only beside plainly foreign ones,
    # so that an English run does not load the identifier.
    if claims.clauses.has(Trait.FOREIGN).any():
        tones = np.where(are_english([draft.text for draft in drafts]), tones, np.nan)
    return [
        None if np.isnan(t) else word for t, word in zip(tones, tone_labels(tones), strict=True)
    ]


def _figures(text: str) -> set[str]:
    return {word for word in text.lower().split() if word[0].isdigit() or word in NUMBERS}


def _groups(
    claims: Claims, texts: Sequence[str], copies: Ints, merged: Iterable[list[Draft]]
) -> list[Group]:
    """A statement for each list of drafts, worded as its first."""
    clauses, merged, groups = claims.clauses, list(merged), []
    quotes = np.where(np.diff(clauses.sentence) > LONGEST_QUOTE, clauses.span, clauses.sentence)
    quoted = np.zeros(len(quotes), bool)
    for drafts in merged:
        for draft in drafts:
            quoted[draft.members] = True
    for row in np.unique(clauses.text[quoted]).tolist():
        own = quotes[slice(*clauses.bounds[row : row + 2])]
        if clauses.message[row, 0] >= 0:
            own += clauses.message[row, 0]
        elif claims.texts[row] != texts[row]:
            own[:] = source_spans(texts[row])[own - [0, 1], [0, 1]]
    labels = _tone_labels(claims, [drafts[0] for drafts in merged])
    for drafts, label in zip(merged, labels, strict=True):
        members = np.concatenate([draft.members for draft in drafts])
        members = members[np.sort(np.unique(clauses.text[members], return_index=True)[1])]
        rows, denied = clauses.text[members], bool(clauses.traits[members[0]] & Trait.DENIED)
        size = int(copies[rows].sum())
        groups.append(Group(drafts[0].text, denied, label, size, rows, *quotes[members].T.copy()))
    return sorted(groups, key=lambda group: (-group.size, group.text))


def without_footers(clauses: Clauses) -> Clauses:
    """The clauses, less those of sentences that many texts repeat beside what each has to say."""
    first = np.flatnonzero(clauses.opens)
    holder, place = clauses.words_in(first, clauses.sentence[first])
    lengths, text = np.bincount(holder, minlength=len(first)), clauses.text[first]
    keys = np.diff(
        running_sums(clauses.word[place].astype(np.uint64) ** 2)[np.append(0, lengths.cumsum())]
    )
    _, sentence, counts = np.unique(keys, return_inverse=True, return_counts=True)
    common = counts[sentence] >= max(FOOTER_TEXTS, FOOTER_SHARE * len(clauses))
    footer = common & (lengths >= FOOTER_WORDS)
    footer &= np.bincount(text, lengths * ~footer, len(clauses))[text] >= OWN_WORDS
    return clauses.where(~footer[np.cumsum(clauses.opens) - 1]) if footer.any() else clauses
