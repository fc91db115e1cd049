// What the shop's pages add to plain links and forms: the bag drawer, the toast and the menus.
// Every page works without it.
const find = (selector) => document.querySelector(selector);
const on = (name, listener) => document.addEventListener(name, listener);
const here = () => location.pathname + location.search;

// The toast, which is also the live region

let fading;
function announce({ html, text }) {
  const toast = find("#toast");
  const note = find("#toast-note").content.firstElementChild.cloneNode(true);
  Object.assign(note.firstElementChild, html ? { innerHTML: html } : { textContent: text });
  toast.replaceChildren(note);
  htmx.process(note);
  const fade = () =>
    toast.matches(":hover, :focus-within") ? (fading = setTimeout(fade, 2000)) : note.remove();
  clearTimeout(fading);
  fading = setTimeout(fade, 8000);
}
on("webmcp:announce", ({ detail }) => announce(detail));
on("htmx:sendError", () => announce({ text: find("#toast-note").dataset.offline }));

// The bag

function showCount() {
  const count = find("#bag-contents [data-count]")?.dataset.count;
  if (count) find("#bag-count").textContent = count;
}

async function loadBag() {
  const response = await fetch(find("#bag").dataset.url, {
    headers: { "HX-Request": "true", "HX-Target": "bag-contents" },
  });
  if (!response.ok || response.headers.has("HX-Redirect")) return false;
  const html = await response.text();
  const contents = find("#bag-contents");
  contents.innerHTML = html;
  htmx.process(contents);
  showCount();
  return true;
}

function openBag() {
  find("#toast").replaceChildren();
  if (!find("#bag").open) find("#bag").showModal();
}

/** A page that shows the bag is drawn again, with whatever the person had typed into it. */
async function refreshBag() {
  if (!find("[data-shows-bag]")) return loadBag();
  const fields = () => [...document.querySelectorAll("main input:not([type=hidden]), main select")];
  const name = (field) => (field.type === "radio" ? `${field.name}=${field.value}` : field.name);
  const typed = new Map(fields().map((field) => [name(field), field]));
  const { person } = webmcp.state;
  await webmcp.go(here());
  if (person !== webmcp.state.person) return;
  for (const field of fields()) {
    const { value, checked } = typed.get(name(field)) ?? field;
    if (field.value === value && field.checked === checked) continue;
    Object.assign(field, { value, checked }).dispatchEvent(new Event("change", { bubbles: true }));
  }
}

on(
  "webmcp:refresh",
  ({ detail }) => ["bag", "elsewhere"].includes(detail.part) && detail.waitUntil(refreshBag()),
);

async function signInDialog(link) {
  const response = await fetch(link.href, { headers: { "X-Dialog": "1" } });
  if (!response.ok || response.redirected) return false;
  find("#menu").hidePopover();
  webmcp.prompt(await response.text());
  return true;
}

const openers = {
  bag: async () => !find("[data-shows-bag]") && (await loadBag()) && (openBag(), true),
  "sign-in": signInDialog,
};

on("click", async (event) => {
  const { target } = event;
  for (const facet of document.querySelectorAll(".facet[open]"))
    facet.open = facet.contains(target);
  if (target.matches("#bag") || target.closest("#bag [data-close]")) find("#bag").close();
  if (target.closest("#toast [data-close]")) find("#toast").replaceChildren();
  const link = target.closest("a[data-opens]");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  if (!(await openers[link.dataset.opens](link).catch(() => false))) webmcp.go(link.pathname);
});

on("keydown", ({ key, target }) => {
  const search = target.closest(".search");
  if (key === "Escape") {
    if (search) target.blur();
    const facet = find(".facet[open]");
    if (facet) ((facet.open = false), facet.firstElementChild.focus());
  } else if (search && (key === "ArrowDown" || key === "ArrowUp")) {
    const stops = [...search.querySelectorAll("input, a")];
    stops[stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  }
});

// At checkout, only an order that is collected can be paid on collection. This runs before htmx
// reads the form.
function keepCollectionConsistent({ target }) {
  const [collect, payThere] = [find("#collect"), find('#checkout [value="ON_COLLECTION"]')];
  if (!payThere?.checked || collect.checked) return;
  (target === payThere ? collect : find('#checkout [name="paymentMethod"]')).checked = true;
}
document.addEventListener("change", keepCollectionConsistent, { capture: true });

// The button names its script, which no page needs before.
function askForPasskey(event) {
  const button = event.target.closest("[data-passkey]");
  if (!button) return;
  event.preventDefault();
  event.stopPropagation();
  import(button.dataset.passkey).then(({ press }) => press(button));
}
document.addEventListener("click", askForPasskey, { capture: true });

// Safari gives a clicked link no focus, which would close the suggestions before the click lands.
on("mousedown", (event) => event.target.closest(".suggestions") && event.preventDefault());

on("htmx:afterSwap", ({ detail }) => {
  if (detail.target?.id === "bag-contents")
    find("[data-shows-bag]") ? refreshBag() : (showCount(), openBag());
});

on("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.requestConfig.verb === "get" || !["page", "bag-contents"].includes(detail.target.id))
    return;
  if (detail.requestConfig.elt.closest("#toast"))
    setTimeout(() => find("#toast").replaceChildren());
  setTimeout(() => document.dispatchEvent(new Event("webmcp:changed")));
});
