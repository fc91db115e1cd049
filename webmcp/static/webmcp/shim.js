// Registers the page's tools with the browser, sends their calls to the server, and makes the page
// follow. It names no tool. Other scripts use `window.webmcp` and these events on `document`:
//   webmcp:tools    the registered tools have changed
//   webmcp:call     {id, name, input, result, caller, milliseconds}: a call has finished. It comes
//                   again, with the same id, if the person answers after the call stopped waiting
//   webmcp:refresh  {part, waitUntil}: a part of the page is stale
//   webmcp:answered the person has confirmed or declined a call
//   webmcp:withdrawn a call's dialog has closed without an answer
//   webmcp:announce {html or text}: tell the person this
const context = document.modelContext;
const native = typeof context?.registerTool === "function";
const declarative = native && "agentInvoked" in SubmitEvent.prototype;
const { webmcp: base, unsure, filled } = document.querySelector("script[data-webmcp]").dataset;
const otherTabs = new BroadcastChannel("webmcp");
const PATIENCE = 20_000;
const SECOND_LOOK = 800; // how long a dialog that follows another at once takes no answer
const UNANSWERED = "unanswered"; // the `returnValue` of a dialog that the person did not close

const documents = new Map(); // URL → promise of definitions
const registered = new Map(); // name → {text, controller}
const formCalls = new Map(); // name → the controller of a declarative form's latest call
let state = { tools: [] };
let syncing = Promise.resolve();
let moving = Promise.resolve();
let question = null; // the open dialog: {key, dialog, outcome, waiting, withdraw}
let lastClosed = -Infinity;

const emit = (name, detail) =>
  document.dispatchEvent(new CustomEvent(`webmcp:${name}`, { detail }));
const pause = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));
const here = () => location.pathname + location.search;
const failure = (error, message, retryable = false) => ({
  success: false,
  error,
  message,
  retryable,
});
const headers = () => ({
  "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
  "X-WebMCP-Page": here(),
});

async function send(url, options = {}) {
  try {
    const from = here();
    const response = await fetch(url, {
      method: "POST",
      ...options,
      headers: { ...headers(), ...options.headers },
    });
    const reply = await response.json();
    if (from !== here()) delete reply.state; // it describes a page that has gone
    return reply;
  } catch {
    // A thrown error would never reach the agent.
    return {
      result: failure(
        "EXECUTION_ERROR",
        "The site did not answer. Check the state, then try again.",
        true,
      ),
    };
  }
}

// Registration

function definitions() {
  const url = state.definitions;
  if (!documents.has(url)) {
    documents.set(
      url,
      fetch(url)
        .then((response) => response.json())
        .catch(() => (documents.delete(url), [])),
    );
  }
  return documents.get(url);
}

async function register() {
  const all = native && state.definitions ? await definitions() : [];
  const isForm = (name) => declarative && document.querySelector(`form[toolname="${name}"]`);
  const wanted = new Map(
    all.filter((d) => state.tools.includes(d.name) && !isForm(d.name)).map((d) => [d.name, d]),
  );
  for (const [name, { text, controller }] of registered) {
    if (JSON.stringify(wanted.get(name)) === text) continue;
    controller.abort();
    context.unregisterTool?.(name); // browsers that ignore the signal
    registered.delete(name);
  }
  await Promise.all(
    [...wanted]
      .filter(([name]) => !registered.has(name))
      .map(async ([name, definition]) => {
        const controller = new AbortController();
        const execute = async (input, client) =>
          (await perform(name, input, "browser", client?.signal)).result;
        try {
          await context.registerTool({ ...definition, execute }, { signal: controller.signal });
          registered.set(name, { text: JSON.stringify(definition), controller });
        } catch (error) {
          console.warn(`Could not register ${name}`, error);
        }
      }),
  );
  emit("tools");
}

function adopt(next) {
  if (!next) return syncing;
  if (state.person !== undefined && state.person !== next.person) {
    question?.dialog.close(UNANSWERED);
    otherTabs.postMessage("person");
  }
  state = next;
  return (syncing = syncing.then(register));
}

function readPage() {
  const element = document.getElementById("webmcp-state");
  if (!element || element.dataset.read) return syncing;
  element.dataset.read = "yes";
  return adopt(JSON.parse(element.textContent));
}

/** Ask the server which tools are available now. */
async function sync() {
  const { state: next } = await send(`${base}state`, { method: "GET" });
  // Someone else is signed in now, so nothing of the last person may stay on screen, unless a
  // reload would lose her work.
  const unsaved = document.querySelector("[data-webmcp-unsaved]");
  if (next && next.person !== state.person && !unsaved) return go(here(), { replace: true });
  return adopt(next);
}

async function catchUp() {
  await sync();
  await refresh("elsewhere");
}

// Following

/** Navigate without a page load, which would lose the result of a call in progress. */
function go(url, { replace = url === here() } = {}) {
  const target = document.querySelector("[hx-history-elt]");
  if (!window.htmx || !target) return void setTimeout(() => location.assign(url), 100);
  const options = {
    source: target,
    target,
    headers: { "HX-Boosted": "true" },
    [replace ? "replace" : "push"]: "true",
  };
  const swap = replace ? "innerHTML show:none" : "innerHTML show:window:top";
  return (moving = moving
    .then(() => htmx.ajax("GET", url, { ...options, swap }))
    .then(readPage, () => {}));
}

