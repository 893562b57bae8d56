// The map of the documents, for the app, the report and notebooks.
import { colour, dot, fill, h } from "./dom.js";
import { painter } from "./dots.js";
import { remember } from "./lists.js";

const DEEPEST_ZOOM = 200;
// In CSS pixels: the room around the map, how near a pointer must be, and how far makes a drag.
const MARGIN = 24;
const REACH = 9;
const DRAG = 4;
// The square pixels of map for each name, which leaves most of the dots in sight.
const ROOM_FOR_LABEL = 14_000;
const FEWEST_LABELS = 12;
const LABEL = {
  font: "600 12px Inter, system-ui, sans-serif",
  height: 22,
  padding: 24,
  widest: 190,
  // Where a name is tried, in its own widths and heights from its cluster's middle.
  steps: [0, 0.5, -0.5, 1, -1].flatMap((down) => [0, 0.4, -0.4].map((by) => [by, down])),
};
// A name must lie over one of about this many of its cluster's dots.
const ANCHORS = 40;

/**
 * `points` has `x`, `y` and `clusters`. Options: `link(cluster)` gives a name's address,
 * `describe(point)` promises a tooltip, `open(point)` answers a click, and `lit` lists the
 * clusters to bring forward. The element's `light(clusters)` changes those. `state` keeps the view.
 */
