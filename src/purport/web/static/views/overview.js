// A collection at a glance: cluster sizes, the map and the tree.
import { sizeChart, treeChart } from "../../shared/charts.js";
import { counted, h } from "../../shared/dom.js";
import { documentMap, linkToMap } from "../../shared/map.js";
import { get, go, inside, page } from "../api.js";
import { button, card, heading, later } from "../controls.js";
import { merge, recluster } from "../edits.js";

let kept = {};

/** The map of a collection. Its points are fetched once for each state of the collection. */
export async function mapOf(collection, lit) {
  const { name, revision } = collection;
  if (kept.name !== name || kept.revision !== revision)
    kept = { name, revision, points: await get(inside(name, "/map")) };
  const { points } = kept;
  return documentMap(points, collection, {
    lit,
    link: (id) => page.cluster(name, id),
    open: (at) => go(page.document(name, points.ids[at])),
    describe: async (at) =>
      (await get(inside(name, "/document/excerpt"), { id: points.ids[at] })).excerpt,
  });
}

export function overviewView(collection) {
  const { name, documents, with_text, clusters, themes } = collection;
  const link = (id) => page.cluster(name, id);
  const sizes = sizeChart(collection, link);
  const map = mapOf(collection).then((node) => (linkToMap(sizes, node), node));
  const blank = documents - with_text;
  const lead = [
    `${counted(with_text, "document")} in ${counted(clusters.length, "cluster")}`,
    themes.length > 0 && ` under ${counted(themes.length, "theme")}`,
    blank > 0 && `, and ${counted(blank, "row")} with no text`,
  ];
  const titled = (title, hint) => [title, h("span.hint", hint)];
  return h(
    "div.stack",
    heading(
      name,
      lead,
      button("Fewer clusters", "less", () => recluster(collection, 2 / 3), {
        disabled: clusters.length < 2,
      }),
      button("More clusters", "add", () => recluster(collection, 3 / 2), {
        disabled: with_text <= clusters.length,
      }),
      button("Merge", "merge", () => merge(collection), { disabled: clusters.length < 2 }),
    ),
    h(
      "div.overview",
      card(titled("Cluster sizes", "Choose one to read it"), sizes),
      card(titled("Map", "Each dot is a document. Scroll to zoom, drag to move"), later(map)),
    ),
    card("Tree", treeChart(collection, link)),
    h("p.hint.foot", "Every change is saved at once, in ", h("code", collection.file)),
  );
}
