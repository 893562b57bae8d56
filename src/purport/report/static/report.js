// Draw each chart that a report or a notebook's frame has left a place for.
import { breakdownChart, conceptChart, sizeChart, treeChart } from "./charts.js";
import { heatMap } from "./heat.js";
import { documentMap, linkToMap } from "./map.js";
import { saveButtons } from "./pictures.js";
import { timeCharts } from "./time.js";

const tree = JSON.parse(document.body.dataset.tree);
const section = (id) => (document.getElementById(`cluster-${id}`) ? `#cluster-${id}` : null);
const CHARTS = {
  sizes: () => sizeChart(tree, section),
  tree: () => treeChart(tree, section),
  map: (points) => documentMap(points, tree, { link: section }),
  concepts: ({ concepts, cluster }) => conceptChart(concepts, { id: cluster }),
  breakdown: ({ breakdown, cluster }) => breakdownChart(breakdown, cluster),
  times: (overTime) => timeCharts(overTime, { link: (row) => section(row.cluster) }),
  heat: (table) => heatMap(table, { link: (row) => section(row.cluster) }),
};

const drawn = {};
for (const place of document.querySelectorAll("[data-chart]")) {
  const { chart, data } = place.dataset;
  const node = (drawn[chart] = CHARTS[chart](data && JSON.parse(data)));
  const caption = place.closest(".figure")?.querySelector(".caption");
  if (chart !== "tree") caption?.append(saveButtons(caption.textContent, () => node));
  place.replaceWith(node);
}
if (drawn.sizes && drawn.map) linkToMap(drawn.sizes, drawn.map);
