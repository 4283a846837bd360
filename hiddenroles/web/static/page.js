// The page around a big screen. Panel cannot resume a dropped session, and the server keeps all
// state, so the page reloads after a drop.

// Kept in the tab's name, which outlasts a reload even where site data is blocked.
const unanswered = () => "unanswered" + location.search;

async function reload() {
  location.reload();
  await pause(LOAD_MS);
}

// The screen calls this once it is drawn. It gets back a function to tell of each tap.
window.hiddenrolesPage = (model, toast) => {
  const offline = document.getElementById("offline");
  const askForPulse = () => model.send_msg({ type: "pulse" });
  let address = location.search;
  clearTimeout(stalledLoad);
  model.on("msg:custom", (message) => {
    noteAnswer();
    offline.hidden = true;
    if (message.done || message.error) window.name = "";
    if (message.go) location.assign(message.go);
    if (message.reload) reload();
    if (message.address && message.address !== location.search) {
      history.pushState(null, "", message.address);
      address = location.search;
    }
    // The server holds the next drawing back until this one is on the screen.
    if (message.redrawn) requestAnimationFrame(askForPulse);
  });
  model.on("language", reload);
  const nameTab = () => model.tab_title && (document.title = model.tab_title);
  model.on("tab_title", nameTab);
  nameTab();
  addEventListener("popstate", () => { // Closing a debrief goes back too, but to the same address.
    if (address !== location.search) model.send_msg({ type: "went_back", address: (address = location.search) });
  });
  if (window.name === unanswered()) toast(offline.dataset.lostTap);
  window.name = "";
  watch(0, askForPulse, async () => {
    await pause(150); // A busy server answers late, but it does answer.
    if (watchdog.asked !== null) await reload();
  });
  askForPulse();
  document.body.inert = false;
  return () => (window.name = unanswered());
};
