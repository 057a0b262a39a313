// Fills and changes the cart without leaving the page. Without this script the same forms post.
(() => {
  const main = document.getElementById("main");
  const status = document.getElementById("shortlist-status");
  // One change at a time, as each rewrites the cookie that the one before it set.
  let turn = Promise.resolve();
  let waiting = 0;

  const say = (...detail) => status.dispatchEvent(new CustomEvent("say", { detail }));
  const post = (form, body, headers) => fetch(form.action, { method: "POST", body, headers });

  async function add(form, body) {
    const answer = await (await post(form, body, { Accept: "application/json" })).json();
    document.getElementById("cart-link").outerHTML = answer.link;
    const { href } = document.getElementById("cart-link");
    const onward = Object.assign(document.createElement("a"), { href, textContent: answer.onward });
    say(answer.message, answer.done, onward);
  }

  const controlsOf = (element) => [...element.querySelectorAll("a, button, input, summary")];

  function keepingFocus(redraw) {
    const before = document.activeElement;
    const around = before.closest(".item[id], .delivery[id], .cart-suggestions");
    const at = around ? controlsOf(around).indexOf(before) : -1;
    redraw();
    if (before.isConnected) return;
    const again = around && document.getElementById(around.id);
    if (again) return (controlsOf(again)[at] ?? controlsOf(again)[0]).focus({ preventScroll: true });
    document.getElementById("cart-title").focus({ preventScroll: true });
  }

  // The cart grows above its suggestions, which would otherwise slide away.
  function keepingInView(section, redraw) {
    const before = section?.getBoundingClientRect().top;
    redraw();
    const again = section && document.getElementById(section.id);
    if (again) scrollBy({ top: again.getBoundingClientRect().top - before, behavior: "instant" });
  }

  async function change(form, body) {
    const answer = await post(form, body);
    if (!answer.ok) throw new Error(answer.statusText);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    const warning = page.querySelector("main > .alert.warning");
    if (warning) say(warning.textContent, false);
    const added = page.querySelector("main > .alert.success");
    if (added && form.matches(".add-to-cart")) say(added.textContent, true);
    if (waiting > 1) return; // a later change will bring a newer page
    for (const each of page.querySelectorAll("main > .alert")) each.remove();
    const undo = page.querySelector(".undo");
    const redraw = () => main.replaceChildren(...page.getElementById("main").childNodes);
    keepingFocus(() => keepingInView(form.closest(".cart-suggestions"), redraw));
    document.getElementById("cart-link").replaceWith(page.getElementById("cart-link"));
    if (undo) offerUndo(undo, form.closest(".item"));
    if (!warning) announce(main.querySelector(".cart-page").dataset.said);
  }

  // Where the item was, so that a long cart keeps its place.
  function offerUndo(undo, oldRow) {
    const [above, below] = [oldRow?.previousElementSibling, oldRow?.nextElementSibling].map(
      (row) => row && document.getElementById(row.id),
    );
    if (above || below) {
      const gap = document.createElement("li");
      gap.append(undo);
      if (above) above.after(gap);
      else below.before(gap);
    }
    undo.querySelector("button").focus();
  }

  const spoken = Object.assign(document.createElement("p"), { className: "unseen", role: "status" });
  const announce = (text) => (spoken.textContent = text);
  main.after(spoken);

  // The page then shows why it failed, or makes the change after all.
  function postPlainly(form, body) {
    const plain = Object.assign(document.createElement("form"), { method: "post", hidden: true });
    plain.action = form.action;
    for (const [name, value] of body) {
      plain.append(Object.assign(document.createElement("input"), { name, value }));
    }
    document.body.appendChild(plain).submit();
  }

  main.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    const isAdding = form.matches(".add-to-cart:not(.cart-suggestions *)");
    if (!form.matches(".add-to-cart, .cart-page form:not(.place-form)")) return;
    event.preventDefault();
    // From the field and not the button, so that quick presses add up.
    const step = Number(submitter?.dataset.step ?? 0);
    const field = form.elements.quantity;
    if (step) field.value = Math.min(Math.max(field.valueAsNumber + step, 1), field.max);
    const body = new URLSearchParams(new FormData(form));
    if (submitter?.name && !step) body.set(submitter.name, submitter.value);
    waiting += 1;
    turn = turn
      .then(() => (isAdding ? add : change)(form, body))
      .catch(() => postPlainly(form, body))
      .finally(() => (waiting -= 1));
  });

  main.addEventListener("change", ({ target }) => {
    if (target.matches(".cart-page :is(.stepper, .way) input")) target.form.requestSubmit();
  });

  main.addEventListener("click", (event) => {
    const link = event.target.closest(".cart-page a");
    if (link?.hash === "#place-country") document.getElementById("place").open = true;
    else if (link && waiting) {
      event.preventDefault(); // or checkout could open before a typed quantity is kept
      turn.then(() => location.assign(link.href));
    }
  });

  document.documentElement.classList.add("live-cart");
})();
