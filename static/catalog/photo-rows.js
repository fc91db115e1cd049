// Lets reorder.js move the rows of a product's photos, whose markup is Django's own.
const rows = [...document.querySelectorAll("#photos-group tr.has_original")];
const position = (row) => Number(row.querySelector("[data-position]")?.value ?? 0);

// A form that comes back with an error has its rows in their stored order.
for (const row of rows.toSorted((a, b) => position(b) - position(a))) {
  const errors = row.previousElementSibling?.matches(".row-form-errors");
  row.parentElement.prepend(...(errors ? [row.previousElementSibling] : []), row);
  if (row.querySelector("[data-position]")) row.dataset.reorder = "";
  else row.querySelector("[data-handle]").remove();
}
