"""Vocabulary files, and what they serve."""

import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import purport
from purport._runtime.serialise import pack, unpack
from purport.errors import InputError, LimitError
from purport.text import tokenize
from purport.vocabulary import Trie, reading
from purport.vocabulary.links import term_links
from purport.vocabulary.reading import read
from purport.vocabulary.terms import MOST_ANCESTORS, Entry, Relation, compiled

TABLE = """Terms;Synonyms;Parent
heart attack;"MI; Herzinfarkt";"heart disease;emergency"
heart disease;;disease
disease;;heart disease
"""
OBO = r"""format-version: 1.2
import: missing.obo

[Term]
id: X:1
name: heart attack ! a comment
synonym: "MI" EXACT []
synonym: "Herzinfarkt" EXACT [X:9] {source="a"}
synonym: "chest \"pain\"" RELATED []
is_a: X:2 {source="b"} ! heart disease
relationship: part_of X:4
is_a: ELSEWHERE:1

[Term]
id: X:2
name: heart disease
is_a: X:3

[Term]
id: X:3
name: disease
is_a: X:2

[Term]
id: X:4
name: emergency

[Term]
id: X:5
name: dropsy
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
SKOS = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
:scheme a s:ConceptScheme ; s:prefLabel "The scheme" .
:1 a s:Concept ; s:prefLabel "Herzinfarkt"@de, "heart attack"@en ; s:altLabel "MI" ; s:broader :2 .
:2 a s:Concept ; s:prefLabel "heart disease" ; s:broader :3 .
:3 a s:Concept ; s:prefLabel "disease" ; s:broader :2 .
:4 a s:Concept ; s:prefLabel "emergency" ; s:narrower :1 .
:5 a s:Concept ; s:prefLabel "dropsy" ; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
OWL = """<?xml version="1.0"?>
<!DOCTYPE r:RDF [<!ENTITY x "urn:x#"> <!ENTITY outside SYSTEM "outside.txt">]>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2002/07/owl#"
  xmlns:s="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:o="http://www.geneontology.org/formats/oboInOwl#">
<Ontology r:about="urn:x"><imports r:resource="missing.owl"/></Ontology>
<Class r:about="&x;1"><s:label xml:lang="de">Herzinfarkt</s:label>
  <s:label>heart attack&outside;</s:label><o:hasExactSynonym>MI</o:hasExactSynonym>
  <s:subClassOf r:resource="&x;heart_disease"/>
  <s:subClassOf><Restriction><onProperty r:resource="http://purl.obolibrary.org/obo/BFO_0000050"/>
    <someValuesFrom r:resource="&x;emergency"/></Restriction></s:subClassOf></Class>
<Class r:about="&x;heart_disease"><s:subClassOf r:resource="&x;disease"/></Class>
<Class r:about="&x;disease"><s:subClassOf r:resource="&x;heart_disease"/>
  <s:subClassOf r:resource="http://www.w3.org/2002/07/owl#Thing"/></Class>
<Class r:about="&x;dropsy"><deprecated>true</deprecated></Class>
</r:RDF>
"""
FILES = {"v.csv": TABLE, "v.obo": OBO, "v.ttl": SKOS, "v.owl": OWL}


def just_above(terms, term):
    _, above, steps = terms.ancestors(np.array([term]))
    return set(map(terms.name, above[steps == 1]))


def kinds_of(*names):
    return [(name, Relation.KIND) for name in names]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_terms(name, packed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outside.txt").write_text("never read")
    path, data = tmp_path / (name + ".gz" * packed), FILES[name].replace("\n", "\r\n").encode()
    path.write_bytes(gzip.compress(data) if packed else data)
    terms = read(path)
    found = {
        terms.name(at): (set(terms.wordings(at)[1:]), just_above(terms, at))
        for at in range(len(terms))
    }
    assert found == {
        "heart attack": ({"MI", "Herzinfarkt"}, {"heart disease", "emergency"}),
        "heart disease": (set(), {"disease"}),
        "disease": (set(), {"heart disease"}),
        "emergency": (set(), set()),
    }
    assert len(terms.ancestors(terms.terms_of(["Heart attacks"]))[1]) == 4


CARS = {
    "v.obo": "".join(
        f"[Term]\nid: {name.replace(' ', '_')}\nname: {name}\n" + "\n".join([*tags, ""])
        for name, *tags in [
            ["vehicle", "union_of: car", "union_of: bus"],
            ["car"],
            ["bus"],
            ["automobile", "equivalent_to: car"],
            ["taxi", "intersection_of: car", "intersection_of: has_part meter"],
            ["meter"],
            ["engine", "relationship: part_of car ! car", "relationship: drives bus"],
            ["wheel", "intersection_of: BFO:0000050 car"],
            ["diesel", "is_a: engine"],
            ["hybrid", "is_a: engine", "is_a: taxi"],
        ]
    ),
    "v.ttl": """@prefix o: <http://www.w3.org/2002/07/owl#> . @prefix : <urn:x:> .
