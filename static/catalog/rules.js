// A collection's rule offers the values that the shop has for it, and says what else it takes.
const HINTS = {
  min_price: "An amount",
  max_price: "An amount",
  newest: "How many pieces",
  reduced: "Needs no value",
  in_stock: "Needs no value",
  featured: "Needs no value",
};

function offerValues(select) {
  const input = select.closest("tr").querySelector("[name$='-value']");
  input.setAttribute("list", `values-${select.value}`);
  input.autocomplete = "off";
  input.placeholder = HINTS[select.value] ?? "";
}

const SUBJECT = "#rules-group select";
document.querySelectorAll(SUBJECT).forEach(offerValues);
document.addEventListener("change", ({ target }) => target.matches(SUBJECT) && offerValues(target));
