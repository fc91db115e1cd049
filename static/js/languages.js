// The switch keeps the page as it is now. Choosing a size, for one, changes its address.
document.addEventListener("click", ({ target }) => {
  const link = target.closest(".languages a");
  if (!link) return;
  const { prefix } = document.querySelector(".languages [aria-current]").dataset;
  const page = location.pathname.slice(prefix.length).replace(/^\/+/, "");
  link.href = link.dataset.prefix + page + location.search;
});
