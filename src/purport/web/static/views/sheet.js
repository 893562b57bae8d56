// What a preview shows: the first rows, and how they stand to those of a collection.
import { counted, h, number } from "../../shared/dom.js";
import { leftOut, problem, tick } from "../controls.js";

/** How the rows to be added stand to those of the collection, with any choice that they need. */
export function overlapCard({ rows, known, changed, doubtful }, kept) {
  const are = (count) => `${counted(count, "row")} ${count === 1 ? "is" : "are"}`;
  const fresh = rows - known - changed - doubtful;
  const choice = (value, label) =>
    tick(label, { type: "radio", name: "repeats", value, checked: kept.repeats === value });
  return h(
    "section.card.stack",
    h(
      "h2",
      `${number(fresh)} of ${counted(rows, "row")} ${fresh === 1 || rows === 1 ? "is" : "are"} new`,
    ),
    known > 0 && h("p", `${are(known)} already there, and will not be added again.`),
    changed > 0 &&
      h(
        "p",
        `${are(changed)} there under the same id, with other text. To go on, replace them, add them as new or choose another id column.`,
      ),
    changed > 0 &&
      !doubtful &&
      tick("The ids start again in each export: add every row as new", {
        name: "repeats",
        value: "keep",
        checked: kept.repeats === "keep",
      }),
    known + changed > 0 &&
      tick(
        "Replace documents that are already there. That cannot be undone, nor can earlier edits",
        {
          name: "replace",
          checked: !!kept.replace,
        },
      ),
    doubtful > 0 &&
      h(
        "fieldset.stack",
        h("legend", `${are(doubtful)} the same as earlier ones, but may be new. Which is it?`),
        choice("keep", "They are new: add them"),
        choice("skip", "They are repeats: skip them"),
      ),
  );
}

export function table(found, onchange) {
  const { columns, rows, text, documents, with_text, notes, skipped, option } = found;
  const noun = with_text === documents ? "document" : "row";
  const kind = (name) => ({ class: text.includes(name) && "chosen" });
  const head = (name) =>
    h("th", kind(name), tick(name, { value: name, checked: text.includes(name), onchange }));
  const hint = text.length
    ? [
        "Purport will read ",
        h("strong", { dir: "auto" }, text.map((name) => `“${name}”`).join(" and ")),
        ". Tick several columns to join them.",
      ]
    : "Tick the column that holds the text.";
  return h(
    "div.stack",
    skipped > 0 &&
      h(
        "details.notice",
        { open: true },
        h("summary", `${counted(skipped, "file")} will be left out`),
        leftOut(found),
      ),
    h("div", h("h2", "Text"), h("p.hint", hint)),
    h(
      "div.sheet",
      { tabindex: 0 },
      h(
        "table",
        h("thead", h("tr", columns.map(head))),
        h(
          "tbody",
          rows.map((row) =>
            h(
              "tr",
              row.map((cell, at) => h("td", { ...kind(columns[at]), dir: "auto" }, cell)),
            ),
          ),
        ),
      ),
    ),
    h(
      "p.hint",
      documents > rows.length
        ? `The first ${rows.length} of ${counted(documents, noun)}.`
        : `${counted(documents, noun)}.`,
    ),
    found.problem && (option !== "text" || text.length > 0) && problem(found.problem),
    notes.filter((note) => note !== found.problem).map((note) => h("p.notice", note)),
  );
}
