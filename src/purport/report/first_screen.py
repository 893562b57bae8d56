"""The report's first screen: the chief findings as sentences, each with a quote."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from purport.collection import Cluster
from purport.collection.coverage import Coverage
from purport.errors import counted
from purport.findings.groups import percent
from purport.findings.results import (
    SHORT_QUOTE,
    Finding,
    Findings,
    QuotedStatement,
    excerpt,
    reposts,
)
from purport.report.chart_data import Tree
from purport.report.elements import Html, element, figure

# What fits one screen: findings in a column, and statements in a subject.
SHOWN = 4
STATEMENTS = 2
CONCEPTS = 4
THEMES = 3
SUBCLUSTERS = 4
# The palette in base.css.
COLOURS = 10


def findings(
    found: Findings, tree: Tree, subclusters: Mapping[int | None, Sequence[Cluster]]
) -> Iterator[Html]:
    """A column for each kind of finding that there is, and then what was sought and not found."""
    columns = []
    if changes := found.changes:
        fell = [each for each in changes if each.kind == "falling"]
        shown = _in_turn([changes[: len(changes) - len(fell)], fell])
        items = list(map(_change, sorted(shown, key=changes.index)))
        columns.append(_column("What rose and fell", items, len(changes), "change", "over-time"))
    by_column = {
        table.column: [each for each in found.differences if each.column == table.column]
        for table in found.heat_maps
    }
    if count := len(found.differences):
        items = list(map(_difference, _in_turn(map(_one_for_each_cluster, by_column.values()))))
        columns.append(_column("What differs by group", items, count, "difference", "by-group"))
    if count := len(found.subjects):
        concepts = {each.id: each.concepts for each in tree.clusters}
        largest = found.subjects[: SHOWN if columns else 2 * SHOWN]
        items = [
            _subject(each, concepts[each.cluster], subclusters.get(each.cluster, ()))
            for each in largest
        ]
        columns.insert(0, _column("The largest subjects", items, count, "subject", "clusters"))
    yield element("div", *columns, class_="findings")
    alike = " or ".join(name for name, own in by_column.items() if not own)
    steady = found.over_time and not changes
    if absent := ["rose or fell"] * bool(steady) + [f"differs by {alike}"] * bool(alike):
        text = " ".join(f"No subject {each} more than chance explains." for each in absent)
        yield element("p", text, " Small effects take more documents to show.", class_="notice")


def above(shown: Coverage) -> Iterator[str]:
    """A sentence, in parts, on the largest themes, or at the fine level the largest clusters."""
    largest, kind = shown.above[:THEMES], "theme" if shown.kind == "cluster" else "cluster"
    for at, each in enumerate(largest):
        opening = f"The largest {kind}s are " if largest[1:] else f"The one {kind} is "
        yield opening if not at else " and " if each is largest[-1] else ", "
        yield named(each.name)
        yield f" ({percent(each.size / shown.size)}){'.' * (each is largest[-1])}"


def sentence(finding: Finding, kind: str | None = None) -> Html:
    """Its summary, in which the cluster's name leads to its detail."""
    before, _, after = finding.summary.partition(f"“{finding.name}”")
    link = element("a", named(finding.name), href=f"#cluster-{finding.cluster}")
    # A right-to-left value would otherwise take the figures after it into its own order.
    start, condition, end = after.partition(f"where {finding.column} is {finding.value}")
    column, value = (element("bdi", each) for each in (finding.column, finding.value))
    where = ["where ", column, " is ", value] if condition else []
    return element("p", before, link, start, *where, end, class_=kind)


def named(text: str) -> Html:
    """In quotation marks that follow the sentence's direction, whatever the text's is."""
    return element("span", "“", element("bdi", text), "”")


def quoted(text: str) -> Html:
    return element("blockquote", text, dir="auto")


def colour(cluster: int) -> str:
    """The class that gives an element its cluster's colour."""
    return f"colour-{cluster % COLOURS}"


def _in_turn(lists: Iterable[list[Finding]]) -> list[Finding]:
    return list(filter(None, chain(*zip_longest(*lists))))[:SHOWN]


def _one_for_each_cluster(found: list[Finding]) -> list[Finding]:
    first: dict[int, Finding] = {}
    return [each for each in found if first.setdefault(each.cluster, each) is each]


def _column(heading: str, items: list[Html], count: int, noun: str, target: str) -> Html:
    more = f"All {counted(count, noun)}" if count > len(items) else "The evidence"
    return element(
        "section",
        element("h2", heading),
        element("ol", *items),
        element("a", f"{more} ↓", href=f"#{target}", class_="onward"),
        class_="card",
    )


def _item(finding: Finding, *evidence: Html) -> Html:
    kinds = f"finding {finding.kind} {colour(finding.cluster)}"
    return element("li", sentence(finding), *evidence, class_=kinds)


def _quote(finding: Finding) -> Html:
    return quoted(excerpt(finding.quote.text, SHORT_QUOTE))


def _difference(finding: Finding) -> Html:
    return _item(finding, _quote(finding))


def _change(finding: Finding) -> Html:
    spark = element("div", figure("spark", finding.cluster), _quote(finding), class_="spark")
    return _item(finding, spark)


def _subject(finding: Finding, concepts: list[str], subclusters: Sequence[Cluster]) -> Html:
    """With its largest subclusters, the statement that its quote shows, and the largest others."""
    lines = [_divided(subclusters)] if subclusters else []
    common = [each for each in finding.statements if each.is_common]
    if not common:
        others = ", ".join([each for each in concepts if each not in finding.name][:CONCEPTS])
        if others and not lines:
            lines.append(element("p", "They mention ", element("bdi", others), class_="said"))
        return _item(finding, *lines, _quote(finding))
    shown = next(each for each in common if finding.quote in each.quotes)
    chosen = [shown, *(each for each in common if each is not shown)][: STATEMENTS - len(lines)]
    for each in sorted(chosen, key=common.index):
        lines += [_said(each, finding.size), *[_quote(finding)] * (each is shown)]
    return _item(finding, *lines)


def _divided(subclusters: Sequence[Cluster]) -> Html:
    parts = ([", ", named(each.name), f" ({each.size:,})"] for each in subclusters[:SUBCLUSTERS])
    rest = len(subclusters[SUBCLUSTERS:])
    listed = list(chain(*parts))[1:]
    return element("p", "Within it: ", *listed, f" and {rest:,} more" * bool(rest), class_="said")


def _said(statement: QuotedStatement, size: int) -> Html:
    verb = " ask " if statement.text.endswith("?") else " say "
    same = reposts(statement.size, statement.verbatim)
    return element(
        "p",
        element("b", f"{statement.size:,}"),
        f" of a sample of {statement.read:,}" if statement.read < size else None,
        verb if statement.entailed else " are on the subject of ",
        named(statement.text),
        same and f", {same}",
        class_="said",
    )
