// The root of a big screen: it holds the parts, sends what is tapped in them, and shows refusals.

const TOAST_MS = 6000;

export function render({ model, el, view }) {
  sendEachChange(view); // From compat.py.
  const app = Object.assign(document.createElement("div"), { id: "app", translate: false });
  const box = Object.assign(document.createElement("p"), { id: "toast", role: "alert", popover: "manual" });
  app.append(...model.get_child("parts"), box);
  el.append(app);

  const dress = () => {
    el.dataset.layout = app.className = model.layout;
    app.dataset.game = model.game;
    app.lang = model.language;
  };
  model.on(["layout", "game", "language"], dress);
  model.on("layout", () => layOutAgain(view)); // From compat.py.
  dress();
  keepAwakeFor(model);

  function toast(text) {
    box.textContent = text;
    box.hidePopover?.();
    box.showPopover?.(); // Anew, so that it lies above any open dialog.
    clearTimeout(toast.timeout);
    toast.timeout = setTimeout(() => (box.textContent = ""), TOAST_MS);
  }

  const pieces = [];
  model.on("msg:custom", ({ error, message, piece, file }) => {
    if (error) toast(message);
    if (piece) pieces.push(Uint8Array.from(atob(piece), (letter) => letter.charCodeAt(0)));
    if (file) save(file, pieces.splice(0));
  });

  const noteTap = window.hiddenrolesPage ? hiddenrolesPage(model, toast) : followKernel({ model, view }, app, toast);
  function send(message) {
    noteTap?.();
    model.send_msg(message);
  }

  function submit(source, fields) {
    const { send: json, confirm, label = "" } = source.dataset;
    const command = { ...JSON.parse(json), ...fields, stamp: model.stamp };
    send(confirm ? { type: "ask", command, question: confirm, detail: label } : command);
  }

  const onKey = (event) => pressShortcut(event, app, () => send({ type: "open", dialog: "keys" }));
  if (window.hiddenrolesPage) addEventListener("keydown", onKey);
  else keepKeys({ model, el }, app, onKey);

  app.addEventListener("command", ({ detail }) => submit(detail.form, detail.fields));
  app.addEventListener("pointerdown", notePress, true);
  app.addEventListener("click", (event) => {
    const control = event.composedPath().find((node) => node.matches?.("button, select, [type=checkbox]"));
    if (!control) return;
    const repeats = event.composedPath().some((node) => node.matches?.(".repeats"));
    if (control.matches("button:not(.tabulator-page)") && isDoubleTap(event, control, repeats)) {
      event.stopPropagation();
      return event.preventDefault();
    }
    // A button can send one field of its component along, which it names by its id.
    const field = control.dataset.with && control.getRootNode().getElementById(control.dataset.with);
    if (field && !field.reportValidity()) return;
    if ("dismiss" in control.dataset) control.parentElement.hidden = true;
    else if (control.dataset.send) submit(control, field && { [field.name]: field.value });
    else if (control.dataset.open) send({ type: "open", dialog: control.dataset.open });
    // A widget's own message may wait in a busy kernel, so say what was on show at the tap.
    else send({ type: "tapped", stamp: model.stamp });
  }, true);

  // A message above the socket's limit would drop the connection, and say nothing of why.
  app.addEventListener("input", (event) => {
    const [input] = event.composedPath();
    const size = input.files?.[0]?.size ?? new Blob([input.value ?? ""]).size;
    if (size <= model.largest_input) return;
    input.value = "";
    send({ type: "oversized" });
  }, true);
}

function save(name, parts) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
