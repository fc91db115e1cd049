// The stylist's drawer. It sends the shopper's words and shows the updates that come back, which
// agentia/agents/stylist/transcript.py describes. It is not modal: the page and its dialogs stay usable.
const drawer = document.getElementById("stylist");
const log = drawer.querySelector("[role=log]");
const form = drawer.querySelector("form");
const input = form.elements.message;
const base = document.getElementById("stylist-link").action;
const on = (name, listener) => document.addEventListener(name, listener);

let voice, person, replying;
let queue = Promise.resolve(); // one exchange at a time, in the order asked
let current = new AbortController(); // ends with the conversation on screen

const toEnd = () => (log.scrollTop = log.scrollHeight);

function notice(text) {
  log.append(
    Object.assign(document.createElement("p"), { className: "notice", textContent: text }),
  );
  toEnd();
}

function exchange(path, options, read, unsent) {
  const { signal } = current;
  queue = queue.then(async () => {
    log.ariaBusy = "true"; // a screen reader waits for the whole reply
    let response;
    try {
      response = await fetch(base + path, {
        method: "POST",
        headers: webmcp.headers(),
        signal,
        ...options,
      });
      await read(response);
    } catch {
      if (!signal.aborted) notice(drawer.dataset.offline);
    }
    if (!response?.ok && !signal.aborted) unsent?.();
    log.ariaBusy = "false";
  });
}

async function showAll(response) {
  if (!response.ok) throw new Error(response.statusText);
  log.innerHTML = await response.text();
  toEnd();
  if (log.querySelector('[data-state="asks you"]')) showOutcome(); // its page may have gone
}

/** In place, since the reply in progress may have its next entry to put after this one. */
function redraw(old, entry) {
  for (const { name, value } of entry.attributes) old.setAttribute(name, value);
  old.replaceChildren(...entry.childNodes);
}

/** `reply.last` is this reply's latest entry. A dialog's outcome may already stand after it. */
async function apply({ add, replace, put, text, retract, say, call, follow }, reply) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  const html = add ?? replace ?? put;
  if (html) {
    const entry = Object.assign(document.createElement("div"), {
      innerHTML: html,
    }).firstElementChild;
    const old = replace ? reply.last : put && document.getElementById(entry.id);
    if (put && old?.isEqualNode(entry)) return;
    if (old) redraw(old, entry);
    else if (reply.last) reply.last.after(entry);
    else log.append(entry);
    if (!put && !old) reply.last = entry;
  }
  if (retract) {
    const unfinished = reply.last;
    reply.last = unfinished.previousElementSibling;
    unfinished.remove();
  }
  if (text) reply.last.append(text);
  if (atEnd || put) toEnd();
  if (say && drawer.open) voice?.say(say);
  if (!call) return;
  const id = Symbol(call.name);
  const report = (result) =>
    document.dispatchEvent(
      new CustomEvent("webmcp:call", { detail: { ...call, id, result, caller: "stylist" } }),
    );
  report(call.result);
  if (!follow) return;
  const followed = webmcp.follow(follow, { late: report }).then(report);
  if (!follow.confirm) await followed; // the reply carries on behind a dialog
  if (follow.refresh) await webmcp.sync();
}

async function showUpdates(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const reply = {};
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines) await apply(JSON.parse(line), reply);
  }
}

const stopReply = () =>
  fetch(`${base}stop`, { method: "POST", headers: webmcp.headers(), keepalive: true });

async function showReply(response) {
  replying = response.ok;
  try {
    await showUpdates(response);
  } catch (error) {
    if (replying) await stopReply(); // a reload may break the stream before the page is hidden
    throw error;
  } finally {
    replying = false;
  }
}

/** Shown at once, and stored when the reply in progress has ended. */
function showOutcome() {
  fetch(`${base}outcome`, { signal: current.signal })
    .then(showUpdates)
    .catch(() => {});
  exchange("outcome", {}, showUpdates);
}

const load = () => exchange("log", { method: "GET" }, showAll);

function forget() {
  current.abort();
  current = new AbortController();
  voice?.silence();
  log.replaceChildren();
}

const actions = {
  open() {
    if (!drawer.open) (drawer.show(), load());
    input.focus();
    import(document.querySelector("script[data-voice]").dataset.voice).then(
      (module) => (voice = module),
    );
  },
  close() {
    voice?.silence();
    drawer.close();
    document.querySelector("[data-stylist=open]")?.focus({ preventScroll: true });
  },
  clear() {
    forget();
    exchange("clear", {}, showAll);
    input.focus();
  },
};

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const message = input.value.trim();
  if (!message) return;
  input.value = "";
  voice?.expectReply();
  toEnd();
  exchange(
    "message",
    { body: new URLSearchParams({ message }) },
    showReply,
    () => (input.value ||= message),
  );
});

on("click", (event) => {
  const action = event.target.closest("[data-stylist]")?.dataset.stylist;
  const link = event.target.closest("#stylist a");
  if (!action && (!link || event.metaKey || event.ctrlKey || event.shiftKey)) return;
  event.preventDefault();
  if (action) return actions[action]();
  webmcp.go(link.pathname);
  if (drawer.offsetTop > 0) actions.close(); // it is over the page, not beside it, and would cover the piece
});

on("keydown", ({ key, target }) => {
  if (key !== "Escape" || voice?.silence()) return;
  if (drawer.open && (drawer.contains(target) || target === document.body)) actions.close();
});

addEventListener("pagehide", () => replying && stopReply());

for (const name of ["webmcp:answered", "webmcp:withdrawn"])
  on(name, () => log.hasChildNodes() && showOutcome());

function checkPerson() {
  const before = person;
  person = window.webmcp?.state.person;
  if (before === undefined || before === person) return;
  forget();
  input.value = "";
  if (drawer.open) load();
}
on("webmcp:tools", checkPerson);
checkPerson();
