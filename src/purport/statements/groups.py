"""The texts that statements are sought in, and a statement with its quotes as places in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from purport._runtime.arrays import Ints, bounds_of
from purport._runtime.progress import Progress, silent
from purport._runtime.serialise import tagged
from purport.language.detection import are_english, text_codes
from purport.sentiment import english_tone, tone_labels
from purport.statements.quotes import Sentences
from purport.text import blank_addresses, source_spans, unwrap
from purport.text.tokenizer import intern

# A statement's tone is the mean of up to this many of its quotes, spread evenly over them.
TONE_QUOTES = 9
_NO_WORD = re.compile(r"\brt\b|[\W_]+")


@tagged("statement")
@dataclass(frozen=True)
class Group:
    """Its arrays have an entry for each text that it counts, the surest first."""

    text: str
    denied: bool
    tone: str | None
    """None in a language that has no entailment: the texts are then only on its subject."""
    rows: Ints
    sentence: Ints
    """Which of the text's sentences is quoted."""
    span: Ints
    """The offsets of the quote in the text as it was given."""
    wording: Ints
    """The same number for quotes in the very same words."""

    def within(self, rows: Ints) -> "Group":
        """With only these of the texts, which are sorted, and numbered by their place there."""
        own = np.isin(self.rows, rows)
        return replace(
            self,
            rows=np.searchsorted(rows, self.rows[own]),
            sentence=self.sentence[own],
            span=self.span[own],
            wording=self.wording[own],
        )


class Texts:
    """Distinct texts, the number of documents that have each, and their sentences."""

    def __init__(
        self, texts: Sequence[str], copies: Ints, codes: Sequence[str], progress: Progress = silent
    ) -> None:
        self.texts, self.copies, self.messages = texts, copies, list(map(unwrap, texts))
        self.english = np.array(text_codes(self.messages, codes), str) == "en"
        if not self.english.all():  # Only then is the identifier loaded, to find the terse ones.
            self.english = np.array(are_english(self.messages, codes), bool)
        self._progress = progress

    @cached_property
    def sentences(self) -> Sentences:
        """Those of the English texts."""
        own = zip(self.messages, self.english.tolist(), strict=True)
        return Sentences([message * english for message, english in own], self._progress)

    def size(self, distinct: Ints) -> int:
        """The documents that hold any of these distinct sentences."""
        return int(self.copies[self.sentences.row[self.sentences.places(distinct)]].sum())

    def quoted(self, group: Group) -> Ints:
        """The distinct sentences that an English statement quotes."""
        first = np.searchsorted(self.sentences.row, group.rows)
        return np.unique(self.sentences.sentence[first + group.sentence])

    def groups(self, said: Sequence[tuple[str, bool, Ints]]) -> list[Group]:
        """For each wording, whether it denies, and the places of the sentences that say it."""
        sentences, found = self.sentences, []
        read = [sentences.sentence[own[:: -(-len(own) // TONE_QUOTES)]] for *_, own in said]
        tones = np.nan_to_num(english_tone([sentences.distinct[at] for at in chain(*read)]))
        means = (own.mean() for own in np.split(tones, bounds_of([*map(len, read)])[1:])[:-1])
        for (text, denied, at), tone in zip(said, tone_labels(means), strict=True):
            rows = sentences.row[at]
            quotes = self.quotes(rows, np.column_stack([sentences.start[at], sentences.end[at]]))
            ordinal = at - np.searchsorted(sentences.row, rows)
            found.append(Group(text, denied, tone, rows, ordinal, *quotes))
        return found

    def quotes(self, rows: Ints, spans: Ints) -> tuple[Ints, Ints]:
        """A `Group`'s `span` and `wording`, given spans of the messages."""
        spans, words = spans.astype(np.int32), []
        for row, span in zip(rows.tolist(), spans, strict=True):
            quote = blank_addresses(self.messages[row][slice(*span)])
            words.append(_NO_WORD.sub("", quote.casefold()))
            if self.messages[row] != self.texts[row]:
                span[:] = source_spans(self.texts[row])[span - [0, 1], [0, 1]]
        return spans, intern(words)[1]
