// Draw each chart that a report or a notebook's frame has left a place for.
import { breakdownChart, conceptChart, sizeChart, treeChart } from "./charts.js";
import { documentMap, linkToMap } from "./map.js";

const tree = JSON.parse(document.body.dataset.tree);
const section = (id) => (document.getElementById(`cluster-${id}`) ? `#cluster-${id}` : null);
const CHARTS = {
  sizes: () => sizeChart(tree, section),
  tree: () => treeChart(tree, section),
  map: (points) => documentMap(points, tree, { link: section }),
  concepts: ({ concepts, cluster }) => conceptChart(concepts, { id: cluster }),
  breakdown: ({ breakdown, cluster }) => breakdownChart(breakdown, cluster),
};

const drawn = {};
for (const place of document.querySelectorAll("[data-chart]")) {
  const { chart, data } = place.dataset;
  place.replaceWith((drawn[chart] = CHARTS[chart](data && JSON.parse(data))));
}
if (drawn.sizes && drawn.map) linkToMap(drawn.sizes, drawn.map);
