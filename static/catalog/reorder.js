// Reordering in the admin, by dragging a handle or with the arrow keys, Home and End on it.
//
// A `[data-handle]` button moves its nearest `[data-reorder]` element among the siblings that have
// that attribute too. Each one's own `input[data-position]` is then numbered from 1, and a
// `reordered` event bubbles from the element that moved. Lists may be nested or added later.

const ITEM = "[data-reorder]";
const SCROLL_EDGE = 60;
const status = Object.assign(document.createElement("p"), { className: "visually-hidden" });
status.setAttribute("role", "status");
document.body.append(status);

const siblingsOf = (item) => [...item.parentElement.children].filter((el) => el.matches(ITEM));

// The others move round it, so the item keeps the focus and the pointer.
function moveTo(item, index) {
  const items = siblingsOf(item);
  const from = items.indexOf(item);
  if (index > from) item.before(...items.slice(from + 1, index + 1));
  else item.after(...items.slice(Math.max(index, 0), from));
}

function finish(item, from) {
  const items = siblingsOf(item);
  if (items.indexOf(item) === from) return;
  items.forEach((each, index) => {
    for (const input of each.querySelectorAll("input[data-position]")) {
      if (input.closest(ITEM) === each) input.value = index + 1;
    }
  });
  status.textContent = `Moved to position ${items.indexOf(item) + 1} of ${items.length}.`;
  item.dispatchEvent(new Event("reordered", { bubbles: true }));
}

// An item changes places once the pointer is where it would then stand, so unequal ones don't flicker.
function follow(item, y) {
  const items = siblingsOf(item);
  const own = item.getBoundingClientRect();
  const boxes = items.map((each) => each.getBoundingClientRect());
  const index =
    y < own.top
      ? boxes.findIndex((box) => box.height && y < box.top + Math.min(own.height, box.height))
      : boxes.findLastIndex(
          (box) => box.height && y > box.bottom - Math.min(own.height, box.height),
        );
  const from = items.indexOf(item);
  if (index >= 0 && (y < own.top ? index < from : index > from)) moveTo(item, index);
}

document.addEventListener("keydown", (event) => {
  const item = event.target.closest("[data-handle]")?.closest(ITEM);
  if (!item) return;
  const items = siblingsOf(item);
  const from = items.indexOf(item);
  const to = { ArrowUp: from - 1, ArrowDown: from + 1, Home: 0, End: items.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  moveTo(item, to);
  event.target.scrollIntoView({ block: "nearest" });
  finish(item, from);
});

document.addEventListener("pointerdown", (event) => {
  const handle = event.target.closest("[data-handle]");
  const item = handle?.closest(ITEM);
  if (!item || event.button) return;
  const from = siblingsOf(item).indexOf(item);
  const dragging = new AbortController();
  const { signal } = dragging;
  let y = event.clientY;
  let moved = false;

  const scrolling = setInterval(() => {
    const step = y < SCROLL_EDGE ? -12 : y > innerHeight - SCROLL_EDGE ? 12 : 0;
    if (!step || !moved) return;
    scrollBy(0, step);
    follow(item, y);
  }, 16);
  const move = (moving) => {
    moved = true;
    y = moving.clientY;
    follow(item, y);
  };
  const end = (cancelled) => {
    dragging.abort();
    clearInterval(scrolling);
    item.classList.remove("dragging");
    if (cancelled) moveTo(item, from);
    finish(item, from);
  };

  item.classList.add("dragging");
  handle.setPointerCapture(event.pointerId);
  handle.addEventListener("pointermove", move, { signal });
  handle.addEventListener("pointerup", () => end(false), { signal });
  handle.addEventListener("pointercancel", () => end(true), { signal });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && end(true), { signal });
});
