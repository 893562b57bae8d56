// One document: its text with roles and concepts marked, why it is here, and the ones like it.
import { colour, counted, fill, h } from "../../shared/dom.js";
import { ask, button, card, clusterLink, heading, later, nodeOf, trail } from "../controls.js";
import { listDownload } from "../downloads.js";
import { move, newCluster } from "../edits.js";
import { read } from "../progress.js";
import { documentRow, hitRow } from "../rows.js";
import { markedText, placesIn, plainRole, unmarked } from "./marks.js";

const SIMILAR = 6;

export async function documentView(collection, values) {
  const { id } = values;
  const about = (part, more) => read(collection, `/document${part}`, { id, ...more });
  const { text, cluster, columns, memberships } = await about("");
  const node = nodeOf(collection, cluster);
  const cells = Object.entries(columns).filter(
    ([name, value]) => value && name !== collection.id_column,
  );
  const details =
    cells.length > 0 &&
    card(
      "Columns",
      h(
        "dl",
        cells.map(([name, value]) => [h("dt", name), h("dd", { dir: "auto" }, value)]),
      ),
    );
  if (!node)
    return h(
      "div.stack",
      trail(collection),
      heading(`Document ${id}`, "It has no text, so it is in no cluster."),
      details,
    );

  const places = placesIn(text, values);
  const passages = collection.unit === "document" ? null : memberships;
  const explanation = about("/explanation");
  const reasons = explanation.then(
    ({ concepts }) => concepts,
    () => [],
  );
  const link = (label, action) => button(label, null, action, { class: "link" });
  const frame = ({ cluster, start }, words) =>
    h(
      "div.passage",
      { "--colour": colour(cluster) },
      h("p", words),
      h(
        "p.facts",
        clusterLink(collection, cluster),
        link("Why", () => {
          const found = about("/explanation", { at: start });
          ask(
            "Why this passage is here",
            later(found.then((each) => why(collection, each))),
            "Close",
          );
        }),
        link("Move passage", () => move(collection, [{ id, start }], nodeOf(collection, cluster))),
        link("New cluster", () => newCluster(collection, [{ id, start }])),
      ),
    );
  const marks = Promise.all([about("/marks"), reasons]).then(
    ([found, reasons]) => markedText(found, { reasons, places, passages, frame }),
    (error) =>
      h(
        "div.stack",
        h("p.notice", error.message),
        markedText(unmarked(text), { places, passages, frame }),
      ),
  );
  if (!history.state)
    marks.then((shown) =>
      setTimeout(() => shown.querySelector("[data-main]")?.scrollIntoView({ block: "center" })),
    );
  return h(
    "div.stack",
    trail(collection, nodeOf(collection, node.parent), node),
    heading(
      `Document ${id}`,
      h(
        "span.tags",
        [...new Set(memberships.map((each) => each.cluster))].map((each) =>
          clusterLink(collection, each),
        ),
      ),
      button(passages ? "Move all" : "Move", "move", () =>
        move(collection, [{ id }], passages ? null : node),
      ),
      !passages && button("New cluster", "add", () => newCluster(collection, [{ id }])),
    ),
    h(
      "div.columns",
      h("div.stack", h("section.card", later(marks)), others(collection, id, about)),
      h(
        "div.stack",
        !passages &&
          card("Why it is here", later(explanation.then((found) => why(collection, found)))),
        details,
      ),
    ),
  );
}

/** The documents like this one, or any that the user looks up, to compare it with. */
function others(collection, id, about) {
  const compare = (other) =>
    button("What they share", null, () => shared(id, other, about("/explanation", { other })), {
      class: "link",
    });
  function rows({ hits, document: named }) {
    const found = hits.filter(
      (hit) => ![id, named?.id].includes(hit.id) && (hit.matched || !named),
    );
    if (!found.length && !named) return h("p.hint", "There are no others.");
    return h(
      "ul.rows",
      named && documentRow(collection, named.id, named.excerpt, { facts: compare(named.id) }),
      found.map((hit) => hitRow(collection, hit, compare(hit.id))),
    );
  }
  const [title, place] = [h("h2"), h("div")];
  const label = "Compare with another";
  const input = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: `${label}: its id or words`,
  });
  function show(event) {
    event?.preventDefault();
    const q = input.value.trim();
    const found = q
      ? read(collection, "/search", { q, n: SIMILAR, copies: false })
      : about("/similar", { n: SIMILAR }).then((hits) => ({ hits }));
    fill(title, q ? `Documents for “${q}”` : "Documents like this one");
    const save = !q && h("p", listDownload(collection, "/document/similar", { id, n: SIMILAR }));
    return fill(place, later(found.then(rows)), save);
  }
  return h(
    "section.card",
    h("div.heading", title, h("form.other", { onsubmit: show }, input)),
    show(),
  );
}

function why(collection, found) {
  if (found.moved) return h("p", "You moved it here.");
  const [near, voters] = found.neighbours ?? [];
  const rival = found.runner_up;
  return h(
    "div.stack",
    h(
      "ul.points",
      h(
        "li",
        "It fits this cluster with a score of ",
        h("strong", found.score.toFixed(2)),
        ", where 1 is the best.",
      ),
      voters > 0 &&
        h(
          "li",
          h("strong", `${near} of its ${counted(voters, "nearest text")}`),
          ` ${near === 1 ? "is" : "are"} here too.`,
        ),
      rival &&
        h(
          "li",
          "The runner-up is ",
          clusterLink(collection, rival.id),
          `, with ${rival.score.toFixed(2)}.`,
        ),
    ),
    parts(found),
  );
}

/** The parts of a score, which add up to it. */
function parts({ concepts, other_words, encoder, views, links }) {
  const row = (name, credit, note, title) =>
    h(
      "tr",
      { title },
      h("td", { dir: "auto" }, name, note && h("span.hint", note)),
      h("td.count", `${credit < 0 ? "−" : "+"}${Math.abs(credit).toFixed(3)}`),
    );
  return [
    h(
      "table.parts",
      h("thead", h("tr", h("th", "The score comes from"), h("th.count", "Part"))),
      h(
        "tbody",
        concepts.map((each) =>
          row(
            h("mark", each.concept),
            each.credit,
            plainRole(each.roles[0] ?? ""),
            `ctf ${each.ctf}, tf ${each.tf}, df ${each.df}: ${each.sentence}`,
          ),
        ),
        Math.abs(other_words) >= 0.0005 && row("Other words", other_words),
        "encoder" in views && row("The meaning of the whole text", encoder),
      ),
    ),
    links.length > 0 &&
      h(
        "div",
        h("h3", "Related words"),
        h(
          "ul.hint",
          links.map((link) => h("li", link)),
        ),
      ),
  ];
}

function shared(id, other, explanation) {
  const body = (found) =>
    h(
      "div.stack",
      h("p", "Their similarity is ", h("strong", found.score.toFixed(2)), ", where 1 is the same."),
      parts(found),
    );
  ask(`What ${id} and ${other} share`, later(explanation.then(body)), "Close");
}
