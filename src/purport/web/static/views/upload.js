// The preview of an upload, where the text column is confirmed.
import { counted, fill, h, number } from "../../shared/dom.js";
import { about, get, go, inside, page, post, remove } from "../api.js";
import { busy, button, field, heading, problem, reworded, select, tick } from "../controls.js";
import { countInput, countOf } from "../edits.js";

export async function uploadView(id, { to }) {
  const [server, upload] = await Promise.all([about(), get(`uploads/${id}`)]);
  // Choices outlive a reload, and a job that fails or is cancelled.
  const kept = JSON.parse(sessionStorage.getItem(id) ?? "{}");
  const input = (name, attributes) =>
    h("input", { name, value: kept[name], autocomplete: "off", ...attributes });
  let chosen = kept.text ?? [];
  let asked = 0;

  const shown = h("div", h("div.loading"));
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
    { onsubmit },
    heading(
      to ? `Add to “${to}”` : "Check your documents",
      `${upload.title} · ${counted(upload.files, "file")}`,
    ),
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
      to
        ? tick("Replace documents whose ids are already there", {
            name: "replace",
            checked: !!kept.replace,
          })
        : clusteringOptions,
    ),
    h("div.actions.submit", trouble, start, button("Cancel", null, cancel)),
  );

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
    const found = await post(`uploads/${id}/preview`, { ...reading(), collection: to }).catch(
      (error) => error,
    );
    if (turn !== asked) return;
    start.disabled = found instanceof Error || !!found.problem;
    if (found instanceof Error) {
      readingOptions.open = true;
      return fill(shown, h("h2", "This cannot be read"), problem(found.message));
    }
    if (found.notes.some((note) => note.includes("is a header. Pass"))) readingOptions.open = true;
    const focused = shown.contains(document.activeElement) && document.activeElement.value;
    fill(ids, [...select([["", "Automatic"], ...found.columns], ids.value).children]).value =
      JSON.parse(sessionStorage.getItem(id)).id;
    fill(
      shown,
      table(found, () => {
        chosen = [...shown.querySelectorAll(":checked")].map((box) => box.value);
        if (chosen.length) preview();
        else [asked, start.disabled] = [asked + 1, true];
      }),
    );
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
      ? { replace: values.has("replace") }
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

function table(
  { columns, rows, text, documents, notes, skipped, reasons, problem: trouble },
  onchange,
) {
  const kind = (name) => ({ class: text.includes(name) && "chosen" });
  const head = (name) =>
    h("th", kind(name), tick(name, { value: name, checked: text.includes(name), onchange }));
  const hint = text.length
    ? "Purport will read the ticked column. Tick several to join them."
    : "Tick the column that holds the text.";
  return h(
    "div.stack",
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
        ? `The first ${rows.length} of ${number(documents)} documents.`
        : `${counted(documents, "document")}.`,
    ),
    trouble && !(trouble.includes("not plain") && !text.length) && problem(trouble),
    notes.map((note) => h("p.notice", reworded(note))),
    skipped > 0 &&
      h(
        "details.notice",
        h("summary", `${counted(skipped, "file")} will be left out`),
        h(
          "ul",
          reasons.map((reason) => h("li", reworded(reason))),
        ),
      ),
  );
}
