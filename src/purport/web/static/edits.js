// The dialogs that change a collection.
import { counted, fill, h, number } from "../shared/dom.js";
import { listing } from "../shared/lists.js";
import { get, go, inside, page, post, refresh } from "./api.js";
import {
  KINDS,
  ask,
  button,
  choices,
  complain,
  field,
  nodeOf,
  singleClick,
  tick,
  toast,
} from "./controls.js";

/** The server refuses an edit if one of the `nodes` is no longer as this page shows it. */
async function edit(collection, kind, body, signal, nodes) {
  const seen = nodes?.map(({ id, name, size }) => ({ id, name, size }));
  const path = inside(collection.name, `/${kind}`);
  const done = await post(path, { ...body, seen }, signal).catch((error) => {
    if (error.option === "seen") {
      document.querySelector("dialog")?.close();
      complain(error);
      refresh(page.collection(collection.name));
    }
    throw error;
  });
  const [label, reverse] = kind === "undo" ? ["Redo this", "redo"] : ["Undo this", "undo"];
  const action = singleClick(() => step(collection, reverse, done.number));
  const message = [`${done.summary}.`, ...done.notes].join(" ");
  toast(message, done.number != null && button(label, null, action));
  return done;
}

/** Undo or redo one edit. The server refuses if another has come first. */
export const step = (collection, kind, number) =>
  edit(collection, kind, { number }).finally(() => refresh(page.collection(collection.name)));

export function rename(collection, node) {
  const input = nameInput({ value: node.name, required: true });
  ask("Rename", field("Name", input), "Rename", async (form, signal) => {
    await edit(collection, "rename", { cluster: node.id, name: form.get("name") }, signal, [node]);
    refresh();
  });
}

/** Clusters to choose from, but for one. A long list can be filtered and sorted. */
function clusterChoices(nodes, legend, but, chosen, type) {
  const all = nodes.filter(({ id }) => id !== but?.id).map((each) => ({ ...each, value: each.id }));
  return h(
    "fieldset",
    h("legend", legend),
    listing(all, (shown) => choices(shown, chosen, type)),
  );
}

const nameInput = (attributes) =>
  h("input", { name: "name", maxlength: 200, autocomplete: "off", ...attributes });

/** With `into`, the chosen nodes of its depth join it. */
export async function merge(collection, into) {
  const level = into ? await get(inside(collection.name), { detail: into.detail }) : collection;
  const detail = into?.detail ?? collection.detail ?? "normal";
  const nodes = level.clusters.filter((each) => each.detail === detail);
  const [chosen, kind] = [new Set(into && [into.id]), KINDS[detail]];
  const legend = into ? `The ${kind}s to join “${into.name}”` : `Two or more ${kind}s`;
  const body = [
    clusterChoices(nodes, legend, into, chosen),
    field(
      "New name",
      nameInput({ placeholder: "Automatic" }),
      "Left empty, it fits most of the documents. The names that you gave stay in it.",
    ),
  ];
  ask(`Merge ${kind}s`, body, "Merge", async (form, signal) => {
    if (chosen.size < 2)
      throw new Error(into ? `Tick at least one ${kind}.` : `Tick at least two ${kind}s.`);
    const name = form.get("name").trim() || null;
    const shown = [...chosen].map((id) => (id === into?.id ? into : nodeOf(level, id)));
    await edit(collection, "merge", { clusters: [...chosen], name }, signal, shown);
    refresh(page.collection(collection.name));
  });
}

const COUNT = { name: "k", type: "number", min: 1, max: 1_000_000 };
export const countInput = (attributes) =>
  h("input", { ...COUNT, placeholder: "Automatic", ...attributes });
export const countOf = (form) => Number(form.get("k")) || null;

export function split(collection, node) {
  const anyway = h("div");
  const count = field(
    "Number of parts",
    countInput({ min: 2, value: 2 }),
    "Leave it empty to let Purport choose.",
  );
  ask(`Split “${node.name}”`, [count, anyway], "Split", async (form, signal) => {
    const asked = { cluster: node.id, k: countOf(form), force: form.has("force") };
    await edit(collection, "split", asked, signal, [node]).catch((error) => {
      if (error.option === "force") fill(anyway, tick("Go ahead anyway", { name: "force" }));
      throw error;
    });
    go(page.collection(collection.name));
  });
}

/** What a request says of `members`, which each have an `id`, and if passages a `start`. */
const taken = (members) => ({
  ids: members.map(({ id }) => id),
  at: members[0].start == null ? null : members.map(({ start }) => start),
});

/** How many would move to a cluster, in words, and what the user should know of that. */
async function extent(collection, members, cluster) {
  const path = inside(collection.name, "/move/preview");
  const { documents, passages, copies, emptied } = await post(path, { ...taken(members), cluster });
  const noun = collection.unit === "document" ? "document" : "passage";
  const holders = noun === "passage" && passages > 1 ? ` of ${counted(documents, "document")}` : "";
  const same = `That includes ${counted(copies, `more ${noun}`)} with the same text, since identical texts share a cluster.`;
  return [
    counted(passages, noun) + holders,
    copies > 0 && h("p.notice", same),
    emptied
      .map((id) => nodeOf(collection, id))
      .map((node) => node && h("p.notice", `“${node.name}” will be left with no documents.`)),
  ];
}

/** Move documents or passages, perhaps out of the cluster or theme `from`. */
export async function move(collection, members, from) {
  const [title, notes, chosen] = [h("span"), h("div.stack"), new Set()];
  async function show() {
    const [cluster] = chosen;
    const [count, ...notices] = await extent(collection, members, cluster);
    if (cluster !== [...chosen][0]) return;
    fill(title, `Move ${count}`);
    fill(notes, notices);
  }
  const to = clusterChoices(collection.clusters, "To the cluster", from, chosen, "radio");
  // Some may be in the destination already.
  to.addEventListener("change", () => show().catch(complain));
  await show();
  ask(title, [notes, to], "Move", async (form, signal) => {
    const [cluster] = chosen;
    if (!chosen.size) throw new Error("Choose a cluster.");
    const target = nodeOf(collection, cluster);
    await edit(collection, "move", { ...taken(members), cluster }, signal, [target]);
    refresh(page.cluster(collection.name, cluster));
  });
}

export async function newCluster(collection, members) {
  const [count, ...notices] = await extent(collection, members);
  const name = field(
    "Name",
    nameInput({ required: true }),
    "Documents that you add later join it if they are like these.",
  );
  ask(
    `Start a cluster with ${count}`,
    [notices, name],
    "Start the cluster",
    async (form, signal) => {
      const done = await edit(
        collection,
        "clusters",
        { ...taken(members), name: form.get("name") },
        signal,
      );
      go(page.cluster(collection.name, done.clusters[0]));
    },
  );
}

export async function startRecluster(name, options) {
  const job = await post(inside(name, "/recluster"), options);
  go(page.job(job.id));
}

export async function recluster(collection) {
  const normal = await get(inside(collection.name), { detail: "normal" });
  const apart = nodeOf(normal, collection.no_answer);
  const now = normal.clusters.length - (apart ? 1 : 0);
  const besides = apart ? `, besides “${apart.name}”, which stays as it is` : "";
  const hint = `There ${now === 1 ? "is" : "are"} ${number(now)} now${besides}. The text is not read again. Your names, merges and moves are kept where they can be, and you are asked before any is dropped.`;
  ask(
    "Fewer or more clusters",
    field("Number of clusters", countInput({ value: now || 1 }), hint),
    "Cluster again",
    (form) => startRecluster(collection.name, { k: countOf(form) }),
  );
}
