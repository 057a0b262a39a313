// Hides a suggestion in place, and offers to undo it. Without this script the button posts.
const form = document.getElementById("shortlists");
// One change at a time, as each rewrites the cookie that the one before it set.
let turn = Promise.resolve();

async function send(method, address, content) {
  const headers = {
    "Content-Type": "application/json",
    "X-CSRFToken": form.elements.csrfmiddlewaretoken.value,
  };
  const answer = await fetch(address, { method, headers, body: JSON.stringify(content) });
  if (!answer.ok) throw new Error(answer.statusText);
}

// The page that answers says what went wrong.
function postPlainly(action, value) {
  const plain = Object.assign(form.cloneNode(true), { id: "", action });
  plain.append(Object.assign(document.createElement("input"), { name: "product", value }));
  document.body.appendChild(plain).submit();
}

async function hide(button) {
  const card = button.closest(".card");
  if (card.querySelector(".dismissed")) return;
  const template = card.parentElement.querySelector("template");
  const { api, otherwise } = template.dataset;
  await send("POST", api, { product: Number(button.value) });

  const notice = card.appendChild(template.content.firstElementChild.cloneNode(true));
  const [words, undo] = notice.children;
  words.id = `dismissed-${button.value}`;
  undo.setAttribute("aria-describedby", `${words.id} card-${button.value}`);
  undo.focus();
  undo.addEventListener("click", () => {
    turn = turn
      .then(() => send("DELETE", `${api}${button.value}/`))
      .then(() => {
        notice.remove();
        button.focus();
      })
      .catch(() => postPlainly(otherwise, button.value));
  });
}

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button?.matches(".card .dismiss")) return;
  // The set beside it has a total and a button that must change too.
  if (button.closest("#bought-together")) return;
  event.preventDefault();
  turn = turn.then(() => hide(button)).catch(() => postPlainly(button.formAction, button.value));
});
