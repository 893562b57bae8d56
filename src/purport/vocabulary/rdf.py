"""Read SKOS concepts and OWL classes, in RDF/XML, Turtle or N-Triples. No import is fetched."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any
from urllib.parse import unquote
from xml.sax import SAXParseException, handler
from xml.sax.expatreader import create_parser
from xml.sax.xmlreader import AttributesNSImpl, InputSource

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.plugins.parsers.rdfxml import RDFXMLHandler
from rdflib.term import Node

from purport.vocabulary.terms import MOST_ANCESTORS, Entry, Relation

OTHER_SYNTAX = "it is OWL in a syntax other than RDF. Save it as RDF/XML or Turtle"

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_OBO = Namespace("http://www.geneontology.org/formats/oboInOwl#")
_PART_OF = URIRef("http://purl.obolibrary.org/obo/BFO_0000050")
_PART_OF_NAMES = ("part of", "is part of")
_ISO = Namespace("http://purl.org/iso25964/skos-thes#")
_PARSE_TYPE = (str(RDF), "parseType")
# Any other value of it makes an XML literal.
_STRUCTURES = (None, "Resource", "Collection")
_KINDS = {SKOS.Concept, OWL.Class, RDFS.Class}
_NAMES = (SKOS.prefLabel, _XL.prefLabel, RDFS.label)
_SYNONYMS = (SKOS.altLabel, SKOS.hiddenLabel, _XL.altLabel, _XL.hiddenLabel, _OBO.hasExactSynonym)
# These gather concepts and have labels, but are no concepts.
_GROUPS = {SKOS.Collection, SKOS.OrderedCollection, _ISO.ThesaurusArray, _ISO.ConceptGroup}
_NO_TERMS = {
    SKOS.ConceptScheme, _XL.Label, OWL.Ontology, RDF.Property, OWL.ObjectProperty,
    OWL.DatatypeProperty, OWL.AnnotationProperty, *_GROUPS,
}  # fmt: skip
_OF_SCHEME = (SKOS.inScheme, SKOS.topConceptOf)
# Predicates whose object is above their subject, and the reverse.
_ABOVE = {
    RDFS.subClassOf: Relation.KIND,
    OWL.intersectionOf: Relation.KIND,
    _ISO.broaderGeneric: Relation.KIND,
    _ISO.broaderPartitive: Relation.PART,
    SKOS.broader: Relation.BROADER,
    SKOS.broaderTransitive: Relation.BROADER,
}
_BELOW = {
    OWL.unionOf: Relation.KIND,
    OWL.disjointUnionOf: Relation.KIND,
    _ISO.narrowerGeneric: Relation.KIND,
    _ISO.narrowerPartitive: Relation.PART,
    SKOS.narrower: Relation.BROADER,
    SKOS.narrowerTransitive: Relation.BROADER,
    SKOS.member: Relation.BROADER,
    SKOS.memberList: Relation.BROADER,
}
_OTHERS = (
    RDF.type, RDF.first, RDF.rest, OWL.deprecated, OWL.equivalentClass, OWL.onProperty,
    OWL.someValuesFrom, _XL.literalForm, SKOS.hasTopConcept, *_OF_SCHEME,
)  # fmt: skip
# What a relative IRI is relative to. It is never opened.
_BASE = "file:///vocabulary"
_JOINTS = re.compile(r"[_-]+|(?<=[a-z])(?=[A-Z])")

# It logs a traceback for each ill-typed literal, such as a date that is not used here.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


class _Triples(Graph):
    """Keeps only the triples that are needed, and no indexes."""

    def __init__(self) -> None:
        super().__init__()
        wanted = (*_NAMES, *_SYNONYMS, *_ABOVE, *_BELOW, *_OTHERS)
        self.kept: dict[Node, dict[Node, dict[Any, None]]] = {each: {} for each in wanted}

    def add(self, triple: tuple[Node, Node, Node]) -> "_Triples":
        if (own := self.kept.get(triple[1])) is not None:
            own.setdefault(triple[0], {})[triple[2]] = None
        return self

    def bind(self, *_: Any, **__: Any) -> None:
        """Prefixes are not needed, and rdflib finds a free name for each in quadratic time."""

    def of(self, subject: Node, *predicates: Node) -> list[Any]:
        return [value for each in predicates for value in self.kept[each].get(subject, ())]

    def pairs(self, predicate: Node) -> Iterator[tuple[Node, Any]]:
        """Each subject with each object. A list stands for its items, and is read only once."""
        read: set[Node] = set()
        for subject, objects in self.kept[predicate].items():
            pending = list(objects)
            for each in pending:
                if each not in self.kept[RDF.first]:
                    if each != RDF.nil:
                        yield subject, each
                elif each not in read:
                    read.add(each)
                    pending += self.of(each, RDF.first, RDF.rest)

    def labels(self, subject: Node, *predicates: Node) -> list[str]:
        """Those in English or in no language come first."""
        found = [
            text
            for label in self.of(subject, *predicates)
            for text in self.of(label, _XL.literalForm) or [label]
            if isinstance(text, Literal) and text.strip()
        ]
        found.sort(key=lambda text: (text.language or "en")[:2].lower() != "en")
        return list(map(str, found))


class _OtherSyntaxError(Exception):
    pass


class _Handler(RDFXMLHandler):
    """Gives rdflib each text whole, and an XML literal as its text alone.

    rdflib joins pieces in quadratic time. Each entity is a piece, and so is each element of an XML
    literal, which it parses anew for each.
    """

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.pieces: list[str] = []
        self.begun = False
        self.literal_depth = 0

    def characters(self, content: str) -> None:
        self.pieces.append(content)

    def startPrefixMapping(self, prefix: str | None, namespace: str) -> None:
        """rdflib copies all the prefixes at each new one, and needs them only for XML literals."""

    def endPrefixMapping(self, prefix: str | None) -> None:
        pass

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        if not self.begun and name == (str(OWL), "Ontology"):
            raise _OtherSyntaxError
        self.begun = True
        if self.literal_depth:
            self.literal_depth += 1
            return
        self._flush()
        if attrs.get(_PARSE_TYPE, attrs.get((None, "parseType"))) not in _STRUCTURES:
            self.literal_depth = 1
            kept = {key: value for key, value in attrs.items() if key[1] != "parseType"}
            attrs = AttributesNSImpl(kept, {})
        super().startElementNS(name, qname, attrs)

    def endElementNS(self, name: Any, qname: Any) -> None:
        self.literal_depth = max(0, self.literal_depth - 1)
        if not self.literal_depth:
            self._flush()
            super().endElementNS(name, qname)

    def _flush(self) -> None:
        if self.pieces:
            super().characters("".join(self.pieces))
            self.pieces.clear()


def _parse_xml(data: bytes, graph: Graph) -> None:
    """No outside entity is read, and Expat refuses entities that expand without bound."""
    # In one block, since older versions of Expat parse a long token again with each.
    parser, source = create_parser(bufsize=len(data)), InputSource(_BASE)
    parser.setFeature(handler.feature_namespaces, True)
    parser.setFeature(handler.feature_external_ges, False)
    parser.setContentHandler(_Handler(graph))
    source.setByteStream(BytesIO(data))
    parser.parse(source)


def entries(data: bytes, syntax: str) -> Iterator[Entry]:
    """`syntax` is "xml" or "turtle". Raises `ValueError`, which names the line."""
    graph = _Triples()
    try:
        if syntax == "xml":
            _parse_xml(data, graph)
        else:
            graph.parse(BytesIO(data), format=syntax, publicID=_BASE)
    except _OtherSyntaxError:
        raise ValueError(OTHER_SYNTAX) from None
    except SAXParseException as error:
        raise ValueError(f"line {error.getLineNumber():,}: {error.getMessage()}") from error
    except BadSyntax as error:
        raise ValueError(f"line {error.lines + 1:,} is not valid Turtle") from error
    except Exception as error:  # rdflib's parsers raise many kinds, for a file cut short above all.
        place = re.search(r":(\d+):\d+: (.*)", str(error))
        last = len(data.splitlines())
        cause = f"it is cut short at line {last:,}, or is not valid RDF"
        cause = f"line {place[1]}: {place[2]}" if place else cause
        raise ValueError(cause) from error
    yield from _entries(graph)


def _entries(graph: _Triples) -> Iterator[Entry]:
    def typed(kinds: set[URIRef]) -> list[Node]:
        return [each for each, own in graph.kept[RDF.type].items() if kinds.intersection(own)]

    links = _links(graph)
    groups = {*typed(_GROUPS), *graph.kept[SKOS.member], *graph.kept[SKOS.memberList]}
    others = {OWL.Thing, OWL.Nothing, *typed(_NO_TERMS), *graph.kept[SKOS.hasTopConcept], *groups}
    others.update(scheme for each in _OF_SCHEME for _, scheme in graph.pairs(each))
    others.difference_update(typed({SKOS.Concept}))
    linked = [*links, *(each for own in links.values() for each, _ in own)]
    names: dict[Node, list[str]] = {
        each: own
        for each in dict.fromkeys([*typed(_KINDS), *graph.kept[SKOS.prefLabel], *linked])
        if isinstance(each, URIRef)
        and each not in others
        and not {"true", "1"}.intersection(map(str, graph.of(each, OWL.deprecated)))
        and (own := graph.labels(each, *_NAMES) or _local_name(each))
    }

    def above(term: Node) -> Iterator[tuple[Node, Relation]]:
        """Its links, and then those of the class expressions and groups that they lead to."""
        pending = [(term, Relation.KIND)]
        seen = set(pending)
        for node, so_far in pending:
            for parent, relation in links.get(node, ()):
                yield (link := (parent, max(so_far, relation)))
                passed = parent not in names and (isinstance(parent, BNode) or parent in groups)
                if passed and link not in seen:
                    seen.add(link)
                    pending.append(link)

    for each, (name, *labels) in names.items():
        found = islice(above(each), len(links.get(each, ())) + MOST_ANCESTORS)
        parents = [(names[parent][0], relation) for parent, relation in found if parent in names]
        equivalents = [names[own][0] for own in graph.of(each, OWL.equivalentClass) if own in names]
        yield Entry(name, labels + graph.labels(each, *_SYNONYMS), parents, equivalents)


def _links(graph: _Triples) -> dict[Node, list[tuple[Node, Relation]]]:
    """What is just above each node. A class expression is a blank node with links of its own."""
    links: dict[Node, list[tuple[Node, Relation]]] = defaultdict(list)
    for predicate, relation in _ABOVE.items():
        for child, parent in graph.pairs(predicate):
            links[child].append((parent, relation))
    for predicate, relation in _BELOW.items():
        for parent, child in graph.pairs(predicate):
            links[child].append((parent, relation))
    for one, other in graph.pairs(OWL.equivalentClass):
        if isinstance(one, BNode) or isinstance(other, BNode):
            links[one].append((other, Relation.KIND))
            links[other].append((one, Relation.KIND))
    parts = {each for each, property in graph.pairs(OWL.onProperty) if _is_part_of(property)}
    for restriction, whole in graph.pairs(OWL.someValuesFrom):
        if restriction in parts:
            links[restriction].append((whole, Relation.PART))
    return links


def _is_part_of(property: str) -> bool:
    return property == _PART_OF or "".join(_local_name(property)).lower() in _PART_OF_NAMES


def _local_name(iri: str) -> list[str]:
    """A class without a label is often named in its IRI, as "#HeartAttack" is."""
    name = _JOINTS.sub(" ", unquote(re.split(r"[#/:]", iri)[-1])).strip()
    return [name] if name.replace(" ", "").isalpha() else []
