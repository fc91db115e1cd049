// The main menu's panels open under a resting mouse, and close when one is done with them.
// Without this they open and close by their buttons.
const on = (name, listener) => document.addEventListener(name, listener);
const opened = () => document.querySelector(".menu-bar details[open]");
const itemOf = (element) => element?.closest?.(".menu-bar .menu-items > li");

function show(item) {
  const panel = item?.querySelector("details");
  if (opened() && opened() !== panel) opened().open = false;
  if (panel) panel.open = true;
}

let waiting, hovered;
on("pointermove", ({ target, pointerType }) => {
  const item = itemOf(target);
  if (pointerType !== "mouse" || (item ?? null) === (hovered ?? null)) return;
  hovered = item;
  clearTimeout(waiting);
  waiting = setTimeout(() => show(item), 180);
});

on("click", (event) => {
  const item = itemOf(event.target);
  if (!item) return show(null);
  clearTimeout(waiting);
  // The mouse that has just opened a panel does not close it by clicking its button.
  if (event.pointerType === "mouse" && event.target.matches("[open] > summary"))
    event.preventDefault();
});

on("focusin", ({ target }) => itemOf(target) !== itemOf(opened()) && show(null));

on("keydown", ({ key }) => {
  if (key !== "Escape" || !opened()) return;
  if (opened().contains(document.activeElement)) opened().firstElementChild.focus();
  show(null);
});
