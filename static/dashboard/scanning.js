// A box that takes a barcode scanner, which types a code and Enter, as well as a person's words.
const PAUSE = 250;
const SCANNER_GAP = 60; // ms between keys, at most
const SHORTEST_CODE = 5;

/** Returns a function that runs its jobs one after another, so that no quick scan is lost. */
export function queue() {
  let last = Promise.resolve();
  return (job) => (last = last.then(job, job));
}

/** Fetches some of the page's HTML. A sign-in that has ended is a failure too. */
export async function fetchPart(url, options) {
  const response = await fetch(url, options);
  if (!response.ok || response.redirected) throw new Error(`${url} answered ${response.status}`);
  const part = document.createElement("template");
  part.innerHTML = await response.text();
  return part.content;
}

export function warning(textContent) {
  return Object.assign(document.createElement("p"), { className: "floor-warning", textContent });
}

/** Fills `place` from `address(words)` when typing pauses. An outdated answer is dropped. */
export function suggest(input, place, address) {
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    const words = input.value.trim();
    const isCurrent = () => input.value.trim() === words;
    timer = setTimeout(async () => {
      if (!isCurrent()) return;
      try {
        const part = await fetchPart(address(encodeURIComponent(words)));
        if (isCurrent()) place.replaceChildren(part);
      } catch {
        place.replaceChildren(warning("The shop did not answer. Try again."));
      }
    }, PAUSE);
  });
}

/** Takes a code that was scanned into a box for a number, and gives the box its number back. */
function rescue(take) {
  let burst = { text: "", before: "", at: 0 };
  const onKey = (event) => {
    const { key, target, timeStamp: at } = event;
    if (!target.matches("input[inputmode]")) return;
    if (at - burst.at > SCANNER_GAP) burst = { text: "", before: target.value };
    burst.at = at;
    if (key.length === 1) burst.text += key;
    if (key !== "Enter" || burst.text.length < SHORTEST_CODE) return;
    event.preventDefault();
    target.value = burst.before;
    take(burst.text);
    burst.at = 0;
  };
  document.addEventListener("keydown", onKey, { capture: true });
}

/** Calls `take` with each code or phrase that is entered, and empties the box for the next. */
export function listen(input, take) {
  rescue(take);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    if (text) take(text);
  });
  // Otherwise a scanner's Enter would press whichever button was tapped last.
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches(
      "textarea, select, input:not([type=radio], [type=checkbox])",
    );
    const isCharacter = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (isCharacter && !isTyping && !document.querySelector("dialog[open]")) {
      input.value = "";
      input.focus({ preventScroll: true });
    }
  });
  if (matchMedia("(pointer: fine)").matches && !document.querySelector("[aria-invalid=true]")) {
    input.focus({ preventScroll: true });
  }
}
