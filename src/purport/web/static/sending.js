// Choose or drop files, and send them to the server.
import { counted, fill, h, number } from "../shared/dom.js";
import { about, go, GONE, page, post, remove, token } from "./api.js";
import { button, complain } from "./controls.js";

const AT_ONCE = 4;
const SUFFIX = ".purport";
const isCollection = ([path]) => path.toLowerCase().endsWith(SUFFIX);
const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));

/** Open the system's chooser. `to` names the collection that the files are to be added to. */
export function choose(to, folder = false, choices = {}) {
  const onchange = () =>
    send(
      [...input.files].map((file) => [file.webkitRelativePath || file.name, file]),
      to,
      choices,
    ).catch(complain);
  const input = h("input", { type: "file", multiple: true, webkitdirectory: folder, onchange });
  input.click();
}

/** Open the system's chooser for a saved collection. */
export function chooseCollection() {
  const onchange = () => open([...input.files].map((file) => [file.name, file])).catch(complain);
  const input = h("input", { type: "file", accept: SUFFIX, onchange });
  input.click();
}

async function open(pairs) {
  if (pairs.length > 1) throw new Error("Open one collection at a time.");
  const id = await upload(pairs.map(([path, file]) => [path.split("/").at(-1), file]));
  if (id) go(page.job((await post(`uploads/${id}/open`)).id));
}

/** Take drops anywhere on the page. `target()` names the collection that they would be added to. */
export function acceptDrops(target) {
  const veil = document.body.appendChild(h("div.veil", { hidden: true }));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    fill(veil, target() ? `Drop to add to “${target()}”` : "Drop to start").hidden = false;
  });
  veil.addEventListener("dragleave", () => (veil.hidden = true));
  addEventListener("drop", (event) => {
    veil.hidden = true;
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) =>
      item.webkitGetAsEntry()
        ? walk(item.webkitGetAsEntry())
        : [[item.getAsFile().name, item.getAsFile()]],
    );
    Promise.all(found)
      .then((lists) => send(lists.flat(), target()))
      .catch(complain);
  });
}

async function walk(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  // A folder's entries come a batch at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    found.push(...(await Promise.all(batch.map(walk))));
  }
  return found.flat();
}

/** Send files, and then show their preview with any `choices` made. A saved collection is opened. */
export async function send(pairs, to, choices = {}) {
  if (pairs.length > 0 && pairs.every(isCollection)) {
    if (to || choices.task)
      throw new Error("That is a saved collection, not documents. Open it from the start page.");
    return open(pairs);
  }
  const id = await upload(pairs);
  if (!id) return;
  sessionStorage.setItem(id, JSON.stringify(choices));
  go(page.upload(id, to));
}

/** Send pairs of a path and a file. Gives the upload's id, unless the user cancels. */
export async function upload(pairs) {
  const files = pairs.filter(([path]) => !isHidden(path));
  const total = files.reduce((sum, [, file]) => sum + file.size, 0);
  const { upload_bytes, upload_files } = await about();
  if (!files.length)
    throw new Error("There are no files there. Choose a file, or a folder with files in it.");
  if (total > upload_bytes || files.length > upload_files) {
    throw new Error(
      `The app takes up to ${number(upload_bytes / 2 ** 20)} MB and ${number(upload_files)} files at a time. For more, use “purport ${files.every(isCollection) ? "serve FILE" : "cluster"}” in a terminal.`,
    );
  }
  const { id } = await post("uploads");
  const stop = new AbortController();
  const bar = h("progress", { max: total || 1, value: 0, "aria-label": "Sent" });
  const dialog = h(
    "dialog",
    { "aria-label": "Sending", onclose: () => (stop.abort(), dialog.remove()) },
    h(
      "form",
      h("h2", `Sending ${counted(files.length, "file")}`),
      bar,
      h(
        "div.actions",
        button("Cancel", null, () => dialog.close()),
      ),
    ),
  );
  document.body.appendChild(dialog).showModal();
  const waiting = files.values();
  async function sender() {
    for (const [path, file] of waiting)
      await put(id, path, file, stop.signal, (bytes) => (bar.value += bytes));
  }
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, sender));
    return id;
  } catch (error) {
    remove(`uploads/${id}`).catch(() => {});
    if (!stop.signal.aborted) throw error;
  } finally {
    dialog.close();
  }
}

// Not `fetch`, which cannot say how much it has sent.
function put(id, path, file, signal, advance) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const sending = new XMLHttpRequest();
    const abort = () => sending.abort();
    let sent = 0;
    sending.open("PUT", `api/uploads/${id}/files/${encodeURIComponent(path)}`);
    for (const header of Object.entries(token.headers())) sending.setRequestHeader(...header);
    sending.responseType = "json";
    sending.upload.onprogress = ({ loaded }) => (advance(loaded - sent), (sent = loaded));
    sending.onloadend = () => {
      signal.removeEventListener("abort", abort);
      if (sending.status === 200) resolve();
      else reject(new Error(sending.response?.message ?? `“${path}” could not be sent. ${GONE}`));
    };
    signal.addEventListener("abort", abort);
    sending.send(file);
  });
}
