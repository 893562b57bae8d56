// The progress of a job: its own page, and a line on the pages that it concerns.
import { fill, h } from "../../shared/dom.js";
import { get, go, page, refresh, remove } from "../api.js";
import { button, heading, problem, toast } from "../controls.js";

const POLL_MILLISECONDS = 400;
const DOING = { cluster: "Finding themes in", add: "Adding", recluster: "Regrouping" };
const isActive = (job) => job.state === "queued" || job.state === "running";
const titleOf = (job) => `${DOING[job.kind]} “${job.title}”`;

/** Call `step` now and then, for as long as it says to and the node is on the page. */
async function poll(node, step) {
  do await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  while (node.isConnected && (await step().catch(() => refresh())));
}

function meter() {
  const [bar, stage] = [
    h("progress", { "aria-label": "Progress" }),
    h("p.hint", { role: "status" }),
  ];
  const node = h("div.meter", bar, stage);
  node.show = (job) => {
    const counted = job.total > 1 && job.done > 0;
    if (counted) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    stage.textContent =
      job.state === "queued"
        ? "Waiting for another job to end"
        : `${job.stage}${counted ? `: ${Math.floor(100 * bar.value)}%` : "…"}`;
    return node;
  };
  return node;
}

export async function jobView(id) {
  const job = await get(`jobs/${id}`);
  if (job.state === "done") {
    if (job.kind !== "cluster") toast(job.message);
    return go(page.collection(job.collection), true);
  }
  const back = job.collection ? page.collection(job.collection) : page.home();
  if (!isActive(job)) {
    return h(
      "div.card.empty",
      heading(
        job.state === "failed" ? "That did not work" : "Cancelled",
        job.state === "cancelled" && job.message,
      ),
      job.state === "failed" && problem(job.message),
      h(
        "div.actions",
        job.upload &&
          h(
            "a.button.primary",
            { href: page.upload(job.upload, job.collection) },
            "Back to the preview",
          ),
        h("a.button", { href: back }, job.collection ? "Go to the overview" : "Go to the start"),
      ),
    );
  }
  const progress = meter().show(job);
  poll(progress, async () => {
    const now = await get(`jobs/${id}`);
    if (!isActive(now) && progress.isConnected) refresh();
    return progress.show(now) && isActive(now);
  });
  return h(
    "div.card.empty",
    heading(titleOf(job), "You can reload or leave this page. The work goes on."),
    progress,
    button("Cancel", null, () => remove(`jobs/${id}`).then(refresh)),
  );
}

/** A line for each unfinished job that is `wanted`. The page is shown afresh when one ends. */
export function runningJobs(wanted) {
  const node = h("div.jobs");
  const meters = new Map();
  async function step() {
    const jobs = (await get("jobs")).filter(wanted);
    for (const job of jobs) {
      if (isActive(job) && !meters.has(job.id)) {
        meters.set(job.id, meter());
        node.append(
          h("div.notice", h("a", { href: page.job(job.id) }, titleOf(job)), meters.get(job.id)),
        );
      }
      meters.get(job.id)?.show(job);
    }
    const ended = jobs.find((job) => meters.has(job.id) && !isActive(job));
    if (ended && node.isConnected) {
      toast(ended.message, null, ended.state === "failed" ? "problem" : "");
      fill(node);
      refresh();
    }
    return !ended && meters.size > 0;
  }
  poll(node, step);
  return node;
}
