"""Quotes for findings. Each shows its cluster's subject, and is used once if another will do."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from purport.collection.statements import Statement
from purport.findings.results import SHORT_QUOTE, Quotation, excerpt
from purport.store import documents
from purport.store.database import Database
from purport.store.documents import Id
from purport.text import blank_addresses, source_spans, tokenize, unwrap

# A statement's quotes, and how many documents a quote is sought in.
QUOTES = 2
TRIED = 12
# A sentence to quote is sought in this many characters of a document, and has at least so many.
SEARCHED, SHORTEST = 2000, 30
# Words are matched by this many first letters, so that "arrived" shows "arrival" in any language.
STEM = 5
# A quote that holds this many words of a name shows its subject as well as any.
ENOUGH = 2
# Quotes that start with so many of the same letters read as one.
ALIKE = 50


@dataclass
class Quoter:
    """Quotes from one state of a collection."""

    db: Database
    _used: set[str] = field(default_factory=set)

    def part(self, id: Id, start: int, end: int) -> Quotation:
        text = documents.get(self.db, id).text or ""
        end = end or len(text)
        return Quotation(id, start, end, excerpt(unwrap(text[start:end])))

    def sentences(self, id: Id, start: int, end: int) -> Iterator[Quotation]:
        """A part whole, and then if it is too long to be shown so, each of its sentences."""
        yield (whole := self.part(id, start, end))
        if len(whole.text) > SHORT_QUOTE:
            text = (documents.get(self.db, id).text or "")[start : whole.end]
            message, origin = unwrap(text[:SEARCHED]), start + source_spans(text[:SEARCHED])
            tokens = tokenize([message])
            spans = tokens.start[tokens.sentences[:-1]], tokens.end[tokens.sentences[1:] - 1]
            found = list(zip(*(each.tolist() for each in spans), strict=True))
            for left, right in found[: -1 if len(text) > SEARCHED else None]:
                if right - left >= SHORTEST:
                    place = int(origin[left, 0]), int(origin[right - 1, 1])
                    yield Quotation(id, *place, excerpt(message[left:right]))

    def of_statement(self, statement: Statement) -> tuple[Quotation, ...]:
        """Its most typical quotes that do more than repeat it, or one another."""
        tried = statement.quotes[:: -(-statement.size // (4 * TRIED))][:TRIED]
        distinct: dict[str, Quotation] = {}
        for quote in (self.part(*each) for each in tried):
            distinct.setdefault(_letters(quote.text), quote)
            if len(distinct) > QUOTES:
                break
        others = [quote for key, quote in distinct.items() if key != _letters(statement.text)]
        return tuple((others or list(distinct.values()))[:QUOTES])

    def best(self, name: str, quotes: Iterable[Quotation]) -> Quotation:
        """Of the quotes not yet used, the first whose start holds most of a name's words."""
        words = re.findall(r"\w+", name.casefold())
        stems = {word[:STEM] for word in [each for each in words if len(each) > 3] or words}
        ranked = []
        for quote in quotes:
            start = quote.text[:SHORT_QUOTE].casefold()
            is_new = _letters(quote.text)[:ALIKE] not in self._used
            rank = is_new, sum(stem in start for stem in stems)
            ranked.append((rank, quote))
            if rank >= (True, min(ENOUGH, len(stems))):
                break
        quote = max(ranked, key=lambda pair: pair[0])[1]
        self._used.add(_letters(quote.text)[:ALIKE])
        return quote


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, blank_addresses(text).casefold()))
