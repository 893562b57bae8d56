// The bar at the top of every page.
import { fill, h } from "../shared/dom.js";
import { about, download, go, inside, page } from "./api.js";
import { busy, button, complain, icon, singleClick } from "./controls.js";
import { step } from "./edits.js";
import { choose } from "./sending.js";

const TABLES = {
  xlsx: "Excel",
  csv: "CSV",
  tsv: "TSV",
  json: "JSON",
  jsonl: "JSON Lines",
  parquet: "Parquet",
};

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

function menu(label, symbol, ...items) {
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

const item = (label, hint, onclick) =>
  h("button.quiet", { type: "button", onclick }, label, hint && h("span.hint", hint));

function downloads(name, formats) {
  const saving = (path, file) => () =>
    busy(parts[0], () => download(inside(name, path), file)).catch(complain);
  const parts = menu(
    "Download",
    "download",
    item("Report", "One page to send on", saving("/report", `${name}.html`)),
    item("Collection", "For the commands and Python", saving("/file", `${name}.purport`)),
    h("h3", "Every row, with its cluster"),
    Object.keys(TABLES)
      .filter((format) => formats.includes(format))
      .map((format) =>
        item(TABLES[format], null, saving(`/table?format=${format}`, `${name}-clusters.${format}`)),
      ),
  );
  return parts;
}

function searchBox(name, q) {
  const input = h("input", {
    type: "search",
    name: "q",
    value: q,
    maxlength: 2000,
    placeholder: "Search by words or meaning",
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

export async function showBar(collection, q) {
  const bar = document.getElementById("bar");
  if (!collection)
    return fill(
      bar,
      brand(page.home()),
      h("div.actions", h("a.button.quiet", { href: "docs" }, "API"), themeButton()),
    );
  const { name, history, undone } = collection;
  const { formats } = await about();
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
      ),
      downloads(name, formats),
      themeButton(),
    ),
  );
}
