// Where the filters stand beside the list, a click applies at once. The keyboard and the phone's
// sheet keep the Apply button, so that nothing reloads under someone who is still choosing.
const filters = document.getElementById("filters");
let isPointing = false;

filters?.addEventListener("pointerdown", () => (isPointing = true));
filters?.addEventListener("keydown", () => (isPointing = false));
filters?.addEventListener("change", ({ target }) => {
  if (isPointing && target.type === "checkbox" && !filters.matches(":popover-open")) {
    filters.requestSubmit();
  }
});
// A link among the filters takes along what has been ticked and not yet applied.
filters?.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (!link) return;
  const address = new URL(link.href);
  const ticked = new FormData(filters);
  for (const name of ["in_stock", "brand", "spec", "shop"]) {
    address.searchParams.delete(name);
    for (const value of ticked.getAll(name)) address.searchParams.append(name, value);
  }
  link.href = address;
});
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});
// Coming back, the boxes must show what the list was made with.
addEventListener("pageshow", () => filters?.reset());
