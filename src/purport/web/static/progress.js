// A job's progress, and answers that a job must first work out.
import { fill, h } from "../shared/dom.js";
import { get, query, remove, request } from "./api.js";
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

/** An answer, after any job that it needs. That job's progress shows in `place`, while it is there. */
export async function patiently(path, values, place) {
  for (;;) {
    const answer = await request("GET", path + query(values));
    let found = await answer.json();
    if (answer.status !== 202) return found;
    const progress = meter();
    const reason = "Purport reads the documents closely for this, once. You can go on meanwhile.";
    fill(place, h("div.waiting", h("p.hint", reason), progress));
    while (isActive(found)) {
      progress.show(found);
      await pause();
      found = await get(`jobs/${found.id}`);
      if (place.isConnected) continue;
      if (found.state === "queued") await remove(`jobs/${found.id}`);
      throw new Error("The page was left.");
    }
    if (found.state === "failed") throw new Error(found.message);
  }
}

/** A placeholder that shows progress, and then gives way to what `draw` makes of the answer. */
export function awaited(path, values, draw) {
  const place = h("div.loading", { role: "status", "aria-label": "Loading" });
  patiently(path, values, place)
    .then(draw)
    .catch(trouble)
    .then((node) => arrived(place, node));
  return place;
}
