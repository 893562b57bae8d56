// The menu of downloads. With a filter, they hold only the documents that pass it.
import { counted, h } from "../shared/dom.js";
import { columnsOf, dayFirst, download, inside, query } from "./api.js";
import { ask, busy, complain, field, item, menu, otherColumns, select, tick } from "./controls.js";
import { patiently } from "./progress.js";

const TABLES = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["tsv", "TSV"],
  ["json", "JSON"],
  ["jsonl", "JSON Lines"],
  ["parquet", "Parquet"],
];

/** Ask for a format, and download the table at `path`. */
export function askForTable(title, path, file, { wide, filter, note }) {
  const body = [
    note,
    field("Format", select(TABLES, null, { name: "format" })),
    wide && tick(`Add a column of 0 or 1 for each ${wide}`, { name: "wide" }),
  ];
  ask(title, body, "Download", (form, signal) => {
    const values = { format: form.get("format"), wide: form.has("wide") || null, filter };
    return download(path + query(values), `${file}.${values.format}`, signal);
  });
}

const filterNote = ({ filter, shown }) =>
  filter && h("p.notice", `It holds the filter's ${counted(shown.with_text, "document")}.`);

async function askForReport(collection) {
  const { name, filter } = collection;
  const { dates, groups } = await columnsOf(collection);
  const others = otherColumns(collection).filter((column) => !dates.includes(column));
  const column = (label, name, columns, first) =>
    columns.length > 0 && field(label, select([["", "No"], ...columns], first, { name }));
  const progress = h("div");
  const body = [
    h("p", "One page that opens offline. It quotes documents, and holds no column but these."),
    filterNote(collection),
    column("Show changes over time", "date", dates, dates[0]),
    column("Compare groups", "by", [...new Set([...groups, ...others])], ""),
    progress,
  ];
  ask("Download the report", body, "Download", async (form, signal) => {
    const values = { ...Object.fromEntries(form), day_first: dayFirst.get() };
    await patiently(inside(name, "/findings"), values, progress);
    await download(inside(name, `/report${query({ ...values, filter })}`), `${name}.html`, signal);
  });
}

export function downloads(collection) {
  const { name, filter } = collection;
  const slowly = (action) => () => busy(parts[0], action).catch(complain);
  const parts = menu(
    "Download",
    "download",
    item(
      "Report",
      "One page to send on",
      slowly(() => askForReport(collection)),
    ),
    item("Table", "Every row, with its cluster", () =>
      askForTable("Download the table", inside(name, "/table"), `${name}-clusters`, {
        wide: "cluster",
        note: filterNote(collection),
        filter,
      }),
    ),
    item("Code book", "To edit, and code later files by", () =>
      askForTable("Download the code book", inside(name, "/codebook"), `${name}-codes`, {
        note: h(
          "p",
          "Each cluster is a code, with examples. Edit it as you like. Then choose Add, “Files to code”, and give it with your next file.",
        ),
      }),
    ),
    item(
      "Collection",
      "For the commands and Python",
      slowly(() => download(inside(name, `/file${query({ filter })}`), `${name}.purport`)),
    ),
  );
  return parts;
}
