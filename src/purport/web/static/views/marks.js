// A document's text with its concepts and roles marked.
import { fill, h } from "../../shared/dom.js";
import { button, divided, marked, tick } from "../controls.js";

// Sentences come in steps of this many, and the weightier half of the concepts is marked, up to this many.
const STEP = 60;
const CONCEPTS = 30;
const PIECE = 2000;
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

/** Where a page's address asks for marks: at one place, or on some words. The main one is first. */
export function placesIn(text, { at, words, near = "" }) {
  if (/^\d+-\d+$/.test(at)) return [at.split("-").map(Number)];
  if (!words) return [];
  const loosely = (phrase) =>
    phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  // Scripts that put no spaces between words have no edges to look for.
  const letter = "[\\p{LC}\\p{N}]";
  const any = words
    .split("|")
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map(loosely);
  const pattern = new RegExp(`(?<!${letter})(?:${any.join("|")})(?!${letter})`, "giu");
  const main = text.search(new RegExp(loosely(near), "iu"));
  const places = [];
  let [index, point] = [0, 0];
  for (const found of text.matchAll(pattern)) {
    point += Array.from(text.slice(index, (index = found.index))).length;
    places[index === main ? "unshift" : "push"]([point, point + Array.from(found[0]).length]);
  }
  return places;
}

/** A text that has not been analysed, in pieces that pass for its sentences. */
export function unmarked(text) {
  const { length } = Array.from(text);
  const piece = (_, at) => ({
    start: at * PIECE,
    end: Math.min((at + 1) * PIECE, length),
    frames: [],
  });
  return {
    text,
    concepts: [],
    sentences: Array.from({ length: Math.ceil(length / PIECE) }, piece),
  };
}

/**
 * The `reasons` for its cluster are marked, whatever their weight. `places` are what the reader came
 * to see. With `passages`, each is a block of its own, which `frame(passage, text)` makes.
 */
export function markedText({ text, sentences, concepts }, { reasons, places, passages, frame }) {
  const weighty = Math.min(Math.ceil(concepts.length / 2), CONCEPTS);
  const letters = Array.from(text);
  const inOrder = (spans) => spans.toSorted((a, b) => a[0] - b[0] || b[1] - a[1]);
  const spans = inOrder(
    concepts
      .filter(({ concept }, at) => at < weighty || reasons.some((each) => each.concept === concept))
      .flatMap((each) => each.spans),
  );
  const found = inOrder(places);
  const [main] = places;
  const withConcepts = (start, end) => marked(letters, spans, start, end);
  const withPlace = (start, end) =>
    h("mark.found", { "data-main": start < main[1] && end > main[0] }, withConcepts(start, end));
  const piece = (start, end) => divided(found, start, end, withPlace, withConcepts);
  const withRoles = sentences.some((sentence) => sentence.frames.length);

  /** A sentence shows one verb's roles at a time. Its other verbs are buttons that show theirs. */
  function sentenceNode(start, end, all) {
    const node = h("span");
    const frames = all
      .map((frame) => frame.filter((span) => span.start >= start && span.end <= end))
      .filter((frame) => frame.some((span) => span.role === "V"));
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

  /** The text between two places. A passage may hold part of a sentence. */
  function range(start, end) {
    const own = sentences.filter((each) => each.end > start && each.start < end);
    const bounds = own.map((each) => [each.start, each.end]);
    return divided(
      bounds,
      start,
      end,
      (from, to, at) => sentenceNode(from, to, own[at].frames),
      piece,
    );
  }

  const body = h("div.prose");
  const more = button("Show more", null, extend);
  const parts = passages ?? sentences;
  let [done, upTo] = [0, 0];
  function extend() {
    const next = parts.slice(done, (done += STEP));
    more.hidden = done >= parts.length;
    const end = more.hidden ? letters.length : next.at(-1).end;
    if (!passages) body.append(h("span", range(upTo, end)));
    else {
      const between = (from, to) =>
        letters.slice(from, to).join("").trim() &&
        h("p.hint", letters.slice(from, to).join("").trim());
      const block = (from, to, at) => frame(next[at], range(from, to));
      body.append(
        h(
          "div",
          divided(
            next.map((each) => [each.start, each.end]),
            upTo,
            end,
            block,
            between,
          ),
        ),
      );
    }
    upTo = end;
  }
  do extend();
  while (!more.hidden && upTo < main?.[1]);

  // What the reader came to see stands out alone, until they ask for the rest.
  const plain = places.length > 0 || !!passages;
  const toggle = (label, name) => {
    body.classList.toggle(name, !plain);
    return tick(label, { checked: !plain, onchange: () => body.classList.toggle(name) });
  };
  const several = sentences.some((sentence) => sentence.frames.length > 1);
  return h(
    "div",
    h(
      "div.heading",
      h("h2", "Text"),
      h(
        "div.actions",
        concepts.length > 0 && toggle(h("mark", "Concepts"), "concepts"),
        withRoles && toggle("Roles", "roles"),
      ),
    ),
    body,
    more,
    withRoles &&
      h(
        "p.hint.about-roles",
        "Roles show who does what to what.",
        several && " Choose a verb with a dotted line to see its own.",
      ),
  );
}
