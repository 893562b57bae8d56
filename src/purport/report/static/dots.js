// Paint the map's dots: a few as circles, and many straight into pixels, which is far quicker.
import { COLOURS } from "./dom.js";

const MOST_CIRCLES = 2000;
const [BRIGHT, DIM] = [0.9, 0.16];

/** A function that paints the points for a view, which is given in CSS pixels. */
export function painter(canvas, xs, ys, owners) {
  const context = canvas.getContext("2d");
  // The points in view: where they are on the canvas, and their clusters.
  const [columns, rows] = [new Float32Array(xs.length), new Float32Array(xs.length)];
  const clusters = new Int32Array(xs.length);
  let image, palette;

  function paint({ width: cssWidth, left, top, scale, radius, lit }) {
    const { width, height } = canvas;
    const ratio = width / cssWidth;
    const edge = Math.ceil(radius * ratio);
    let count = 0;
    for (let at = 0; at < xs.length; at++) {
      const x = (left + xs[at] * scale) * ratio;
      const y = (top + ys[at] * scale) * ratio;
      if (x < edge || y < edge || x >= width - edge - 1 || y >= height - edge - 1) continue;
      columns[count] = x;
      rows[count] = y;
      clusters[count++] = owners[at];
    }
    palette ??= Array.from({ length: COLOURS }, (_, at) =>
      getComputedStyle(canvas).getPropertyValue(`--colour-${at}`).trim(),
    );
    (count > MOST_CIRCLES ? pixels : circles)(count, radius * ratio, lit);
  }

  function circles(count, radius, lit) {
    context.clearRect(0, 0, canvas.width, canvas.height);
    for (let at = 0; at < count; at++) {
      context.fillStyle = palette[clusters[at] % COLOURS];
      context.globalAlpha = !lit || lit.has(clusters[at]) ? BRIGHT : DIM;
      context.beginPath();
      context.arc(columns[at], rows[at], radius, 0, 2 * Math.PI);
      context.fill();
    }
  }

  function pixels(count, radius, lit) {
    const { width, height } = canvas;
    if (image?.width !== width || image.height !== height)
      image = context.createImageData(width, height);
    // Read as one number, a pixel's bytes are opacity, blue, green and red.
    const cells = new Int32Array(image.data.buffer).fill(0);
    const inks = palette.map((hex) =>
      parseInt(hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16),
    );
    const { offsets, covers } = disc(radius, width);
    for (let at = 0; at < count; at++) {
      const middle = (rows[at] | 0) * width + (columns[at] | 0);
      const ink = inks[clusters[at] % COLOURS];
      const most = 255 * (!lit || lit.has(clusters[at]) ? BRIGHT : DIM);
      for (let part = 0; part < offsets.length; part++) {
        const before = cells[middle + offsets[part]] >>> 24;
        cells[middle + offsets[part]] = ((before + (most - before) * covers[part]) << 24) | ink;
      }
    }
    context.putImageData(image, 0, 0);
  }

  return paint;
}

/** The pixels that a dot touches, as offsets from its middle, and how much of each it covers. */
function disc(radius, width) {
  const edge = Math.ceil(radius);
  const [offsets, covers] = [[], []];
  for (let dy = -edge; dy <= edge; dy++) {
    for (let dx = -edge; dx <= edge; dx++) {
      const cover = Math.min(radius + 0.5 - Math.hypot(dx, dy), 1);
      if (cover < 0.1) continue;
      offsets.push(dy * width + dx);
      covers.push(0.85 * cover);
    }
  }
  return { offsets, covers };
}
