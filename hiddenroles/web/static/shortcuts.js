// Keyboard shortcuts. A key presses the button of the class `key-NAME`, so it can do no more than a tap.

const SAME_KEYS = { pagedown: "arrowright", pageup: "arrowleft" }; // What a presenter's remote sends.

function* everythingIn(root) {
  for (const node of root.querySelectorAll("*")) {
    yield node;
    if (node.shadowRoot) yield* everythingIn(node.shadowRoot);
  }
}

function pressShortcut(event, app, showHelp) {
  const isTyping = event.composedPath()[0].matches?.("input, textarea, select");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !app.matches(".room")) return;
  const key = SAME_KEYS[event.key.toLowerCase()] ?? event.key.toLowerCase();
  const dialog = [...everythingIn(app)].filter((node) => node.matches("dialog[open]")).pop();
  if (key === "?" && !dialog) return showHelp();
  const box = [...everythingIn(dialog ?? app)].find((node) => node.classList.contains(`key-${key}`) && node.offsetWidth);
  if (!box) return;
  event.preventDefault();
  (box.shadowRoot?.querySelector("button") ?? box).click();
}
