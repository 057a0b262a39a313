// Makes the search box a combobox. The focus stays in the box, and Enter with nothing chosen searches.
(() => {
  const PAUSE_MS = 100;
  const list = document.getElementById("suggestions");
  const form = list.closest("form");
  const box = form.elements.q;
  const status = form.querySelector("[role=status]");
  let options = [];
  let chosen = null;
  let timer;
  let request;

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children); // strings go in as text, never as markup
    return made;
  }

  const text = (className, ...words) => element("bdi", className, ...words);
  const gap = () => element("span", "gap", " ");

  function option(url, ...children) {
    const link = element("a", "", ...children);
    Object.assign(link, { href: url, tabIndex: -1 });
    link.setAttribute("role", "option");
    return link;
  }

  function completion({ text: whole, url }, query) {
    const typed = query.trimStart().toLowerCase();
    const same = whole.toLowerCase().startsWith(typed) ? typed.length : 0;
    // A change of weight within a word would break the joining of Arabic letters.
    const cut = /\p{Script=Arabic}/u.test(whole) ? whole.length : same;
    return option(url, text("name", whole.slice(0, cut), element("b", "", whole.slice(cut))));
  }

  const place = ({ name, note, url }) => option(url, text("name", name), gap(), text("note", note));

  function product({ title, picture, display_price: price, url }) {
    const frame = element("span", "picture");
    if (picture) frame.append(Object.assign(new Image(), { src: picture, alt: "" }));
    return option(url, frame, text("name", title), gap(), text("cost", price));
  }

  function show(answer, query) {
    choose(null);
    options = [
      ...answer.completions.map((each) => completion(each, query)),
      ...[...answer.categories, ...answer.brands, ...answer.shops].map(place),
      ...answer.results.map(product),
    ];
    options.forEach((each, number) => (each.id = `suggestion-${number}`));
    list.replaceChildren(...options);
    setOpen(options.length > 0);
    status.textContent = answer.summary;
  }

  function setOpen(open) {
    list.hidden = !open;
    box.setAttribute("aria-expanded", open);
  }

  function choose(next) {
    chosen?.removeAttribute("aria-selected");
    chosen = next;
    if (!chosen) return box.removeAttribute("aria-activedescendant");
    chosen.setAttribute("aria-selected", "true");
    box.setAttribute("aria-activedescendant", chosen.id);
    chosen.scrollIntoView({ block: "nearest" });
  }

  // An answer that is still on its way must not overwrite a newer one, or open a closed list.
  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    choose(null);
    setOpen(false);
    status.textContent = "";
  }

  async function ask() {
    cancel();
    const query = box.value;
    if (!query.trim()) return close();
    const { signal } = (request = new AbortController());
    try {
      const response = await fetch(`${list.dataset.source}?${new URLSearchParams({ q: query })}`, { signal });
      const answer = await response.json();
      if (!signal.aborted) response.ok ? show(answer, query) : close();
    } catch {
      if (!signal.aborted) close(); // the plain form still works
    }
  }

  function move(step) {
    if (list.hidden) return ask();
    cancel();
    const stops = [null, ...options];
    choose(stops.at((stops.indexOf(chosen) + step) % stops.length));
  }

  box.setAttribute("role", "combobox");
  box.setAttribute("aria-autocomplete", "list");
  box.setAttribute("aria-controls", list.id);
  box.autocomplete = "off";
  setOpen(false);

  box.addEventListener("input", () => {
    cancel();
    choose(null);
    timer = setTimeout(ask, PAUSE_MS);
  });
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") move(event.key === "ArrowDown" ? 1 : -1);
    else if (event.key === "Enter" && chosen) chosen.click();
    else if (event.key === "Escape" && !list.hidden) close();
    else {
      if (event.key === "Escape") cancel();
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) choose(null);
      return;
    }
    event.preventDefault();
  });
  box.addEventListener("blur", close);
  form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would blur first
})();
