// Save any chart as SVG or PNG. A copy is laid out at a slide's width, in light colours, and its
// boxes and lines of text are traced as plain shapes, which slide programs can edit.
import { h } from "./dom.js";

const SLIDE_WIDTH = 960;
const PNG_SCALE = 2;
// Browsers refuse a canvas with a longer side.
const LONGEST_SIDE = 16_000;
const FONTS = "Inter, 'Segoe UI', Helvetica, Arial, sans-serif";

/** Two buttons, which save `chart()` as it then is. */
export function saveButtons(title, chart) {
  const button = (format) =>
    h(
      "button.small.quiet",
      {
        type: "button",
        "aria-label": `Save ${title} as ${format}`,
        onclick: () => save(title, chart(), format.toLowerCase()),
      },
      format,
    );
  return h("span.save.hint", "Save as", button("SVG"), button("PNG"));
}

async function save(title, chart, format) {
  const svg = picture(title, chart);
  // XML has no way to write most control characters.
  const text = new XMLSerializer()
    .serializeToString(svg)
    .replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "")
    .toWellFormed();
  const file = format === "svg" ? new Blob([text], { type: "image/svg+xml" }) : await png(text);
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${title.slice(0, 80)}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function png(text) {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_SIDE / image.height);
  const [width, height] = [image.width, image.height].map((side) => Math.round(side * scale));
  const canvas = h("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((done) => canvas.toBlob(done));
}

function picture(title, chart) {
  const copy = chart.cloneNode(true);
  // A map is painted already, so it keeps its size.
  const canvas = chart.querySelector("canvas");
  const wide = { "--width": `${canvas?.clientWidth ?? SLIDE_WIDTH}px` };
  if (canvas) copy.style.height = `${canvas.clientHeight}px`;
  const slide = document.body.appendChild(h("div.slide", wide, h("h2", title), copy));
  const frame = slide.getBoundingClientRect();
  const placed = ({ left, top, width, height }) => {
    const box = { x: left - frame.left, y: top - frame.top, width, height };
    return Object.fromEntries(Object.entries(box).map(([key, is]) => [key, +is.toFixed(1)]));
  };
  const pixel = h("canvas").getContext("2d", { willReadFrequently: true });
  /** Any CSS colour as one that every program reads, or nothing if it is clear. */
  function paint(colour, opacity) {
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    const part = +((opacity * alpha) / 255).toFixed(2);
    return alpha > 0 && { fill: `rgb(${red},${green},${blue})`, "fill-opacity": part };
  }

  function trace(node) {
    const style = getComputedStyle(node);
    if (!node.checkVisibility({ visibilityProperty: true })) return [];
    const box = placed(node.getBoundingClientRect());
    const shape = (tag, colour, attributes) => {
      const painted = paint(colour, style.opacity);
      return painted && h(tag, { ...attributes, ...painted });
    };
    if (node.matches("canvas")) return h("image", { ...box, href: canvas.toDataURL() });
    if (node.matches("path")) {
      const { a, d, e, f } = node.getScreenCTM();
      const transform = `matrix(${a} 0 0 ${d} ${e - frame.left} ${f - frame.top})`;
      return shape("path", style.fill, { d: node.getAttribute("d") ?? "", transform });
    }
    const rx = Math.min(parseFloat(style.borderTopLeftRadius), box.height / 2);
    const rule = (colour, y) => shape("rect", colour, { ...box, y, height: 1 });
    const written = ([line, place]) => {
      const { x, y, width, height } = placed(place);
      const text = shape("text", style.color, {
        x: x + width / 2,
        y: y + 0.8 * height,
        direction: style.direction,
        "text-anchor": "middle",
        "font-size": parseFloat(style.fontSize),
        "font-weight": style.fontWeight > 500 && "bold",
      });
      text.append(line);
      return text;
    };
    return [
      shape("rect", style.backgroundColor, { ...box, rx }),
      node.matches("svg") && rule(style.borderTopColor, box.y),
      node.matches("svg") && rule(style.borderBottomColor, box.y + box.height - 1),
      [...node.childNodes].map((child) =>
        child instanceof Text ? linesOf(child, style).map(written) : trace(child),
      ),
    ];
  }

  const [width, height] = [frame.width, frame.height].map(Math.floor);
  const viewBox = `0 0 ${width} ${height}`;
  const svg = h("svg", { width, height, viewBox, "font-family": FONTS }, trace(slide));
  slide.remove();
  return svg;
}

/** A text's lines as the browser broke or cut them, each with its box. */
function linesOf(text, style) {
  const [lines, range] = [[], new Range()];
  const edges = style.textOverflow === "ellipsis" && text.parentNode.getBoundingClientRect();
  for (const { segment, index } of new Intl.Segmenter().segment(text.data)) {
    range.setStart(text, index);
    range.setEnd(text, index + segment.length);
    const box = [...range.getClientRects()].at(-1);
    const line = lines.at(-1);
    if (!box?.width) continue;
    if (line && edges && (box.right > edges.right - 5 || box.left < edges.left + 5)) {
      line[0] = `${line[0].slice(0, -1)}…`;
      break;
    }
    if (!line || box.top > line[1].top + box.height / 2) lines.push([segment, box]);
    else {
      const [left, right] = [Math.min(line[1].left, box.left), Math.max(line[1].right, box.right)];
      line[0] += segment;
      line[1] = new DOMRect(left, line[1].top, right - left, line[1].height);
    }
  }
  return lines;
}
