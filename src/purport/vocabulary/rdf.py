"""Read SKOS concepts and OWL classes, in RDF/XML, Turtle or N-Triples. No import is fetched."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any
from urllib.parse import unquote
from xml.sax import SAXParseException, handler, make_parser
from xml.sax.xmlreader import InputSource

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.plugins.parsers.rdfxml import RDFXMLHandler
from rdflib.term import Node

from purport.vocabulary.terms import Entry

OTHER_SYNTAX = "it is OWL in a syntax other than RDF. Save it as RDF/XML or Turtle"

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_OBO = Namespace("http://www.geneontology.org/formats/oboInOwl#")
_PART_OF = URIRef("http://purl.obolibrary.org/obo/BFO_0000050")
_KINDS = {SKOS.Concept, OWL.Class, RDFS.Class}
_NAMES = (SKOS.prefLabel, _XL.prefLabel, RDFS.label)
_SYNONYMS = (SKOS.altLabel, SKOS.hiddenLabel, _XL.altLabel, _XL.hiddenLabel, _OBO.hasExactSynonym)
_ABOVE = (SKOS.broader, SKOS.broaderTransitive, RDFS.subClassOf)
_BELOW = (SKOS.narrower, SKOS.narrowerTransitive)
_OTHERS = (RDF.type, OWL.deprecated, _XL.literalForm, OWL.onProperty, OWL.someValuesFrom)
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
        self.kept: dict[Node, dict[Node, list[Any]]] = {each: defaultdict(list) for each in wanted}

    def add(self, triple: tuple[Node, Node, Node]) -> "_Triples":
        if (own := self.kept.get(triple[1])) is not None:
            own[triple[0]].append(triple[2])
        return self

    def of(self, subject: Node, *predicates: Node) -> list[Any]:
        return [value for each in predicates for value in self.kept[each].get(subject, ())]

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
    """Gives rdflib each text whole. It joins pieces in quadratic time, and an entity is a piece."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.pieces: list[str] = []
        self.begun = False

    def characters(self, content: str) -> None:
        self.pieces.append(content)

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        if not self.begun and name == (str(OWL), "Ontology"):
            raise _OtherSyntaxError
        self.begun = True
        self._flush()
        super().startElementNS(name, qname, attrs)

    def endElementNS(self, name: Any, qname: Any) -> None:
        self._flush()
        super().endElementNS(name, qname)

    def _flush(self) -> None:
        if self.pieces:
            super().characters("".join(self.pieces))
            self.pieces.clear()


def _parse_xml(file: IO[bytes], graph: Graph) -> None:
    """No outside entity is read, and Expat refuses entities that expand without bound."""
    parser, source = make_parser(), InputSource(_BASE)
    parser.setFeature(handler.feature_namespaces, True)
    parser.setFeature(handler.feature_external_ges, False)
    parser.setContentHandler(_Handler(graph))
    source.setByteStream(file)
    parser.parse(source)


def entries(data: bytes, syntax: str) -> Iterator[Entry]:
    """`syntax` is "xml" or "turtle". Raises `ValueError`, which names the line."""
    graph, file = _Triples(), BytesIO(data)
    try:
        if syntax == "xml":
            _parse_xml(file, graph)
        else:
            graph.parse(file, format=syntax, publicID=_BASE)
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
    above = _parents(graph)
    typed = [each for each, kinds in graph.kept[RDF.type].items() if _KINDS.intersection(kinds)]
    linked = [*above, *(each for own in above.values() for each in own)]
    names = {
        each: own
        for each in dict.fromkeys([*typed, *graph.kept[SKOS.prefLabel], *linked])
        if isinstance(each, URIRef)
        and each != OWL.Thing
        and SKOS.ConceptScheme not in graph.of(each, RDF.type)
        and not {"true", "1"}.intersection(map(str, graph.of(each, OWL.deprecated)))
        and (own := graph.labels(each, *_NAMES) or _local_name(each))
    }
    for each, (name, *others) in names.items():
        parents = [names[parent][0] for parent in above.get(each, ()) if parent in names]
        yield Entry(name, others + graph.labels(each, *_SYNONYMS), parents)


def _parents(graph: _Triples) -> dict[Node, list[Any]]:
    above: dict[Node, list[Any]] = defaultdict(list)
    for predicate in _ABOVE:
        for child, parents in graph.kept[predicate].items():
            for parent in parents:
                is_part = _PART_OF in graph.of(parent, OWL.onProperty)
                above[child] += graph.of(parent, OWL.someValuesFrom) if is_part else [parent]
    for predicate in _BELOW:
        for parent, children in graph.kept[predicate].items():
            for child in children:
                above[child].append(parent)
    return above


def _local_name(iri: str) -> list[str]:
    """A class without a label is often named in its IRI, as "#HeartAttack" is."""
    name = _JOINTS.sub(" ", unquote(re.split(r"[#/:]", iri)[-1])).strip()
    return [name] if name.replace(" ", "").isalpha() else []
