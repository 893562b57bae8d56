// The filter and the level of detail. They are in the address, and go from page to page.
import { counted, fill, h, number } from "../shared/dom.js";
import { listing } from "../shared/lists.js";
import { columnsOf, get, go, here, inside, page } from "./api.js";
import { ask, button, choices, field, later, otherColumns, select } from "./controls.js";

const MOST_VALUES = 10_000;
const EMPTY = "(empty)";
export const TONES = [
  ["", "Any"],
  ["negative", "Negative"],
  ["neutral", "Neutral"],
  ["positive", "Positive"],
];
export const DETAILS = [
  ["broad", "Broad"],
  ["normal", "Normal"],
  ["fine", "Fine"],
];
/** Filters that must all hold. The dialog sets the first, and a link may add more. */
const current = () => [JSON.parse(here().values.filter ?? "{}")].flat();

function written(filters) {
  function tidy({ where = {}, date, since, until, tone, says }) {
    const kept = Object.entries(where).filter(([, values]) => [values].flat().length);
    return {
      ...(kept.length && { where: Object.fromEntries(kept) }),
      ...((since || until) && { date, since: since || undefined, until: until || undefined }),
      ...(tone && { tone }),
      ...(says?.trim() && { says: says.trim() }),
    };
  }
  const kept = filters.map(tidy).filter((each) => Object.keys(each).length);
  return kept.length ? JSON.stringify(kept[1] ? kept : kept[0]) : null;
}

/** For an address: those of this filter's documents that pass another too. */
export function narrowed(other) {
  const [first = {}, ...rest] = current();
  const { where = {}, ...more } = JSON.parse(written([other]) ?? "{}");
  const meets = (a, b = {}) => Object.keys(a).some((key) => Object.hasOwn(b, key));
  if (meets(where, first.where) || meets(more, first)) return written([first, ...rest, other]);
  return written([{ ...first, ...more, where: { ...first.where, ...where } }, ...rest]);
}

/** The filters for one value of a column, and for the periods in which a series is commoner. */
export const withValue = (column, value) => (column ? { where: { [column]: [value] } } : {});
export const during = ({ column }, { since, until }) => ({ date: column, since, until });

/** Whether the filter holds a column to one value, which leaves nothing to compare in it. */
export const isFiltered = (column) =>
  current().some(
    ({ where = {} }) => Object.hasOwn(where, column) && [where[column]].flat().length === 1,
  );

export const saysField = (value) =>
  field(
    "Says, in any words",
    h("input", {
      name: "says",
      value,
      placeholder: "such as my card was declined",
      maxlength: 200,
      autocomplete: "off",
    }),
  );

const apply = (filters) => go(page.same({ filter: written(filters), page: null, group: null }));

async function choose(collection) {
  const { dates, groups } = await columnsOf(collection);
  const [filter = {}, ...rest] = current();
  const chosen = Object.entries(filter.where ?? {});
  const where = new Map(chosen.map(([column, own]) => [column, new Set([own].flat())]));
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
    // A link may have set a longer period, such as 2025-Q2, which a box for days would drop.
    /^(\d{4}-\d\d-\d\d)?$/.test(filter[name] ?? "")
      ? field(label, h("input", { type: "date", max: "9999-12-31", name, value: filter[name] }))
      : field(label, h("input", { name, value: filter[name] }));
  const onchange = ({ target }) => show(target.value);
  const body = [
    dates.length > 1 && field("Date", select(dates, filter.date, { name: "date" })),
    dates.length > 0 && h("div.pair", day("From", "since"), day("To", "until")),
    field("Tone", select(TONES, filter.tone, { name: "tone" })),
    saysField(filter.says),
    columns.length > 0 &&
      field("Column", select([["", "Choose a column"], ...columns], first, { onchange })),
    show(first),
  ];
  ask("Show only some documents", body, "Apply", (form) => {
    const ticked = Object.fromEntries([...where].map(([column, own]) => [column, [...own]]));
    apply([{ date: dates[0], ...Object.fromEntries(form), where: ticked }, ...rest]);
  });
}

export const filterButton = (collection) => button("Filter", "filter", () => choose(collection));

/** The filter's terms, each with a button that drops it. */
export function filterLine(collection) {
  if (!collection.filter) return null;
  const filters = current();
  function terms(filter, at) {
    const { where = {}, date = "Date", since, until, tone, says } = filter;
    const term = (text, rest) =>
      button(text, "close", () => apply(filters.with(at, { ...filter, ...rest })), {
        class: "chip",
        dir: "auto",
        "aria-label": `Drop the filter ${text}`,
      });
    const listed = (values) => [values].flat().map((value) => value || EMPTY);
    const span = [since && `from ${since}`, until && `to ${until}`].filter(Boolean).join(" ");
    return [
      Object.entries(where).map(([column, values]) =>
        term(`${column}: ${listed(values).join(", ")}`, { where: { ...where, [column]: [] } }),
      ),
      span && term(`${date}: ${span}`, { since: null, until: null }),
      tone && term(`Tone: ${tone}`, { tone: null }),
      says && term(`Says: ${says}`, { says: null }),
    ];
  }
  const all = counted(collection.with_text, "document");
  return h(
    "div.filters",
    filters.map(terms),
    h("span.hint", `${number(collection.shown.with_text)} of ${all}`),
  );
}

/** Buttons that show another depth of the tree. They change nothing. */
export function detailSwitch(collection) {
  const level = ([detail, label]) =>
    button(label, null, () => go(page.same({ detail })), {
      "aria-pressed": `${(collection.detail ?? "normal") === detail}`,
    });
  return h("div.switch", { role: "group", "aria-label": "Detail" }, DETAILS.map(level));
}