export function documentMap(points, tree, options = {}) {
  let { link = () => null, describe, open, lit = null, state = {} } = options;
  const count = points.x.length;
  if (!count) return h("p.hint", "There are no documents to show.");
  const [xs, ys, owners] = [points.x, points.y, points.clusters].map((list) =>
    Int32Array.from(list),
  );
  const [spanX, spanY] = [xs, ys].map((list) => list.reduce((a, b) => Math.max(a, b)));
  const places = clusterPlaces(xs, ys, owners, tree.clusters);

  const canvas = h("canvas");
  const paint = painter(canvas, xs, ys, owners);
  const labels = h("div.labels");
  const tip = h("div.tip", { hidden: true });
  const control = (text, name, onclick) =>
    h("button", { type: "button", "aria-label": name, title: name, onclick }, text);
  const root = h(
    "div.map",
    {
      tabindex: 0,
      role: "group",
      "aria-label": "Map of the documents. Arrow keys move it; plus and minus zoom.",
    },
    canvas,
    labels,
    tip,
    h(
      "div.zoom",
      control("+", "Zoom in", () => zoomBy(1.6)),
      control("−", "Zoom out", () => zoomBy(1 / 1.6)),
      control("Fit", "Fit the map", fit),
    ),
  );

  // The view: the place in the middle, and the zoom over the scale that fits everything.
  let [width, height, fitted] = [0, 0, 1];
  let [zoom, midX, midY] = state.view ?? [1, spanX / 2, spanY / 2];
  let [waiting, hovered] = [false, -1];
  const screenX = (x) => width / 2 + (x - midX) * fitted * zoom;
  const screenY = (y) => height / 2 + (y - midY) * fitted * zoom;
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

  function redraw() {
    if (!waiting) requestAnimationFrame(draw);
    waiting = true;
  }

  function fit() {
    [zoom, midX, midY] = [1, spanX / 2, spanY / 2];
    moveBy(0, 0);
  }

  function moveBy(dx, dy) {
    midX = clamp(midX - dx / (fitted * zoom), 0, spanX);
    midY = clamp(midY - dy / (fitted * zoom), 0, spanY);
    hover(-1);
    remember(root, state, { view: zoom > 1 ? [zoom, midX, midY] : null });
    redraw();
  }

  function zoomBy(factor, x = width / 2, y = height / 2) {
    const before = zoom;
    zoom = clamp(zoom * factor, 1, DEEPEST_ZOOM);
    if (zoom === 1) fit();
    else moveBy((x - width / 2) * (1 - zoom / before), (y - height / 2) * (1 - zoom / before));
  }

  function draw() {
    waiting = false;
    if (!width || !height) return;
    const radius = clamp(0.18 * Math.sqrt((width * height * zoom) / count), 0.5, 5);
    paint({ width, left: screenX(0), top: screenY(0), scale: fitted * zoom, radius, lit });
    drawLabels();
    root.dataset.zoom = zoom.toFixed(2);
  }

  /** Name the lit clusters and then the largest, where a name is over its dots and no other. */
  function drawLabels() {
    const taken = [];
    const isLit = (place) => !lit || lit.has(place.id);
    const context = canvas.getContext("2d");
    context.font = LABEL.font;
    for (const place of [...places.filter(isLit), ...places.filter((each) => !isLit(each))]) {
      const [middle, level] = [screenX(place.x), screenY(place.y)];
      const hasRoom = taken.length < Math.max((width * height) / ROOM_FOR_LABEL, FEWEST_LABELS);
      let [x, y] = [middle, level];
      let shown = hasRoom && middle > 0 && middle < width && level > 0 && level < height;
      if (shown) {
        place.width ??= Math.min(
          context.measureText(place.name).width + LABEL.padding,
          LABEL.widest,
        );
        const [across, down] = [place.width / 2, LABEL.height / 2];
        const isFree = ([x, y]) =>
          !taken.some(
            (other) =>
              Math.abs(other.y - y) < 2 * down && Math.abs(other.x - x) < other.width / 2 + across,
          );
        const touches = ([x, y]) =>
          place.anchors.some(
            (at) =>
              Math.abs(screenX(xs[at]) - x) < across && Math.abs(screenY(ys[at]) - y) < down - 2,
          );
        const near = LABEL.steps.map(([right, lower]) => [
          middle + right * place.width,
          level + lower * LABEL.height,
        ]);
        // A small cluster's name rests on its top dot or hangs from its lowest, and so hides few.
        const [top, lowest] = [place.anchors[0], place.anchors.at(-1)];
        const edges = [0, 0.4, -0.4].flatMap((right) => [
          [screenX(xs[top]) + right * place.width, screenY(ys[top]) - down + 3],
          [screenX(xs[lowest]) + right * place.width, screenY(ys[lowest]) + down - 3],
        ]);
        const isSmall = screenY(ys[lowest]) - screenY(ys[top]) < 3 * LABEL.height;
        const found = (isSmall ? edges : [...near, ...edges])
          .map(([x, y]) => [
            clamp(x, across + 2, width - across - 2),
            clamp(y, down, height - down),
          ])
          .find((tried) => isFree(tried) && touches(tried));
        shown = !!found;
        if (found) [x, y] = found;
      }
      if (shown) {
        taken.push({ x, y, width: place.width });
        place.node ??= labels.appendChild(
          h(
            link(place.id) ? "a" : "span",
            {
              href: link(place.id),
              title: place.name,
              dir: "auto",
              draggable: "false",
              "--colour": colour(place.id),
            },
            dot(place.id),
            place.name,
          ),
        );
        place.node.style.transform = `translate(${Math.round(x - place.width / 2)}px, ${Math.round(y - LABEL.height / 2)}px)`;
        place.node.classList.toggle("dim", !isLit(place));
      }
      if (place.node) place.node.hidden = !shown;
    }
  }

  function nearest([x, y]) {
    let [best, least] = [-1, REACH ** 2];
    for (let at = 0; at < count; at++) {
      const distance = (screenX(xs[at]) - x) ** 2 + (screenY(ys[at]) - y) ** 2;
      if (distance < least) ((best = at), (least = distance));
    }
    return best;
  }

  let pause;
  function hover(at) {
    if (at === hovered) return;
    hovered = at;
    clearTimeout(pause);
    tip.hidden = true;
    root.classList.toggle("pointing", at >= 0 && !!open);
    if (at < 0) return;
    pause = setTimeout(async () => {
      const text = await describe?.(at).catch(() => null);
      if (hovered !== at) return;
      const name = places.find((place) => place.id === owners[at])?.name;
      fill(
        tip,
        h("strong", { dir: "auto" }, name),
        text && h("span", { dir: "auto" }, text),
      ).hidden = false;
      const [x, y] = [screenX(xs[at]), screenY(ys[at])];
      const top = y + 14 + tip.offsetHeight < height ? y + 14 : y - 14 - tip.offsetHeight;
      tip.style.transform = `translate(${clamp(x - tip.offsetWidth / 2, 4, width - tip.offsetWidth - 4)}px, ${top}px)`;
    }, 60);
  }

  const pointers = new Map();
  let travelled = 0;
  function within(event) {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, within(event));
    travelled = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [now, was] = [within(event), pointers.get(event.pointerId)];
    if (!was) return hover(nearest(now));
    pointers.set(event.pointerId, now);
    travelled += Math.hypot(now[0] - was[0], now[1] - was[1]);
    const other = [...pointers.values()].find((each) => each !== now);
    const gap = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    if (other) zoomBy(gap(now) / gap(was), ...other);
    else moveBy(now[0] - was[0], now[1] - was[1]);
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover(-1));
  canvas.addEventListener("click", (event) => {
    const at = travelled < DRAG ? nearest(within(event)) : -1;
    if (at >= 0) open?.(at);
  });
  root.addEventListener(
    "wheel",
    (event) => {
      // With nothing left to zoom out of, the wheel scrolls the page.
      if (zoom === 1 && event.deltaY > 0 && !event.ctrlKey) return;
      event.preventDefault();
      zoomBy(
        Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)),
        ...within(event),
      );
    },
    { passive: false },
  );
  const KEYS = {
    ArrowLeft: () => moveBy(60, 0),
    ArrowRight: () => moveBy(-60, 0),
    ArrowUp: () => moveBy(0, 60),
    ArrowDown: () => moveBy(0, -60),
    "+": () => zoomBy(1.6),
    "=": () => zoomBy(1.6),
    "-": () => zoomBy(1 / 1.6),
    0: fit,
  };
  root.addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });

  new ResizeObserver(() => {
    [width, height] = [root.clientWidth, root.clientHeight];
    root.style.setProperty("--painted-width", `${width}px`);
    root.style.setProperty("--painted-height", `${height}px`);
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    fitted = Math.min((width - 2 * MARGIN) / (spanX || 1), (height - 2 * MARGIN) / (spanY || 1));
    draw();
  }).observe(root);

  root.light = (clusters) => {
    lit = clusters && new Set(clusters);
    redraw();
  };
  root.light(lit);
  return root;
}

/** The middle of each cluster that has points, and some of them from the top down, in the clusters' order. */
function clusterPlaces(xs, ys, owners, clusters) {
  const members = Map.groupBy(owners.keys(), (at) => owners[at]);
  return clusters
    .filter(({ id }) => members.has(id))
    .map(({ id, name }) => {
      const own = members.get(id);
      const [x, y] = [xs, ys].map((all) => own.reduce((sum, at) => sum + all[at], 0) / own.length);
      const step = Math.ceil(own.length / ANCHORS);
      const anchors = own.filter((_, at) => at % step === 0).sort((a, b) => ys[a] - ys[b]);
      return { id, name, x, y, anchors };
    });
}

/** Light a cluster on the map while its bar is pointed at or has the focus. */
export function linkToMap(chart, map) {
  const light = (event) => {
    const id = event.target.closest("[data-cluster]")?.dataset.cluster;
    map.light?.(id === undefined ? null : [Number(id)]);
  };
  for (const name of ["pointerover", "focusin"]) chart.addEventListener(name, light);
  for (const name of ["pointerleave", "focusout"])
    chart.addEventListener(name, () => map.light?.(null));
}
