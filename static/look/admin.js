// Gives each colour a picker, and draws the preview again as the form changes.
const frame = document.querySelector(".look-stage iframe");
const form = frame.closest("form");
const colors = [...form.querySelectorAll("[data-color]")];
const pickers = new Map();

function redraw() {
  for (const [input, picker] of pickers) {
    if (/^#[0-9a-f]{6}$/i.test(input.value)) picker.value = input.value;
  }
  const data = new FormData(form);
  const url = new URL(frame.src);
  for (const name of ["background", "text", "accent", "pairing", "logo"]) {
    url.searchParams.set(name, data.get(name));
  }
  frame.contentWindow.location.replace(url);
}

let waiting;
function redrawSoon() {
  clearTimeout(waiting);
  waiting = setTimeout(redraw, 250);
}

for (const input of colors) {
  const row = Object.assign(document.createElement("span"), { className: "look-color" });
  const picker = Object.assign(document.createElement("input"), { type: "color" });
  picker.value = input.value;
  picker.ariaLabel = `Pick the colour of ${input.dataset.color}`;
  picker.addEventListener("input", () => (input.value = picker.value));
  input.replaceWith(row);
  row.append(picker, input);
  pickers.set(input, picker);
}

if (colors.length) {
  form.querySelector(".look-presets").hidden = false;
  form.addEventListener("input", redrawSoon);
  form.addEventListener("picture:uploaded", redrawSoon);
  form.addEventListener("click", ({ target }) => {
    target.dataset.preset?.split(" ").forEach((color, n) => (colors[n].value = color));
    if (target.matches("[data-preset], [data-remove-picture]")) redrawSoon();
  });
  if (form.querySelector(".errorlist")) redraw();
}
