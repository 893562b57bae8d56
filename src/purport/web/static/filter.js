// The filter by date and by any column. It is in the address, and goes from page to page.
import { counted, fill, h, number } from "../shared/dom.js";
import { listing } from "../shared/lists.js";
import { columnsOf, get, go, here, inside, page } from "./api.js";
import { ask, button, choices, field, later, otherColumns, select } from "./controls.js";

const MOST_VALUES = 10_000;
const EMPTY = "(empty)";
const current = () => JSON.parse(here().values.filter ?? "{}");

function written({ where = {}, date, since, until }) {
  const kept = Object.entries(where).filter(([, values]) => values.length);
  const filter = {
    ...(kept.length && { where: Object.fromEntries(kept) }),
    ...((since || until) && { date, since: since || undefined, until: until || undefined }),
  };
  return Object.keys(filter).length ? JSON.stringify(filter) : null;
}

/** The filter with one column held to one value, for an address. */
export function narrowed(column, value, filter = current()) {
  return written({ ...filter, where: { ...filter.where, [column]: [value] } });
}

const apply = (filter) => go(page.same({ filter: written(filter), page: null, group: null }));

async function choose(collection) {
  const { dates, groups } = await columnsOf(collection);
  const filter = current();
  const where = new Map(Object.entries(filter.where ?? {}).map(([k, v]) => [k, new Set(v)]));
  const [columns, values] = [otherColumns(collection), h("div")];
  const first = [...where.keys(), ...groups, ""][0];
  const show = (column) => fill(values, column && later(valuesOf(column)));

  async function valuesOf(column) {
    const found = await get(inside(collection.name, "/breakdown"), { column, n: MOST_VALUES });
    if (!where.has(column)) where.set(column, new Set());
    const all = found.values.map(({ value, documents }) => ({
      value,
      name: value || EMPTY,
      size: documents,
    }));
    return listing(all, (shown) => choices(shown, where.get(column)));
  }

  const day = (label, name) =>
    field(label, h("input", { type: "date", max: "9999-12-31", name, value: filter[name] }));
  const onchange = ({ target }) => show(target.value);
  const body = [
    dates.length > 1 && field("Date", select(dates, filter.date, { name: "date" })),
    dates.length > 0 && h("div.pair", day("From", "since"), day("To", "until")),
    field("Column", select([["", "Choose a column"], ...columns], first, { onchange })),
    show(first),
  ];
  ask("Show only some documents", body, "Apply", (form) =>
    apply({
      where: Object.fromEntries([...where].map(([column, own]) => [column, [...own]])),
      date: form.get("date") ?? dates[0],
      since: form.get("since"),
      until: form.get("until"),
    }),
  );
}

export const filterButton = (collection) =>
  otherColumns(collection).length > 0 && button("Filter", "filter", () => choose(collection));

/** The filter's terms, each with a button that drops it. */
export function filterLine(collection, applies) {
  if (!collection.filter) return null;
  const filter = current();
  const { where = {}, date = "Date", since, until } = filter;
  const term = (text, rest) =>
    button(text, "close", () => apply({ ...filter, ...rest }), {
      class: "chip",
      dir: "auto",
      "aria-label": `Drop the filter ${text}`,
    });
  const span = [since && `from ${since}`, until && `to ${until}`].filter(Boolean).join(" ");
  const count = `${number(collection.shown.with_text)} of ${counted(collection.with_text, "document")}`;
  return h(
    "div.filters",
    Object.entries(where).map(([column, values]) =>
      term(
        `${column}: ${[values]
          .flat()
          .map((value) => value || EMPTY)
          .join(", ")}`,
        {
          where: { ...where, [column]: [] },
        },
      ),
    ),
    span && term(`${date}: ${span}`, { since: null, until: null }),
    h("span.hint", applies ? count : "This page compares all the documents, whatever the filter."),
  );
}
