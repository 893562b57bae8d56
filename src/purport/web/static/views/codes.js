// What coding a file by a code book gave: counts by code, and suggested new codes.
import { counted, h, number, percent } from "../../shared/dom.js";
import { get, page } from "../api.js";
import { button, card, heading, sizedLine } from "../controls.js";
import { askForTable } from "../downloads.js";

export async function codesView(id) {
  const path = `uploads/${id}`;
  const [{ title }, found] = await Promise.all([get(path), get(`${path}/codes`)]);
  const { documents, coded, multi, codes, suggestions } = found;
  const most = Math.max(codes[0]?.size ?? 0, 1);
  const line = ({ name, size, examples }) =>
    h(
      "li",
      h(
        "details.statement",
        sizedLine(h("strong", { dir: "auto" }, name), size / most, [
          h("span", number(size)),
          h("span.share", percent(size, coded)),
        ]),
        h(
          "ul.rows",
          examples.map((text) => h("li.row", h("span.text", { dir: "auto" }, text))),
        ),
        !size && h("p.hint", "No document has this code."),
      ),
    );
  const save = () =>
    askForTable("Download the coded table", `${path}/codes/table`, `${title}-coded`, {
      wide: "code",
    });
  return h(
    "div.stack",
    heading(
      title,
      [
        `${counted(coded, "document")} coded`,
        coded < documents && `, and ${counted(documents - coded, "row")} with no text or no answer`,
        multi && ". A document may have several codes, so shares can add up to more than 100%.",
      ],
      h("a.button", { href: page.upload(id) }, "Change the code book"),
      button("Download the coded table", "download", save, { class: "primary" }),
    ),
    h("p.notice", "This result is not saved. Download it within the hour."),
    h(
      "div.columns",
      card(
        ["Documents by code", h("span.hint", "Choose one to see examples")],
        h("ol.statements", codes.map(line)),
      ),
      card(
        "Suggested new codes",
        h(
          "p.hint",
          suggestions.length
            ? "Subjects among the texts that fit no code. To use one, add it to your code book."
            : "There are none: the texts that fit no code are too few.",
        ),
        h("ol.statements", suggestions.map(line)),
      ),
    ),
  );
}
