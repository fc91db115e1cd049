// Counts the page's tools and keeps its calls. The panel and the inspector load when wanted.
const corner = document.getElementById("agent-corner");
const badge = corner.firstElementChild;
const MAX_CALLS = 50;
const SIGN_MILLISECONDS = 5000;
const isSign = !document.querySelector("[data-show-agent-badge]");
const calls = [];
let person, styles, fading;

const addStyles = (href) =>
  new Promise((onload) => {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload }),
    );
  });

async function reveal() {
  await (styles ??= addStyles(corner.dataset.badgeCss));
  corner.hidden = false;
}

/** A real shop's visitor sees only this, for a moment after each of her agent's calls. */
async function showSign() {
  await reveal();
  clearTimeout(fading);
  fading = setTimeout(() => (corner.hidden = true), SIGN_MILLISECONDS);
}

function update() {
  if (!window.webmcp) return;
  const { native, state } = webmcp;
  if (person && person !== state.person) calls.length = 0; // they may hold an address
  person = state.person;
  const { acting, count, none } = corner.dataset;
  const counted = count.replace("{available}", state.tools.length).replace("{total}", state.total);
  badge.textContent = isSign ? acting : native ? counted : none;
  badge.classList.toggle("live", native);
  if (document.querySelector("tool-runner")) import(corner.dataset.runner);
}

document.addEventListener("webmcp:tools", update);
document.addEventListener("webmcp:call", ({ detail }) => {
  const earlier = calls.findIndex(({ id }) => id === detail.id);
  if (earlier >= 0) calls.splice(earlier, 1);
  calls.unshift({ ...detail, at: new Date() });
  calls.splice(MAX_CALLS);
  if (isSign && detail.caller !== "stylist") showSign(); // the stylist's drawer shows its own calls
});

let panel;
badge.addEventListener("click", async () => {
  panel ??= Promise.all([import(corner.dataset.panel), addStyles(corner.dataset.css)]);
  (await panel)[0].toggle(badge, calls);
});

update();
badge.disabled = isSign;
if (!isSign) reveal();
