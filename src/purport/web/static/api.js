// Requests to the server, and the addresses of the app's own pages.

export class Refusal extends Error {
  constructor(status, message, { option, column } = {}) {
    super(message);
    Object.assign(this, { status, option, column });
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
  throw new Refusal(answer.status, problem.message, problem);
}

const parsed = async (answer) => (await answer).json();
export const get = (path, values) => parsed(request("GET", path + query(values)));
export const post = (path, body = {}, signal) => parsed(request("POST", path, body, signal));
export const remove = (path, signal) => parsed(request("DELETE", path, null, signal));
export const inside = (name, path = "") => `collections/${encodeURIComponent(name)}${path}`;

let known;
export const about = async () => (known ??= await get("server"));

let columns = {};
/** A collection's columns of `dates` and of `groups`, and the `types` of all. */
export async function columnsOf({ name, revision }) {
  const key = `${revision} ${name}`;
  if (columns.key !== key) {
    const suited = await get(inside(name, "/columns"));
    columns = { key, ...suited, types: await get(inside(name, "/columns/types")) };
  }
  return columns;
}

/** The parts of this page's address. `name` is that of its collection, if it has one. */
export function here() {
  const [path, search] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  const parts = path.split("/").map(decodeURIComponent);
  const values = Object.fromEntries(new URLSearchParams(search));
  return { path, parts, values, name: parts[0] === "c" ? parts[1] : null };
}

export const page = {
  home: () => "#/",
  upload: (id, to) => `#/upload/${id}${query({ to })}`,
  codes: (id) => `#/codes/${id}`,
  job: (id) => `#/job/${id}`,
  same: (values) => `#/${here().path}${query({ ...here().values, ...values })}`,
  /** One page of a collection leads to another with its filter and its level. */
  inside(name, path, values) {
    const { filter, detail } = here().name === name && here().values;
    const rest = query({ filter, detail, ...values });
    return `#/c/${encodeURIComponent(name)}${path && `/${path}`}${rest}`;
  },
  collection: (name) => page.inside(name, ""),
  cluster: (name, id, values) => page.inside(name, `cluster/${id}`, values),
  document: (name, id, place) => page.inside(name, "document", { id, ...place }),
  search: (name, values) => page.inside(name, "search", values),
};

/** Show the page afresh, or `fallback` if what it showed is no longer there. */
export const refresh = (fallback) =>
  dispatchEvent(new CustomEvent("refresh", { detail: fallback }));

/** With `replace`, Back skips the page that is left. */
export function go(address, replace = false) {
  if (location.hash === address) refresh();
  else location[replace ? "replace" : "assign"](address);
}
