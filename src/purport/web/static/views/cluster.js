// One cluster or theme: its statements, documents and concepts, over time and by any column.
import { breakdownChart, conceptChart, sizeChart } from "../../shared/charts.js";
import { counted, dot, fill, h, percent } from "../../shared/dom.js";
import { direction, timeChart } from "../../shared/time.js";
import { columnsOf, dayFirst, get, inside, page } from "../api.js";
import {
  button,
  card,
  clusterLink,
  heading,
  later,
  nodeOf,
  otherColumns,
  pageNumber,
  pager,
  select,
  sentence,
  trail,
} from "../controls.js";
import { merge, rename, split } from "../edits.js";
import { narrowed } from "../filter.js";
import { stateOf } from "../memory.js";
import { documentRow, tickedCard } from "../rows.js";
import { mapOf } from "./overview.js";
import { statementList } from "./statements.js";

const [PAGE, STATEMENTS, MOST_VALUES] = [20, 5, 10_000];

export async function clusterView(collection, values, given) {
  const { name, filter, shown } = collection;
  const node = nodeOf(collection, Number(given));
  if (!node)
    throw Object.assign(
      new Error("There is no such cluster now. It may have been merged, or an edit undone."),
      { status: 404 },
    );
  const { size } = nodeOf(shown, node.id);
  const cut = collection.unit !== "document";
  const kind = cut ? "passages" : "documents";
  const list = (start, n) => get(inside(name, `/${kind}`), { cluster: node.id, filter, start, n });
  const total = cut ? (await list(0, 0)).total : size;
  const pages = Math.max(Math.ceil(total / PAGE), 1);
  const current = Math.min(pageNumber(values), pages);
  const [detail, listed] = await Promise.all([
    get(inside(name, `/clusters/${node.id}`)),
    list((current - 1) * PAGE, PAGE),
  ]);
  const parts = shown.clusters.filter((each) => each.parent === node.id);
  const isTheme = collection.themes.includes(node);
  const whole = filter
    ? "those that pass the filter"
    : collection.with_text < collection.documents
      ? "all with text"
      : "all";
  const unfiltered = filter && h("span.hint", "Without the filter");
  const row = ({ id, excerpt, score, cluster, moved, start, end }) =>
    documentRow(collection, id, excerpt, {
      place: start != null && { at: `${start}-${end}` },
      facts: [
        cluster !== node.id && clusterLink(collection, cluster),
        moved
          ? h("span", "Moved here by you")
          : h(
              "span",
              { title: "How well it fits its cluster, from 0 to 1" },
              `Fit ${score.toFixed(2)}`,
            ),
      ],
    });
  const title = [
    cut ? counted(total, "passage") : "Documents",
    h("span.hint", "The most typical first"),
  ];
  return h(
    "div.stack",
    trail(collection, nodeOf(collection, node.parent)),
    heading(
      [!isTheme && dot(node.id), node.name],
      `${counted(size, "document")}, ${percent(size, shown.with_text)} of ${whole}`,
      button("Rename", "rename", () => rename(collection, node)),
      !isTheme &&
        button("Merge", "merge", () => merge(collection, node), {
          disabled: collection.clusters.length < 2,
        }),
      !isTheme &&
        button("Split", "split", () => split(collection, node), {
          disabled: node.size < (cut ? 1 : 2),
        }),
    ),
    h(
      "div.columns",
      h(
        "div.stack",
        current === 1 &&
          card(
            ["What they say", h("span.hint", "Choose one to read its quotes")],
            statementList(
              collection,
              { cluster: node.id },
              { first: STATEMENTS, none: "No two of these documents say the same thing." },
            ),
          ),
        tickedCard(
          collection,
          { list: node.id, from: node, title, members: listed[kind], row },
          !size &&
            h("p.hint", filter ? "None passes the filter." : "All have been moved or removed."),
          pager(current, pages),
        ),
      ),
      h(
        "div.stack",
        isTheme &&
          card(
            "Clusters",
            sizeChart({ with_text: size, clusters: parts }, (id) => page.cluster(name, id)),
          ),
        later(overTime(collection, node, unfiltered)),
        card(
          ["Concepts", unfiltered],
          conceptChart(detail.frequencies, node, (q) => page.search(name, { q, cluster: node.id })),
        ),
        later(breakdown(collection, node)),
        h(
          "section.card.small",
          h("h2", "On the map"),
          later(
            mapOf(
              collection,
              (isTheme ? parts : [node]).map((each) => each.id),
            ),
          ),
        ),
      ),
    ),
  );
}

async function overTime(collection, node, note) {
  const [date] = (await columnsOf(collection)).dates;
  if (!date) return null;
  const asked = { date, cluster: node.id, day_first: dayFirst.get() };
  const found = await get(inside(collection.name, "/trends"), asked);
  const [series] = found.series;
  return card(
    [`Share of each ${found.per} `, direction(series.direction), note],
    timeChart(found, series, { named: false }),
    series.direction && h("p.legend", h("span", sentence(series))),
  );
}

async function breakdown(collection, node) {
  const { name, filter } = collection;
  const [columns, state] = [otherColumns(collection), stateOf("breakdown")];
  if (!columns.length) return null;
  state.column ??= (await columnsOf(collection)).groups[0] ?? "";
  const place = h("div");
  function show() {
    const { column } = state;
    if (!column) return fill(place, h("p.hint", "Count these documents by any other column."));
    const by = (n) => get(inside(name, "/breakdown"), { column, cluster: node.id, filter, n });
    const link = (value) => page.cluster(name, node.id, { filter: narrowed(column, value) });
    const options = { link, all: () => by(MOST_VALUES), state: stateOf(`by ${column}`) };
    const most = options.state.shown && MOST_VALUES;
    return fill(place, later(by(most).then((found) => breakdownChart(found, node.id, options))));
  }
  const chooser = select([["", "Choose a column"], ...columns], state.column, {
    "aria-label": "Break down by",
    onchange: () => ((state.column = chooser.value), show()),
  });
  return h("section.card", h("div.heading", h("h2", "Break down by"), chooser), show());
}
