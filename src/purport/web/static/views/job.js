// The progress of a job: its own page, and a line on the pages that it concerns.
import { fill, h } from "../../shared/dom.js";
import { get, go, page, post, refresh, remove } from "../api.js";
import { button, heading, leftOut, problem, toast } from "../controls.js";
import { startRecluster } from "../edits.js";
import { isActive, meter, pause } from "../progress.js";

const DOING = {
  cluster: "Clustering",
  open: "Opening",
  add: "Adding",
  recluster: "Regrouping",
  classify: "Coding",
};
const titleOf = (job) => `${DOING[job.kind]} “${job.title}”`;
const resultOf = (job) =>
  job.collection ? page.collection(job.collection) : page.codes(job.upload);
/** Notes are told only on the pages that the job concerns. */
const isNotable = (job, concerned = true) =>
  job.state === "failed" || job.skipped > 0 || (concerned && job.notes.length > 0);
const dismiss = (job) => post(`jobs/${job.id}/dismiss`);

/** Call `step` now and then, for as long as it says to and the node is on the page. */
async function poll(node, step) {
  do await pause();
  while (node.isConnected && (await step().catch(() => refresh())));
}

export async function jobView(id) {
  const job = await get(`jobs/${id}`);
  if (job.state === "done") {
    if (["open", "add", "recluster"].includes(job.kind) && !isNotable(job)) toast(job.message);
    return go(resultOf(job), true);
  }
  const back = job.collection ? page.collection(job.collection) : page.home();
  if (!isActive(job)) {
    await dismiss(job);
    if (job.losses.length) return lossView(job, back);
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
    button("Cancel", null, () => remove(`jobs/${id}`).then(() => refresh())),
  );
}

/** Ask before a reclustering drops anything that the user gave. */
function lossView({ collection, k, losses }, back) {
  return h(
    "div.card.empty",
    heading(
      "Some of your edits would go",
      "Nothing has changed yet. If you go on, you can undo it.",
    ),
    h(
      "ul.notice.reasons",
      losses.map((loss) => h("li", { dir: "auto" }, loss)),
    ),
    h(
      "div.actions",
      h("a.button.primary", { href: back }, "Keep my clusters"),
      button("Cluster again anyway", null, () => startRecluster(collection, { k, force: true })),
    ),
  );
}

/** How a job failed, which files it left out, or its notes. It stays, on every page, until it is dismissed. */
function outcome(job) {
  const failed = job.state === "failed";
  const href = failed ? page.job(job.id) : resultOf(job);
  const node = h(
    `div.outcome.${failed ? "problem" : "notice"}`,
    { role: "alert" },
    h(
      "div",
      h("a.strong", { href }, `${titleOf(job)} ${failed ? "did not work" : "is done"}.`),
      ` ${job.message}`,
      job.notes.map((note) => h("p", { dir: "auto" }, note)),
      job.skipped > 0 && leftOut(job),
    ),
    button("Dismiss", "close", () => dismiss(job).then(() => node.remove()), {
      class: "quiet symbol",
    }),
  );
  return node;
}

/**
 * The outcomes that the user has yet to see, and the progress of the jobs that concern this page.
 * The page is shown afresh when one of those ends.
 */
export function jobNotices(first, concerns) {
  const node = h("div.jobs");
  const [meters, told] = [new Map(), new Set()];
  function show(all) {
    // The others work out part of a page, and show their progress there.
    const jobs = all.filter((job) => job.kind in DOING);
    for (const job of jobs) {
      const { id } = job;
      const notable = !job.dismissed && isNotable(job, concerns(job));
      if (meters.has(id) && !isActive(job)) {
        if (!node.isConnected) return false;
        if (!notable)
          toast(
            job.message,
            job.kind === "classify" &&
              job.state === "done" &&
              button("See the codes", null, () => go(resultOf(job))),
          );
        refresh(job.collection && page.collection(job.collection));
        return false;
      }
      if (notable && !told.has(id)) (told.add(id), node.append(outcome(job)));
      if (isActive(job) && concerns(job) && !meters.has(id)) {
        meters.set(id, meter());
        node.append(h("div.notice", h("a", { href: page.job(id) }, titleOf(job)), meters.get(id)));
      }
      meters.get(id)?.show(job);
    }
    return jobs.some(isActive);
  }
  if (show(first)) poll(node, () => get("jobs").then(show));
  return node;
}
