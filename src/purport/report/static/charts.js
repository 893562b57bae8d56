// The bar charts and the tree, for the app, the report and notebooks. They are plain HTML,
// not a charting library's, so that names stay text that can be linked, found and read aloud.
import { colour, counted, dot, h, number, percent } from "./dom.js";
import { listing, remember, stepped } from "./lists.js";

const FIRST_VALUES = 36;

/** Each row has `name`, `value`, and perhaps `note`, `behind` (a paler, longer bar) and `href`. */
function bars(rows, { all = rows, state, first } = {}) {
  const most = all.reduce((top, row) => Math.max(top, row.value, row.behind ?? 0), 1);
  const width = (value) => ({ "--width": `${(100 * value) / most}%` });
  const draw = (row) =>
    h(
      "li",
      h(
        row.href ? "a.bar" : "div.bar",
        {
          href: row.href,
          title: row.title ?? row.name,
          "--colour": colour(row.cluster),
          "data-cluster": row.cluster,
        },
        h("span.label", { dir: "auto" }, row.name),
        h(
          "span.track",
          row.behind > 0 && h("span.behind", width(row.behind)),
          row.value > 0 && h("span.value", width(row.value)),
        ),
        h("span.count", number(row.value)),
        h("span.share", row.note),
      ),
    );
  return stepped(h("ol.bars"), rows, draw, { state, first });
}

export function sizeChart(tree, link = () => null, { state = {}, first } = {}) {
  const all = tree.clusters.map(({ id, name, size }) => ({
    name,
    value: size,
    note: percent(size, tree.with_text),
    cluster: id,
    href: link(id),
  }));
  return listing(all, (rows) => bars(rows, { all, state, first }), { state });
}

export function conceptChart(concepts, cluster, link = () => null) {
  if (!concepts.length) return h("p.hint", "These documents have no concepts in common.");
  const rows = concepts.map(({ concept, documents, everywhere }) => ({
    name: concept,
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

/** `link(value)` gives a value's address, and `all()` promises the breakdown with every value. */
export function breakdownChart(found, cluster, { link = () => null, all, state = {} } = {}) {
  const { values, other_values, other_documents } = found;
  const total = values.reduce((sum, each) => sum + each.documents, other_documents);
  // Dates and numbers read best in their own order.
  const ordered = !other_values && values.every(({ value }) => /^(\d[\d\-–.: TQW]*)?$/.test(value));
  const inOrder = (a, b) =>
    a.value - b.value || a.value.localeCompare(b.value, "en", { numeric: true });
  const rows = (ordered ? [...values].sort(inOrder) : values).map(({ value, documents }) => ({
    name: value || "(empty)",
    value: documents,
    note: percent(documents, total),
    cluster,
    href: link(value),
  }));
  const draw = (shown) => bars(shown, { all: rows, state, first: FIRST_VALUES });
  const sorts = { [ordered ? "In order" : "Largest first"]: null };
  const rest = `${counted(other_documents, "more document")}, with ${counted(other_values, "other value")}.`;
  async function onclick() {
    state.shown = 2 * values.length;
    root.replaceWith(breakdownChart(await all(), cluster, { link, state }));
  }
  const root = h(
    "div",
    other_values ? draw(rows) : listing(rows, draw, { state, sorts }),
    other_values > 0 &&
      h("p.legend", rest, all && h("button.small", { type: "button", onclick }, "Show them")),
  );
  return root;
}

/** With more than `most` leaves, the branches start folded. */
export function treeChart(tree, link = () => null, { state = {}, most = 40 } = {}) {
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
  function branch(theme, leaves) {
    const open = !!state.filter || (state.open?.[theme.id] ?? tree.clusters.length <= most);
    const [kind, below] =
      theme.detail === "broad" ? ["theme", "cluster"] : ["cluster", "subcluster"];
    const onclick = ({ currentTarget: summary }) =>
      remember(summary, state, { open: { ...state.open, [theme.id]: !summary.parentNode.open } });
    return h(
      "li",
      h(
        "details",
        { open },
        h(
          "summary.node",
          { onclick },
          h("span.name", { dir: "auto" }, theme.name),
          h("span.count", number(theme.size)),
          h("span.concepts", counted(leaves.length, below)),
        ),
        link(theme.id) && h("a.whole", { href: link(theme.id) }, `Open ${kind}`),
        stepped(h("ul"), leaves, leaf),
      ),
    );
  }
  const themes = new Map(tree.themes.map((theme) => [theme.id, theme]));
  function draw(clusters, order) {
    const under = Map.groupBy(clusters, (cluster) => cluster.parent);
    const top = [...tree.themes.filter(({ id }) => under.has(id)), ...(under.get(null) ?? [])];
    const node = (each) => (themes.has(each.id) ? branch(each, under.get(each.id)) : leaf(each));
    return h(
      "div.tree",
      h("div.node", h("span.name", "All documents"), h("span.count", number(tree.with_text))),
      stepped(h("ul"), top.sort(order ?? ((a, b) => b.size - a.size)), node, { state }),
    );
  }
  const words = (cluster) => `${cluster.name} ${themes.get(cluster.parent)?.name ?? ""}`;
  return listing(tree.clusters, draw, { state, words });
}
