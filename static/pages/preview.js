// Each frame keeps its true width, and is scaled down to fit the room that it has.
const fitting = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const frame = target.querySelector("iframe");
    const scale = Math.min(1, contentRect.width / frame.width);
    Object.assign(frame.style, { scale, height: `${contentRect.height / scale}px` });
  }
});
for (const box of document.querySelectorAll(".previews figure > div")) fitting.observe(box);
