// Lists of documents, and ticking some of them to move.
import { counted, fill, h, number } from "../shared/dom.js";
import { page } from "./api.js";
import { button, clusterLink, marked } from "./controls.js";
import { move, newCluster } from "./edits.js";

// The characters from a hit's first mark on, by which its document's page finds the place.
const NEAR = 40;
// The ticks of one list. They last from page to page of it, until the collection changes.
let selection = {};

/** `place` is `{at}` or `{words, near}`: what the document's page is to mark. */
export function documentRow(collection, id, text, { place, facts, whole } = {}) {
  const href = page.document(collection.name, id, place);
  return h(
    "li.row",
    h(
      "div",
      h(whole ? "a.text.whole" : "a.text", { href, dir: "auto" }, text),
      h("p.facts", h("span", `Id ${id}`), facts),
    ),
  );
}

export function hitRow(collection, { id, passage, marks, cluster, copies }, ...more) {
  const letters = Array.from(passage);
  const piece = (start, end) => letters.slice(start, end).join("");
  const place = marks.length > 0 && {
    words: [...new Set(marks.map((span) => piece(...span).toLowerCase()))].join("|"),
    near: piece(marks[0][0], marks[0][0] + NEAR),
  };
  const same = copies > 0 && h("span.badge", `and ${counted(copies, "other")} with this text`);
  const facts = [clusterLink(collection, cluster), same, more];
  return documentRow(collection, id, marked(letters, marks), { place, facts, whole: true });
}

/**
 * A card of rows that can be ticked. Each of `members` has an `id`, and a passage a `start` too.
 * `list` names the list, and `from` is the cluster or theme that it is of, if any.
 * `save` is the button that downloads it.
 */
export function tickedCard(collection, { list, from, title, members, row, save }, ...below) {
  const key = JSON.stringify([collection.name, collection.revision, collection.filter, list]);
  if (selection.key !== key) selection = { key, ticked: new Map() };
  const { ticked } = selection;
  const count = h("span.hint");
  const chosen = () => [...ticked.values()];
  const actions = [
    button("Untick all", null, () => (ticked.clear(), update()), { class: "quiet" }),
    button("Move", "move", () => move(collection, chosen(), from)),
    button("New cluster", "add", () => newCluster(collection, chosen())),
  ];
  function update() {
    for (const box of rows.querySelectorAll("input")) box.checked = ticked.has(box.value);
    fill(count, ticked.size ? `${number(ticked.size)} ticked` : "Tick some to move them");
    for (const action of actions) action.hidden = !ticked.size;
  }
  function tickable(member) {
    const { id, start } = member;
    const value = JSON.stringify([id, start]);
    const onchange = () => (ticked.delete(value) || ticked.set(value, member), update());
    const node = row(member);
    const label = `Select ${start == null ? "" : "a passage of "}document ${id}`;
    node.prepend(h("input", { type: "checkbox", value, "aria-label": label, onchange }));
    return node;
  }
  const rows = h("ol.rows", members.map(tickable));
  update();
  const head = h("div.heading.sticky", h("h2", title), h("div.actions", count, actions, save));
  return h("section.card", head, rows, below);
}
