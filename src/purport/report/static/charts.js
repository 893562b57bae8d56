// The bar charts and the tree, for the app, the report and notebooks. They are plain HTML,
// not a charting library's, so that names stay text that can be linked, found and read aloud.
import { colour, counted, dot, h, number, percent } from "./dom.js";

// A longer list comes in steps of this many rows.
const STEP = 200;

function stepped(list, items, draw) {
  let shown = 0;
  const more = h("li.more", h("button.quiet", { type: "button", onclick: extend }, "Show more"));
  function extend() {
    more.remove();
    list.append(...items.slice(shown, (shown += STEP)).map(draw));
    if (shown < items.length) list.append(more);
  }
  extend();
  return list;
}

/** Each row has `label`, `value`, and perhaps `note`, `behind` (a paler, longer bar) and `href`. */
function bars(rows) {
  const most = rows.reduce((top, row) => Math.max(top, row.value, row.behind ?? 0), 1);
  const width = (value) => ({ "--width": `${(100 * value) / most}%` });
  return stepped(h("ol.bars"), rows, (row) =>
    h(
      "li",
      h(
        row.href ? "a.bar" : "div.bar",
        {
          href: row.href,
          title: row.title ?? row.label,
          "--colour": colour(row.cluster),
          "data-cluster": row.cluster,
        },
        h("span.label", { dir: "auto" }, row.label),
        h(
          "span.track",
          row.behind > 0 && h("span.behind", width(row.behind)),
          row.value > 0 && h("span.value", width(row.value)),
        ),
        h("span.count", number(row.value)),
        h("span.share", row.note),
      ),
    ),
  );
}

export function sizeChart(tree, link = () => null) {
  return bars(
    tree.clusters.map(({ id, name, size }) => ({
      label: name,
      value: size,
      note: percent(size, tree.with_text),
      cluster: id,
      href: link(id),
    })),
  );
}

export function conceptChart(concepts, cluster, link = () => null) {
  if (!concepts.length) return h("p.hint", "These documents have no concepts in common.");
  const rows = concepts.map(({ concept, documents, everywhere }) => ({
    label: concept,
    value: documents,
    behind: everywhere,
    note: `of ${number(everywhere)}`,
    title: `${concept}: in ${counted(documents, "document")} here, and ${number(everywhere)} in all`,
    cluster: cluster.id,
    href: link(concept),
  }));
  const legend = h(
    "p.legend",
    { "--colour": colour(cluster.id) },
    h("span.key"),
    "Documents here",
    h("span.key.behind"),
    "In all clusters",
  );
  return h("div", bars(rows), legend);
}

export function breakdownChart({ values, other_values, other_documents }, cluster) {
  const total = values.reduce((sum, each) => sum + each.documents, other_documents);
  // Dates and numbers read best in their own order.
  const ordered = !other_values && values.every(({ value }) => /^(\d[\d\-.: TQW]*)?$/.test(value));
  const inOrder = (a, b) =>
    a.value - b.value || a.value.localeCompare(b.value, "en", { numeric: true });
  const row = (label, value) => ({ label, value, note: percent(value, total), cluster });
  const rows = (ordered ? [...values].sort(inOrder) : values).map((each) =>
    row(each.value || "(empty)", each.documents),
  );
  const rest = `${counted(other_documents, "more document")}, with ${counted(other_values, "other value")}.`;
  return h("div", bars(rows), other_values > 0 && h("p.legend", rest));
}

export function treeChart(tree, link = () => null) {
  const named = ({ id, name }) =>
    h(link(id) ? "a.name" : "span.name", { href: link(id), dir: "auto" }, name);
  const leaf = (cluster) =>
    h(
      "li",
      h(
        "div.node",
        dot(cluster.id),
        named(cluster),
        h("span.count", number(cluster.size)),
        h(
          "span.concepts",
          { dir: "auto" },
          cluster.concepts.filter((each) => each !== cluster.name).join(" · "),
        ),
      ),
    );
  const under = (parent) => tree.clusters.filter((cluster) => cluster.parent === parent);
  const branch = (theme) =>
    h(
      "li",
      h(
        "details",
        { open: tree.clusters.length <= 40 },
        h(
          "summary.node",
          h("span.name", { dir: "auto" }, theme.name),
          h("span.count", number(theme.size)),
          h("span.concepts", counted(under(theme.id).length, "cluster")),
        ),
        link(theme.id) && h("a.whole", { href: link(theme.id) }, "Open theme"),
        stepped(h("ul"), under(theme.id), leaf),
      ),
    );
  const top = [...tree.themes, ...under(null)].sort((a, b) => b.size - a.size);
  return h(
    "div.tree",
    h("div.node", h("span.name", "All documents"), h("span.count", number(tree.with_text))),
    stepped(h("ul"), top, (node) => (tree.themes.includes(node) ? branch(node) : leaf(node))),
  );
}
