// What the documents say: a list of statements that open to their quotes, and who did what.
import { counted, h, number } from "../../shared/dom.js";
import { stepped } from "../../shared/lists.js";
import { go, page } from "../api.js";
import { button, clusterLink, field, heading, select, sizedLine } from "../controls.js";
import { listDownload } from "../downloads.js";
import { TONES } from "../filter.js";
import { stateOf } from "../memory.js";
import { awaited } from "../progress.js";
import { documentRow } from "../rows.js";

const [MOST, QUOTES] = [200, 10];
// Under a statement stands the first of this many quotes that is in other words.
const TRIED = 3;
const bare = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const ROLE = new RegExp(
  String.raw`\b(who|did|what):\s*(?!(?:who|did|what):)` +
    String.raw`(?:["“”„«»「]([^"“”«»」]*)["“”«»」]?|['‘‚‹](.*?)['’‘›](?!\p{L})|([^\s,]+(?:,\s*[^\s,:]+(?![^\s,]))*))`,
  "giu",
);

/** The `roles` that a query such as `who:bank did:close denied` asks for, and its `other` words. */
export function rolesIn(q) {
  const roles = {};
  const rest = q.replace(ROLE, (_, name, double, single, word) => {
    const role = name.toLowerCase();
    roles[role] = `${roles[role] ?? ""} ${double ?? single ?? word}`.trim();
    return " ";
  });
  if (!Object.keys(roles).length) return null;
  const words = rest.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
  const stance = words.findIndex((word) => /^(denied|affirmed)$/i.test(word));
  if (stance >= 0) roles.denied = words.splice(stance, 1)[0].toLowerCase() === "denied";
  return { roles, other: words.join(" ") };
}

export const toneBadge = (word) => word && word !== "neutral" && h(`span.badge.${word}`, word);

/** The statements that `asked` (a cluster, or roles) selects. `none` is said if there are none. */
export function statementList(collection, asked, { first, none, lead }) {
  const [path, state] = ["/statements", stateOf("statements")];

  function quotes({ text, cluster, size }, start = 0) {
    const row = ({ id, start, end, before, text, after }) =>
      documentRow(
        collection,
        id,
        (before + after).replace(/\P{L}/gu, "")
          ? [before, h("mark", text), after]
          : before + text + after,
        {
          place: { at: `${start}-${end}` },
          whole: true,
        },
      );
    const next = start + QUOTES;
    const more = button(
      `Show ${Math.min(size - next, QUOTES)} more`,
      null,
      () => {
        more.replaceWith(quotes({ text, cluster, size }, next));
      },
      { class: "small" },
    );
    const values = { ...asked, text, start, quotes: QUOTES };
    return awaited(collection, path, values, ({ statements }) => {
      const own = statements.find((each) => each.cluster === cluster);
      return h("div", h("ol.rows", own?.quotes.map(row)), next < size && more);
    });
  }

  function line(statement, most) {
    const { text, size, cluster } = statement;
    const key = `${cluster} ${text}`;
    function ontoggle() {
      state[key] = node.open;
      if (node.open && node.children.length === 1) node.append(quotes(statement));
    }
    const label = [
      h("strong", { dir: "auto" }, text),
      toneBadge(statement.tone),
      Number(asked.cluster) !== cluster && clusterLink(collection, cluster),
    ];
    const other = statement.quotes.find((each) => bare(each.text) !== bare(text));
    const below = other && h("q", { dir: "auto" }, other.text);
    const node = h(
      "details.statement",
      { ontoggle, open: state[key] ?? !!asked.text },
      sizedLine(label, size / most, h("span", number(size)), { cluster, below }),
    );
    if (node.open) ontoggle();
    return h("li", node);
  }

  return awaited(collection, path, { ...asked, n: MOST, quotes: TRIED }, (found) => {
    const { statements, total } = found;
    if (!total) return h("p.hint", none);
    const draw = (each) => line(each, statements[0].size);
    return h(
      "div",
      lead && h("p.hint", lead(found), total > MOST && ` These are the ${MOST} largest.`),
      stepped(h("ol.statements"), statements, draw, { state, first }),
      h("p", listDownload(collection, path, asked)),
    );
  });
}

export function statementsView(collection, { who, did, what, denied, tone, cluster, text }) {
  const role = (label, name, value, example) =>
    field(
      label,
      h("input", {
        name,
        value,
        placeholder: `such as ${example}`,
        maxlength: 200,
        autocomplete: "off",
      }),
    );
  function onsubmit(event) {
    event.preventDefault();
    const given = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    go(page.inside(collection.name, "statements", { ...Object.fromEntries(given), cluster }));
  }
  const stances = [
    ["", "Either"],
    ["false", "Affirmed"],
    ["true", "Denied"],
  ];
  return h(
    "div.stack",
    heading("Who did what", [
      "What the documents say, however each words it",
      cluster && [", in ", clusterLink(collection, Number(cluster))],
    ]),
    collection.note && h("p.notice", collection.note),
    !collection.note &&
      h(
        "form.card.roles-form",
        { onsubmit },
        role("Who", "who", who, "bank"),
        role("Did", "did", did, "close"),
        role("What", "what", what, "account"),
        field("Said to be so?", select(stances, denied, { name: "denied" })),
        field("Tone", select(TONES, tone, { name: "tone" })),
        h("button.primary", "Find"),
        h(
          "p.hint",
          "Fill in any of them. A word finds its synonyms and kinds too: “vehicle” finds “car”.",
        ),
      ),
    h(
      "section.card",
      statementList(
        collection,
        { who, did, what, denied, tone, cluster, text },
        {
          first: 30,
          none: collection.note
            ? "There are none. Roles can be asked for only in English."
            : "No document says that. Try filling in fewer of the boxes.",
          lead: ({ total, documents }) =>
            `${counted(total, "statement")}, in ${counted(documents, "document")}. Choose one to read its quotes.`,
        },
      ),
    ),
  );
}
