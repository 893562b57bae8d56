// The first page: bring files, or open a collection.
import { counted, h } from "../../shared/dom.js";
import { about, get, inside, page, refresh, remove, request } from "../api.js";
import { ask, button, heading, icon } from "../controls.js";
import { choose, chooseCollection, send } from "../sending.js";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

async function tryExample() {
  const tickets = await (await request("GET", "example.csv")).blob();
  await send([["tickets.csv", tickets]], null, { id: "id" });
}

function confirmDelete(name) {
  const body = h(
    "p",
    "Its file is deleted, with your edits. This cannot be undone. The files that you made it from are not touched.",
  );
  const submit = (form, signal) => remove(inside(name), signal).then(() => refresh());
  ask(`Delete “${name}”?`, body, "Delete", submit, "danger");
}

function row({ name, with_text, clusters, changed, problem }, opened) {
  const facts =
    problem ??
    `${counted(with_text, "document")} · ${counted(clusters, "cluster")} · changed ${DATES.format(changed * 1000)}`;
  return h(
    "li.row",
    h(
      "div",
      h("a.text.strong", { href: page.collection(name), dir: "auto" }, name),
      h("p.facts", facts),
    ),
    name !== opened &&
      button(`Delete ${name}`, "trash", () => confirmDelete(name), {
        class: "quiet symbol",
        title: "Delete",
      }),
  );
}

export async function homeView() {
  const [server, collections] = await Promise.all([about(), get("collections")]);
  return h(
    "div.home",
    heading(
      "Find the subjects in your documents",
      "Purport groups texts by what they mean, and shows what they say and what is changing.",
    ),
    h(
      "section.drop",
      icon("upload"),
      h("h2", "Drop a file or a folder here"),
      h("p.hint", "Spreadsheets, CSV, JSON, PDF, Word, web pages, mail, plain text or a .purport file"),
      h(
        "div.actions",
        button("Choose files", null, () => choose(), { class: "primary" }),
        button("Choose a folder", null, () => choose(null, true)),
        button("Open a collection", null, chooseCollection),
      ),
    ),
    h(
      "section.card.example",
      h(
        "div",
        h("h2", "Just looking?"),
        h("p.hint", "Start with about 300 model-written support tickets for a shop."),
      ),
      button("Try the example", null, tryExample),
    ),
    collections.length > 0 &&
      h(
        "section.card",
        h("h2", "Your collections"),
        h(
          "ul.rows",
          collections.map((each) => row(each, server.opened)),
        ),
      ),
    h(
      "p.hint.foot",
      "Documents go no further than the computer that runs Purport. Collections and your edits are saved as you go, in ",
      h("code", server.folder),
    ),
  );
}