@prefix s: <http://www.w3.org/2000/01/rdf-schema#> .
:vehicle o:equivalentClass [ o:unionOf (:car :bus) ] .
:automobile a o:Class ; o:equivalentClass :car .
:taxi o:equivalentClass
  [ o:intersectionOf (:car [ o:onProperty :hasPart ; o:someValuesFrom :meter ]) ] .
:meter a o:Class ; s:subClassOf [ o:unionOf (:car :bus) ] .
:engine s:subClassOf [ o:onProperty :partOf ; o:someValuesFrom :car ] .
:wheel o:intersectionOf ([ o:intersectionOf ([ o:onProperty :part_of ; o:someValuesFrom :car ]) ]) .
:diesel s:subClassOf :engine .
:hybrid s:subClassOf [ o:intersectionOf (:engine :taxi) ] .
""",
}


@pytest.mark.parametrize("name", CARS)
def test_a_link_is_explained_by_the_relation_that_holds(name, tmp_path):
    (tmp_path / name).write_text(CARS[name])
    terms = read(tmp_path / name)
    for pair, links in {
        "engine car": ["engine is part of car"],
        "vehicle diesel": ["diesel is part of vehicle"],
        "engine wheel": ["engine and wheel are parts of {}"],
        "wheel taxi": ["wheel and taxi come under {}"],
        "taxi vehicle": ["taxi is a kind of vehicle"],
        "hybrid car": ["hybrid is a kind of car"],
        "car bus": ["car and bus are kinds of vehicle"],
        "automobile car": ["automobile and car are one term"],
        "taxi meter": [],
        "meter vehicle": [],
    }.items():
        car = terms.name(*terms.terms_of(["car"]))
        first, second = pair.split()
        assert term_links(terms, [first], [second]) == [each.format(car) for each in links]
    assert terms.parents(*terms.terms_of(["engine"])) == []


def test_a_vocabulary_that_was_saved_without_relations_claims_none(glossary):
    field = b', "relations": '
    packed = pack(read(glossary))
    start, end = packed.index(field), packed.index(b"}", packed.index(field))
    terms = unpack(packed[:start] + b" " * (end - start) + packed[end:])
    assert term_links(terms, ["Vexmar"], ["router"]) == ["Vexmar comes under router"]
    assert list(map(terms.name, terms.parents(0))) == ["router"]


def test_only_the_concepts_of_a_thesaurus_are_terms(tmp_path):
    (tmp_path / "v.ttl").write_text("""
@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
:milk s:prefLabel "milk" ; s:inScheme :food ; s:narrower :sources .
:food s:prefLabel "The food thesaurus" .
:sources a s:Collection ; s:prefLabel "milk by source" ; s:member :cow, :others .
:others a s:OrderedCollection ; s:prefLabel "others" ; s:memberList (:goat) .
:cow s:prefLabel "cow milk" . :goat s:prefLabel "goat milk" .
:fat a <http://www.w3.org/2002/07/owl#DatatypeProperty> ; s:prefLabel "fat content" .
""")
    terms = read(tmp_path / "v.ttl")
    assert {terms.name(at): just_above(terms, at) for at in range(len(terms))} == {
        "milk": set(),
        "cow milk": {"milk"},
        "goat milk": {"milk"},
    }
    assert term_links(terms, ["goat milk"], ["milk"]) == ["goat milk comes under milk"]


def test_long_runs_of_markup_or_spaces_are_only_text(tmp_path):
    """At these sizes, quadratic time would be hours."""
    label = f'<s:label r:parseType="Literal">heart{"<b/> " * 50_000}<i>attack</i>'
    (tmp_path / "v.owl").write_text(OWL.replace("<s:label>heart attack", label))
    (tmp_path / "v.obo").write_text(OBO.replace("heart attack", f"heart{' ' * 500_000}attack"))
    assert [read(tmp_path / name).name(0) for name in ("v.owl", "v.obo")] == ["heart attack"] * 2


def test_lists_and_class_expressions_may_have_cycles(tmp_path):
    (tmp_path / "v.ttl").write_text("""@prefix o: <http://www.w3.org/2002/07/owl#> .
