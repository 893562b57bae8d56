// The preview of an upload, where the text column is confirmed.
import { counted, fill, h, number } from "../../shared/dom.js";
import { about, get, go, inside, page, post, remove } from "../api.js";
import { busy, button, field, heading, leftOut, problem, select, tick } from "../controls.js";
import { countInput, countOf } from "../edits.js";

export async function uploadView(id, { to }) {
  const [server, upload] = await Promise.all([about(), get(`uploads/${id}`)]);
  // Choices outlive a reload, and a job that fails or is cancelled.
  const kept = JSON.parse(sessionStorage.getItem(id) ?? "{}");
  const input = (name, attributes) =>
    h("input", { name, value: kept[name], autocomplete: "off", ...attributes });
  let chosen = kept.text ?? [];
  let asked = 0;
  let overlap = null;

  const shown = h("div", h("div.loading"));
  const repeated = h("div", { onchange: () => (reading(), allowStart()) });
  const trouble = h("div.trouble");
  const ids = select([["", "Automatic"], ...(kept.id ? [kept.id] : [])], kept.id, { name: "id" });
  const start = h("button.primary", { disabled: true }, to ? "Add documents" : "Find themes");
  const readingOptions = h(
    "details",
    { onchange: preview },
    h("summary", "The file looks wrong?"),
    h(
      "div.fields",
      field("Sheet", input("sheet", { placeholder: "Automatic" })),
      field(
        "Header row",
        input("header_row", { type: "number", min: 0, placeholder: "Automatic" }),
        "0 if there is none.",
      ),
      field(
        "Delimiter",
        input("delimiter", { placeholder: "Automatic" }),
        "One character, or “tab”.",
      ),
      field("Encoding", input("encoding", { placeholder: "Automatic" }), "Such as cp1251."),
    ),
    tick("Each line is a document", { name: "lines", checked: !!kept.lines }),
  );
  const clusteringOptions = h(
    "details",
    h("summary", "More options"),
    h(
      "div.fields",
      field("Method", select(server.methods, kept.method, { name: "method" })),
      field("Algorithm", select(server.algorithms, kept.algorithm, { name: "algorithm" })),
      field("Words to ignore", input("stop_words"), "Separated by spaces."),
    ),
  );
  ids.addEventListener("change", preview);
  const form = h(
    "form.stack",
    { onsubmit, onkeydown },
    heading(
      to ? `Add to “${to}”` : "Check your documents",
      `${upload.title} · ${counted(upload.files, "file")}`,
    ),
    repeated,
    h("section.card.stack", shown, readingOptions),
    h(
      "section.card.stack",
      h(
        "div.fields",
        !to && field("Name", input("name", { value: kept.name ?? upload.title, maxlength: 60 })),
        !to &&
          field("Number of clusters", countInput({ value: kept.k }), "You can change it later."),
        field(
          "Id column",
          ids,
          to ? "The collection's own, if it has one." : "Without one, rows are numbered.",
        ),
      ),
      !to && clusteringOptions,
    ),
    h("div.actions.submit", trouble, start, button("Cancel", null, cancel)),
  );

  /** Enter in a choice of how to read the files shows its effect, and starts nothing. */
  function onkeydown(event) {
    const { key, target } = event;
    if (key !== "Enter" || !target.matches("input, select")) return;
    if (![shown, readingOptions, ids].some((part) => part.contains(target))) return;
    event.preventDefault();
    target.blur(); // which reports any change
    target.focus();
  }

  function allowStart() {
    const values = new FormData(form);
    start.disabled =
      !overlap ||
      (overlap.changed > 0 && !values.has("replace")) ||
      (overlap.doubtful > 0 && !values.has("repeats"));
  }

  function reading() {
    const values = Object.fromEntries(new FormData(form));
    sessionStorage.setItem(id, JSON.stringify({ ...values, text: chosen }));
    const given = ["id", "sheet", "delimiter", "header_row", "encoding"].map((name) => [
      name,
      values[name] || null,
    ]);
    return { ...Object.fromEntries(given), lines: !!values.lines, text: chosen };
  }

  async function preview(event) {
    if (readingOptions.contains(event?.target ?? null)) [chosen, ids.value] = [[], ""];
    const turn = ++asked;
    // Nothing starts from options whose effect has not been shown.
    [overlap, start.disabled, shown.ariaBusy] = [null, true, "true"];
    const found = await post(`uploads/${id}/preview`, { ...reading(), collection: to }).catch(
      (error) => error,
    );
    if (turn !== asked) return;
    shown.ariaBusy = null;
    // A choice to skip or keep rows holds only for the rows that it was made about.
    fill(repeated, found.overlap && overlapCard(found.overlap, event ? {} : kept));
    overlap = found instanceof Error || found.problem ? null : (found.overlap ?? {});
    allowStart();
    if (found instanceof Error) {
      readingOptions.open = true;
      return fill(shown, h("h2", "This cannot be read"), problem(found.message));
    }
    if (found.option && !["text", "id"].includes(found.option)) readingOptions.open = true;
    const focused = shown.contains(document.activeElement) && document.activeElement.value;
    fill(ids, [...select([["", "Automatic"], ...found.columns], ids.value).children]).value =
      JSON.parse(sessionStorage.getItem(id)).id;
    fill(
      shown,
      table(found, (event) => {
        chosen = [...shown.querySelectorAll(":checked")].map((box) => box.value);
        if (chosen.length) preview(event);
        else [asked, overlap, start.disabled, shown.ariaBusy] = [asked + 1, null, true, null];
      }),
    );
    const [sheet, column] = [".sheet", "th.chosen"].map((part) => shown.querySelector(part));
    if (column) sheet.scrollLeft = column.offsetLeft + column.offsetWidth - sheet.clientWidth;
    [...shown.querySelectorAll("input")].find((box) => box.value === focused)?.focus();
  }

  async function cancel() {
    await remove(`uploads/${id}`);
    go(to ? page.collection(to) : page.home(), true);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const values = new FormData(form);
    const options = to
      ? { replace: values.has("replace"), repeats: values.get("repeats") }
      : {
          name: values.get("name"),
          k: countOf(values),
          method: values.get("method"),
          algorithm: values.get("algorithm"),
          stop_words: values
            .get("stop_words")
            .split(/[\s,;]+/)
            .filter(Boolean),
        };
    await busy(start, async () => {
      const job = await post(to ? inside(to, "/documents") : "collections", {
        upload: id,
        ...reading(),
        ...options,
      });
      go(page.job(job.id), true);
    }).catch((error) => fill(trouble, problem(error.message)));
  }

  preview();
  return form;
}

/** How the rows to be added stand to those of the collection, with any choice that they need. */
function overlapCard({ rows, known, changed, doubtful }, kept) {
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
        `${are(changed)} there under the same id, with other text. To go on, replace them or choose another id column.`,
      ),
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

function table(found, onchange) {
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
