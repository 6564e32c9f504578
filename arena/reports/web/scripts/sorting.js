// Sorts a table by the heading that is clicked, and filters it by a search box.

const byName = new Intl.Collator("en", { numeric: true }).compare;

function valueIn(cell) {
  if (cell.tagName === "TH") return cell.textContent;
  const number = Number.parseFloat(cell.dataset.value ?? cell.textContent.replaceAll(",", ""));
  return Number.isNaN(number) ? null : number;
}

function sortBy(button) {
  const heading = button.closest("th");
  const body = heading.closest("table").tBodies[0];
  const order = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")] ?? button.dataset.first;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const sign = order === "ascending" ? 1 : -1;
  const rows = [...body.rows].map((row) => [valueIn(row.cells[heading.cellIndex]), row]);
  // Blanks go last either way.
  rows.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : sign * (typeof a === "string" ? byName(a, b) : a - b)));
  fill(body, rows.map(([, row]) => row));
}

for (const button of document.querySelectorAll(".sortable thead button")) button.addEventListener("click", () => sortBy(button));

for (const box of document.querySelectorAll("[data-filters]")) {
  const table = byId(box.dataset.filters);
  const nothing = el("p", { class: "footnote", role: "status" });
  table.after(nothing);
  const filter = () => {
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) row.hidden = !row.querySelector("th").textContent.toLowerCase().includes(box.value.trim().toLowerCase());
    fill(nothing, rows.every((row) => row.hidden) && "No bot has such a name.");
  };
  box.addEventListener("input", filter);
  // After Back, the browser puts the text in again with no event, and may do so just after this one.
  addEventListener("pageshow", () => setTimeout(filter));
}
