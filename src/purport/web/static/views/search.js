// Search results, in named groups.
import { counted, h, number } from "../../shared/dom.js";
import { get, inside, page } from "../api.js";
import { card, clusterLink, heading, hitRow, later, trail } from "../controls.js";

const HITS = 50;

export async function searchView(collection, values) {
  const { q = "", cluster, group } = values;
  const find = (more) => get(inside(collection.name, "/search"), { q, cluster, n: HITS, ...more });
  const address = (more) => page.search(collection.name, { ...values, ...more });
  // The hits come at once, and their groups when they are ready. An open group needs both.
  const first = q.trim() ? await find({ group: group !== undefined }) : { hits: [] };
  const where = cluster && [
    " in ",
    clusterLink(collection, Number(cluster)),
    " · ",
    h("a", { href: address({ cluster: null, group: null }) }, "Search everywhere"),
  ];
  if (!first.hits.length) {
    return h(
      "div.card.empty",
      heading(`Nothing found for “${q}”`, [
        "No document matches",
        where,
        ". Try other words, or describe what you want in a sentence.",
      ]),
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
            href: address({ group: at }),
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

  return h(
    "div.stack",
    trail(collection),
    heading(`“${q}”`, [
      first.hits.length === HITS
        ? `The ${HITS} best results`
        : counted(first.hits.length, "result"),
      where,
    ]),
    h(
      "div.columns.results",
      card(
        "Groups",
        first.groups ? groupList(first) : later(find({ group: true }).then(groupList)),
      ),
      card(
        open?.name ?? "All results",
        h(
          "ol.rows",
          hits.map((hit) => hitRow(collection, hit)),
        ),
      ),
    ),
  );
}
