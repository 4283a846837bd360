// A big screen in a notebook's cell: it keeps its keys, and says when its kernel is gone.

const TICK_MS = 250;
const SILENT_TICKS = 20; // Counted, since a clock would also run on while the page is too busy to listen.

// Covers the screen while no heartbeat comes. Gives a function to tell of each tap, as `hiddenrolesPage` does.
function followKernel({ model, view }, app, toast) {
  const cover = Object.assign(document.createElement("div"), { id: "no-kernel", hidden: true });
  const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });
  let silence = 0;
  let hasGreeted = false;
  if (!onHeartbeat(view, () => (silence = 0))) return; // From compat.py.
  cover.append(notice);
  app.append(cover);

  const timer = setInterval(() => {
    if (!hasGreeted && takesChanges(view)) {
      hasGreeted = true;
      model.send_msg({ type: "pulse" });
    }
    cover.hidden = ++silence < SILENT_TICKS;
    const text = cover.hidden ? "" : model.no_kernel;
    if (notice.textContent !== text) notice.textContent = text;
  }, TICK_MS);
  model.on("remove", () => clearInterval(timer));
  return () => cover.hidden || toast(model.no_kernel); // An open dialog lies above the cover.
}

// After a click in the screen, keys are its own. JupyterLab would take X as "cut the cell".
function keepKeys({ model, el }, app, onKey) {
  const listening = new AbortController();
  const first = { capture: true, signal: listening.signal };
  let isInUse = false;
  app.tabIndex = -1; // Or a click beside a button would give the focus to the cell.

  function noteUse(event) {
    isInUse = event.composedPath().includes(el);
    // JupyterLab looks for this mark, but not inside shadow roots.
    if (isInUse) event.target.dataset.lmSuppressShortcuts = "";
  }

  function take(event) {
    event.stopPropagation();
    onKey(event);
  }

  // The focus falls to the page when a redraw removes the button that had it.
  function takeStray(event) {
    if (!isInUse || event.target !== document.body || !el.isConnected) return;
    app.focus({ preventScroll: true });
    take(event);
  }

  el.addEventListener("keydown", take);
  addEventListener("keydown", takeStray, first);
  addEventListener("pointerdown", noteUse, first);
  addEventListener("focusin", noteUse, first);
  model.on("remove", () => listening.abort());
}