async function refresh(part) {
  if (part === "page") return go(here());
  const waits = [];
  emit("refresh", { part, waitUntil: (promise) => waits.push(promise) });
  await Promise.allSettled(waits);
}

/**
 * Do what a reply asks of the page, and give the result once the person has had their say.
 * `again` repeats the call, `signal` cancels it, and `late` gets an outcome that came too late.
 */
async function follow(reply, { again, signal, late } = {}) {
  await adopt(reply.state);
  const url = reply.navigate ?? (document.querySelector("[data-webmcp-stay]") ? null : reply.show);
  if (url) await go(url);
  if (reply.refresh) {
    if (!url) await refresh(reply.refresh);
    otherTabs.postMessage("changed");
  }
  if (reply.announce) emit("announce", { html: reply.announce });
  if (reply.leave) setTimeout(() => location.assign(reply.leave), 300);
  if (!reply.confirm && !reply.prompt) return reply.result;
  if (signal?.aborted) {
    const isOpen = question?.dialog.open && question.key === reply.confirm?.url; // for another call
    return reply.confirm && !isOpen ? (await send(reply.confirm.withdraw)).result : reply.result;
  }
  if (reply.result.error === "CONFIRMATION_STALE")
    return (confirm(reply.confirm, true), reply.result);
  return wait(
    reply.confirm ? confirm(reply.confirm) : prompt(reply.prompt, again),
    reply.result,
    signal,
    late,
  );
}

async function wait(asked, meanwhile, signal, late) {
  asked.waiting++;
  const aborted = new Promise((resolve) =>
    signal?.addEventListener("abort", () => resolve(meanwhile)),
  );
  const result = await Promise.race([asked.outcome, pause(PATIENCE, meanwhile), aborted]);
  asked.waiting--;
  if (signal?.aborted && !asked.waiting) asked.dialog.close(UNANSWERED);
  if (result === meanwhile) asked.outcome.then(late);
  return result;
}

// Dialogs

function ask(key, html, settle) {
  if (question?.key === key && question.dialog.open) return question;
  question?.dialog.close(UNANSWERED);
  const dialog = Object.assign(document.createElement("dialog"), {
    className: "webmcp-dialog",
    innerHTML: html,
  });
  dialog.setAttribute("aria-labelledby", "webmcp-title");
  document.body.append(dialog);
  window.htmx?.process(dialog);
  dialog.showModal();
  const asked = { key, dialog, waiting: 0 };
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  asked.outcome = closed.then(
    () => (dialog.remove(), (lastClosed = performance.now()), settle(asked)),
  );
  return (question = asked);
}

function confirm({ url, decline, withdraw, html }, changed = false) {
  if (question?.key === url && question.dialog.open) return question;
  const replaces = Boolean(question?.dialog.open);
  const asked = ask(url, html, async ({ dialog, waiting }) => {
    if (dialog.returnValue === UNANSWERED) {
      const { result } = await send(withdraw);
      emit("withdrawn");
      return result;
    }
    const agreed = dialog.returnValue === "confirm";
    const body = dialog.proof; // from the site's own script, where a click is not enough
    const reply = await send(agreed ? url : decline + (waiting ? "" : "?late"), { body });
    emit("answered");
    if (agreed && !reply.result.success && !reply.confirm)
      emit("announce", { text: reply.notices?.map(({ message }) => message).join(" ") ?? unsure });
    return follow(reply);
  });
  asked.withdraw = withdraw;
  asked.dialog.querySelector("[data-webmcp-replaces]")?.toggleAttribute("hidden", !replaces);
  // A click that was meant for the last dialog must not answer this one.
  const sudden = changed || replaces || performance.now() - lastClosed < SECOND_LOOK;
  for (const button of asked.dialog.querySelectorAll("[data-webmcp-answer]")) {
    if (sudden)
      ((button.disabled = true), setTimeout(() => (button.disabled = false), SECOND_LOOK));
    button.addEventListener(
      "click",
      (event) => event.isTrusted && asked.dialog.close(button.dataset.webmcpAnswer),
    );
  }
  return asked;
}

function prompt(html, again) {
  return ask(
    html.match(/id="webmcp-title"[^>]*>([^<]*)/)?.[1] ?? html,
    html,
    async ({ dialog }) => {
      if (dialog.returnValue === UNANSWERED)
        return failure(
          "CONFIRMATION_STALE",
          "The dialog closed before the person answered. Check the state, then ask again.",
        );
      if (dialog.returnValue !== "done")
        return failure("CONFIRMATION_DECLINED", "The person closed the dialog.");
      await go(here());
      return again?.();
    },
  );
}

// Calls

const call = async (name, input, caller = "browser") => (await perform(name, input, caller)).result;

