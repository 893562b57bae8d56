// Buttons, fields, dialogs, messages and lists that several pages use.
import { colour, dot, fill, h, number } from "../shared/dom.js";
import { stepped } from "../shared/lists.js";
import { go, here, inside, page, post, refresh } from "./api.js";

const ICONS = {
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 000 12h3",
  add: "M12 5v14M5 12h14",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5",
  rename: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  merge: "M5 4c0 7 7 6 7 11v5M19 4c0 7-7 6-7 11",
  split: "M12 4v5c0 5-7 4-7 11M12 9c0 5 7 4 7 11",
  move: "M4 12h16M14 6l6 6-6 6",
  theme: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 3v18M12 8l6-2M12 13l8-3M12 18l8-3",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  filter: "M4 5h16l-6 8v6l-4-2v-4z",
  close: "M6 6l12 12M18 6L6 18",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

/** A button that shows it is busy while its action runs, and reports a failure. */
export function button(label, symbol, action, attributes = {}) {
  const onclick = (event) => busy(node, () => action(event)).catch(complain);
  const node = h(
    "button",
    { type: "button", onclick, "aria-label": label, ...attributes },
    symbol && icon(symbol),
    h("span", label),
  );
  return node;
}

/** An action that the second click of a double click does not repeat, even on a new button. */
export const singleClick = (action) => (event) => event.detail < 2 && action();

export async function busy(node, action) {
  if (node.ariaBusy) return;
  node.ariaBusy = "true";
  try {
    await action();
  } finally {
    node.ariaBusy = null;
  }
}

export const field = (label, control, hint) =>
  h("div.field", h("label", h("span", label), control), hint && h("p.hint", hint));

export const tick = (label, attributes) =>
  h("label.tick", h("input", { type: "checkbox", ...attributes }), label);

/** Each choice is a string, or a value and its label. */
export function select(choices, chosen, attributes = {}) {
  const pairs = choices.map((each) => (Array.isArray(each) ? each : [each, each]));
  return h(
    "select",
    attributes,
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/** Boxes for items with a `value`, `name` and `size`. The set `chosen` follows them. */
export function choices(items, chosen, type = "checkbox") {
  function line({ value, name, size, id }) {
    function onchange({ target }) {
      if (type === "radio") chosen.clear();
      chosen[target.checked ? "add" : "delete"](value);
    }
    const label = [
      id != null && dot(id),
      h("span", { dir: "auto" }, name),
      h("span.hint", number(size)),
    ];
    return h("li", tick(label, { type, name: "choice", checked: chosen.has(value), onchange }));
  }
  return stepped(h("ul.choices"), items, line);
}

export const pageNumber = (values) => Math.max(parseInt(values.page) || 1, 1);

export function pager(current, pages) {
  const turn = (label, to) =>
    button(label, null, () => go(page.same({ page: to })), { disabled: to < 1 || to > pages });
  return (
    pages > 1 &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      turn("Previous", current - 1),
      h("span.hint", `Page ${number(current)} of ${number(pages)}`),
      turn("Next", current + 1),
    )
  );
}

/** The line that opens a statement or a code. Its bar is a `share` of the longest. */
export const sizedLine = (label, share, figures, { cluster, below } = {}) =>
  h(
    "summary",
    h("span.said", label),
    h("span.size", { "--colour": colour(cluster), "--width": `${100 * share}%` }, figures),
    below,
  );

export function menu(label, symbol, ...items) {
  const list = h(
    "div.menu",
    { popover: true, onclick: (event) => event.target.closest("button") && list.hidePopover() },
    items,
  );
  const opener = h(
    "button",
    { type: "button", "aria-label": label },
    icon(symbol),
    h("span", label),
  );
  opener.popoverTargetElement = list;
  list.addEventListener("beforetoggle", () => {
    const { bottom, right } = opener.getBoundingClientRect();
    Object.assign(list.style, {
      top: `${bottom + 6}px`,
      right: `${document.documentElement.clientWidth - right}px`,
    });
  });
  return [opener, list];
}

export const item = (label, hint, onclick) =>
  h("button.quiet", { type: "button", onclick }, label, hint && h("span.hint", hint));

export const card = (title, ...children) => h("section.card", h("h2", title), ...children);
export const problem = (message) => h("p.problem", { role: "alert" }, message);

/** The files that a preview or a job leaves out, and why. */
export const leftOut = ({ skipped, reasons }) =>
  h(
    "ul.reasons",
    reasons.map((reason) => h("li", { dir: "auto" }, reason)),
    skipped > reasons.length && h("li", `And ${number(skipped - reasons.length)} more.`),
  );

/** A placeholder that is replaced by what a promise gives, or by why it failed. */
export function later(promise) {
  const place = h("div.loading", { role: "status", "aria-label": "Loading" });
  promise.catch(trouble).then((node) => arrived(place, node));
  return place;
}

export function arrived(place, node) {
  place.replaceWith(node ?? "");
  dispatchEvent(new Event("loaded"));
}

/** Store what a column holds, or the order of its dates, for everyone who opens the collection. */
export async function setColumn(column, change) {
  const done = await post(inside(here().name, "/column"), { column, ...change }).finally(refresh);
  toast([`${done.summary}.`, ...done.notes].join(" "));
}

/** An error, with the choice that settles it if it is about the order of day and month. */
export function trouble({ message, option, column }) {
  if (option !== "day_first") return problem(message);
  const order = (label, value) =>
    button(label, null, async () => {
      await setColumn(column, { day_first: value });
      document.querySelector("dialog")?.close();
    });
  return h(
    "div.notice.stack",
    h("p", message),
    h("div.actions", order("Day first", true), order("Month first", false)),
  );
}

let fading;
export function toast(message, action, kind = "") {
  const place = document.getElementById("toast");
  const close = () => fill(place);
  fill(
    place,
    h(
      "div.toast",
      { "data-kind": kind },
      h("span", message),
      action,
      button("Dismiss", "close", close, { class: "symbol" }),
    ),
  );
  clearTimeout(fading);
  if (!kind) fading = setTimeout(close, 8000);
}

export const complain = (error) => toast(error.message, null, "problem");

/**
 * A dialog with a form. It stays open, and says why, if `submit(FormData, signal)` fails. With none
 * it only tells. Closing it aborts the signal, and the server then drops the change.
 */
export function ask(title, body, confirm, submit, kind = "primary") {
  const failure = h("div");
  const stop = new AbortController();
  const send = h(`button.${kind}`, confirm);
  async function onsubmit(event) {
    event.preventDefault();
    try {
      await busy(send, async () => {
        await submit?.(new FormData(event.target), stop.signal);
        dialog.close();
      });
    } catch (error) {
      if (dialog.open) fill(failure, trouble(error));
      else if (!stop.signal.aborted) complain(error);
      else refresh(); // which shows the truth if the change ended in that very moment
    }
  }
  // Enter in a list's filter must not confirm the change.
  const onkeydown = (event) =>
    event.key === "Enter" && event.target.type === "search" && event.preventDefault();
  const dialog = h(
    "dialog",
    { "aria-labelledby": "asking", onclose: () => (stop.abort(), dialog.remove()) },
    h(
      "form",
      { onsubmit, onkeydown },
      h("h2", { id: "asking" }, title),
      body,
      failure,
      h("div.actions", submit && button("Cancel", null, () => dialog.close()), send),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input")?.select();
}

export const nodeOf = (collection, id) =>
  [...collection.clusters, ...collection.themes].find((each) => each.id === id);

/** What a node of each depth is called. */
export const KINDS = { broad: "theme", normal: "cluster", fine: "subcluster" };

export const otherColumns = ({ columns, text_columns, id_column }) =>
  columns.filter((name) => !text_columns.includes(name) && name !== id_column);

export function clusterLink(collection, id) {
  const name = nodeOf(collection, id)?.name;
  return (
    name &&
    h(
      "a.tag",
      { href: page.cluster(collection.name, id) },
      dot(id),
      h("span", { dir: "auto" }, name),
    )
  );
}

/** A finding's summary, with its name and value isolated, since they may run right to left. */
export function sentence({ summary, name, value }) {
  const parts = [];
  for (const [before, own] of [
    ["“", name],
    [" is ", value],
  ]) {
    const at = own ? summary.indexOf(before + own) : -1;
    if (at < 0) continue;
    parts.push(summary.slice(0, at) + before, h("bdi", own));
    summary = summary.slice(at + before.length + own.length);
  }
  return [...parts, summary];
}

export function trail(collection, ...nodes) {
  const step = (href, name) => h("li", h("a", { href, dir: "auto" }, name));
  return h(
    "nav.trail",
    { "aria-label": "Breadcrumbs" },
    h(
      "ol",
      step(page.collection(collection.name), "Overview"),
      nodes.filter(Boolean).map((node) => step(page.cluster(collection.name, node.id), node.name)),
    ),
  );
}

export const heading = (title, lead, ...actions) =>
  h(
    "div.heading",
    h("div", h("h1", { tabindex: -1, dir: "auto" }, title), lead && h("p.lead", lead)),
    actions.length > 0 && h("div.actions", actions),
  );

/** From `start` to `end`: what `within` makes of each sorted span, and `between` of the rest. */
export function divided(spans, start, end, within, between) {
  const parts = [];
  spans.forEach(([from, to], at) => {
    if (to <= start || from >= end || start >= end) return;
    const first = Math.max(from, start);
    parts.push(between(start, first), within(first, (start = Math.min(to, end)), at));
  });
  return [...parts, between(start, end)];
}

/** Text with its spans marked. The server counts code points, as `Array.from` does. */
export function marked(letters, spans, start = 0, end = letters.length) {
  const piece = (from, to) => letters.slice(from, to).join("");
  return divided(spans, start, end, (from, to) => h("mark", piece(from, to)), piece);
}
