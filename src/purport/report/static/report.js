// Draw each chart that a report or a notebook's frame has left a place for.
import { breakdownChart, conceptChart, sizeChart, treeChart } from "./charts.js";
import { heatMap } from "./heat.js";
import { documentMap, linkToMap } from "./map.js";
import { saveButtons } from "./pictures.js";
import { timeChart, timeCharts } from "./time.js";

// A long chart in a report starts with this many clusters.
const FIRST_ROWS = document.querySelector(".report") ? 16 : undefined;

const dataOf = (place) => JSON.parse(place?.dataset.data ?? null);
const tree = JSON.parse(document.body.dataset.tree);
const overTime = dataOf(document.querySelector("[data-chart=times]"));
const seriesOf = new Map(overTime?.series.map((each) => [each.cluster, each]));
const section = (id) => (document.getElementById(`cluster-${id}`) ? `#cluster-${id}` : null);
const listed = { link: (row) => section(row.cluster), first: FIRST_ROWS };
const CHARTS = {
  sizes: () => sizeChart(tree, section, { first: FIRST_ROWS }),
  tree: () => treeChart(tree, section),
  map: (points) => documentMap(points, tree, { link: section }),
  concepts: ({ concepts, cluster }) => conceptChart(concepts, { id: cluster }),
  breakdown: ({ breakdown, cluster }) => breakdownChart(breakdown, cluster),
  times: () => timeCharts(overTime, listed),
  time: (id) => timeChart(overTime, seriesOf.get(id), { named: false }),
  spark: (id) => CHARTS.time(id),
  heat: (table) => heatMap(table, listed),
};

const drawn = {};
for (const place of document.querySelectorAll("[data-chart]")) {
  const { chart } = place.dataset;
  const node = (drawn[chart] = CHARTS[chart](dataOf(place)));
  const caption = place.closest(".figure")?.querySelector(".caption");
  const cluster = place.closest(".cluster")?.querySelector("h3").textContent;
  const what = chart === "time" ? `share of each ${overTime.per}'s documents` : caption?.textContent;
  const title = cluster ? `${cluster}: ${what.toLowerCase()}` : what;
  if (chart !== "tree") caption?.append(saveButtons(title, () => node));
  place.replaceWith(node);
}
if (drawn.sizes && drawn.map) linkToMap(drawn.sizes, drawn.map);

// A link to a cluster opens its detail.
const reveal = (hash) => document.getElementById(hash?.slice(1))?.setAttribute("open", "");
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash));
reveal(location.hash);

// Paper has no buttons, so the charts are printed in full.
addEventListener("beforeprint", () => {
  for (const button of document.querySelectorAll(".more button")) button.click();
});
