// The documents or passages of one node, or all that pass the filter, a page at a time.
import { counted, h } from "../../shared/dom.js";
import { clusterLink, heading, pageNumber, pager } from "../controls.js";
import { listDownload } from "../downloads.js";
import { read } from "../progress.js";
import { documentRow, tickedCard } from "../rows.js";

const PAGE = 20;

/** With no `node`, they are in the collection's order. */
export async function documentList(collection, values, node) {
  const cut = node && collection.unit !== "document";
  const [kind, cluster] = [cut ? "passages" : "documents", node?.id];
  const list = (start, n) => read(collection, `/${kind}`, { cluster, start, n });
  const { total } = await list(0, 0);
  const pages = Math.max(Math.ceil(total / PAGE), 1);
  const current = Math.min(pageNumber(values), pages);
  const members = (await list((current - 1) * PAGE, PAGE))[kind];
  const fit = (score) =>
    score != null &&
    h("span", { title: "How well it fits its cluster, from 0 to 1" }, `Fit ${score.toFixed(2)}`);
  const row = (each) =>
    documentRow(collection, each.id, each.excerpt || "(no text)", {
      place: each.start != null && { at: `${each.start}-${each.end}` },
      facts: [
        each.cluster !== cluster && clusterLink(collection, each.cluster),
        each.moved ? h("span", "Moved here by you") : fit(each.score),
      ],
    });
  const title = node
    ? [cut ? counted(total, "passage") : "Documents", h("span.hint", "The most typical first")]
    : counted(total, collection.filter ? "document" : "row");
  const save = listDownload(collection, `/${kind}`, { cluster });
  const none = collection.filter ? "None passes the filter." : "All have been moved or removed.";
  return tickedCard(
    collection,
    { list: cluster, from: node, title, members, row, save },
    !total && h("p.hint", none),
    pager(current, pages),
  );
}

export const documentsView = async (collection, values) =>
  h(
    "div.stack",
    heading("Documents", "In the order in which they came"),
    await documentList(collection, values),
  );
