// Show the page that the address names. All of a page's state is in its address, so Back works.
import { fill, h } from "../shared/dom.js";
import { about, get, go, here, inside, page, refresh, token } from "./api.js";
import { showBar, tabs } from "./bar.js";
import { button, field, heading, trouble } from "./controls.js";
import { arrive, leave } from "./memory.js";
import { read } from "./progress.js";
import { acceptDrops } from "./sending.js";
import { clusterView } from "./views/cluster.js";
import { codesView } from "./views/codes.js";
import { documentView } from "./views/document.js";
import { documentsView } from "./views/documents.js";
import { duplicatesView } from "./views/duplicates.js";
import { findingsView } from "./views/findings.js";
import { homeView } from "./views/home.js";
import { jobNotices, jobView } from "./views/job.js";
import { overviewView } from "./views/overview.js";
import { searchView } from "./views/search.js";
import { statementsView } from "./views/statements.js";
import { groupsView, trendsView } from "./views/trends.js";
import { uploadView } from "./views/upload.js";

const VIEWS = { "": homeView, upload: uploadView, job: jobView, codes: codesView };
const COLLECTION_VIEWS = {
  "": overviewView,
  cluster: clusterView,
  document: documentView,
  documents: documentsView,
  search: searchView,
  findings: findingsView,
  statements: statementsView,
  trends: trendsView,
  groups: groupsView,
  duplicates: duplicatesView,
};
const SLOW_MILLISECONDS = 2000;
const main = document.getElementById("view");
let [latest, shown] = [0, null];

async function build(state) {
  const [first, ...rest] = here().parts;
  state.values = here().values;
  const view = first === "c" ? COLLECTION_VIEWS[rest[1] ?? ""] : VIEWS[first];
  // Ids go into requests' paths, where a crafted link's ".." would turn Cancel on something else.
  const crafted = first === "c" ? /^\.*$/.test(rest[0] ?? "") : first && !/^\w+$/.test(rest[0]);
  if (!view || crafted)
    throw Object.assign(new Error("There is no page at this address."), { status: 404 });
  const server = await about();
  if (!location.hash && server.opened) return go(page.collection(server.opened), true);
  if (first === "job") return view(rest[0]);
  // Jobs are read first, so that one which ends meanwhile still has the page shown afresh.
  const jobs = await get("jobs");
  if (first !== "c") {
    const content = await view(rest[0], state.values);
    return [jobNotices(jobs, () => !first), content];
  }
  state.collection = await open(rest[0], state.values.detail, state.turn);
  await narrow(state.collection, state.values);
  const content = await view(state.collection, state.values, rest[2]);
  const notices = jobNotices(jobs, (job) => job.collection === rest[0]);
  return content && [tabs(state.collection, rest[1] ?? ""), notices, content];
}

/** Give a collection its `scope`, for requests, and its clusters as `shown` through the filter. */
async function narrow(collection, { filter, detail }) {
  Object.assign(collection, { scope: { filter, detail }, shown: collection });
  if (filter) Object.assign(collection, { shown: await read(collection, "", {}, main), filter });
}

/** A collection's overview. If the first sight of it takes long, say why. */
function open(name, detail, turn) {
  const hint =
    "A collection from an earlier Purport is brought up to date once. It can take a while.";
  const waiting = setTimeout(() => {
    if (turn === latest && name !== shown)
      fill(main, h("div.card.empty", heading(`Opening “${name}”`, hint), h("progress")));
  }, SLOW_MILLISECONDS);
  return get(inside(name), { detail }).finally(() => clearTimeout(waiting));
}

function failure(error, collection) {
  if (error.status === 401) return tokenForm();
  if (error.option === "day_first")
    return h("div.card.empty", heading("Which way round are the dates?"), trouble(error));
  const title =
    { 0: "No connection", 400: "Not found", 404: "Not found" }[error.status] ??
    "This page cannot be shown";
  return h(
    "div.card.empty",
    heading(title, error.message),
    h(
      "div.actions",
      h(
        "a.button.primary",
        { href: collection ? page.inside(collection.name, "", { filter: null }) : page.home() },
        collection ? "Go to the overview" : "Go to the start",
      ),
      button("Try again", null, () => refresh()),
    ),
  );
}

function tokenForm() {
  function onsubmit(event) {
    event.preventDefault();
    token.set(event.target.token.value);
    refresh();
  }
  return h(
    "form.card.empty",
    { onsubmit },
    heading(
      "This server needs its token",
      token.get() ? "That token was not right." : "Whoever started the server has it.",
    ),
    field("Token", h("input", { name: "token", type: "password", required: true })),
    h("button.primary", "Continue"),
  );
}

async function show(fallback) {
  const turn = ++latest;
  const state = { turn };
  if (!main.ariaBusy) leave();
  main.ariaBusy = "true";
  const view = await build(state).catch((error) => {
    const gone = fallback && state.collection && [400, 404].includes(error.status);
    return gone && turn === latest ? go(fallback, true) : failure(error, state.collection);
  });
  if (turn !== latest || !view) return;
  shown = state.collection?.name;
  showBar(state.collection, state.values?.q);
  Object.assign(fill(main, view), { ariaBusy: null, inert: false });
  const title = main.querySelector("h1");
  document.title = [...new Set([title?.textContent, shown, "Purport"])].filter(Boolean).join(" · ");
  title?.focus({ preventScroll: true });
  arrive();
}

addEventListener("hashchange", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  show();
});
addEventListener("refresh", (event) => {
  main.inert = true; // What it shows may be from before an edit, and must not start another.
  show(event.detail);
});
addEventListener("keydown", (event) => {
  const box = document.querySelector("#bar input");
  if (event.key !== "/" || !box || event.target.closest("input, select, dialog")) return;
  event.preventDefault();
  box.focus();
  box.select();
});
acceptDrops(() => shown);
show();
