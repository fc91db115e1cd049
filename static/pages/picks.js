// Picking products or designers by search. A list says "picks:changed" when it gains or loses one.
const PAUSE = 200;
const searches = new WeakMap();

const chosenIds = (box) => [...box.querySelectorAll("ol input")].map((el) => parseInt(el.value));

function copy(template, { name, about, picture }) {
  const item = template.content.firstElementChild.cloneNode(true);
  item.querySelector("[data-name]").textContent = name;
  item.querySelector("small").textContent = about;
  if (picture) Object.assign(item.querySelector("img"), { src: picture, hidden: false });
  return item;
}

function say(box, words) {
  box.querySelector("[role=status]").textContent = words;
}

function pick(box, choice, result) {
  const item = copy(box.querySelector("ol + template"), choice);
  item.querySelector("input").value = choice.id;
  for (const button of item.querySelectorAll("[data-handle], [data-remove-pick]")) {
    button.ariaLabel = `${button.ariaLabel.split(" ")[0]} ${choice.name}`;
  }
  box.querySelector("ol").append(item);
  const next = result.nextElementSibling?.querySelector("button");
  result.remove();
  (next ?? box.querySelector("[type=search]")).focus({ preventScroll: true });
  say(box, `Added ${choice.name}.`);
  item.dispatchEvent(new Event("picks:changed", { bubbles: true }));
}

async function search(box, words, signal) {
  const results = box.querySelector(".found");
  await new Promise((resume) => setTimeout(resume, PAUSE));
  if (signal.aborted) return;
  try {
    const url = `${box.dataset.search}&q=${encodeURIComponent(words)}`;
    const { found } = words ? await (await fetch(url, { signal })).json() : { found: [] };
    const fresh = found.filter(({ id }) => !chosenIds(box).includes(id));
    results.replaceChildren();
    for (const choice of fresh) {
      const result = results.appendChild(copy(box.querySelector(".found + template"), choice));
      result.addEventListener("click", () => pick(box, choice, result));
    }
    say(box, words && `${fresh.length || "Nothing new"} found.`);
  } catch {
    if (!signal.aborted) say(box, "The search did not answer. Try again.");
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches(".picks [type=search]")) return;
  const box = target.closest(".picks");
  searches.get(box)?.abort();
  searches.set(box, new AbortController());
  search(box, target.value.trim(), searches.get(box).signal);
});

// Enter in the search goes to what it found, and does not send the form.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches(".picks [type=search], .found button")) return;
  const stops = [...target.closest(".picks").querySelectorAll("[type=search], .found button")];
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: target.type === "search" && 1 }[key];
  if (!step) return;
  event.preventDefault();
  stops[stops.indexOf(target) + step]?.focus();
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-remove-pick]")) return;
  const box = target.closest(".picks");
  target.closest("li").remove();
  box.querySelector("[type=search]").focus({ preventScroll: true });
  box.dispatchEvent(new Event("picks:changed", { bubbles: true }));
});
