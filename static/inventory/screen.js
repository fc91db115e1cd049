// The stock screen: a scan adds one to its cell, and a search adds a piece's grid.
import { fetchPart, listen, queue, suggest, warning } from "../dashboard/scanning.js";
import { forget, keep, kept } from "./kept.js";

const DISCARD = "Discard what you have entered?";
const form = document.getElementById("stock");
const part = (id) => document.getElementById(id);
const { key, note, reason } = form.elements;
const grids = part("grids");
const cells = (within = grids) => [...within.querySelectorAll("input")];
const inTurn = queue();
let isSending = false;

function changed() {
  part("units").textContent = cells().reduce((sum, cell) => sum + (Number(cell.value) || 0), 0);
  for (const cell of cells()) cell.defaultValue = cell.value;
  keep(reason.value, { key: key.value, note: note.value, grids: grids.innerHTML });
}

/** Puts a grid on the screen, unless its product has one. That one has the older ledger marks. */
function place(grid) {
  const known = grids.querySelector(`[data-product="${grid.dataset.product}"]`);
  if (!known) grids.prepend(grid);
  return known ?? grid;
}

function addOne(cell) {
  cell.value = (Number(cell.value) || 0) + 1;
  grids.querySelector(".scanned")?.classList.remove("scanned");
  cell.classList.add("scanned");
  cell.scrollIntoView({ block: "center" });
  part("last").textContent = `${cell.ariaLabel}: ${cell.value}`;
}

function missed(text) {
  part("unknown").append(warning(text)); // it stays: nobody watches the screen while scanning
  part("unknown").lastChild.scrollIntoView({ block: "center" });
}

function look(name, value) {
  inTurn(async () => {
    let answer;
    try {
      answer = await fetchPart(`${form.dataset.find}?${new URLSearchParams({ [name]: value })}`);
    } catch {
      return missed(`The shop did not answer, so “${value}” was not added.`);
    }
    const [grid, unknown] = [".stock-grid", "[data-unknown]"].map((s) => answer.querySelector(s));
    part("found").replaceChildren(grid || unknown ? "" : answer);
    if (unknown) missed(unknown.textContent);
    if (!grid) return;
    const { scanned } = grid.dataset;
    const shown = place(grid);
    if (!scanned) cells(shown)[0]?.focus();
    else if (part(`v${scanned}`)) addOne(part(`v${scanned}`));
    else missed(`“${value}” is a new variant. Remove its piece, and scan it again.`);
    changed();
  });
}

form.addEventListener("click", ({ target }) => {
  const [option, grid] = [target.closest("[data-add]"), target.closest(".stock-grid")];
  if (option) {
    part("scan").value = "";
    look("product", option.dataset.add);
  } else if (target.matches("[data-remove]")) {
    grid.remove();
    changed();
  } else if (target.matches("[data-zero]")) {
    for (const cell of cells(grid)) cell.value ||= "0";
    changed();
  } else if (target.id === "discard" && (!cells().some((c) => c.value) || confirm(DISCARD))) {
    forget(reason.value);
    location.assign(`${location.pathname}?reason=${reason.value}`);
  }
});

form.addEventListener("input", changed);

// Enter moves on to the next cell. Only the button books.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.defaultPrevented || !event.target.matches("input")) return;
  event.preventDefault();
  if (grids.contains(event.target)) {
    (cells()[cells().indexOf(event.target) + 1] ?? part("scan")).focus();
  }
});

form.addEventListener("submit", (event) => {
  if (isSending) return;
  event.preventDefault();
  setTimeout(inTurn, 0, () => {
    isSending = true; // every scan has now been answered
    form.requestSubmit();
    isSending = false;
  });
});

form.addEventListener("formdata", ({ formData }) => {
  for (const cell of cells()) if (!cell.value) formData.delete(cell.name);
});

const earlier = "sent" in form.dataset ? null : kept(reason.value);
if (earlier) {
  const asked = [...grids.children];
  [key.value, note.value, grids.innerHTML] = [earlier.key, earlier.note, earlier.grids];
  asked.forEach(place);
}
changed();
listen(part("scan"), (code) => look("scan", code));
suggest(part("scan"), part("found"), (words) => `${form.dataset.find}?q=${words}`);