@prefix r: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
<#taxi> o:equivalentClass _:all . _:all o:intersectionOf _:list .
_:list r:first <#car>, _:all ; r:rest _:list .
""")
    terms = read(tmp_path / "v.ttl")
    assert just_above(terms, *terms.terms_of(["taxi"])) == {"car"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.obo", OBO.replace("id: X:2", "X 2"), "line 15 is not"),
        ("v.obo", OBO.replace("id: X:2\n", ""), "line 14 starts a term that has no id"),
        ("v.ttl", SKOS.replace('"disease" ;', '"disease" ]'), "line 5"),
        ("v.ttl", SKOS[:-30], "cut short|line 7"),
        ("v.owl", OWL.replace("</Ontology>", ""), "line 7|line 17"),
        ("v.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "RDF/XML or Turtle"),
        ("v.csv", "term,parent\ncat,pet\n,pet\n", "row 2 under the header"),
        ("v.csv", "word,parent\ncat,pet\n", "no column named term"),
        ("v.obo", "format-version: 1.2\n", "holds no term"),
        ("v.ttl", SKOS[:200], "line 3"),
        ("v.jsonld", "{}", "in .obo, .owl"),
    ],
)
def test_a_broken_file_is_refused_with_the_place(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*({message})"):
        read(tmp_path / name)


@pytest.mark.parametrize("name", FILES)
def test_a_gzip_bomb_is_refused(name, tmp_path):
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(b" " * 2**20) * 200)
    with pytest.raises(LimitError, match=f"{name}.*expands"):
        read(tmp_path / f"{name}.gz")


def test_entities_that_expand_without_bound_are_refused(tmp_path):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    content = OWL.replace("]>", f'<!ENTITY e0 "{"ha" * 20}">{nested}]>').replace("MI", "&e9;")
    (tmp_path / "v.owl").write_text(content)
    with pytest.raises(InputError, match=r"line 8: .*amplification"):
        read(tmp_path / "v.owl")


def test_ancestors_are_bounded_where_cycles_join_all_terms():
    links = np.random.default_rng(0).integers(5000, size=(5000, 3))
    parents = (kinds_of(*(f"t{n}" for n in own)) for own in links)
    terms = compiled(Entry(f"t{at}", (), own) for at, own in enumerate(parents))
    _, above, steps = terms.ancestors(np.array([0]))
    assert set(above[steps == 1]) == set(links[0])
    assert len(above) < 4 * MOST_ANCESTORS


def test_one_word_that_matches_by_chance_decides_nothing(tickets, tmp_path):
    (tmp_path / "v.csv").write_text("term,synonyms,parent\nKawasaki disease,MLN,disease\n")
    texts = [f"{text} mln" if at % 2 else text for at, text in enumerate(tickets[:90])]
    informed = purport.cluster(texts, 4, vocabulary=tmp_path / "v.csv")
    assert adjusted_rand_score(informed.labels, purport.cluster(texts, 4).labels) > 0.9


def test_too_many_terms_are_refused(glossary, monkeypatch):
    monkeypatch.setattr(reading, "MOST_TERMS", 5)
    with pytest.raises(LimitError, match="at most 5 terms"):
        read(glossary)


def test_it_is_compiled_once_and_a_damaged_cache_is_passed_over(glossary, tmp_path, monkeypatch):
    first = read(glossary)
    (cached,) = (tmp_path / "cache" / "vocabularies").iterdir()
    cached.write_bytes(cached.read_bytes()[:-9])
    assert read(glossary) == first
    with monkeypatch.context() as patch:
        patch.setattr(reading, "compiled", None)
        assert read(glossary).wordings(0) == ["Zorblax", "ZB-9", "the big zed"]
    glossary.write_text("term\nother\n")
    assert read(glossary).wordings(0) == ["other"]


def test_lists_in_json_and_turtle_in_utf_16_are_read(tmp_path):
    row = {"term": "cat", "synonyms": ["kitty", "puss"], "parent": ["pet"]}
    (tmp_path / "a.json").write_text(json.dumps([row]))
    (tmp_path / "b.ttl").write_text(SKOS.replace("MI", r"\uD800 MI"), "utf-16")
    terms = read([tmp_path / "a.json", tmp_path / "b.ttl"])
    assert terms.wordings(0) == ["cat", "kitty", "puss"]
    assert terms.name(*terms.parents(0)) == "pet"
    assert terms.name(1) == "heart attack"


def test_a_parent_is_one_term_however_it_is_typed():
    parents = ["café", "CAFÉ", "cafe\u0301", "café.", "\uff43afé"]
    terms = compiled(Entry(f"kind {at}", (), kinds_of(each)) for at, each in enumerate(parents))
    assert len(terms.kinds(*terms.parents(0))) == len(terms) == 6


def test_an_abbreviation_that_is_a_word_needs_its_capitals():
    terms = compiled(map(Entry, [".NET", "FOR", "C#", "5G"]))
    found = terms.phrases.find(tokenize(["Net income for c# on 5g", "FOR and .NET"]))
    assert list(map(terms.name, found.value)) == ["C#", "5G", "FOR", ".NET"]


def test_a_table_extends_another_file(tmp_path):
    (tmp_path / "a.obo").write_text(OBO)
    (tmp_path / "b.csv").write_text("term,parent\nSTEMI,mi\nALL,\nVPN,\nhepatitis A,\n")
    terms = read([tmp_path / "a.obo", tmp_path / "b.csv"])
    text = "A stemi, and all of the vpns. ALL is not hepatitis, but Hepatitis-A is. Do re mi."
    found = terms.phrases.find(tokenize([text])).value
    assert list(map(terms.name, found)) == ["STEMI", "VPN", "ALL", "hepatitis A"]
    assert list(map(terms.name, terms.parents(found[0]))) == ["heart attack"]


WORDS = st.lists(st.sampled_from(["red", "fox", "den"]), min_size=1, max_size=4).map(tuple)


@given(st.lists(WORDS, unique=True), st.lists(WORDS.map(lambda own: own * 2)))
def test_matching_agrees_with_a_plain_scan(phrases, texts):
    expected = []
    for document, text in enumerate(texts):
        start = end = 0
        for start in range(len(text)):
            own = [each for each in phrases if text[start : start + len(each)] == each]
            if own and start >= end:
                expected.append((document, phrases.index(longest := max(own, key=len))))
                end = start + len(longest)
    found = Trie.of(list(map(" ".join, phrases))).find(tokenize(list(map(" ".join, texts))))
    assert list(zip(found.document, found.value, strict=True)) == expected


@pytest.fixture
def saved(products, glossary, tmp_path):
    purport.cluster(products[0], 2, vocabulary=glossary).save(tmp_path / "x.purport")
    glossary.unlink()
    with purport.open(tmp_path / "x.purport") as collection:
        yield collection


def test_clusters_follow_the_parents_and_take_their_names(saved, products):
    texts, kinds = products
    assert adjusted_rand_score(kinds, purport.cluster(texts, 2).labels) < 0.5
    assert [saved.cluster(label).name for label in saved.labels.tolist()] == kinds
    assert (
        saved.assign(["My ZB-9 hums", "My Drovani hums"]).tolist() == saved.labels[[0, -1]].tolist()
    )
    before = saved.points().vectors
    saved.refresh()
    np.testing.assert_array_equal(saved.points().vectors, before)


def test_a_search_finds_synonyms_and_kinds(saved):
    saved.add(["The big zed is humming"])
    hits = saved.search("routers", 19)
    marked = {hit.passage[start:end] for hit in hits for start, end in hit.marks}
    assert marked == {"Zorblax", "Quillon", "Vexmar", "The big zed"}
    assert all(hit.matched for hit in hits)
    assert all("Vexmar" in hit.passage for hit in saved.search("vxm", 6))


def test_explanations_and_statements_go_by_it(saved):
    explained = saved.explain(0)
    assert explained.links[0] == "Zorblax is a kind of router"
    assert explained.score == pytest.approx(saved.scores[0], abs=0.01)
    assert saved.explain(0, 7).links[0] == "Zorblax and Quillon are kinds of router"
    found = saved.statements(did="replace", what="printer")
    assert sorted(id for each in found for id in each.ids) == [20, 26, 32]


@pytest.mark.parametrize("method", ["synonyms", "hypernyms", "merged-synonyms"])
def test_the_published_methods_use_it(method, glossary):
    texts = ["Zorblax", "ZB-9", "Plimsy", "Drovani", "Kestrix"]
    options = {"method": method, "algorithm": "ward", "vocabulary": glossary}
    labels = purport.cluster(texts, 2 if method == "hypernyms" else 4, **options).labels
    assert labels[0] == labels[1] != labels[2]
    assert method != "hypernyms" or len(set(labels[2:])) == 1
    with pytest.raises(InputError, match="no use for a vocabulary"):
        purport.cluster(texts, method="tfidf", vocabulary=glossary)


def test_the_commands_take_it(run, products, glossary, tmp_path):
    table = purport.files.Table({"text": products[0], "kind": products[1]})
    purport.files.write(table, tmp_path / "t.csv")
    given = ["t.csv", "--vocabulary", glossary, "--json"]
    clusters = json.loads(run("cluster", *given, "-k", 2).stdout)["clusters"]
    assert {each["name"] for each in clusters} == {"router", "printer"}
    listed = {
        each["concept"]: each for each in json.loads(run("concepts", *given).stdout)["concepts"]
    }
    assert (listed["Vexmar"]["synonyms"], listed["Vexmar"]["hypernyms"]) == (["VXM"], ["router"])
    options = ["--label", "kind", "--method", "meaning", "--algorithm", "graph", "--repeats", 2]
    baseline, meaning = json.loads(run("compare", *given, *options).stdout)["results"]
    assert meaning["f_measure"]["mean"] > 0.9 and baseline["f_measure"]["mean"] < 0.7
