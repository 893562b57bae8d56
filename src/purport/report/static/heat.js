// A heat map of clusters, statements or tones by a column. It takes chart_data.py's `HeatMap`.
import { counted, h, number, percent } from "./dom.js";
import { inCounts, listing, MEASURE, stepped } from "./lists.js";

// Added to a cell's count and to the count expected, so that a handful of documents stays pale.
const SMOOTHING = 8;
// The deepest shade, as a percentage that leaves its text readable, is for this lift or more.
const [DEEPEST, FULL_LIFT] = [62, 3];

/** `link(row)` gives a name's address, and `cellLink(row, value)` a cell's. */
export function heatMap(table, options = {}) {
  const { link = () => null, cellLink = () => null, state = {}, first } = options;
  const { column, values, totals, documents, rows } = table;
  const labels = values.map((value) => value || "(empty)");
  const linked = (href, text) => (href ? h("a", { href }, text) : text);
  const measured = (count, total) => (inCounts(state) ? number(count) : percent(count, total));

  function cell(row, at) {
    const [count, total, marked] = [row.counts[at], totals[at], row.marked[at]];
    const lift = Math.log((count + SMOOTHING) / ((row.size * total) / documents + SMOOTHING));
    const kinds = [lift > 0 ? "over" : "under", marked && "marked", !count && "none"];
    return h(
      ["td", ...kinds.filter(Boolean)].join("."),
      {
        title: `${row.name}: ${number(count)} of ${number(total)} where ${column} is ${labels[at]}`,
        "--depth": `${Math.round(DEEPEST * Math.min(Math.abs(lift) / Math.log(FULL_LIFT), 1))}%`,
      },
      linked(count && cellLink(row, values[at]), `${marked ? "▲ " : ""}${measured(count, total)}`),
    );
  }
  const line = (row) =>
    h(
      "tr",
      h("th", { scope: "row", dir: "auto" }, linked(link(row), row.name)),
      values.map((_, at) => cell(row, at)),
      h("td.whole", measured(row.size, documents)),
    );
  const head = (label, total) =>
    h("th", { scope: "col", dir: "auto" }, label, h("small", number(total)));
  const last = (button) => h("tr.more", h("th", button));
  const rest = totals.reduce((left, total) => left - total, documents);
  const draw = (shown) => [
    h(
      "div.heat",
      { tabindex: 0, role: "group", "aria-label": `By ${column}` },
      h(
        "table",
        h(
          "thead",
          h(
            "tr",
            h("th", { dir: "auto" }, column, h("small", "documents")),
            labels.map((label, at) => head(label, totals[at])),
            head("All", documents),
          ),
        ),
        stepped(h("tbody"), shown, line, { state, first, last }),
      ),
    ),
    h(
      "p.legend",
      h("span", inCounts(state) ? "Documents." : "Share of each column's documents."),
      h("span", h("span.key.shade.over"), " Commoner than in all."),
      h("span", h("span.key.shade.under"), " Rarer."),
      h("span", "▲ More than chance explains."),
      rest > 0 && h("span", `Not shown: ${counted(rest, "document")} with other values.`),
    ),
  ];
  const differs = (row) => row.marked.includes(true);
  const sorts = { "Differences first": (a, b) => differs(b) - differs(a), "Largest first": null };
  return listing(rows, draw, { state, sorts, choices: MEASURE });
}
