// Downloads. They are at the page's level, and hold only the documents that pass its filter.
import { counted, h } from "../shared/dom.js";
import { columnsOf, inside } from "./api.js";
import {
  ask,
  busy,
  button,
  complain,
  field,
  item,
  menu,
  otherColumns,
  select,
  tick,
} from "./controls.js";
import { download, read } from "./progress.js";

const TABLES = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["tsv", "TSV"],
  ["json", "JSON"],
  ["jsonl", "JSON Lines"],
  ["parquet", "Parquet"],
];

/** Ask for a format, and download the table at `path`. */
export function askForTable(title, path, file, { wide, values, note }) {
  const body = [
    note,
    field("Format", select(TABLES, null, { name: "format" })),
    wide && tick(`Add a column of 0 or 1 for each ${wide}`, { name: "wide" }),
  ];
  ask(title, body, "Download", (form, signal) => {
    const chosen = { ...values, format: form.get("format"), wide: form.has("wide") || null };
    return download(path, chosen, `${file}.${chosen.format}`, signal);
  });
}

const filterNote = ({ filter, shown }) =>
  filter && h("p.notice", `It covers the filter's ${counted(shown.with_text, "document")}.`);

/** A button that downloads all of the list that the collection gives at `path`. */
export function listDownload(collection, path, values) {
  const { name, scope } = collection;
  const kind = path.split("/").at(-1);
  const save = () =>
    askForTable("Download this list", inside(name, `${path}/table`), `${name}-${kind}`, {
      values: { ...scope, ...values },
      note: filterNote(collection),
    });
  return button("Save as a table", "download", save, { class: "small" });
}

async function askForReport(collection) {
  const { name, scope } = collection;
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
    const values = { ...Object.fromEntries(form), ...scope };
    await read(collection, "/findings", values, progress);
    await download(inside(name, "/report"), values, `${name}.html`, signal);
  });
}

export function downloads(collection) {
  const { name, scope } = collection;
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
        values: scope,
      }),
    ),
    item("Code book", "To edit, and code later files by", () =>
      askForTable("Download the code book", inside(name, "/codebook"), `${name}-codes`, {
        values: scope,
        note: [
          h(
            "p",
            "Each cluster is a code, with examples. Edit it as you like. Then choose Add, “Files to code”, and give it with your next file.",
          ),
          filterNote(collection),
        ],
      }),
    ),
    item(
      "Collection",
      "For the commands and Python",
      slowly(() => download(inside(name, "/file"), scope, `${name}.purport`)),
    ),
  );
  return parts;
}
