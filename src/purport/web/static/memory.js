// How each page was left: its charts' state, and how far it and its lists were scrolled.
const KEPT = 50;
const SCROLLED = ".bars, .prose, .heat";
const pages = new Map(JSON.parse(sessionStorage.getItem("pages") ?? "[]"));
let [shown, settling] = [null, null];

function memoryOf(address) {
  const found = pages.get(address) ?? { states: {} };
  pages.delete(address);
  pages.set(address, found);
  if (pages.size > KEPT) pages.delete(pages.keys().next().value);
  return found;
}

/** The object in which one part of this page keeps its state. */
export const stateOf = (part) => (memoryOf(location.hash).states[part] ??= {});

/** Note how the page stands, before another takes its place. */
export function leave() {
  if (!shown || settling) return;
  const lists = [...document.querySelectorAll(SCROLLED)];
  shown.scroll = { top: scrollY, lists: lists.map((list) => [list.scrollLeft, list.scrollTop]) };
}

function restore() {
  if (!settling) return;
  const lists = document.querySelectorAll(SCROLLED);
  settling.lists.forEach((place, at) => lists[at]?.scrollTo(...place));
  scrollTo(0, settling.top);
  if (!document.querySelector("#view .loading")) settling = null;
}

/** Scroll a page that Back or a reload has brought as it was, again as each part of it arrives. */
export function arrive() {
  shown = memoryOf(location.hash);
  settling = history.state ? shown.scroll : null;
  history.replaceState({ seen: true }, "");
  if (settling) restore();
  else scrollTo(0, 0);
}

history.scrollRestoration = "manual";
addEventListener("loaded", restore);
for (const name of ["wheel", "pointerdown", "keydown"])
  addEventListener(name, () => (settling = null), { passive: true });
addEventListener("pagehide", () => {
  leave();
  sessionStorage.setItem("pages", JSON.stringify([...pages]));
});
