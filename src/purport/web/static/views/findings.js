// One screen of findings in plain sentences, each with a quote and a link to its evidence.
import { dot, h, number } from "../../shared/dom.js";
import { stepped } from "../../shared/lists.js";
import { timeChart } from "../../shared/time.js";
import { columnsOf, page } from "../api.js";
import { card, heading, sentence } from "../controls.js";
import { listDownload } from "../downloads.js";
import { during, isFiltered, narrowed, withValue } from "../filter.js";
import { stateOf } from "../memory.js";
import { awaited } from "../progress.js";
import { badges, wording } from "./statements.js";
import { choice } from "./trends.js";

const [FIRST, STATEMENTS] = [5, 3];

export async function findingsView(collection, values) {
  const { name } = collection;
  const { dates, groups } = await columnsOf(collection);
  const { date = dates[0], by = groups.find((each) => !isFiltered(each)) } = values;

  /** It leads to the documents that it counts: those of its cluster that pass `narrower`. */
  function line(finding, narrower, ...evidence) {
    const { cluster, quote } = finding;
    const at = `${quote.start}-${quote.end}`;
    return h(
      "li.finding",
      h(
        "a.strong",
        { href: page.cluster(name, cluster, { filter: narrowed(narrower) }) },
        dot(cluster),
        sentence(finding),
      ),
      evidence,
      h(
        "a.quote",
        { href: page.document(name, quote.id, { at }) },
        h("q", { dir: "auto" }, quote.text),
      ),
    );
  }
  // One that was counted in a sample has more documents than it says, and so leads nowhere.
  function said({ cluster, size: all }, statement) {
    const { text, size, read } = statement;
    const href = read === all && page.inside(name, "statements", { cluster, text });
    const words = h(href ? "a" : "span", { href, dir: "auto" }, wording(statement));
    return h("li", h("span.count", number(size)), words, badges(statement));
  }
  function subject(finding) {
    const largest = finding.statements.slice(0, STATEMENTS);
    return line(
      finding,
      {},
      h(
        "ul.told",
        largest.map((each) => said(finding, each)),
      ),
    );
  }
  const section = (title, findings, draw, none) =>
    card(
      title,
      findings.length
        ? stepped(h("ol"), findings, draw, { first: FIRST, state: stateOf(title) })
        : h("p.hint", none),
    );

  function draw({ subjects, changes, differences, notes, over_time }) {
    const series = ({ cluster }) => over_time.series.find((each) => each.cluster === cluster);
    const change = (finding) =>
      line(
        finding,
        during(over_time, series(finding)),
        timeChart(over_time, series(finding), { named: false }),
      );
    return h(
      "div.stack",
      h(
        "div.findings",
        section(
          "The largest subjects",
          subjects,
          subject,
          "There are no documents with a subject.",
        ),
        date &&
          section(
            "What changed",
            changes,
            change,
            "No share has risen or fallen by more than chance explains.",
          ),
        by &&
          section(
            `What differs by ${by}`,
            differences,
            (each) => line(each, withValue(each.column, each.value)),
            "No group differs from the rest by more than chance explains.",
          ),
      ),
      notes.map((note) => h("p.hint", note)),
    );
  }
  return h(
    "div.stack",
    heading(
      "Findings",
      "Each leads to its documents. To send them on, download the report.",
      dates.length > 1 && choice("Date", "date", dates, date),
      groups.length > 1 && choice("Compare by", "by", groups, by),
      listDownload(collection, "/findings", { date, by }),
    ),
    awaited(collection, "/findings", { date, by }, draw),
  );
}
