// A document's text with its concepts and roles marked.
import { fill, h } from "../../shared/dom.js";
import { button, marked, tick } from "../controls.js";

// Sentences come in steps of this many, and the weightier half of the concepts is marked, up to this many.
const STEP = 60;
const CONCEPTS = 30;
// PropBank's roles in plain words. The numbered ones past ARG1 mean what their verb needs.
const ROLES = {
  V: "action",
  ARG0: "who",
  ARG1: "what",
  ARG2: "detail",
  ARG3: "detail",
  ARG4: "to where",
  TMP: "when",
  LOC: "where",
  DIR: "which way",
  GOL: "for whom",
  MNR: "how",
  EXT: "how much",
  CAU: "why",
  PRP: "what for",
  NEG: "not",
  MOD: "modal",
  COM: "with whom",
  ADV: "context",
  DIS: "link",
  PRD: "as what",
  PRR: "detail",
};
const KINDS = { V: "verb", ARG0: "agent", ARG1: "object" };
const core = (role) => role.replace(/^[RC]-/, "").replace("ARGM-", "");

/** "ARG1 of declined" becomes "the “what” of declined". */
export const plainRole = (phrase) =>
  phrase.replace(/^\S*ARG\S+/, (role) => `the “${ROLES[core(role)] ?? role}”`);

/** The `reasons` for its cluster are marked, whatever their weight. */
export function markedText({ text, sentences, concepts }, reasons) {
  const weighty = Math.min(Math.ceil(concepts.length / 2), CONCEPTS);
  const letters = Array.from(text);
  const spans = concepts
    .filter(({ concept }, at) => at < weighty || reasons.some((each) => each.concept === concept))
    .flatMap((each) => each.spans)
    .sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  const piece = (start, end) => marked(letters, spans, start, end);
  const withRoles = sentences.some((sentence) => sentence.frames.length);

  /** A sentence shows one verb's roles at a time. Its other verbs are buttons that show theirs. */
  function sentenceNode({ start, end, frames }) {
    const node = h("span");
    const verbs = frames.map((frame) => frame.find((span) => span.role === "V"));
    function withVerbs(from, to, current) {
      const parts = [];
      verbs.forEach((verb, at) => {
        if (at === current || verb.start < from || verb.end > to) return;
        const onclick = () => show(at).querySelector(".verb").focus();
        parts.push(
          piece(from, verb.start),
          h(
            "button.other",
            { type: "button", title: "Show this verb's roles", onclick },
            piece(verb.start, verb.end),
          ),
        );
        from = verb.end;
      });
      return [parts, piece(from, to)];
    }
    function show(current) {
      const parts = [];
      let at = start;
      for (const { role, start: from, end: to } of frames[current] ?? []) {
        if (from < at) continue;
        const attributes = {
          "data-role": ROLES[core(role)] ?? role,
          title: role,
          tabindex: role === "V" && -1,
        };
        parts.push(
          withVerbs(at, from, current),
          h(`span.role.${KINDS[core(role)] ?? "extra"}`, attributes, withVerbs(from, to, current)),
        );
        at = to;
      }
      return fill(node, parts, withVerbs(at, end, current));
    }
    const reach = (frame) => frame.reduce((sum, span) => sum + span.end - span.start, 0);
    return show(
      frames.reduce((best, frame, at) => (reach(frame) > reach(frames[best]) ? at : best), 0),
    );
  }

  const body = h("p.prose.concepts", { dir: "auto" });
  const more = button("Show more", null, extend);
  let [done, upTo] = [0, 0];
  function extend() {
    for (const sentence of sentences.slice(done, (done += STEP))) {
      body.append(letters.slice(upTo, sentence.start).join(""), sentenceNode(sentence));
      upTo = sentence.end;
    }
    more.hidden = done >= sentences.length;
    if (more.hidden) body.append(letters.slice(upTo).join(""));
  }
  extend();
  body.classList.toggle("roles", withRoles);

  const toggle = (label, name) =>
    tick(label, { checked: true, onchange: () => body.classList.toggle(name) });
  const several = sentences.some((sentence) => sentence.frames.length > 1);
  return h(
    "div",
    h(
      "div.heading",
      h("h2", "Text"),
      h(
        "div.actions",
        toggle(h("mark", "Concepts"), "concepts"),
        withRoles && toggle("Roles", "roles"),
      ),
    ),
    body,
    more,
    withRoles &&
      h(
        "p.hint",
        "Roles show who does what to what.",
        several && " Choose a verb with a dotted line to see its own.",
      ),
  );
}
