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
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});
// Coming back, the boxes must show what the list was made with.
addEventListener("pageshow", () => filters?.reset());
