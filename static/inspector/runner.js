// <tool-runner>: a form built from the schema beside it, which runs that tool.
// Nothing is validated here, so that a developer sees the errors that an agent would.
const element = (tag, properties = {}, ...children) => {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
};
const isList = (schema) => [schema.type].flat().includes("array");
const isNumber = (schema) => schema.type === "number" || schema.type === "integer";
const runs = new Map(); // tool name → {input, outcome}, since a call may redraw this page
let latest, person;
let fieldCount = 0;

function labelled(name, schema, required, control) {
  const id = (control.id = `tool-field-${++fieldCount}`);
  const notes = [required && "Required", schema.description, isList(schema) && "one a line"];
  const help = element(
    "p",
    { className: "helptext", id: `${id}-help` },
    notes.filter(Boolean).join(" · "),
  );
  control.setAttribute("aria-describedby", help.id);
  return element(
    "div",
    { className: "field" },
    element("label", { htmlFor: id }, name),
    control,
    help,
  );
}

// Each builder gives {node, read}. `read` gives undefined for what was left empty.

function scalar(name, schema, required, value = "") {
  const choices = schema.type === "boolean" ? ["true", "false"] : schema.enum;
  const control = choices
    ? element("select", {}, ...["", ...choices].map((choice) => new Option(choice)))
    : element("input", {
        type: isNumber(schema) ? "number" : schema.format === "date" ? "date" : "text",
        step: "any",
      });
  control.value = value;
  const parse = schema.type === "boolean" ? JSON.parse : isNumber(schema) ? Number : String;
  return {
    node: labelled(name, schema, required, control),
    read: () => (control.value ? parse(control.value) : undefined),
  };
}

function list(name, schema, required, values = []) {
  const control = element("textarea", { value: [values].flat().join("\n") });
  const lines = () =>
    control.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const read = () =>
    lines().length ? lines().map(isNumber(schema.items) ? Number : String) : undefined;
  return { node: labelled(name, schema, required, control), read };
}

function objects(name, schema, required, values = [{}]) {
  const rows = [];
  const more = element(
    "button",
    { type: "button", className: "link", onclick: () => add({}) },
    `Add to ${name}`,
  );
  const node = element("div", { className: "field" }, more);
  function add(value) {
    const row = object(schema.items, value);
    more.before(
      element("fieldset", {}, element("legend", {}, `${name} ${rows.push(row)}`), row.node),
    );
  }
  values.forEach(add);
  const filled = () => rows.map((row) => row.read()).filter((value) => Object.keys(value).length);
  return { node, read: () => (filled().length ? filled() : undefined) };
}

function object(schema, values = {}) {
  const fields = Object.entries(schema.properties).map(([name, property]) => {
    const build = !isList(property) ? scalar : property.items.type === "object" ? objects : list;
    return { name, ...build(name, property, schema.required?.includes(name), values[name]) };
  });
  const read = () =>
    Object.fromEntries(
      fields.map((f) => [f.name, f.read()]).filter(([, value]) => value !== undefined),
    );
  return { node: element("div", {}, ...fields.map((field) => field.node)), read };
}

function report(result, caller) {
  const route =
    caller === "inspector" ? "sent straight to the shop" : "through the browser’s WebMCP API";
  const heading = `${result.success ? "OK" : result.error} · ${JSON.stringify(result).length} characters · ${route}`;
  return [
    element("p", { className: "muted" }, heading),
    element("pre", { tabIndex: 0 }, JSON.stringify(result, null, 2)),
  ];
}

async function run(name, input) {
  let caller;
  const note = ({ detail }) => detail.name === name && (caller = detail.caller);
  document.addEventListener("webmcp:call", note);
  const result = await webmcp.run(name, input);
  document.removeEventListener("webmcp:call", note);
  return [result, caller];
}

/** Only the labels are redrawn, so what is typed in a tool's form stays. */
async function showAvailability() {
  const url = document.querySelector("[data-availability]")?.dataset.availability;
  const response = url && (await fetch(url).catch(() => null));
  if (!response?.ok) return;
  const refusals = await response.json();
  for (const tool of document.querySelectorAll("details.tool")) {
    const [label, notice] = [
      tool.querySelector("[data-label]"),
      tool.querySelector("[data-refusal]"),
    ];
    label.textContent = refusals[tool.id] ? "Unavailable" : label.dataset.label;
    Object.assign(notice, { textContent: refusals[tool.id], hidden: !refusals[tool.id] });
  }
}

let showing = showAvailability(); // one at a time, so that an older answer never comes last
document.addEventListener(
  "webmcp:tools",
  () => (showing = showing.then(showAvailability, showAvailability)),
);

customElements.define(
  "tool-runner",
  class extends HTMLElement {
    connectedCallback() {
      document.querySelector(".inspector [data-without-webmcp]").hidden = webmcp.native;
      const details = this.closest("details");
      details.addEventListener("toggle", () => this.build(details), { once: true });
      if (details.id === latest || location.hash === `#${details.id}`) details.open = true;
      if (details.open) this.build(details);
    }

    build(details) {
      if (this.firstChild) return;
      if (person && person !== webmcp.state.person) runs.clear(); // they may hold an address
      person = webmcp.state.person;
      const { name, inputSchema } = JSON.parse(
        details.querySelector("[data-definition]").textContent,
      );
      const fields = object(inputSchema, runs.get(name)?.input);
      const output = element("div", { role: "status" });
      const button = element("button", { className: "button", ariaLabel: `Run ${name}` }, "Run");
      const show = async () => output.replaceChildren(...report(...(await runs.get(name).outcome)));
      const onsubmit = (event) => {
        event.preventDefault();
        const input = fields.read();
        output.replaceChildren("Running…");
        runs.set((latest = name), { input, outcome: run(name, input) });
        show();
      };
      const form = element("form", { noValidate: true, onsubmit }, fields.node, button);
      this.append(element("h3", { className: "eyebrow" }, "Call"), form, output);
      if (runs.has(name)) show();
    }
  },
);
