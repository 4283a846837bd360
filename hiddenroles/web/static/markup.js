// Shows HTML that the server has drawn. Its forms of numbers send commands, as its buttons do.

const PAGE_MS = 6000;

// Nobody can scroll a projector, so a list that is too long turns its own pages.
function turnPage(list) {
  if (list.matches(":hover, :focus")) return;
  const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
  list.scrollTo({ top: isAtEnd ? 0 : list.scrollTop + 0.8 * list.clientHeight, behavior });
}

export function render({ model, el }) {
  let next;
  el.id = model.region;
  el.translate = false; // It is not inherited into a shadow root.
  if (el.id === "stage" && window.hiddenrolesPage) el.role = "main";

  // A number that is typed but not entered must not look as if it counted.
  function noteTyping() {
    const isTyped = (input) => Number(input.value) !== Number(input.defaultValue);
    el.toggleAttribute("data-typing", [...el.querySelectorAll("[inputmode=numeric]")].some(isTyped));
  }

  function draw() {
    el.className = `markup ${model.variant}`;
    morph(el, model.html);
    noteTyping(); // First, since it can hide what is due.
    const due = [...el.querySelectorAll("[data-next]")].find((each) => each.offsetHeight);
    if (due && due.dataset.next !== next) due.scrollIntoView({ block: "nearest" });
    next = due?.dataset.next;
    turnDebrief();
  }

  function turnDebrief() {
    const frame = el.querySelector("iframe[data-tab]");
    const { tab, review } = frame?.dataset ?? {};
    if (tab || review !== undefined) frame.contentWindow?.postMessage({ tab, review }, "*");
  }

  if (el.id === "stage") {
    const turning = setInterval(() => el.querySelectorAll("[data-pages]").forEach(turnPage), PAGE_MS);
    model.on("remove", () => clearInterval(turning));
  }
  el.addEventListener("load", turnDebrief, true);
  el.addEventListener("input", noteTyping);
  el.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.send) return;
    event.preventDefault();
    const fields = {};
    for (const { name, value } of form.querySelectorAll("[inputmode=numeric]")) (fields[name] ??= []).push(Number(value));
    el.dispatchEvent(new CustomEvent("command", { bubbles: true, composed: true, detail: { form, fields } }));
  });
  model.on(["html", "variant"], draw);
  // A dialog opens before its content is there, so the browser would not do it.
  model.on("after_render", () => requestAnimationFrame(() => el.querySelector("[autofocus]")?.focus()));
  draw();
}
