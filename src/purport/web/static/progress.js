// A job's progress, and answers that a job must first work out.
import { fill, h } from "../shared/dom.js";
import { get, inside, query, remove, request } from "./api.js";
import { arrived, trouble } from "./controls.js";

export const isActive = (job) => job.state === "queued" || job.state === "running";
export const pause = () => new Promise((resolve) => setTimeout(resolve, 400));

export function meter() {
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

/** The response, after any job that it needs. That job's progress shows in `place`, if any. */
async function answered(path, values, place, signal) {
  for (;;) {
    const answer = await request("GET", path + query(values), null, signal);
    if (answer.status !== 202) return answer;
    let job = await answer.json();
    const progress = meter();
    const reason = "Purport reads the documents closely for this, once. You can go on meanwhile.";
    const waiting = h("div.waiting", h("p.hint", reason), progress);
    if (place) fill(place, waiting);
    while (isActive(job)) {
      progress.show(job);
      await pause();
      job = await get(`jobs/${job.id}`);
      if (!place || waiting.isConnected) continue;
      if (job.state === "queued") await remove(`jobs/${job.id}`);
      throw new Error("The page was left.");
    }
    if (job.state === "failed") throw new Error(job.message);
  }
}

/** What a collection answers at `path`, through the page's filter and at its level. */
export const read = async ({ name, scope }, path, values, place) =>
  (await answered(inside(name, path), { ...scope, ...values }, place)).json();

/** A placeholder that shows progress, and then gives way to what `draw` makes of the answer. */
export function awaited(collection, path, values, draw) {
  const place = h("div.loading", { role: "status", "aria-label": "Loading" });
  read(collection, path, values, place)
    .then(draw)
    .catch(trouble)
    .then((node) => arrived(place, node));
  return place;
}

export async function download(path, values, name, signal) {
  const href = URL.createObjectURL(await (await answered(path, values, null, signal)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
