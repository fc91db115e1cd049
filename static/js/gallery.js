// A piece's pictures: which one is in view on a phone, and the dialog that shows them large.
// Without this, each picture is a link to its file.
const ZOOM = 2.5;
const PAN_STEP = 80;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const dialog = () => document.querySelector("dialog.zoom");
const track = () => dialog().querySelector(".zoom-track");
const links = () => [...document.querySelectorAll(".gallery a")];
const isZoomed = () => dialog().classList.contains("zoomed");
const slide = () => track().children[indexIn(track())];

function indexIn({ scrollLeft, scrollWidth, clientWidth, children }) {
  return Math.round((scrollLeft / (scrollWidth - clientWidth || 1)) * (children.length - 1));
}

function showPosition(strip, label) {
  const text = `${indexIn(strip) + 1} / ${strip.children.length}`;
  if (label && label.textContent !== text) label.textContent = text;
}

function open(link) {
  const slides = links().map((each) => {
    const frame = document.createElement("div");
    const image = each.querySelector("img").cloneNode();
    Object.assign(image, { sizes: "100vw", loading: "lazy", draggable: false });
    frame.append(image);
    return frame;
  });
  track().replaceChildren(...slides);
  dialog().showModal();
  show(links().indexOf(link));
}

function show(index) {
  zoom(false);
  const { children, clientWidth } = track();
  track().scrollLeft = ((index + children.length) % children.length) * clientWidth;
  showPosition(track(), dialog().querySelector("output"));
}

/** Enlarge the picture in view about a point of the window, or show it whole again. */
function zoom(on, x = innerWidth / 2, y = innerHeight / 2) {
  const frame = slide();
  const image = frame.firstElementChild;
  const box = image.getBoundingClientRect();
  const shape = image.naturalWidth / image.naturalHeight || 3 / 4;
  const width = Math.min(box.width, box.height * shape); // as it is drawn within its box
  dialog().classList.toggle("zoomed", on);
  dialog().querySelector("[data-zoom=toggle]").setAttribute("aria-pressed", on);
  frame.classList.toggle("large", on);
  if (!on && frame === document.activeElement) track().focus();
  frame.tabIndex = on ? 0 : -1;
  image.style.width = on ? `${width * ZOOM}px` : "";
  if (!on) return;
  image.sizes = image.style.width; // the browser now fetches a larger copy
  const left = box.left + (box.width - width) / 2;
  const top = box.top + (box.height - width / shape) / 2;
  frame.scrollTo((x - left) * ZOOM - x, (y - top) * ZOOM - y);
}

const actions = {
  close: () => dialog().close(),
  previous: () => show(indexIn(track()) - 1),
  next: () => show(indexIn(track()) + 1),
  toggle: () => zoom(!isZoomed()),
};

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest(".gallery a");
  if (link && !(event.metaKey || event.ctrlKey || event.shiftKey)) {
    event.preventDefault();
    open(link);
  } else if (target.closest(".zoom-track")) zoom(!isZoomed(), event.clientX, event.clientY);
  else actions[target.closest("[data-zoom]")?.dataset.zoom]?.();
});

document.addEventListener("keydown", (event) => {
  if (!dialog()?.open || event.metaKey || event.ctrlKey || event.altKey) return;
  const [x, y] = DIRECTIONS[event.key] ?? [];
  if (isZoomed() && (x || y)) slide().scrollBy(x * PAN_STEP, y * PAN_STEP);
  else if (x) show(indexIn(track()) + x);
  else if (event.key === "+" && !isZoomed()) zoom(true);
  else if (event.key === "-") zoom(false);
  else return;
  event.preventDefault();
});

// A finger scrolls the enlarged picture. A mouse has only to move over it.
document.addEventListener("pointermove", ({ target, pointerType, clientX, clientY }) => {
  const frame = pointerType === "mouse" && target.closest(".zoom .large");
  if (!frame) return;
  frame.scrollTo(
    (clientX / frame.clientWidth) * (frame.scrollWidth - frame.clientWidth),
    (clientY / frame.clientHeight) * (frame.scrollHeight - frame.clientHeight),
  );
});

function followScroll({ target }) {
  if (target.matches?.(".gallery"))
    showPosition(target, document.querySelector(".gallery-position"));
  else if (target.matches?.(".zoom-track")) showPosition(target, dialog().querySelector("output"));
}
document.addEventListener("scroll", followScroll, { capture: true, passive: true });
