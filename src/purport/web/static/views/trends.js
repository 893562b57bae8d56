// Clusters, statements or tones against a column: over time, and by group.
import { h } from "../../shared/dom.js";
import { heatMap } from "../../shared/heat.js";
import { stepped } from "../../shared/lists.js";
import { saveButtons } from "../../shared/pictures.js";
import { timeCharts } from "../../shared/time.js";
import { columnsOf, go, page } from "../api.js";
import {
  complain,
  field,
  heading,
  otherColumns,
  select,
  sentence,
  setColumn,
} from "../controls.js";
import { listDownload } from "../downloads.js";
import { during, isFiltered, narrowed, withValue } from "../filter.js";
import { stateOf } from "../memory.js";
import { awaited } from "../progress.js";

const KINDS = [
  ["clusters", "Clusters"],
  ["statements", "Statements"],
  ["tone", "Tone"],
];
const PERIODS = [
  ["", "Automatic"],
  ["day", "Day"],
  ["week", "Week"],
  ["month", "Month"],
  ["quarter", "Quarter"],
  ["year", "Year"],
];
const VALUES = [
  ["", "Commonest"],
  ["200", "Up to 200"],
];
const ORDERS = [
  ["true", "Day first"],
  ["false", "Month first"],
];
const TYPES = [
  ["category", "Categories"],
  ["choices", "Several choices"],
  ["number", "Numbers"],
  ["date", "Dates"],
  ["id", "Ids"],
  ["text", "Text"],
];
const [SENTENCES, CHARTS] = [5, 24];

/** A choice that is kept in the address. */
export function choice(label, name, options, chosen) {
  const onchange = ({ target }) => go(page.same({ [name]: target.value }), true);
  return field(label, select(options, chosen, { onchange }));
}

/** A choice that is stored with a column. `change` makes the edit from the chosen value. */
function stored(label, options, chosen, column, change) {
  const onchange = ({ target }) => setColumn(column, change(target.value)).catch(complain);
  return field(label, select(options, `${chosen}`, { onchange }));
}

/** The page that lists just the documents of a cluster, statement or tone that pass `narrower`. */
function linkTo({ name }, of, { cluster, name: text }, narrower) {
  const filter = narrowed({ ...narrower, tone: of === "tone" && text });
  if (of === "tone") return page.inside(name, "documents", { filter });
  if (of === "statements") return page.inside(name, "statements", { cluster, text, filter });
  return page.cluster(name, cluster, { filter });
}

/** What passed the test of chance, as sentences that lead to their documents. */
function sentences(title, found, link, none, save) {
  const line = (each) => h("li", h("a", { href: link(each) }, sentence(each)));
  const options = { first: SENTENCES, state: stateOf("sentences") };
  return h(
    "section.card",
    h("div.heading", h("h2", title), found.length > 0 && save),
    found.length ? stepped(h("ul.sentences"), found, line, options) : h("p.hint", none),
  );
}

const chartCard = (title, chart, save) =>
  h(
    "section.card",
    h(
      "div.heading",
      h("h2", title),
      h(
        "div.actions",
        saveButtons(title, () => chart),
        save,
      ),
    ),
    chart,
  );

const present = (rows) => rows.filter((each) => each.size);

export async function trendsView(collection, values) {
  const { dates, types } = await columnsOf(collection);
  const { date = dates[0], per, of } = values;
  if (!date)
    return h(
      "div.card.empty",
      heading(
        "There are no dates here",
        "With a column of dates in your file, this page shows what is rising and falling.",
      ),
    );
  const [asked, order] = [{ date, per, of }, types[date]?.day_first];
  const link = (series) => linkTo(collection, of, series);
  const draw = (found) =>
    h(
      "div.stack",
      sentences(
        "What changed",
        found.series.filter((each) => each.direction),
        (each) => linkTo(collection, of, each, during(found, each)),
        "No share has risen or fallen by more than chance explains.",
      ),
      chartCard(
        `Each ${found.per}, by ${found.column}`,
        timeCharts(
          { ...found, series: present(found.series) },
          { link, state: stateOf("chart"), first: CHARTS },
        ),
        listDownload(collection, "/trends", asked),
      ),
    );
  return h(
    "div.stack",
    heading(
      "Over time",
      "What is rising, falling or new",
      choice("Count", "of", KINDS, of),
      dates.length > 1 && choice("Date", "date", dates, date),
      choice("Period", "per", PERIODS, per),
      order != null &&
        stored("Dates", ORDERS, order, date, (value) => ({ day_first: value === "true" })),
    ),
    awaited(collection, "/trends", asked, draw),
  );
}

export async function groupsView(collection, values) {
  const { groups, dates, types } = await columnsOf(collection);
  // With a filter and no column, its documents are compared with the rest.
  const { of, n, rest } = values;
  const usual = groups.find((each) => !isFiltered(each)) ?? dates[0];
  const column = rest && collection.filter ? undefined : (values.by ?? usual);
  const asked = { column, of };
  function draw(table) {
    const cellLink = (row, value) =>
      column || value === table.values[0]
        ? linkTo(collection, of, row, withValue(column, value))
        : null;
    const options = {
      link: (row) => linkTo(collection, of, row),
      cellLink,
      state: stateOf("chart"),
      first: 2 * CHARTS,
    };
    const differences = (found) =>
      sentences(
        "What differs",
        found,
        (each) => linkTo(collection, of, each, withValue(column, each.value)),
        "No group differs from the rest by more than chance explains.",
        listDownload(collection, "/differences", asked),
      );
    return h(
      "div.stack",
      awaited(collection, "/differences", asked, differences),
      chartCard(
        `By ${table.column}`,
        heatMap({ ...table, rows: present(table.rows) }, options),
        listDownload(collection, "/crosstab", asked),
      ),
    );
  }
  const unchosen = collection.filter ? "The filter against the rest" : !column && "Choose a column";
  const columns = [...(unchosen ? [["", unchosen]] : []), ...otherColumns(collection)];
  const onchange = ({ target }) =>
    go(page.same({ by: target.value, rest: target.value ? null : 1 }), true);
  return h(
    "div.stack",
    heading(
      "By group",
      "What is special about each value of a column",
      choice("Count", "of", KINDS, of),
      field("Column", select(columns, column ?? "", { onchange })),
      types[column] && stored("It holds", TYPES, types[column].kind, column, (type) => ({ type })),
      choice("Values", "n", VALUES, n),
    ),
    column || collection.filter
      ? awaited(collection, "/crosstab", { ...asked, n }, draw)
      : h("p.notice", "No column seems to have values that repeat, as a product or a region has."),
  );
}
