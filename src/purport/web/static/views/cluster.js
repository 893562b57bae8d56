// One node of the tree: its statements, documents and concepts, over time and by any column.
import { breakdownChart, conceptChart, sizeChart } from "../../shared/charts.js";
import { counted, dot, fill, h, percent } from "../../shared/dom.js";
import { direction, timeChart } from "../../shared/time.js";
import { columnsOf, page } from "../api.js";
import {
  button,
  card,
  heading,
  later,
  otherColumns,
  select,
  sentence,
  trail,
} from "../controls.js";
import { listDownload } from "../downloads.js";
import { merge, rename, split } from "../edits.js";
import { narrowed, withValue } from "../filter.js";
import { stateOf } from "../memory.js";
import { read } from "../progress.js";
import { documentList } from "./documents.js";
import { mapOf } from "./overview.js";
import { statementList } from "./statements.js";

const [STATEMENTS, MOST_VALUES] = [5, 10_000];

function gone(error) {
  const message = "There is no such cluster now. It may have been merged, or an edit undone.";
  throw error.status === 400 ? Object.assign(new Error(message), { status: 404 }) : error;
}

export async function clusterView(collection, values, given) {
  const { name, filter, shown } = collection;
  const path = `/clusters/${Number(given)}`;
  // An edit is of the whole node, whatever the filter.
  const node = await read(collection, path, { filter: null }).catch(gone);
  const [{ size, frequencies }, documents] = await Promise.all([
    filter ? read(collection, path) : node,
    documentList(collection, values, node),
  ]);
  const whole = filter
    ? "those that pass the filter"
    : collection.with_text < collection.documents
      ? "all with text"
      : "all";
  // The nodes of this level that hold its documents.
  const own = [node.id, ...node.above.map((each) => each.id)];
  const themes = collection.themes.filter((each) => each.parent === node.id).map(({ id }) => id);
  const lit = collection.clusters.filter(
    ({ id, parent }) => own.includes(id) || [node.id, ...themes].includes(parent),
  );
  return h(
    "div.stack",
    trail(collection, ...node.above),
    heading(
      [dot(node.id), node.name],
      `${counted(size, "document")}, ${percent(size, shown.with_text)} of ${whole}`,
      button("Rename", "rename", () => rename(collection, node)),
      button("Merge", "merge", () => merge(collection, node), {
        disabled: collection.clusters.length < 2,
      }),
      button("Split", "split", () => split(collection, node), {
        disabled: node.size < (collection.unit === "document" ? 2 : 1),
      }),
    ),
    h(
      "div.columns",
      h(
        "div.stack",
        !(values.page > 1) &&
          card(
            ["What they say", h("span.hint", "Choose one to read its quotes")],
            statementList(
              collection,
              { cluster: node.id },
              {
                first: STATEMENTS,
                none: "No statement was found that two of these documents make.",
              },
            ),
          ),
        documents,
      ),
      h(
        "div.stack",
        node.detail !== "fine" && later(children(collection, node, size)),
        later(overTime(collection, node)),
        card(
          "Concepts",
          conceptChart(frequencies, node, (q) => page.search(name, { q, cluster: node.id })),
        ),
        later(breakdown(collection, node)),
        h(
          "section.card.small",
          h("h2", "On the map"),
          later(
            mapOf(
              collection,
              lit.map((each) => each.id),
            ),
          ),
        ),
      ),
    ),
  );
}

async function children(collection, node, size) {
  const clusters = await read(collection, `/clusters/${node.id}/children`);
  if (!clusters.length) return null;
  return card(
    node.detail === "broad" ? "Clusters" : "Subclusters",
    sizeChart({ with_text: size, clusters }, (id) => page.cluster(collection.name, id)),
  );
}

async function overTime(collection, node) {
  const [date] = (await columnsOf(collection)).dates;
  if (!date || !collection.shown.with_text) return null;
  const found = await read(collection, "/trends", { date, cluster: node.id });
  const [series] = found.series;
  return card(
    [`Share of each ${found.per} `, direction(series.direction)],
    timeChart(found, series, { named: false }),
    series.direction && h("p.legend", h("span", sentence(series))),
  );
}

async function breakdown(collection, node) {
  const { name } = collection;
  const [columns, state] = [otherColumns(collection), stateOf("breakdown")];
  if (!columns.length) return null;
  state.column ??= (await columnsOf(collection)).groups[0] ?? "";
  const place = h("div");
  function show() {
    const { column } = state;
    if (!column) return fill(place, h("p.hint", "Count these documents by any other column."));
    const asked = { column, cluster: node.id };
    const by = (n) => read(collection, "/breakdown", { ...asked, n });
    const link = (value) =>
      page.cluster(name, node.id, { filter: narrowed(withValue(column, value)) });
    const options = { link, all: () => by(MOST_VALUES), state: stateOf(`by ${column}`) };
    const most = options.state.shown && MOST_VALUES;
    const chart = by(most).then((found) => breakdownChart(found, node.id, options));
    return fill(place, later(chart), h("p", listDownload(collection, "/breakdown", asked)));
  }
  const chooser = select([["", "Choose a column"], ...columns], state.column, {
    "aria-label": "Break down by",
    onchange: () => ((state.column = chooser.value), show()),
  });
  return h("section.card", h("div.heading", h("h2", "Break down by"), chooser), show());
}
