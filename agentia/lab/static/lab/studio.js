// Works the studio's forms without a page load, which would lose an agent's call in progress.
const lab = document.getElementById("lab");
const notes = document.getElementById("lab-notes");
const SECOND_LOOK = 700;
let turn = Promise.resolve();

// One at a time, so that quick changes of selection end on the last one.
const queue = (work) => (turn = turn.then(() => work()).catch(() => tell("The lab did not answer, or you are signed out. Reload the page.", "failed")));
const all = (selector) => [...lab.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

function tell(text, className = "") {
  notes.replaceChildren(Object.assign(document.createElement("p"), { textContent: text, className }));
}

function touched(field) {
  return field.options ? field.selectedIndex > 0 : field.value !== field.defaultValue;
}

/** Draw the studio afresh around what the person has typed, opened, scrolled to or focused. */
function redraw(fresh, sent, accepted) {
  const typed = all("input[id]:not([type=hidden]), select, textarea").filter((field) => touched(field) && !(accepted && sent.includes(field.id)));
  const folds = all("details").map(({ id, open }) => [id, open]);
  const scrolled = all("#picking, #seen").map(({ id, scrollLeft, scrollTop }) => [id, scrollLeft, scrollTop]);
  const focused = lab.contains(document.activeElement) && document.activeElement;
  const newest = byId("proposals").dataset.pending;
  const base = lab.querySelector("#inspector [name=baseRevision]").value;
  lab.replaceChildren(...fresh.childNodes);
  for (const { id, value } of typed) if (byId(id)) byId(id).value = value;
  // An edit begun on an older revision must be refused once, not saved over someone else's.
  if (typed.some(({ id }) => !sent.includes(id) && byId(id)?.closest("#inspector"))) lab.querySelector("#inspector [name=baseRevision]").value = base;
  for (const [id, open] of folds) byId(id)?.toggleAttribute("open", open);
  for (const [id, left, top] of scrolled) byId(id)?.scrollTo(left, top);
  if (byId("proposals").dataset.pending !== newest) {
    byId("proposals").open = true;
    // A click aimed at one proposal must not land on another that has taken its place.
    for (const button of newest ? all("[value=apply]") : []) {
      button.disabled = true;
      setTimeout(() => (button.disabled = false), SECOND_LOOK);
    }
  }
  if (focused) (byId(focused.id) ?? byId("proposals-heading")).focus({ preventScroll: true });
}

async function visit(body, fields = []) {
  const response = await fetch(location.pathname + location.search, body && { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (body) notes.replaceChildren(...page.getElementById("lab-notes").childNodes);
  redraw(page.getElementById("lab"), fields, response.redirected);
  if (!body) return;
  await window.webmcp.sync();
  document.dispatchEvent(new Event("webmcp:changed"));
}

lab.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new FormData(event.target, event.submitter);
  const fields = [...event.target.querySelectorAll("input, select, textarea")].map(({ id }) => id).filter(Boolean);
  queue(() => visit(body, fields));
});

lab.addEventListener("click", (event) => {
  const link = event.target.closest("[data-inspect]");
  if (link && !event.metaKey && !event.ctrlKey) {
    event.preventDefault();
    history.replaceState(null, "", link.getAttribute("href").split("#")[0]);
    queue(() => visit().then(() => byId("inspector-heading").focus()));
  }
  const source = byId(event.target.dataset.copy);
  if (source) {
    getSelection().selectAllChildren(source);
    navigator.clipboard?.writeText(source.textContent).then(() => tell("The prompt is copied."), () => {});
  }
});

notes.addEventListener("click", () => notes.replaceChildren());
document.addEventListener("webmcp:refresh", ({ detail }) => detail.waitUntil(queue(visit)));
document.addEventListener("webmcp:call", () => queue(visit));
document.addEventListener("visibilitychange", () => document.hidden || queue(visit));
