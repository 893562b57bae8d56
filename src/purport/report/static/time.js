// Columns over time, for a cluster, statement or tone. They take chart_data.py's `OverTime`.
import { colour, counted, fill, h, number, percent } from "./dom.js";
import { inCounts, listing, MEASURE, stepped } from "./lists.js";

const DIRECTIONS = { rising: "▲ rising", falling: "▼ falling", new: "● new" };
// A period with under this part of the usual number of documents has too few for a fair share.
const THIN = 0.1;
const TONES = { negative: "var(--colour-2)", neutral: "var(--colour-3)", positive: "var(--colour-0)" };

export const direction = (word) => word && h(`span.direction.${word}`, DIRECTIONS[word]);

function thinPeriods({ totals }) {
  const usual = totals.filter(Boolean).sort((a, b) => a - b);
  return totals.map((total) => total > 0 && total < THIN * usual[usual.length >> 1]);
}

/** The least round number that is at or above this one. */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 3, 4, 5, 6, 8, 10].find((each) => each * unit >= value * (1 - 1e-9));
}

/** One series. `counts` draws documents in place of shares, and `href` is its name's address. */
export function timeChart(overTime, series, { counts = false, href, named = true } = {}) {
  const { periods, partial, totals, per } = overTime;
  const thin = thinPeriods(overTime);
  const values = series.counts.map((count, at) => (counts ? count : count && count / totals[at]));
  const most = (some) => some.reduce((a, b) => Math.max(a, b), 0);
  const top = roundUp(most(values.filter((_, at) => counts || !thin[at])) || most(values) || 1);
  const columns = (pale) =>
    values
      .map((value, at) =>
        value && pale === (partial[at] || thin[at])
          ? `M${at + 0.08} 100h.84v${(-100 * Math.min(value / top, 1)).toFixed(1)}h-.84z`
          : "",
      )
      .join("");
  const scale = counts ? counted(top, "document") : percent(top, 1);
  const reading = h("span", scale);
  const pointed = h("path.pointed");
  const describe = (at) =>
    `${periods[at]}${partial[at] ? ` (part of the ${per})` : ""}: ` +
    `${percent(series.counts[at], totals[at])}, ${number(series.counts[at])} of ${number(totals[at])}`;
  function point({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    const at = Math.floor(((clientX - left) / width) * periods.length);
    if (!(at in periods)) return;
    pointed.setAttribute("d", `M${at} 0h1v100h-1z`);
    fill(reading, describe(at));
  }
  const plot = h(
    "svg",
    {
      viewBox: `0 0 ${periods.length} 100`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": series.summary,
      onpointermove: point,
      onpointerdown: point,
      onpointerleave: () => (pointed.removeAttribute("d"), fill(reading, scale)),
    },
    pointed,
    h("path.full", { d: columns(false) }),
    h("path.pale", { d: columns(true) }),
  );
  const ends = [...new Set([0, periods.length - 1])];
  const isTone = overTime.series.every((each) => Object.hasOwn(TONES, each.name));
  return h(
    "div.time",
    { "--colour": isTone ? TONES[series.name] : colour(series.cluster) },
    named &&
      h(
        "div.title",
        h(href ? "a.name" : "span.name", { href, dir: "auto", title: series.summary }, series.name),
      ),
    h("div.axis.scale", reading, named && direction(series.direction)),
    plot,
    h(
      "div.axis",
      ends.map((at) => h("span", periods[at], partial[at] && " (part)")),
    ),
  );
}

/** A small chart for each series. `link(series)` gives its address. */
export function timeCharts(overTime, { link = () => null, state = {}, first } = {}) {
  const { series, per, partial, notes } = overTime;
  const pale = [
    partial.includes(true) && `only part of the ${per}`,
    thinPeriods(overTime).includes(true) && "very few documents",
  ].filter(Boolean);
  function draw(shown) {
    const counts = inCounts(state);
    const one = (each) => h("li", timeChart(overTime, each, { counts, href: link(each) }));
    const legend = [
      counts ? `Documents in each ${per}.` : `Share of each ${per}'s documents.`,
      "Each chart has its own scale, from 0 to the figure above it.",
      pale.length > 0 && `A pale column has ${pale.join(", or ")}.`,
      ...notes,
    ];
    return [
      stepped(h("ol.times"), shown, one, { state, first }),
      h("p.legend", legend.filter(Boolean).join(" ")),
    ];
  }
  const sorts = {
    "Changes first": (a, b) => !a.direction - !b.direction,
    "Largest first": null,
  };
  return listing(series, draw, { state, sorts, choices: MEASURE });
}
