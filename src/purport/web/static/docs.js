// The API's reference, drawn from its OpenAPI description, with a form to try each request.
import { fill, h } from "../shared/dom.js";
import { token } from "./api.js";
import { brand, themeButton } from "./bar.js";
import { busy, card, field, heading } from "./controls.js";

const SHOWN_CHARACTERS = 20_000;
const api = await (await fetch("openapi.json")).json();
const resolved = (schema) =>
  schema.$ref ? api.components.schemas[schema.$ref.split("/").at(-1)] : schema;
const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
const firstKind = (schema) => resolved(schema.anyOf?.[0] ?? schema);

/** A schema as a type, in the manner of TypeScript. */
function typeOf(given, within = []) {
  if (within.includes(given.$ref)) return "{…}";
  const schema = resolved(given);
  const inner = (each) => typeOf(each, within);
  if (schema.anyOf) return schema.anyOf.map(inner).join(" | ");
  if (schema.enum) return schema.enum.map((each) => JSON.stringify(each)).join(" | ");
  if (schema.type === "array")
    return `[${(schema.prefixItems ?? [schema.items ?? {}]).map(inner).join(", ")}]`;
  if (!schema.properties) return schema.type ?? "any";
  const indent = "  ".repeat(within.length);
  const lines = Object.entries(schema.properties).map(
    ([name, each]) =>
      `${indent}  ${name}${schema.required?.includes(name) ? "" : "?"}: ${typeOf(each, [...within, given.$ref ?? ""])}${each.description ? `  // ${each.description}` : ""}\n`,
  );
  return `{\n${lines.join("")}${indent}}`;
}

function exampleOf({ schema, example }) {
  const { properties = {}, required = [] } = firstKind(schema);
  const blank = (name) => ({ integer: 0, array: [] })[firstKind(properties[name]).type] ?? "";
  return JSON.stringify(
    example ?? Object.fromEntries(required.map((name) => [name, blank(name)])),
    null,
    2,
  );
}

function operation(
  path,
  method,
  { summary, description, parameters = [], requestBody, responses },
) {
  const body = requestBody?.content["application/json"];
  const answer = Object.values(responses)[0].content?.["application/json"]?.schema;
  const [output, send] = [h("pre", { hidden: true }), h("button.primary", "Send")];
  async function attempt(form) {
    const value = (name) => form.get(`parameter ${name}`);
    const asked = parameters
      .filter((each) => each.in === "query" && value(each.name))
      .map(({ name }) => [name, value(name)]);
    const address = `.${path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(value(name)))}?${new URLSearchParams(asked)}`;
    const headers = { ...token.headers(), ...(body && { "Content-Type": "application/json" }) };
    const got = await fetch(address, {
      method: method.toUpperCase(),
      headers,
      body: form.get("body"),
    });
    const text = got.headers.get("Content-Type")?.includes("json")
      ? JSON.stringify(await got.json(), null, 2)
      : await got.text();
    return `${got.status} ${got.statusText}\n${text.slice(0, SHOWN_CHARACTERS)}`;
  }
  function onsubmit(event) {
    event.preventDefault();
    busy(
      send,
      async () =>
        (fill(output, await attempt(new FormData(event.target)).catch(String)).hidden = false),
    );
  }
  const input = ({ name, required, schema, description }) =>
    field(
      name,
      h("input", {
        name: `parameter ${name}`,
        required,
        placeholder: String(schema.default ?? firstKind(schema).type),
      }),
      description,
    );
  return h(
    "details.operation",
    h("summary", h("span.method", method.toUpperCase()), h("code", path), h("span.hint", summary)),
    h(
      "form.stack",
      { onsubmit },
      description && h("p", prose(description)),
      parameters.length > 0 && h("div.fields", parameters.map(input)),
      body && !body.example && h("pre", typeOf(body.schema)),
      requestBody &&
        field(
          "Body",
          body
            ? h("textarea", { name: "body", rows: 6, spellcheck: "false" }, exampleOf(body))
            : h("input", { name: "body", type: "file" }),
        ),
      answer &&
        h(
          "div",
          h("h3", "Answer"),
          h("p.hint", prose(resolved(answer.items ?? answer).description)),
          h("pre", typeOf(answer)),
        ),
      h("div.actions", send),
      output,
    ),
  );
}

const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map((pair) => [path, ...pair]),
);
const tags = [...new Set(operations.map(([, , each]) => each.tags[0]))];
fill(
  document.getElementById("bar"),
  brand("./#/"),
  h("div.actions", h("a.button.quiet", { href: "openapi.json" }, "openapi.json"), themeButton()),
);
fill(
  document.getElementById("view"),
  h(
    "div.stack.reference",
    heading(
      "REST API",
      prose(
        "Everything that the app does. An error is `{type, message}`. A server with a token needs `Authorization: Bearer TOKEN`.",
      ),
    ),
    tags.map((tag) =>
      card(
        tag,
        operations.filter(([, , each]) => each.tags[0] === tag).map((each) => operation(...each)),
      ),
    ),
  ),
);
