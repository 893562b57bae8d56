// Documents that say the same thing in the same words, or nearly.
import { counted, h, number } from "../../shared/dom.js";
import { page } from "../api.js";
import { button, clusterLink, heading, pageNumber, pager } from "../controls.js";
import { listDownload } from "../downloads.js";
import { awaited } from "../progress.js";
import { documentRow } from "../rows.js";

const [PAGE, IDS, STEP] = [20, 12, 500];

export function duplicatesView(collection, values) {
  const { name } = collection;
  const current = pageNumber(values);
  const link = (id) => h("a", { href: page.document(name, id) }, id);
  function rest(ids) {
    const show = () =>
      more.replaceWith(
        ...ids.slice(0, STEP).map(link),
        ids.length > STEP ? rest(ids.slice(STEP)) : "",
      );
    const more = button(`and ${number(ids.length)} more`, null, show, { class: "link" });
    return more;
  }
  const group = ({ ids, wordings }) =>
    h(
      "section.card",
      h(
        "div.heading",
        h(
          "h2",
          counted(ids.length, "document"),
          h("span.hint", wordings.length > 1 ? "Nearly the same" : "The same text"),
        ),
        clusterLink(collection, wordings[0].cluster),
      ),
      h(
        "ul.rows",
        wordings.map(({ id, excerpt }) => documentRow(collection, id, excerpt)),
      ),
      ids.length > wordings.length &&
        h(
          "p.facts.ids",
          "All:",
          ids.slice(0, IDS).map(link),
          ids.length > IDS && rest(ids.slice(IDS)),
        ),
    );
  const draw = ({ total, documents, groups }) =>
    h(
      "div.stack",
      h(
        "p.notice",
        total
          ? `${counted(documents, "document")} in ${counted(total, "group")}. Without the repeats there would be ${number(documents - total)} fewer.`
          : "No two documents are duplicates.",
      ),
      groups.map(group),
      pager(current, Math.ceil(total / PAGE)),
    );
  return h(
    "div.stack",
    heading(
      "Duplicates",
      "Documents that say the same thing in the same words, or nearly",
      listDownload(collection, "/duplicates"),
    ),
    awaited(collection, "/duplicates", { start: (current - 1) * PAGE, n: PAGE }, draw),
  );
}
