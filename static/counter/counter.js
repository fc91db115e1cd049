// The counter: each tap or scan is posted, and the sale is redrawn around what is being typed.
import { fetchPart, listen, queue, suggest, warning } from "../dashboard/scanning.js";

const TYPING_PAUSE = 300;
const form = document.getElementById("sale");
const part = (id) => document.getElementById(id);
const inTurn = queue();
let isSelling = false;
let typing;

function change(action = {}) {
  return inTurn(async () => {
    const body = new FormData(form);
    body.delete("code");
    for (const [name, value] of Object.entries(action)) body.set(name, value);
    try {
      const headers = { "X-Redraw": "1" };
      redraw(await fetchPart(location.href, { method: "POST", body, headers }), action);
    } catch {
      const text = "The shop did not answer. Reload the page to see what the sale holds.";
      part("notice").replaceChildren(warning(text));
    }
    part("notice").firstElementChild?.scrollIntoView({ block: "center" });
  });
}

function redraw(parts, action) {
  const { name, value } = document.activeElement;
  const isAsked = Object.keys(action).length > 0;
  if (action.scan || action.add) part("found").replaceChildren();
  for (const fresh of [...parts.children]) {
    if (fresh.id !== "notice" || isAsked) part(fresh.id).replaceChildren(...fresh.childNodes);
  }
  if (isAsked) for (const old of form.querySelectorAll("[data-until-changed]")) old.remove();
  if (name && document.activeElement === document.body) {
    const same = [...form.elements].find((each) => each.name === name && each.value === value);
    same?.focus({ preventScroll: true });
  }
}

function applyCode() {
  const { code } = form.elements;
  change(code.value.trim() ? { code: code.value } : {});
  code.value = "";
}

async function sell(button) {
  // The sale goes ahead only at the total that was on the screen at the tap.
  const shown = form.elements.shown.value;
  clearTimeout(typing);
  await inTurn(() => {});
  form.elements.shown.value = shown;
  isSelling = true;
  form.requestSubmit(button);
  isSelling = false;
}

form.addEventListener("submit", (event) => {
  if (isSelling) return;
  event.preventDefault();
  const { name, value, dataset } = event.submitter;
  if ("sells" in dataset) {
    setTimeout(sell, 0, event.submitter); // a form cannot be sent from its own submit event
  } else if (value) {
    if (part("found").contains(event.submitter)) part("scan").value = "";
    change({ [name]: value });
  } else {
    applyCode();
  }
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.defaultPrevented || !event.target.matches("input")) return;
  event.preventDefault();
  applyCode();
});

form.addEventListener("change", ({ target }) => {
  const affectsTotal = ["email", "country", "state", "zipCode", "shippingMethod", "useCredit"];
  if (affectsTotal.includes(target.name)) change();
});

// The change, or what is left for the card, follows the cash as it is typed.
form.elements.tendered?.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(change, TYPING_PAUSE);
});

part("clients").addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-client]");
  if (!chosen) return;
  for (const [name, value] of Object.entries(JSON.parse(chosen.dataset.client))) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  part("client").value = "";
  part("clients").replaceChildren();
  change();
});

listen(part("scan"), (scan) => change({ scan }));
suggest(part("scan"), part("found"), (words) => `${form.dataset.find}?q=${words}`);
suggest(part("client"), part("clients"), (words) => `${form.dataset.find}?client=${words}`);
