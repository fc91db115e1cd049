// Keeps the desk current without a page load, which would lose an agent's call in progress.
const desk = document.getElementById("desk");
const notes = document.getElementById("desk-notes");
const POLL = 2000;
const SECOND_LOOK = 800;
let queue = Promise.resolve();

const inTurn = (work) => (queue = queue.then(work, work));
const edited = (field) => field.value !== (field.defaultValue ?? field.querySelector("[selected]")?.value ?? "");

/** Swap in a fresh desk, and keep what the person has typed, opened or focused. */
function show(fresh, saved) {
  const typed = [...desk.querySelectorAll("input[id], select[id]")].filter((field) => field.form.id !== saved && edited(field));
  const opened = [...desk.querySelectorAll("details[open]:not(.sure)")];
  const focused = desk.contains(document.activeElement) && document.activeElement;
  const revised = desk.dataset.revision !== fresh.dataset.revision;
  const twin = ({ id }) => (id && document.getElementById(id)) || null;
  Object.assign(desk.dataset, fresh.dataset);
  desk.replaceChildren(...fresh.childNodes);
  for (const field of typed) if (twin(field)) twin(field).value = field.value;
  for (const panel of opened) twin(panel)?.setAttribute("open", "");
  if (focused) (twin(focused) ?? desk.querySelector("#decision-heading, #begin-title"))?.focus({ preventScroll: true });
  // A click aimed at the last revision, or at the last button, must not land on this one.
  const decide = desk.querySelector("#decide button:enabled");
  if (decide && (revised || saved === "decide")) {
    decide.disabled = true;
    setTimeout(() => (decide.disabled = false), SECOND_LOOK);
  }
}

async function load(options) {
  const response = await fetch(location.pathname + location.search, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("desk")) throw new Error(`The desk answered ${response.status}`);
  return page;
}

function say(text) {
  notes.replaceChildren(Object.assign(document.createElement("p"), { className: "toast failed", textContent: text }));
}

// A failed refresh needs no word: the next poll tries again.
const refresh = () => inTurn(() => load().then((page) => show(page.getElementById("desk")), () => {}));

async function send(form, body) {
  try {
    const page = await load({ method: "POST", body });
    const said = page.getElementById("desk-notes");
    const [failed, before] = [said.querySelector(".failed"), desk.dataset.revision.split(".")[0]];
    notes.replaceChildren(...said.childNodes);
    show(page.getElementById("desk"), failed && !("live" in form.dataset) ? null : form.id);
    if (desk.dataset.revision.split(".")[0] !== before) scrollTo({ top: 0 });
  } catch {
    say("The desk did not answer, or you are signed out. Reload the page to see where things stand.");
  }
  delete form.dataset.sent;
}

desk.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.hasAttribute("action")) return;
  event.preventDefault();
  if (form.dataset.sent) return;
  form.dataset.sent = "yes";
  const body = new URLSearchParams(new FormData(form, event.submitter));
  inTurn(() => send(form, body));
});

// Saved on leaving the field, so that what is on the screen is what gets approved.
desk.addEventListener("focusout", ({ target }) => {
  const unsaved = () => target.isConnected && "live" in (target.form?.dataset ?? {}) && edited(target);
  setTimeout(() => unsaved() && target.form.requestSubmit());
});
notes.addEventListener("click", () => notes.replaceChildren());

let refreshed = false;
document.addEventListener("webmcp:refresh", ({ detail }) => {
  refreshed = detail.part === "desk";
  detail.waitUntil(refresh());
});
// A call that changed nothing still belongs in the log.
document.addEventListener("webmcp:call", () => (refreshed ? (refreshed = false) : refresh()));

async function poll() {
  const response = !document.hidden && (await fetch(desk.dataset.poll).catch(() => null));
  if (response?.redirected || response?.status === 403) return say("You are signed out of the desk. Reload the page.");
  if (response?.ok && (await response.text().catch(() => "")) !== desk.dataset.version) await refresh();
  setTimeout(poll, POLL);
}
setTimeout(poll, POLL);
