// The dialogs that change a collection.
import { counted, dot, fill, h, number } from "../shared/dom.js";
import { go, inside, page, post, refresh } from "./api.js";
import { ask, button, complain, field, select, singleClick, tick, toast } from "./controls.js";

async function edit(collection, kind, body, signal) {
  const done = await post(inside(collection.name, `/${kind}`), body, signal);
  const [label, reverse] = kind === "undo" ? ["Redo this", "redo"] : ["Undo this", "undo"];
  const action = singleClick(() => step(collection, reverse, done.number));
  toast(`${done.summary}.`, done.number != null && button(label, null, action));
}

/** Undo or redo one edit. The server refuses if another has come first. */
export const step = (collection, kind, number) =>
  edit(collection, kind, { number }).finally(() => refresh(page.collection(collection.name)));

export function rename(collection, { id, name }) {
  const input = h("input", {
    name: "name",
    value: name,
    required: true,
    maxlength: 200,
    autocomplete: "off",
  });
  ask("Rename", field("Name", input), "Rename", async (form, signal) => {
    await edit(collection, "rename", { cluster: id, name: form.get("name") }, signal);
    refresh();
  });
}

/** With `into`, the chosen clusters join that one. */
export function merge(collection, into) {
  const choices = collection.clusters
    .filter(({ id }) => id !== into?.id)
    .map(({ id, name, size }) =>
      tick([dot(id), h("span", { dir: "auto" }, name), h("span.hint", number(size))], {
        name: "cluster",
        value: id,
      }),
    );
  const body = [
    h(
      "fieldset",
      h("legend", into ? `Clusters to join “${into.name}”` : "Two or more clusters"),
      h("div.choices", choices),
    ),
    field(
      "New name",
      h("input", { name: "name", maxlength: 200, placeholder: "Automatic", autocomplete: "off" }),
    ),
  ];
  ask("Merge clusters", body, "Merge", async (form, signal) => {
    const clusters = [...(into ? [into.id] : []), ...form.getAll("cluster").map(Number)];
    if (clusters.length < 2)
      throw new Error(into ? "Tick at least one cluster." : "Tick at least two clusters.");
    await edit(collection, "merge", { clusters, name: form.get("name").trim() || null }, signal);
    refresh(page.collection(collection.name));
  });
}

export const countInput = (attributes) =>
  h("input", { name: "k", type: "number", min: 1, placeholder: "Automatic", ...attributes });
export const countOf = (form) => Number(form.get("k")) || null;

export function split(collection, { id, name, size }) {
  const body = field(
    "Number of parts",
    countInput({ min: 2, max: size, value: 2 }),
    "Leave it empty to let Purport choose.",
  );
  ask(`Split “${name}”`, body, "Split", async (form, signal) => {
    await edit(collection, "split", { cluster: id, k: countOf(form) }, signal);
    go(page.collection(collection.name));
  });
}

/** Move documents out of the cluster or theme `from`. Copies of a text always move together. */
export async function move(collection, ids, from) {
  const count = (cluster) => post(inside(collection.name, "/move/preview"), { ids, cluster });
  const choices = collection.clusters
    .filter(({ id }) => id !== from.id)
    .map(({ id, name }) => [id, name]);
  const [title, notes] = [h("span"), h("div.stack")];
  function show({ documents, copies }) {
    fill(title, `Move ${counted(documents, "document")}`);
    const same = `That includes ${counted(copies, "more document")} with the same text, since identical texts share a cluster.`;
    const emptied = documents === from.size && !collection.themes.includes(from);
    fill(
      notes,
      copies > 0 && h("p.notice", same),
      emptied && h("p.notice", `“${from.name}” will be left with no documents.`),
    );
  }
  // A theme's documents may be in the destination already.
  const onchange = ({ target }) => target.value && count(Number(target.value)).then(show, complain);
  const attributes = { name: "cluster", required: true, onchange };
  const to = select([["", "Choose a cluster"], ...choices], "", attributes);
  show(await count());
  ask(title, [notes, field("To the cluster", to)], "Move", async (form, signal) => {
    const cluster = Number(form.get("cluster"));
    await edit(collection, "move", { ids, cluster }, signal);
    refresh(page.cluster(collection.name, cluster));
  });
}

export async function startRecluster(name, options) {
  const job = await post(inside(name, "/recluster"), options);
  go(page.job(job.id));
}

/** Suggest `factor` times as many clusters as there are. */
export function recluster(collection, factor) {
  const now = collection.clusters.length;
  const value =
    Math.min((factor < 1 ? Math.floor : Math.ceil)(now * factor), collection.with_text) || 1;
  const hint = `There ${now === 1 ? "is" : "are"} ${number(now)} now. The text is not read again. Your names, merges and moves are kept where they can be, and you are asked before any is dropped.`;
  ask(
    factor < 1 ? "Fewer clusters" : "More clusters",
    field("Number of clusters", countInput({ value }), hint),
    "Cluster again",
    (form) => startRecluster(collection.name, { k: countOf(form) }),
  );
}
