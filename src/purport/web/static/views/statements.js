// What the documents say: a list of statements that open to their quotes, and who did what.
import { counted, h, number } from "../../shared/dom.js";
import { stepped } from "../../shared/lists.js";
import { go, page } from "../api.js";
import { button, clusterLink, field, heading, select, sizedLine } from "../controls.js";
import { listDownload } from "../downloads.js";
import { narrowed, saysField, TONES } from "../filter.js";
import { stateOf } from "../memory.js";
import { awaited } from "../progress.js";
import { documentRow } from "../rows.js";

const [MOST, QUOTES] = [200, 10];
// Under a statement stands the first of this many quotes that is in other words.
const TRIED = 3;
const REPOSTS = 4;
// Roles that find fewer documents than this may have missed other wordings.
const FEW = 20;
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

const toneBadge = (word) => word && word !== "neutral" && h(`span.badge.${word}`, word);

/** A statement's words, and what a reader must know before citing its count. */
export const wording = ({ text, entailed }) => (entailed ? text : `on the subject of “${text}”`);
export const badges = ({ tone, size, verbatim }) => [
  toneBadge(tone),
  verbatim >= Math.max(size / 2, REPOSTS) &&
    h("span.badge", `${verbatim === size ? "all" : number(verbatim)} in the very same words`),
];

/** The statements that `asked` (a cluster, a sentence, or roles) selects. `none` is said if there are none. */
export function statementList(collection, asked, { first, none, lead }) {
  const [path, state] = ["/statements", stateOf("statements")];

  function quotes({ text, size }, start = 0) {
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
        more.replaceWith(quotes({ text, size }, next));
      },
      { class: "small" },
    );
    const values = { ...asked, text, start, quotes: QUOTES };
    return awaited(collection, path, values, ({ statements }) => {
      return h("div", h("ol.rows", statements[0]?.quotes.map(row)), next < size && more);
    });
  }

  function line(statement, most) {
    const { text, size, cluster } = statement;
    function ontoggle() {
      state[`said ${text}`] = node.open;
      if (node.open && node.children.length === 1) node.append(quotes(statement));
    }
    const label = [
      h("strong", { dir: "auto" }, wording(statement)),
      badges(statement),
      !asked.cluster && asked.cluster !== 0 && clusterLink(collection, cluster),
    ];
    const other = statement.quotes.find((each) => bare(each.text) !== bare(text));
    const below = other && h("q", { dir: "auto" }, other.text);
    const node = h(
      "details.statement",
      { ontoggle, open: state[`said ${text}`] ?? !!(asked.text || asked.says) },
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

export function statementsView(collection, values) {
  const { says, who, did, what, denied, tone, cluster, text } = values;
  const elsewhere = (more) => page.inside(collection.name, "statements", more);
  const otherWords =
    (who || did || what) && " Roles go by words. To count in any words, write a sentence above.";
  const lead = ({ total, documents }) =>
    says
      ? [
          `Found in ${counted(documents, "document")}. `,
          h(
            "a",
            { href: elsewhere({ cluster, filter: narrowed({ says }) }) },
            "What else they say",
          ),
        ]
      : [
          `${counted(total, "statement")}, in ${counted(documents, "document")}. Choose one to read its quotes.`,
          documents < FEW && otherWords,
        ];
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
    go(elsewhere({ ...Object.fromEntries(given), cluster }));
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
      h("form.card.says-form", { onsubmit }, saysField(says), h("button.primary", "Count")),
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
        { says, who, did, what, denied, tone, cluster, text },
        {
          first: 30,
          none: collection.note
            ? "There are none. Roles can be asked for only in English."
            : ["No document says that.", otherWords],
          lead,
        },
      ),
    ),
  );
}
