// What is to be done with an upload: the fields of the preview, and the request that they make.
import { fill, h } from "../../shared/dom.js";
import { inside } from "../api.js";
import { button, complain, field, select, tick } from "../controls.js";
import { countInput, countOf } from "../edits.js";
import { DETAILS } from "../filter.js";
import { upload } from "../sending.js";

const UNITS = [
  ["document", "Whole documents"],
  ["paragraph", "Paragraphs"],
  ["sentence", "Sentences"],
];
const BY_NAME = (a, b) => a[1].localeCompare(b[1]);
const listed = (text, separator) =>
  text
    .split(separator)
    .map((each) => each.trim())
    .filter(Boolean);

/** A file that goes with the documents. It is sent at once, and the form holds its upload's id. */
function attachment(label, name, kept, hint) {
  const [id, title] = [name, `${name}_file`].map((key) =>
    h("input", { type: "hidden", name: key, value: kept[key] }),
  );
  const [shown, input] = [
    h("span.hint", { dir: "auto" }),
    h("input", { type: "file", hidden: true, "aria-label": label, onchange }),
  ];
  const drop = button(`Remove the ${label.toLowerCase()}`, "close", () => keep("", ""), {
    class: "quiet symbol",
  });
  function keep(...values) {
    [id.value, title.value, input.value] = [...values, ""];
    fill(shown, title.value);
    drop.hidden = !id.value;
  }
  async function onchange() {
    const [file] = input.files;
    const sent = file && (await upload([[file.name, file]]).catch(complain));
    if (sent) keep(sent, file.name);
  }
  keep(id.value, title.value);
  return h(
    "div.field",
    h("span.caption", label),
    h(
      "div.attachment",
      button("Choose a file", "upload", () => input.click(), {
        "aria-label": `Choose the ${label.toLowerCase()}`,
      }),
      shown,
      drop,
      input,
      id,
      title,
    ),
    h("p.hint", hint),
  );
}

/** The choice of language, and a `note` on what follows from it. `found` takes the texts' own. */
export function languageChoice(server, kept) {
  const names = (codes) =>
    new Intl.ListFormat("en").format(codes.map((code) => server.languages[code]));
  const languages = [["auto", "Automatic"], ...Object.entries(server.languages).sort(BY_NAME)];
  const chooser = select(languages, kept.language, {
    name: "language",
    onchange: () => found(own),
  });
  const note = h("p.notice", { hidden: true });
  let own = [];
  function found(codes) {
    own = codes;
    chooser.options[0].text = own.length ? `Automatic: ${names(own)}` : "Automatic";
    const read = chooser.value === "auto" ? own : [chooser.value];
    note.hidden = read.every((code) => code === "en");
    fill(
      note,
      `The texts will be read as ${names(read)}. `,
      server.encoder_is_automatic &&
        "That needs a model of about 470 MB, which is downloaded the first time. No document is sent. ",
      "Roles and WordNet are for English, so “Who did what” will list typical sentences.",
    );
  }
  return { field: field("Language", chooser), note, found };
}

/** Each task has its `fields`, the `label` of its button, and the `request` for a form's values. */
export function tasksFor({ server, upload, to, kept, across }) {
  if (to)
    return {
      add: {
        label: "Add documents",
        request: (values) => [
          inside(to, "/documents"),
          { upload: upload.id, replace: values.has("replace"), repeats: values.get("repeats") },
        ],
      },
    };
  const input = (name, attributes) =>
    h("input", { name, value: kept[name], autocomplete: "off", ...attributes });
  const noModel = (name) =>
    tick("Use no model: go by the words alone, with no download", { name, checked: !!kept[name] });
  const count = field(
    "Number of clusters",
    countInput({ value: kept.k, placeholder: null }),
    "Non-answers, such as “n/a”, get one more.",
  );
  function showCount() {
    const box = count.querySelector("input");
    count.hidden = box.disabled = !(box.required = !detail.value);
  }
  const levels = [...DETAILS, ["", "A set number"]];
  const detail = select(levels, kept.detail ?? "normal", { name: "detail", onchange: showCount });
  showCount();
  const cluster = {
    choice: "Find the subjects",
    label: "Find clusters",
    fields: h(
      "div.stack",
      h(
        "div.fields",
        field("Name", input("name", { value: kept.name ?? upload.title, maxlength: 60 })),
        field("Detail", detail, "How many clusters. You can change it later."),
        field(
          "What to group",
          select(UNITS, kept.unit, { name: "unit" }),
          "If a text can raise several subjects, choose its parts.",
        ),
        count,
      ),
      h(
        "details",
        h("summary", "Use what you know"),
        h(
          "div.fields",
          field(
            "Subjects that you expect",
            input("seeds", { placeholder: "billing, late delivery" }),
            "Separated by commas. Each that the documents bear out becomes a cluster.",
          ),
          field(
            "Cluster across",
            across,
            "A column, such as the brand, that should not decide the clusters.",
          ),
          attachment(
            "Vocabulary",
            "vocabulary",
            kept,
            "Your field's terms: a table of term, synonyms and parent, or an OBO, SKOS or OWL file.",
          ),
        ),
      ),
      h(
        "details",
        h("summary", "More options"),
        h(
          "div.fields",
          field("Words to ignore", input("stop_words"), "Separated by spaces."),
          field("Method", select(server.methods, kept.method, { name: "method" })),
          field("Algorithm", select(server.algorithms, kept.algorithm, { name: "algorithm" })),
        ),
        noModel("no_model"),
      ),
    ),
    request: (values) => [
      "collections",
      {
        ...Object.fromEntries(
          ["name", "unit", "language", "method", "algorithm"].map((name) => [
            name,
            values.get(name),
          ]),
        ),
        upload: upload.id,
        no_model: values.has("no_model"),
        k: countOf(values),
        detail: values.get("detail") || null,
        seeds: listed(values.get("seeds"), ","),
        across: values.get("across") || null,
        vocabulary: values.get("vocabulary") || null,
        stop_words: listed(values.get("stop_words"), /[\s,;]+/),
      },
    ],
  };
  const code = {
    choice: "Apply my code book",
    label: "Code the documents",
    fields: h(
      "div.stack",
      attachment(
        "Code book",
        "codebook",
        kept,
        "A table with a column “code”, and if you like “description” and “example”. Any collection's Download menu makes one.",
      ),
      tick("A document may have several codes", { name: "multi", checked: !!kept.multi }),
      h("details", h("summary", "More options"), noModel("code_no_model")),
    ),
    request(values) {
      if (!values.get("codebook")) throw new Error("Choose the file of your code book.");
      return [
        `uploads/${upload.id}/codes`,
        {
          codebook: values.get("codebook"),
          multi: values.has("multi"),
          no_model: values.has("code_no_model"),
          language: values.get("language"),
        },
      ];
    },
  };
  return { cluster, code };
}
