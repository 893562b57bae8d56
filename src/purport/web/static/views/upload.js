// The preview of an upload, where the text column is confirmed.
import { counted, fill, h } from "../../shared/dom.js";
import { about, get, go, page, post, remove } from "../api.js";
import { busy, button, field, heading, problem, select, tick } from "../controls.js";
import { languageChoice, tasksFor } from "./options.js";
import { overlapCard, table } from "./sheet.js";

export async function uploadView(id, { to }) {
  const [server, upload] = await Promise.all([about(), get(`uploads/${id}`)]);
  // Choices outlive a reload, and a job that fails or is cancelled.
  const kept = JSON.parse(sessionStorage.getItem(id) ?? "{}");
  const input = (name, attributes) =>
    h("input", { name, value: kept[name], autocomplete: "off", ...attributes });
  // The columns that the user chose, by role. They outlast a reading that lacks them.
  const picks = kept.picks ?? { text: [], id: kept.id ? [{ name: kept.id }] : [], across: [] };
  let columns = null;
  let asked = 0;
  let overlap = null;

  const shown = h("div", h("div.loading"));
  const repeated = h("div", { onchange: () => (reading(), allowStart()) });
  const trouble = h("div.trouble");
  const columnChoice = (name, none) =>
    select([["", none]], "", { name, onchange: ({ target }) => pick(name, [target.value]) });
  const [ids, across] = [columnChoice("id", "Automatic"), columnChoice("across", "No column")];
  const language = languageChoice(server, kept);
  const start = h("button.primary", { disabled: true });
  const readingOptions = h(
    "details",
    { onchange: preview },
    h("summary", "The file looks wrong?"),
    h(
      "div.fields",
      field("Sheet", input("sheet", { placeholder: "Automatic" })),
      field(
        "Header row",
        input("header_row", { type: "number", min: 0, max: 1e9, placeholder: "Automatic" }),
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
  const tasks = tasksFor({ server, upload, to, kept, across });
  let task = tasks[kept.task] ?? Object.values(tasks)[0];
  function setTask(next) {
    task = next;
    for (const each of Object.values(tasks)) if (each.fields) each.fields.hidden = each !== task;
    fill(start, task.label);
  }
  const taskChoice = ([value, each]) =>
    tick(each.choice, {
      type: "radio",
      name: "task",
      value,
      checked: each === task,
      onchange: () => setTask(each),
    });
  setTask(task);
  ids.addEventListener("change", preview);
  const form = h(
    "form.stack",
    { onsubmit, onkeydown, onchange: reading },
    heading(
      to ? `Add to “${to}”` : "Check your documents",
      `${upload.title} · ${counted(upload.files, "file")}`,
    ),
    repeated,
    h(
      "section.card.stack",
      shown,
      h(
        "div.fields",
        field(
          "Id column",
          ids,
          to ? "The collection's own, if it has one." : "Without one, rows are numbered.",
        ),
        !to && language.field,
      ),
      readingOptions,
    ),
    !to &&
      h(
        "section.card.stack",
        h(
          "div.tasks",
          { role: "radiogroup", "aria-label": "What to do" },
          Object.entries(tasks).map(taskChoice),
        ),
        Object.values(tasks).map((each) => each.fields),
      ),
    h("div.actions.submit", language.note, trouble, start, button("Cancel", null, cancel)),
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
      (overlap.changed > 0 && !values.has("replace") && values.get("repeats") !== "keep") ||
      (overlap.doubtful > 0 && !values.has("repeats"));
  }

  /** The sheet whose columns are shown, and how many it has. */
  const layout = () => JSON.stringify([form.elements.sheet.value, columns.length]);

  function pick(role, names) {
    const place = (name) => ({ name, at: columns.indexOf(name), layout: layout() });
    picks[role] = names.filter(Boolean).map(place);
  }

  /** A chosen column is found by its name or, as another header or encoding renames it, its place. */
  function chosen(role) {
    const find = (each) =>
      !columns || columns.includes(each.name)
        ? each.name
        : each.layout === layout() && columns[each.at];
    return picks[role].map(find).filter(Boolean);
  }

  function reading() {
    const values = Object.fromEntries(new FormData(form));
    sessionStorage.setItem(id, JSON.stringify({ ...values, picks }));
    values.header_row &&= `${Number(values.header_row)}`;
    const given = ["sheet", "delimiter", "header_row", "encoding"].map((name) => [
      name,
      values[name] || null,
    ]);
    const roles = { text: chosen("text"), id: chosen("id")[0] ?? null };
    return { ...Object.fromEntries(given), lines: !!values.lines, ...roles };
  }

  /** The preview, asked for again if the chosen columns turn out to have other names. */
  async function read(turn) {
    const ask = (options) => post(`uploads/${id}/preview`, { ...options, collection: to });
    const { validationMessage } = form.elements.header_row;
    if (validationMessage) throw new Error(`Header row: ${validationMessage}`);
    const first = reading();
    const found = await ask(first);
    if (turn !== asked) return found;
    columns = found.columns;
    return JSON.stringify(reading()) === JSON.stringify(first) ? found : ask(reading());
  }

  async function preview(event) {
    const turn = ++asked;
    // Nothing starts from options whose effect has not been shown.
    [overlap, start.disabled, shown.ariaBusy] = [null, true, "true"];
    const found = await read(turn).catch((error) => error);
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
    language.found(found.languages);
    const focused = shown.contains(document.activeElement) && document.activeElement.value;
    const others = found.columns.filter((name) => !found.text.includes(name));
    for (const [box, names] of [
      [ids, found.columns],
      [across, others],
    ]) {
      const value = chosen(box.name).find((name) => names.includes(name)) ?? "";
      fill(box, box.options[0], [...select(names).children]).value = value;
    }
    fill(
      shown,
      table(found, (event) => {
        const ticked = [...shown.querySelectorAll(":checked")].map((box) => box.value);
        pick("text", ticked);
        if (ticked.length) preview(event);
        else [asked, overlap, start.disabled, shown.ariaBusy] = [asked + 1, null, true, null];
      }),
    );
    const [sheet, column] = [".sheet", "th.chosen"].map((part) => shown.querySelector(part));
    if (column)
      sheet.scrollLeft = column.offsetLeft + Math.min(column.offsetWidth - sheet.clientWidth, 0);
    [...shown.querySelectorAll("input")].find((box) => box.value === focused)?.focus();
  }

  async function cancel() {
    await remove(`uploads/${id}`);
    go(to ? page.collection(to) : page.home(), true);
  }

  async function onsubmit(event) {
    event.preventDefault();
    await busy(start, async () => {
      const [path, body] = task.request(new FormData(form));
      const job = await post(path, { ...reading(), ...body });
      go(page.job(job.id), true);
    }).catch((error) => fill(trouble, problem(error.message)));
  }

  preview();
  return form;
}
