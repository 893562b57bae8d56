// One document: its text with roles and concepts marked, why it is here, and the ones like it.
import { counted, h } from "../../shared/dom.js";
import { get, inside } from "../api.js";
import {
  ask,
  button,
  card,
  clusterLink,
  heading,
  hitRow,
  later,
  nodeOf,
  trail,
} from "../controls.js";
import { move } from "../edits.js";
import { markedText, plainRole } from "./marks.js";

const SIMILAR = 6;
// The start of a text that is too long to mark comes in steps of this many characters.
const STEP = 100_000;

export async function documentView(collection, { id }) {
  const about = (part, more) => get(inside(collection.name, `/document${part}`), { id, ...more });
  const { text, cluster, columns, moved } = await about("");
  const node = nodeOf(collection, cluster);
  const cells = Object.entries(columns).filter(([, value]) => value);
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

  const explanation = about("/explanation");
  const reasons = explanation.then(
    ({ concepts }) => concepts,
    () => [],
  );
  const marks = Promise.all([about("/marks"), reasons]).then(
    (found) => markedText(...found),
    (error) => plain(text, error),
  );
  const compare = (other) =>
    h(
      "button.link",
      { type: "button", onclick: () => shared(id, other, about("/explanation", { other })) },
      "What they share",
    );
  const similar = (hits) =>
    hits.length
      ? h(
          "ul.rows",
          hits.map((hit) => hitRow(collection, hit, compare(hit.id))),
        )
      : h("p.hint", "There are no others.");
  return h(
    "div.stack",
    trail(collection, nodeOf(collection, node.parent), node),
    heading(
      `Document ${id}`,
      clusterLink(collection, cluster),
      button("Move", "move", () => move(collection, [id], node), {
        disabled: collection.clusters.length < 2,
      }),
    ),
    h(
      "div.columns",
      h(
        "div.stack",
        h("section.card", later(marks)),
        card("Documents like this one", later(about("/similar", { n: SIMILAR }).then(similar))),
      ),
      h(
        "div.stack",
        card(
          "Why it is here",
          moved
            ? h("p", "You moved it here.")
            : later(explanation.then((found) => why(collection, found))),
        ),
        details,
      ),
    ),
  );
}

function plain(text, error) {
  const body = h("p.prose", { dir: "auto" });
  const more = button("Show more", null, extend);
  function extend() {
    body.append(text.slice(body.childNodes.length * STEP, (body.childNodes.length + 1) * STEP));
    more.hidden = body.childNodes.length * STEP >= text.length;
  }
  extend();
  return h("div.stack", h("p.notice", error.message), body, more);
}

function why(collection, found) {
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
        h("h3", "Related words, from WordNet"),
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
