// Soft navigation keeps the first page's <head>, and a phone's Share sends its canonical URL.
document.addEventListener("htmx:beforeHistoryUpdate", () => {
  const stale = "[rel=canonical], [rel=alternate], meta[property]";
  for (const tag of document.head.querySelectorAll(stale)) tag.remove();
});
