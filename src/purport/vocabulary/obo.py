"""Read the terms of an OBO 1.2 or 1.4 file. It is a line for each tag, so no parser is needed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from purport.vocabulary.terms import Entry, Relation

_LINKS = ("is_a", "relationship", "intersection_of")
_WANTED = {
    "id", "name", "synonym", "exact_synonym", "is_obsolete", "union_of", "equivalent_to", *_LINKS
}  # fmt: skip
_PART_OF = ("part_of", "OBO_REL:part_of", "BFO:0000050")
# A value ends before a comment, or before qualifiers such as {source="..."}.
_PLAIN = re.compile(r"(?:\\.|(?!\s(?:!|\{\w[^{}=]*=))[^\\])*")
_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"\s*(\w*)')
_TAG = re.compile(r"([\w-]+):\s*(.*)")
_ESCAPE = re.compile(r"\\(.)")


def entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Raises `ValueError`, which names the line."""
    terms: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for line, stanza in _stanzas(lines):
        if not stanza["id"]:
            raise ValueError(f"line {line:,} starts a term that has no id")
        for tag, values in stanza.items():
            terms[stanza["id"][0]][tag] += values
    names = {
        id: own["name"][0]
        for id, own in terms.items()
        if any(own["name"][:1]) and "true" not in own["is_obsolete"]
    }
    for id in names:
        for member in terms[id]["union_of"]:
            terms[member]["is_a"].append(id)
    for id, name in names.items():
        own = terms[id]
        links = (_link(each) for tag in _LINKS for each in own[tag])
        parents = [(names[parent], relation) for parent, relation in links if parent in names]
        equivalents = [names[each] for each in own["equivalent_to"] if each in names]
        yield Entry(name, own["synonym"], parents, equivalents)


def _link(value: str) -> tuple[str, Relation]:
    """A value that starts with any other relation than "part of" is the id of no term."""
    first, *rest = value.split(maxsplit=1) or [""]
    return (rest[0], Relation.PART) if rest and first in _PART_OF else (value, Relation.KIND)


def _stanzas(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each [Term], with the number of its first line. Only exact synonyms are kept."""
    first, stanza = 0, defaultdict[str, list[str]](list)
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line[0] == "!":
            continue
        if line[0] == "[":
            if first:
                yield first, stanza
            first, stanza = number * line.startswith("[Term]"), defaultdict(list)
        elif not (found := _TAG.match(line)):
            raise ValueError(f"line {number:,} is not of the form 'tag: value'")
        elif first and (tag := found[1]) in _WANTED:
            if not tag.endswith("synonym"):
                stanza[tag].append(_unescaped(_PLAIN.findall(found[2])[0]))
            elif not (quoted := _QUOTED.match(found[2])):
                raise ValueError(f"line {number:,} has a synonym that is not in quotes")
            elif tag == "exact_synonym" or quoted[2] == "EXACT":
                stanza["synonym"].append(_unescaped(quoted[1]))
    if first:
        yield first, stanza


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: " " if found[1] in "nWt" else found[1], value).strip()
