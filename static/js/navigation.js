// Soft navigation's manners: what is swapped in, and where scroll and focus are afterwards.
const find = (selector) => document.querySelector(selector);
const on = (name, listener) => document.addEventListener(name, listener);
const here = () => location.pathname + location.search;

// An address names only the fields that are filled in.
on("htmx:configRequest", ({ detail: { verb, elt, formData } }) => {
  if (verb !== "get" || !elt.matches(".filters, .measure")) return;
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

on("htmx:beforeSwap", ({ detail }) => {
  const { xhr } = detail;
  const isPart =
    xhr.getResponseHeader("Content-Type")?.includes("html") &&
    !/^\s*<(!doctype|html)/i.test(xhr.response);
  const language = xhr.getResponseHeader("Content-Language") ?? document.documentElement.lang;
  if ((isPart && language === document.documentElement.lang) || !detail.shouldSwap) return;
  // Not for this page: the admin, a download, another language, or word that the server has failed.
  detail.shouldSwap = false;
  if (xhr.status < 400 || detail.requestConfig.verb === "get")
    return location.assign(xhr.responseURL);
  const text = find("#toast-note").dataset.failed;
  document.dispatchEvent(new CustomEvent("webmcp:announce", { detail: { text } }));
});

// Scroll. The tab stores each page's place, so that Back finds it after a reload too.

let shown = here();
const place = () => `scroll:${shown}`;
addEventListener("scroll", () => shown === here() && sessionStorage.setItem(place(), scrollY), {
  passive: true,
});
addEventListener("change", () => setTimeout(() => (shown = here()))); // choosing a size changes the address
on("htmx:beforeRequest", () => shown === here() && sessionStorage.setItem(place(), scrollY));
on("htmx:historyRestore", () => {
  shown = here();
  scrollTo(0, Number(sessionStorage.getItem(place())));
  focusFirst([find("main")]);
});

// Focus

/** Focus the first of the elements that can take it, unless something else has it. */
function focusFirst(elements) {
  for (const element of elements) {
    if (!element || document.activeElement !== document.body) continue;
    if (element.tabIndex < 0) element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
}

/** The ids of what holds an element, from the nearest up to the page. */
function idsAround(element) {
  const holder = element?.closest("#page [id]");
  return holder ? [holder.id, ...idsAround(holder.parentElement)] : [];
}

let around = [];
on("htmx:beforeSwap", () => (around = idsAround(document.activeElement)));

on("htmx:afterSettle", ({ detail: { target } }) => {
  if (!["page", "bag-contents"].includes(target?.id)) return;
  const moved = shown !== here();
  shown = here();
  // A failed form starts from its fault, a new page from its top, and a redrawn one from where it was.
  const fault = target.querySelector('main [aria-invalid="true"]');
  target.querySelector('.flash [role="alert"]')?.scrollIntoView({ block: "nearest" });
  if (fault) return setTimeout(() => fault.focus()); // after htmx has scrolled
  const near = (moved ? [location.hash.slice(1)] : around).map((id) => document.getElementById(id));
  focusFirst([!moved && target.querySelector("[data-takes-focus]"), ...near, find("main")]);
});