/** Gives the agent's result, and the words of a refusal that are for the person. */
async function perform(name, input, caller, signal) {
  const [id, started] = [Symbol(name), performance.now()];
  const report = (result) =>
    emit("call", {
      id,
      name,
      input,
      result,
      caller,
      milliseconds: Math.round(performance.now() - started),
    });
  const post = () =>
    send(`${base}tools/${encodeURIComponent(name)}`, {
      body: JSON.stringify(input ?? {}),
      headers: { "Content-Type": "application/json", "X-WebMCP-Caller": caller },
    });
  const reply = await post();
  // Swapping a form out cancels its call, so a form's page moves on after the answer.
  const { navigate, show, refresh, ...rest } = reply;
  const again = async () => (await post()).result;
  const result = await follow(caller === "form" ? rest : reply, { again, signal, late: report });
  if (caller === "form") setTimeout(follow, 50, { navigate: navigate ?? show, refresh });
  report(result);
  return { result, notices: reply.notices };
}

// Declarative forms

function valuesOf(form) {
  const values = {};
  for (const field of form.elements) {
    const { name, type, value } = field;
    if (
      !name ||
      name === "csrfmiddlewaretoken" ||
      field.disabled ||
      value === "" ||
      type === "submit"
    )
      continue;
    if (type === "checkbox" && !field.checked) continue;
    if (type === "radio" && !field.checked) continue;
    if (type === "select-multiple")
      values[name] = [...field.selectedOptions].map((option) => option.value);
    else if (type === "checkbox" && field.hasAttribute("value")) (values[name] ??= []).push(value);
    else
      values[name] =
        type === "checkbox" ||
        (type === "number" || "number" in field.dataset ? Number(value) : value);
  }
  return values;
}

function showErrors(form, errors) {
  for (const old of form.querySelectorAll(".errorlist")) old.remove();
  for (const field of form.elements) field.removeAttribute("aria-invalid");
  for (const { field: name, message } of errors) {
    const field = form.querySelector(`[name="${CSS.escape(name ?? "")}"]:not([type=hidden])`);
    const note = Object.assign(document.createElement("p"), {
      className: "errorlist",
      textContent: message,
      role: "alert",
    });
    field?.setAttribute("aria-invalid", "true");
    field?.closest("details")?.setAttribute("open", "");
    if (field && !field.closest("[hidden]"))
      (field.closest(".field") ?? field.parentElement).append(note);
    else form.prepend(note);
  }
}

async function submitForAgent(form) {
  const [name, controller] = [form.getAttribute("toolname"), new AbortController()];
  formCalls.set(name, controller);
  const { result, notices } = await perform(name, valuesOf(form), "form", controller.signal);
  showErrors(form, notices ?? (result.retryable ? [{ message: unsure }] : []));
  // Else a parameter left out of the next call would repeat unseen. At once, it would cancel this one.
  if (result.success) setTimeout(() => form.reset(), 20);
  return result;
}

document.addEventListener(
  "submit",
  (event) => {
    if (!event.agentInvoked) return;
    event.stopImmediatePropagation(); // htmx must leave an agent's submit alone
    if ("webmcpNavigates" in event.target.dataset) return;
    event.preventDefault();
    event.respondWith(submitForAgent(event.target));
  },
  true,
);

function onActivated({ toolName }) {
  const form = document.querySelector(
    `form[toolname="${CSS.escape(toolName ?? "")}"]:not([toolautosubmit])`,
  );
  if (!form) return;
  for (let box = form.closest("details"); box; box = box.parentElement.closest("details"))
    box.open = true;
  form.scrollIntoView({ block: "center" });
  const invalid = [...form.elements].filter((field) => field.willValidate && !field.validity.valid);
  showErrors(
    form,
    invalid.map((field) => ({ field: field.name, message: field.validationMessage })),
  );
  emit("announce", { text: filled });
}

for (const source of [context, window]) {
  source?.addEventListener?.("toolactivated", onActivated);
  source?.addEventListener?.("toolcancel", ({ toolName }) => formCalls.get(toolName)?.abort());
}

// Staying in step

for (const name of ["htmx:afterSwap", "htmx:historyRestore"])
  document.addEventListener(name, readPage);
document.addEventListener("webmcp:changed", () => (otherTabs.postMessage("changed"), sync()));
document.addEventListener("webmcp:done", () => question?.dialog.close("done"));
addEventListener("pagehide", () => {
  if (question?.dialog.open && question.withdraw) send(question.withdraw, { keepalive: true });
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
otherTabs.onmessage = catchUp;

window.webmcp = {
  native,
  declarative,
  call,
  follow,
  go,
  sync,
  headers,
  definitions,
  prompt,
  get state() {
    return state;
  },
  /** Run a tool as an agent would: through the browser's own API where there is one. */
  async run(name, input) {
    const tool =
      registered.has(name) &&
      (await context.getTools?.())?.find((candidate) => candidate.name === name);
    return tool && context.executeTool
      ? JSON.parse(await context.executeTool(tool, input))
      : call(name, input, "inspector");
  },
};
readPage();
if (performance.getEntriesByType("navigation")[0]?.redirectCount) otherTabs.postMessage("changed");
