// The bar at the top of every page.
import { fill, h } from "../shared/dom.js";
import { go, page } from "./api.js";
import { button, icon, item, menu, otherColumns, singleClick } from "./controls.js";
import { downloads } from "./downloads.js";
import { step } from "./edits.js";
import { detailSwitch, filterButton, filterLine } from "./filter.js";
import { choose } from "./sending.js";

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

function switchTheme() {
  const dark =
    (localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) ===
    "dark";
  document.documentElement.dataset.theme = localStorage.theme = dark ? "light" : "dark";
}

const brand = (href) =>
  h(
    "a.brand",
    { href, "aria-label": "Purport: all collections" },
    h("img", { src: "static/icon.svg", alt: "" }),
    h("span", "Purport"),
  );
const themeButton = () =>
  button("Light or dark", "theme", switchTheme, { class: "quiet symbol", title: "Light or dark" });

function searchBox(name, q) {
  const input = h("input", {
    type: "search",
    name: "q",
    value: q,
    maxlength: 2000,
    placeholder: "Search, or ask who:bank did:close",
    "aria-label": "Search",
    autocomplete: "off",
  });
  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim()) go(page.search(name, { q: input.value.trim() }));
  }
  return h(
    "form.search",
    { role: "search", onsubmit },
    icon("search"),
    input,
    h("kbd", { "aria-hidden": "true" }, "/"),
  );
}

function stepButton(collection, label, edit) {
  const kind = label.toLowerCase();
  const action = singleClick(() => step(collection, kind, edit.number));
  return button(label, kind, action, {
    disabled: !edit,
    title: edit ? `${label}: ${edit.summary}` : `Nothing to ${kind}`,
  });
}

const TABS = [
  ["", "Overview"],
  ["findings", "Findings"],
  ["statements", "Who did what"],
  ["trends", "Over time"],
  ["groups", "By group"],
  ["duplicates", "Duplicates"],
  ["documents", "Documents"],
];
const BY_COLUMN = ["trends", "groups"];

/** The links to a collection's views, its level and its filter. */
export function tabs(collection, current) {
  const tab = ([path, label]) =>
    h(
      "a",
      { href: page.inside(collection.name, path), "aria-current": path === current && "page" },
      label,
    );
  const offered = TABS.filter(
    ([path]) => otherColumns(collection).length || !BY_COLUMN.includes(path),
  );
  const tools = h("div.actions", detailSwitch(collection), filterButton(collection));
  return [
    h("div.tabs", h("nav", { "aria-label": "Views" }, offered.map(tab)), tools),
    filterLine(collection),
  ];
}

export function showBar(collection, q) {
  const bar = document.getElementById("bar");
  if (!collection)
    return fill(
      bar,
      brand(page.home()),
      h("div.actions", h("a.button.quiet", { href: "docs" }, "API"), themeButton()),
    );
  const { name, history, undone } = collection;
  return fill(
    bar,
    brand(page.home()),
    h("a.title", { href: page.collection(name), dir: "auto" }, name),
    searchBox(name, q),
    h(
      "div.actions",
      stepButton(collection, "Undo", history.at(-1)),
      stepButton(collection, "Redo", undone.at(-1)),
      menu(
        "Add",
        "add",
        item("Files", "Such as next month's rows", () => choose(name)),
        item("A folder", null, () => choose(name, true)),
        item("Files to code", "By a code book. Nothing is added here", () =>
          choose(null, false, { task: "code" }),
        ),
      ),
      downloads(collection),
      themeButton(),
    ),
  );
}
