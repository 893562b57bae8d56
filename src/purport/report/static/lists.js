// Long lists: filtered and sorted by name, shown in steps, and restored as they were left.
//
// A chart's `state` is a plain object. The chart starts from it, writes each change into it, and
// then sends a "statechange" event, which bubbles.
import { fill, h, number } from "./dom.js";

const STEP = 200;
// A list of up to this many is read at a glance.
const FEW = 12;
const BY_NAME = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const folded = (text) => text.normalize("NFKD").replace(/\p{Mn}/gu, "").toLowerCase();

export function remember(node, state, change) {
  Object.assign(state, change);
  node.dispatchEvent(new Event("statechange", { bubbles: true }));
}

/** Fill `list` with the `first` items, and a button for more. `last` makes the button's place. */
export function stepped(list, items, draw, { state = {}, first = STEP, last } = {}) {
  let shown = 0;
  const onclick = () => (extend(STEP), remember(list, state, { shown }));
  const button = h("button.quiet", { type: "button", onclick });
  const more = last ? last(button) : h("li.more", button);
  function extend(count) {
    more.remove();
    list.append(...items.slice(shown, (shown += count)).map(draw));
    button.textContent = `Show ${number(Math.min(items.length - shown, STEP))} more`;
    button.parentNode.dataset.rest = `And ${number(items.length - shown)} more.`;
    if (shown < items.length) list.append(more);
  }
  extend(state.shown ?? first);
  return list;
}

/**
 * What `draw(items, order)` makes of the items that pass the filter, under the tools for that.
 * Each item has a `name`. `sorts` maps a label to a comparison, or to null for the order given.
 * `choices` maps another key of the state to its `{label, options}`.
 */
export function listing(items, draw, options = {}) {
  const { state = {}, sorts = { "Largest first": null }, choices = {} } = options;
  const { words = (item) => item.name } = options;
  const orders = { ...sorts, "By name": (a, b) => BY_NAME.compare(a.name, b.name) };
  const long = items.length > FEW;
  const change = (key) => (event) => {
    remember(root, state, { [key]: event.target.value });
    fill(body, drawn());
  };
  const menu = ([key, { label, options }]) =>
    h(
      "select",
      { "aria-label": label, onchange: change(key) },
      options.map((each) => h("option", { selected: each === state[key] }, each)),
    );
  function drawn() {
    const wanted = long ? folded(state.filter ?? "").split(/\s+/) : [];
    const kept = items.filter((item) => wanted.every((word) => folded(words(item)).includes(word)));
    const order = orders[state.sort ?? Object.keys(orders)[0]];
    if (items.length && !kept.length) return h("p.hint", "No name has those words.");
    return draw(order ? kept.sort(order) : kept, order);
  }
  const label = "Filter by name";
  const box = { type: "search", placeholder: label, "aria-label": label, value: state.filter };
  const tools = [
    long && h("input", { ...box, oninput: change("filter") }),
    long && menu(["sort", { label: "Order", options: Object.keys(orders) }]),
    ...Object.entries(choices).map(menu),
  ].filter(Boolean);
  const body = h("div.listing", drawn());
  const root = h("div.listing", tools.length > 0 && h("div.tools", tools), body);
  return root;
}

/** The choice of shares or counts, for `choices`. */
export const MEASURE = { measure: { label: "Measure", options: ["Shares", "Counts"] } };
export const inCounts = (state) => state.measure === "Counts";
