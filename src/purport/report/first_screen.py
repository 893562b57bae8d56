"""The report's first screen: the chief findings as sentences, each with a quote."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from purport.errors import counted
from purport.report.chart_data import Tree, excerpt
from purport.report.elements import Html, element, figure
from purport.report.findings import Finding, Findings
from purport.trends.groups import percent

# What fits one screen: findings in a column, statements in a subject, and a quote's characters.
SHOWN = 4
STATEMENTS = 2
QUOTE_CHARACTERS = 130
CONCEPTS = 4
THEMES = 3
# The palette in base.css.
COLOURS = 10


def findings(found: Findings, tree: Tree) -> Iterator[Html]:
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
        items = list(map(_item, _in_turn(map(_one_for_each_cluster, by_column.values()))))
        columns.append(_column("What differs by group", items, count, "difference", "by-group"))
    if count := len(found.subjects):
        concepts = {each.id: each.concepts for each in tree.clusters}
        largest = found.subjects[: SHOWN if columns else 2 * SHOWN]
        items = [_subject(each, concepts[each.cluster]) for each in largest]
        columns.insert(0, _column("The largest subjects", items, count, "subject", "clusters"))
    yield element("div", *columns, class_="findings")
    alike = " or ".join(name for name, own in by_column.items() if not own)
    steady = found.over_time and not changes
    if absent := ["rose or fell"] * bool(steady) + [f"differs by {alike}"] * bool(alike):
        text = " ".join(f"No subject {each} more than chance explains." for each in absent)
        yield element("p", text, class_="notice")


def themes(tree: Tree) -> Iterator[str]:
    """A sentence on the largest themes, in parts, if there are any."""
    largest = tree.themes[:THEMES]
    for at, theme in enumerate(largest):
        opening = "The largest themes are " if largest[1:] else "The one theme is "
        yield opening if not at else " and " if theme is largest[-1] else ", "
        yield element("bdi", f"“{theme.name}”")
        yield f" ({percent(theme.size / tree.with_text)}){'.' * (theme is largest[-1])}"


def sentence(finding: Finding) -> Html:
    """Its summary, in which the cluster's name leads to its detail."""
    before, name, after = finding.summary.partition(f"“{finding.name}”")
    link = element("a", name, href=f"#cluster-{finding.cluster}", dir="auto")
    return element("p", before, link, after)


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


def _item(finding: Finding, before: Html | None = None, *after: Html) -> Html:
    """Its sentence, and its quote between any evidence."""
    quote = quoted(excerpt(finding.quote.text, QUOTE_CHARACTERS))
    kinds = f"finding {finding.kind} {colour(finding.cluster)}"
    return element("li", sentence(finding), before, quote, *after, class_=kinds)


def _change(finding: Finding) -> Html:
    size = element("span", f"{counted(finding.size, 'document')} in all", class_="hint")
    return _item(finding, element("div", figure("spark", finding.cluster), size, class_="spark"))


def _subject(finding: Finding, concepts: list[str]) -> Html:
    lines = [
        element(
            "p",
            element("b", f"{each.size:,}"),
            f" of a sample of {each.read:,}" if each.read < finding.size else None,
            " ask " if each.text.endswith(("?", "؟", "\uff1f")) else " say ",
            element("bdi", f"“{each.text}”"),
            class_="said",
        )
        for each in finding.statements[:STATEMENTS]
        if each.is_common
    ]
    others = [each for each in concepts if each not in finding.name][:CONCEPTS]
    if others and not lines:
        lines = [element("p", "They mention ", element("bdi", ", ".join(others)), class_="said")]
    return _item(finding, *lines)
