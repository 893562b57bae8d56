// One cluster or theme: its documents, its concepts, and a breakdown by any column.
import { breakdownChart, conceptChart, sizeChart } from "../../shared/charts.js";
import { counted, dot, fill, h, number, percent } from "../../shared/dom.js";
import { get, go, inside, page } from "../api.js";
import { button, card, clusterLink, heading, later, nodeOf, select, trail } from "../controls.js";
import { merge, move, rename, split } from "../edits.js";
import { mapOf } from "./overview.js";

const PAGE = 20;
// The first breakdown shown is by the first column, among this many, whose values repeat.
const COLUMNS_TRIED = 5;
// The ticked documents of one cluster. They last from page to page, until the collection changes.
let selection = {};

export async function clusterView(collection, values, given) {
  const { name } = collection;
  const node = nodeOf(collection, Number(given));
  if (!node)
    throw Object.assign(
      new Error("There is no such cluster now. It may have been merged, or an edit undone."),
      { status: 404 },
    );
  const pages = Math.max(Math.ceil(node.size / PAGE), 1);
  const current = Math.min(Math.max(parseInt(values.page) || 1, 1), pages);
  const [detail, listed] = await Promise.all([
    get(inside(name, `/clusters/${node.id}`)),
    get(inside(name, "/documents"), { cluster: node.id, start: (current - 1) * PAGE, n: PAGE }),
  ]);
  const parts = collection.clusters.filter((each) => each.parent === node.id);
  const isTheme = collection.themes.includes(node);
  const address = (more) => page.cluster(name, node.id, { ...values, ...more });
  const turn = (label, to) =>
    button(label, null, () => go(address({ page: to })), { disabled: to < 1 || to > pages });
  return h(
    "div.stack",
    trail(collection, nodeOf(collection, node.parent)),
    heading(
      [!isTheme && dot(node.id), node.name],
      `${counted(node.size, "document")}, ${percent(node.size, collection.with_text)} of all${collection.with_text < collection.documents ? " with text" : ""}`,
      button("Rename", "rename", () => rename(collection, node)),
      !isTheme &&
        button("Merge", "merge", () => merge(collection, node), {
          disabled: collection.clusters.length < 2,
        }),
      !isTheme &&
        button("Split", "split", () => split(collection, node), { disabled: node.size < 2 }),
    ),
    h(
      "div.columns",
      documentList(
        collection,
        node,
        listed.documents,
        pages > 1 &&
          h(
            "nav.pager",
            { "aria-label": "Pages" },
            turn("Previous", current - 1),
            h("span.hint", `Page ${number(current)} of ${number(pages)}`),
            turn("Next", current + 1),
          ),
      ),
      h(
        "div.stack",
        isTheme &&
          card(
            "Clusters",
            sizeChart({ with_text: node.size, clusters: parts }, (id) => page.cluster(name, id)),
          ),
        card(
          "Concepts",
          conceptChart(detail.frequencies, node, (q) => page.search(name, { q, cluster: node.id })),
        ),
        breakdown(collection, node, values, address),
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

function documentList(collection, node, documents, pager) {
  const key = JSON.stringify([collection.name, collection.revision, node.id]);
  if (selection.key !== key) selection = { key, ids: new Set() };
  const { ids } = selection;
  const count = h("span.hint");
  const mover = button("Move", "move", () => move(collection, [...ids], node), {
    title: "Move the ticked documents to another cluster",
  });
  const clear = button("Untick all", null, () => (ids.clear(), update()), { class: "quiet" });
  function update() {
    for (const box of list.querySelectorAll("input")) box.checked = ids.has(box.value);
    fill(count, ids.size > 0 && `${number(ids.size)} ticked`);
    clear.hidden = !ids.size;
    mover.disabled = !ids.size || collection.clusters.length < 2;
  }
  const list = h(
    "ul.rows",
    { onchange: ({ target }) => (ids[target.checked ? "add" : "delete"](target.value), update()) },
    documents.map(({ id, excerpt, score, cluster, moved }) =>
      h(
        "li.row",
        h("input", { type: "checkbox", value: id, "aria-label": `Select document ${id}` }),
        h(
          "div",
          h("a.text", { href: page.document(collection.name, id), dir: "auto" }, excerpt),
          h(
            "p.facts",
            cluster !== node.id && clusterLink(collection, cluster),
            h("span", `Id ${id}`),
            moved
              ? h("span", "Moved here by you")
              : h(
                  "span",
                  { title: "How well it fits its cluster, from 0 to 1" },
                  `Fit ${score.toFixed(2)}`,
                ),
          ),
        ),
      ),
    ),
  );
  update();
  return h(
    "section.card",
    h(
      "div.heading.sticky",
      h("h2", "Documents", h("span.hint", "The most typical first")),
      h("div.actions", count, clear, mover),
    ),
    documents.length ? list : h("p.hint", "All of its documents have been moved or removed."),
    pager,
  );
}

function breakdown(collection, node, values, address) {
  const columns = collection.columns.filter((name) => !collection.text_columns.includes(name));
  if (!columns.length) return null;
  const by = (column) => get(inside(collection.name, "/breakdown"), { column, cluster: node.id });
  const chooser = select([["", "Choose a column"], ...columns], values.by, {
    "aria-label": "Break down by",
    onchange,
  });
  const chart = (found) =>
    found
      ? breakdownChart(found, node.id)
      : h("p.hint", "Count these documents by their value in any other column.");
  const place = h("div", later(first().then(chart)));

  async function first() {
    if (columns.includes(values.by)) return by(values.by);
    for (const column of columns.slice(0, COLUMNS_TRIED)) {
      const found = await by(column);
      if (found.other_values || found.values.length === node.size) continue;
      chooser.value = column;
      return found;
    }
    return null;
  }

  function onchange() {
    values.by = chooser.value;
    history.replaceState(history.state, "", address());
    fill(place, chooser.value ? later(by(chooser.value).then(chart)) : chart(null));
  }

  return h("section.card", h("div.heading", h("h2", "Break down by"), chooser), place);
}
