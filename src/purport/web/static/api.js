// Requests to the server, and the addresses of the app's own pages.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem("token"),
  set: (value) => sessionStorage.setItem("token", value.replace(/[^!-~]/g, "")),
  headers: () => (token.get() ? { Authorization: `Bearer ${token.get()}` } : {}),
};

export const GONE =
  "Purport's server is not answering. If it was stopped, start it again with “purport serve”.";

export function query(values) {
  const given = Object.entries(values ?? {}).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export async function request(method, path, body, signal) {
  const headers = { ...token.headers(), ...(body && { "Content-Type": "application/json" }) };
  const answer = await fetch(`api/${path}`, {
    method,
    headers,
    signal,
    body: body && JSON.stringify(body),
  }).catch(() => {
    signal?.throwIfAborted();
    throw new Refusal(0, GONE);
  });
  if (answer.ok) return answer;
  const problem = await answer.json().catch(() => ({ message: answer.statusText }));
  throw new Refusal(answer.status, problem.message);
}

const parsed = async (answer) => (await answer).json();
export const get = (path, values) => parsed(request("GET", path + query(values)));
export const post = (path, body = {}, signal) => parsed(request("POST", path, body, signal));
export const remove = (path, signal) => parsed(request("DELETE", path, null, signal));
export const inside = (name, path = "") => `collections/${encodeURIComponent(name)}${path}`;

let known;
export const about = async () => (known ??= await get("server"));

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request("GET", path)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const page = {
  home: () => "#/",
  upload: (id, to) => `#/upload/${id}${query({ to })}`,
  job: (id) => `#/job/${id}`,
  collection: (name) => `#/c/${encodeURIComponent(name)}`,
  cluster: (name, id, values) => `${page.collection(name)}/cluster/${id}${query(values)}`,
  document: (name, id) => `${page.collection(name)}/document${query({ id })}`,
  search: (name, values) => `${page.collection(name)}/search${query(values)}`,
};

/** Show the page afresh, or `fallback` if what it showed is no longer there. */
export const refresh = (fallback) =>
  dispatchEvent(new CustomEvent("refresh", { detail: fallback }));

/** With `replace`, Back skips the page that is left. */
export function go(address, replace = false) {
  if (location.hash === address) refresh();
  else location[replace ? "replace" : "assign"](address);
}
