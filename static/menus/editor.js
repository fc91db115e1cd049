// Adds and removes the menu editor's rows, and fills a list of targets when it is first used.
const copy = (id) => document.getElementById(id).content.cloneNode(true);

function fill({ target: list }) {
  if (list.name !== "target" || list.querySelector("optgroup")) return;
  const [shown] = list.options;
  list.append(copy("menu-targets"));
  const same = [...list.options].findLast((option) => option.value === shown.value);
  if (same !== shown) shown.remove();
  same.selected = true;
}
document.addEventListener("pointerdown", fill);
document.addEventListener("focusin", fill);

document.addEventListener("click", (event) => {
  const { target } = event;
  const row = target.closest(".menu-row");
  if (target.dataset.row === "add") {
    const added = copy("blank-row").firstElementChild;
    if (row) added.querySelector("[name=nested]").value = "on";
    row ? row.after(added) : document.getElementById("menu-rows").append(added);
    added.querySelector("[name=target]").focus();
  } else if (target.dataset.row === "remove") {
    (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("button").focus();
    row.remove();
  } else if (target.name === "_reset" && !confirm("Discard your own menu?")) {
    event.preventDefault();
  }
});
