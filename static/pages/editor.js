// The page editor's sections: adding, folding and removing them, and a warning about unsaved work.
const form = document.querySelector("#page-editor");
const list = document.querySelector("#sections");

function fold(section, open) {
  section.querySelector("[data-fold]").ariaExpanded = open;
  section.querySelector("fieldset").hidden = !open;
}

function add(kind) {
  const taken = [...list.querySelectorAll("[name=sections]")].map((el) => el.value.slice(1));
  const prefix = `s${Math.max(-1, ...taken.map((value) => parseInt(value))) + 1}`;
  const blank = document.querySelector(`#blank-${kind}`).innerHTML;
  list.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", prefix));
  const section = list.lastElementChild;
  const fields = [...section.querySelectorAll("input, select, textarea")];
  const first = fields.find((field) => field.checkVisibility());
  (first ?? section.querySelector("[data-fold]")).focus({ preventScroll: true });
  if (first) section.scrollIntoView({ block: "start" });
}

// A removed section stays until the page is saved, so that it can be put back. It is not sent.
function toggleRemoved(section, button) {
  const removed = section.classList.toggle("removed");
  section.querySelector("fieldset").disabled = removed;
  section.querySelector("[data-fold]").disabled = removed;
  fold(section, false);
  [button.textContent, button.dataset.other] = [button.dataset.other, button.textContent];
}

form.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const section = target.closest(".page-section");
  if (button?.dataset.add) add(button.dataset.add);
  if (button?.matches("[data-fold]")) fold(section, button.ariaExpanded !== "true");
  if (button?.matches("[data-remove-section]")) toggleRemoved(section, button);
});

form.addEventListener("input", ({ target }) => {
  if (!target.name?.endsWith("-heading")) return;
  target.closest(".page-section").querySelector("[data-summary]").textContent = target.value;
});

const entries = () =>
  JSON.stringify([...new FormData(form)].filter(([, value]) => typeof value === "string"));
const opened = form.matches("[data-unsaved]") ? "" : entries();
let sent = false;
addEventListener("submit", (event) => (sent = !event.defaultPrevented));
addEventListener("beforeunload", (event) => {
  if (!sent && entries() !== opened) event.preventDefault();
});
