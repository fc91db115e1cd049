// The buttons above a text, which type its Markdown for her.

/** Replaces the selection, and then selects `next` within what was written. */
function write(area, words, next = "") {
  const start = area.selectionStart;
  area.focus();
  // Unlike its successor, this keeps the browser's undo.
  if (!document.execCommand("insertText", false, words)) area.setRangeText(words);
  const at = start + (next ? words.lastIndexOf(next) : words.length);
  area.setSelectionRange(at, at + next.length);
}

/** Returns the selected words, and leaves out of the selection the spaces around them. */
function selected(area) {
  const words = area.value.slice(area.selectionStart, area.selectionEnd);
  const start = area.selectionStart + (words.trim() ? words.search(/\S/) : 0);
  area.setSelectionRange(start, start + words.trim().length);
  return words.trim();
}

function wrap(area, sign) {
  const words = selected(area) || "words";
  write(area, sign + words + sign, words);
}

function startLines(area, sign) {
  const { value, selectionStart, selectionEnd } = area;
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  area.setSelectionRange(start, end);
  const lines = value.slice(start, end).split("\n");
  write(area, lines.map((line, n) => sign(n) + line.replace(/^(#+|-|\d+\.) /, "")).join("\n"));
}

const TOOLS = {
  heading: (area) => startLines(area, () => "# "),
  list: (area) => startLines(area, () => "- "),
  numbers: (area) => startLines(area, (n) => `${n + 1}. `),
  bold: (area) => wrap(area, "**"),
  italic: (area) => wrap(area, "*"),
  link: (area) => write(area, `[${selected(area) || "words"}](address)`, "address"),
  picture: (area) => area.parentElement.querySelector("[type=file]").click(),
};

document.addEventListener("click", ({ target }) => {
  TOOLS[target.dataset.write]?.(target.closest(".text-input").querySelector("textarea"));
});

document.addEventListener("picture:uploaded", ({ target, detail: { token, name } }) => {
  if (!target.matches(".text-input")) return;
  const area = target.querySelector("textarea");
  const held = { type: "hidden", name: "text_pictures", value: token };
  area.form.append(Object.assign(document.createElement("input"), held));
  const alt = "What the picture shows";
  area.selectionStart = area.selectionEnd;
  write(area, `\n\n![${alt}](${name})\n\n`, alt);
});
