// The dialogs that change a collection.
import { counted, dot, h, number } from "../shared/dom.js";
import { go, inside, page, post, refresh } from "./api.js";
import { ask, button, field, select, tick, toast } from "./controls.js";

async function edit(collection, kind, body) {
  const done = await post(inside(collection.name, `/${kind}`), body);
  toast(
    `${done.summary}.`,
    done.clusters.length > 0 && button("Undo this", null, () => undo(collection)),
  );
  return done;
}

export async function undo(collection) {
  await edit(collection, "undo");
  refresh();
}

export function rename(collection, { id, name }) {
  const input = h("input", {
    name: "name",
    value: name,
    required: true,
    maxlength: 200,
    autocomplete: "off",
  });
  ask("Rename", field("Name", input), "Rename", async (form) => {
    await edit(collection, "rename", { cluster: id, name: form.get("name") });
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
  ask("Merge clusters", body, "Merge", async (form) => {
    const clusters = [...(into ? [into.id] : []), ...form.getAll("cluster").map(Number)];
    if (clusters.length < 2)
      throw new Error(into ? "Tick at least one cluster." : "Tick at least two clusters.");
    await edit(collection, "merge", { clusters, name: form.get("name").trim() || null });
    refresh();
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
  ask(`Split “${name}”`, body, "Split", async (form) => {
    await edit(collection, "split", { cluster: id, k: countOf(form) });
    go(page.collection(collection.name));
  });
}

export function move(collection, ids, from) {
  const choices = collection.clusters
    .filter(({ id }) => id !== from)
    .map(({ id, name }) => [id, name]);
  const body = field("To the cluster", select(choices, null, { name: "cluster", required: true }));
  ask(`Move ${counted(ids.length, "document")}`, body, "Move", async (form) => {
    await edit(collection, "move", { ids, cluster: Number(form.get("cluster")) });
    refresh();
  });
}

/** Suggest `factor` times as many clusters as there are. */
export function recluster(collection, factor) {
  const now = collection.clusters.length;
  const value =
    Math.min((factor < 1 ? Math.floor : Math.ceil)(now * factor), collection.documents) || 1;
  const hint = `There ${now === 1 ? "is" : "are"} ${number(now)} now. The text is not read again. Every document is placed afresh, and you can undo it.`;
  ask(
    factor < 1 ? "Fewer clusters" : "More clusters",
    field("Number of clusters", countInput({ value }), hint),
    "Cluster again",
    async (form) => {
      const job = await post(inside(collection.name, "/recluster"), { k: countOf(form) });
      go(page.job(job.id));
    },
  );
}
