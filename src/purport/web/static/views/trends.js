// Clusters, statements or tones against a column: over time, and by group.
import { h } from "../../shared/dom.js";
import { heatMap } from "../../shared/heat.js";
import { stepped } from "../../shared/lists.js";
import { saveButtons } from "../../shared/pictures.js";
import { timeCharts } from "../../shared/time.js";
import { columnsOf, dayFirst, go, inside, page, refresh } from "../api.js";
import { field, heading, otherColumns, select, sentence } from "../controls.js";
import { narrowed } from "../filter.js";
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
const [SENTENCES, CHARTS] = [5, 24];

/** A choice that is kept in the address. */
export function choice(label, name, options, chosen) {
  const onchange = ({ target }) => go(page.same({ [name]: target.value }), true);
  return field(label, select(options, chosen, { onchange }));
}

/** A way to take back what the user said of the order of day and month. */
function orderChoice() {
  const onchange = ({ target }) => (dayFirst.set(target.value), refresh());
  const orders = [
    ["true", "Day first"],
    ["false", "Month first"],
    ["null", "Automatic"],
  ];
  return (
    dayFirst.get() !== null && field("Dates", select(orders, `${dayFirst.get()}`, { onchange }))
  );
}

const linkTo = (collection, { cluster }, values) =>
  cluster == null ? null : page.cluster(collection.name, cluster, values);

/** What passed the test of chance, as sentences that lead to their documents. */
function sentences(title, found, link, none) {
  const line = (each) =>
    h("li", h(link(each) ? "a" : "span", { href: link(each) }, sentence(each)));
  const options = { first: SENTENCES, state: stateOf("sentences") };
  return h(
    "section.card",
    h("h2", title),
    found.length ? stepped(h("ul.sentences"), found, line, options) : h("p.hint", none),
  );
}

const chartCard = (title, chart) =>
  h(
    "section.card",
    h(
      "div.heading",
      h("h2", title),
      saveButtons(title, () => chart),
    ),
    chart,
  );

export async function trendsView(collection, values) {
  const { dates } = await columnsOf(collection);
  const { date = dates[0], per, of } = values;
  if (!date)
    return h(
      "div.card.empty",
      heading(
        "There are no dates here",
        "With a column of dates in your file, this page shows what is rising and falling.",
      ),
    );
  const link = (series) => linkTo(collection, series);
  const draw = (found) =>
    h(
      "div.stack",
      sentences(
        "What changed",
        found.series.filter((each) => each.direction),
        link,
        "No share has risen or fallen by more than chance explains.",
      ),
      chartCard(
        `Each ${found.per}, by ${found.column}`,
        timeCharts(found, { link, state: stateOf("chart"), first: CHARTS }),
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
      orderChoice(),
    ),
    awaited(inside(collection.name, "/trends"), { date, per, of, day_first: dayFirst.get() }, draw),
  );
}

export async function groupsView(collection, values) {
  const { groups, dates } = await columnsOf(collection);
  const { by: column = groups[0] ?? dates[0], of, n } = values;
  const asked = { column, of, day_first: dayFirst.get() };
  const cellLink = (row, value) => linkTo(collection, row, { filter: narrowed(column, value) });
  const options = {
    link: (row) => linkTo(collection, row),
    cellLink,
    state: stateOf("chart"),
    first: 2 * CHARTS,
  };
  const differences = (found) =>
    sentences(
      "What differs",
      found,
      (each) => cellLink(each, each.value),
      "No group differs from the rest by more than chance explains.",
    );
  const draw = (table) =>
    h(
      "div.stack",
      awaited(inside(collection.name, "/differences"), asked, differences),
      chartCard(`By ${table.column}`, heatMap(table, options)),
    );
  const columns = [...(column ? [] : [["", "Choose a column"]]), ...otherColumns(collection)];
  return h(
    "div.stack",
    heading(
      "By group",
      "What is special about each value of a column",
      choice("Count", "of", KINDS, of),
      choice("Column", "by", columns, column),
      choice("Values", "n", VALUES, n),
    ),
    column
      ? awaited(inside(collection.name, "/crosstab"), { ...asked, n }, draw)
      : h("p.notice", "No column seems to have values that repeat, as a product or a region has."),
  );
}
