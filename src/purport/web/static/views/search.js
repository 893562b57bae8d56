// Search results, in named groups.
import { counted, h, number } from "../../shared/dom.js";
import { stepped } from "../../shared/lists.js";
import { go, page } from "../api.js";
import { card, clusterLink, heading, later } from "../controls.js";
import { listDownload } from "../downloads.js";
import { stateOf } from "../memory.js";
import { read } from "../progress.js";
import { documentRow, hitRow, tickedCard } from "../rows.js";
import { rolesIn } from "./statements.js";

const HITS = 50;
// When nothing matches, a few of the nearest come first.
const NEAREST = 5;

/** Words beside roles could belong to any of them, so the user says which. */
function roleChoice(name, roles, other, cluster) {
  const link = (href, label) => h("li", h("a", { href, dir: "auto" }, label));
  const names = ["who", "did", "what"];
  const asking = (role) => {
    const asked = { ...roles, [role]: `${roles[role] ?? ""} ${other}`.trim() };
    const label = names.filter((each) => asked[each]).map((each) => `${each}:“${asked[each]}”`);
    return link(page.inside(name, "statements", { ...asked, cluster }), label.join(" "));
  };
  const words = [...names.map((role) => roles[role]), other].filter(Boolean).join(" ");
  return h(
    "div.stack",
    heading(`“${other}” has no role`, "Put each word after who:, did: or what:, or choose below"),
    card(
      "Did you mean",
      h("ul.groups", names.map(asking), link(page.same({ q: words }), `A search for “${words}”`)),
    ),
  );
}

export async function searchView(collection, values) {
  const { q = "", cluster, group } = values;
  const { name } = collection;
  const { roles, other } = rolesIn(q) ?? {};
  if (other) return roleChoice(name, roles, other, cluster);
  if (roles) return go(page.inside(name, "statements", { ...roles, cluster }), true);
  const asked = { q, cluster, n: HITS, copies: false };
  const find = (more) => read(collection, "/search", { ...asked, ...more });
  // The hits come at once, and their groups when they are ready. An open group needs both.
  const first = q.trim() ? await find({ group: group !== undefined }) : { hits: [] };
  const { correction, document: named } = first;
  const where = cluster && [
    " in ",
    clusterLink(collection, Number(cluster)),
    " · ",
    h("a", { href: page.same({ cluster: null, group: null }) }, "Search everywhere"),
  ];
  const byId =
    named &&
    card(
      "The document with this id",
      h(
        "ul.rows",
        documentRow(collection, named.id, named.excerpt || "(no text)", {
          facts: clusterLink(collection, named.cluster),
        }),
      ),
    );
  const rows = (hits) =>
    stepped(h("ol.rows"), hits, (hit) => hitRow(collection, hit), {
      first: collection.note ? HITS : NEAREST,
      state: stateOf("nearest"),
    });
  if (!first.hits.some((hit) => hit.matched)) {
    // A query in one language has none of the words of the documents that it finds in another.
    const [title, none] = collection.note
      ? [
          `Nearest to “${q}”`,
          "No document has these words. Those in another language may still fit",
        ]
      : [`Nothing matches “${q}”`, "No document has these words or words like them"];
    return h(
      "div.stack",
      named ? heading(`“${q}”`) : heading(title, [none, where]),
      byId || (first.hits.length > 0 && card("The nearest in meaning", rows(first.hits))),
    );
  }
  const open = first.groups?.[group];
  const hits = open ? open.members.map((at) => first.hits[at]) : first.hits;

  function groupList({ hits, groups }) {
    const link = (name, count, at) =>
      h(
        "li",
        h(
          "a",
          {
            href: page.same({ group: at }),
            "aria-current": (open ? Number(group) : null) === at && "true",
          },
          h("span", { dir: "auto" }, name),
          h("span.count", number(count)),
        ),
      );
    return h(
      "ul.groups",
      link("All results", hits.length, null),
      groups.map((each, at) => link(each.name, each.members.length, at)),
    );
  }

  const title = open?.name ?? "All results";
  const row = (hit) => hitRow(collection, hit, !hit.matched && h("span", "Only near in meaning"));
  return h(
    "div.stack",
    heading(
      `“${correction ?? q}”`,
      [
        correction && `No document has “${q}”, so its spelling was corrected. `,
        first.hits.length === HITS
          ? `The ${HITS} best results`
          : counted(first.hits.length, "result"),
        where,
        " · ",
        h("a", { href: page.inside(name, "statements", { cluster }) }, "Ask who did what"),
      ],
      listDownload(collection, "/search", asked),
    ),
    byId,
    h(
      "div.columns.results",
      card(
        "Groups",
        first.groups ? groupList(first) : later(find({ group: true }).then(groupList)),
      ),
      // A hit does not tell which of its document's passages a move should take.
      collection.unit === "document"
        ? tickedCard(collection, { list: ["search", q], title, members: hits, row })
        : card(title, h("ol.rows", hits.map(row))),
    ),
  );
}
