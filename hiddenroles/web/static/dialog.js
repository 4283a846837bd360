// A native dialog around Panel components. Panel's own Modal lets the focus escape.

export function render({ model, el }) {
  el.innerHTML = "<dialog><header class=row><h2 class=grow></h2><button></button></header></dialog>";
  const [dialog, heading, close] = el.querySelectorAll("dialog, h2, button");
  let shown = 0;
  dialog.append(model.get_child("body"));
  close.onclick = () => dialog.close();
  const followInHistory = closeOnBack(dialog, model);
  dialog.onclose = () => {
    followInHistory();
    if (!dialog.open) model.send_msg(shown);
  };

  // The debrief's frame and the dialog hear different keys, so each passes its own to the other.
  const frame = () => [...everythingIn(dialog)].find((node) => node.matches(".debrief-page"))?.contentWindow;
  const hear = ({ source, data }) => data?.debrief === "close" && source === frame() && dialog.close();
  addEventListener("message", hear);
  model.on("remove", () => removeEventListener("message", hear));
  dialog.onkeydown = ({ key, altKey, metaKey }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && !altKey && !metaKey) frame()?.postMessage({ step }, "*");
  };

  function draw() {
    dialog.id = model.kind;
    dialog.ariaLabel = heading.textContent = model.heading;
    close.ariaLabel = close.title = model.close_label;
    close.textContent = model.kind === "debrief" ? "✕" : model.close_label;
    if (model.showing === shown || !el.isConnected) return;
    shown = model.showing;
    if (!shown) dialog.close();
    else if (!dialog.open) dialog.showModal();
    followInHistory();
  }

  model.on(["kind", "heading", "close_label", "showing"], draw);
  model.on("after_render", draw);
}

// The debrief fills the window, as a page would, so it has a step in the history while it is open.
// Gives a function to call whenever the dialog has opened or closed.
function closeOnBack(dialog, model) {
  let address = null; // Of that step, until it is left.
  let isLeaving = false;

  function follow() {
    const isOpen = dialog.open && dialog.id === "debrief";
    if (isOpen && !address) history.pushState(history.state, "", (address = location.href));
    else if (!isOpen && address === location.href && !isLeaving) {
      isLeaving = true;
      history.back();
    }
  }

  function wentBack() {
    if (!address) return;
    if (!isLeaving && dialog.id === "debrief") dialog.close();
    [address, isLeaving] = [null, false];
    follow();
  }

  addEventListener("popstate", wentBack, true);
  model.on("remove", () => removeEventListener("popstate", wentBack, true));
  return follow;
}
