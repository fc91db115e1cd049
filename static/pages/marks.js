// Points on a section's picture, set by a click or the arrow keys: a look's marks, or the focus.
// Each is kept in a hidden input, as "40,65" or, after a product's id, "12@40,65".
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const inputs = new WeakMap(); // by the button that shows the point

const stageOf = (section) => section.querySelector(".field-picture .picture-stage");
const inputsOf = (section) => [...section.querySelectorAll("[data-focus], [data-marks] ol input")];
const pointOf = (input) =>
  input.value
    .match(/(\d+),(\d+)$/)
    ?.slice(1)
    .map(Number);
const isFocus = (input) => input.matches("[data-focus]");
const placeButton = (input) => input.parentElement.querySelector("[data-place]");

function put(input, point) {
  const [x, y] = point.map((n) => Math.round(Math.min(100, Math.max(0, n))));
  input.value = `${isFocus(input) ? "" : `${parseInt(input.value)}@`}${x},${y}`;
}

function draw(section, focused) {
  const stage = stageOf(section);
  if (!stage) return;
  for (const mark of stage.querySelectorAll("button")) mark.remove();
  inputsOf(section).forEach((input, index) => {
    const point = pointOf(input) ?? (isFocus(input) && [50, 50]);
    if (!point) return;
    const mark = Object.assign(document.createElement("button"), { type: "button" });
    const name = isFocus(input)
      ? "Focus"
      : input.parentElement.querySelector("[data-name]").textContent;
    mark.textContent = isFocus(input) ? "+" : index + 1;
    mark.ariaLabel = `${name}: ${point[0]}% across, ${point[1]}% down. Arrow keys move it.`;
    Object.assign(mark.style, { left: `${point[0]}%`, top: `${point[1]}%` });
    inputs.set(stage.appendChild(mark), input);
    if (input === focused) mark.focus({ preventScroll: true });
  });
}

/** Makes this the piece whose mark the next click on the picture places. */
function choose(section, input) {
  for (const button of section.querySelectorAll("[data-place]")) {
    button.ariaPressed = button === placeButton(input);
  }
}

function chosen(section) {
  const all = inputsOf(section);
  const pressed = all.find((input) => isFocus(input) || placeButton(input).ariaPressed === "true");
  return pressed ?? all.find((input) => !pointOf(input)) ?? all[0];
}

function placeAt(section, { target, clientX, clientY }) {
  const input = chosen(section);
  if (!input) return;
  const { left, top, width, height } = target.getBoundingClientRect();
  put(input, [(100 * (clientX - left)) / width, (100 * (clientY - top)) / height]);
  choose(section, inputsOf(section).find((other) => !pointOf(other)) ?? input);
  draw(section, input);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const section = target.closest(".page-section");
  if (inputs.has(target)) choose(section, inputs.get(target));
  if (target.matches(".field-picture .picture-stage img")) placeAt(section, event);
  if (!target.matches("[data-place]")) return;
  const input = target.parentElement.querySelector("input");
  put(input, pointOf(input) ?? [50, 50]);
  choose(section, input);
  draw(section, input);
  stageOf(section).scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", (event) => {
  const [input, step] = [inputs.get(event.target), STEPS[event.key]];
  if (!input || !step) return;
  event.preventDefault();
  const by = event.shiftKey ? 10 : 2;
  put(
    input,
    (pointOf(input) ?? [50, 50]).map((n, axis) => n + by * step[axis]),
  );
  draw(input.closest(".page-section"), input);
});

for (const name of ["reordered", "picks:changed", "picture:uploaded"]) {
  document.addEventListener(name, ({ target }) => {
    const section = target.closest(".page-section");
    const waiting = inputsOf(section).find((input) => !pointOf(input));
    if (waiting) choose(section, waiting);
    draw(section);
  });
}
for (const section of document.querySelectorAll(".page-section")) draw(section);
