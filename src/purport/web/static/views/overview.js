// A collection at a glance: cluster sizes, the map and the tree.
import { sizeChart, treeChart } from "../../shared/charts.js";
import { counted, h, number } from "../../shared/dom.js";
import { documentMap, linkToMap } from "../../shared/map.js";
import { get, go, inside, page } from "../api.js";
import { KINDS, button, card, heading, later } from "../controls.js";
import { merge, recluster } from "../edits.js";
import { stateOf } from "../memory.js";
import { read } from "../progress.js";

let kept = {};

/** The map of a collection. Its points are fetched once for each state of it and of its scope. */
export async function mapOf(collection, lit) {
  const { name, revision, scope } = collection;
  const [key, state] = [JSON.stringify([name, revision, scope]), stateOf("map")];
  if (kept.key !== key) kept = { key, points: await read(collection, "/map") };
  const { points } = kept;
  return documentMap(points, collection.shown, {
    state,
    lit,
    link: (id) => page.cluster(name, id),
    open: (at) => go(page.document(name, points.ids[at])),
    describe: async (at) =>
      (await get(inside(name, "/document/excerpt"), { id: points.ids[at] })).excerpt,
  });
}

export function overviewView(collection) {
  const { name, with_text, clusters, themes, shown } = collection;
  const link = (id) => page.cluster(name, id);
  const sizes = sizeChart(shown, link, { state: stateOf("sizes") });
  const map = mapOf(collection).then((node) => (linkToMap(sizes, node), node));
  const blank = shown.documents - shown.with_text;
  const kind = KINDS[clusters.find((each) => each.detail !== "normal")?.detail ?? "normal"];
  const lead = [
    collection.filter && `${number(shown.with_text)} of `,
    `${counted(with_text, "document")} in ${counted(clusters.length, kind)}`,
    collection.no_answer != null &&
      clusters.length > 1 &&
      ` (${number(clusters.length - 1)} and the non-answers)`,
    themes.length > 0 && ` under ${counted(themes.length, KINDS[themes[0].detail])}`,
    blank > 0 && `, and ${counted(blank, "row")} with no text`,
    collection.unit !== "document" &&
      `. Each ${collection.unit} has a cluster of its own, so shares can add up to more than 100%.`,
  ];
  const titled = (title, hint) => [title, h("span.hint", hint)];
  return h(
    "div.stack",
    heading(
      name,
      lead,
      button("Set number", null, () => recluster(collection)),
      button("Merge", "merge", () => merge(collection), { disabled: clusters.length < 2 }),
    ),
    collection.note && h("p.notice", collection.note),
    collection.outdated &&
      h(
        "p.notice",
        "This file is from an earlier version of Purport. Looking leaves it as it is. Your first change updates it, and earlier versions can then no longer open it.",
      ),
    h(
      "div.overview",
      card(titled("Cluster sizes", "Choose one to read it"), sizes),
      card(titled("Map", "Each dot is a document. Scroll to zoom, drag to move"), later(map)),
    ),
    collection.coarse &&
      card(
        titled("Subclusters", "The clusters are large, and divide like this"),
        later(
          read(collection, "", { detail: "fine" }).then((fine) =>
            treeChart(fine, link, { state: stateOf("subclusters"), most: Infinity }),
          ),
        ),
      ),
    card("Tree", treeChart(shown, link, { state: stateOf("tree") })),
    h("p.hint.foot", "Every change is saved at once, in ", h("code", collection.file)),
  );
}
