// A phone's live page: frames in, and commands out.

const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const BUZZ_MS = 120;
const live = { stamp: null, home: "home", draft: null, form: null, unanswered: [], send() {} };
const setHourglass = $("#hourglass") && runHourglass($("#hourglass")).set;

function showFrame(frame) {
  const name = frame.regions.me && $("#me").textContent;
  for (const [id, html] of Object.entries(frame.regions)) if ($("#" + id)) morph($("#" + id), html);
  if (frame.regions.main && $(".passing")) for (const menu of all("#more dialog")) menu.close(); // They are the last holder's.
  // The phone's last name is kept in a cookie, which a socket cannot set.
  if (frame.regions.me && name !== $("#me").textContent) fetch(`${seatPath}/renamed`, { keepalive: true }).catch(() => {});
  if (live.step && frame.step !== live.step) beginStep(frame);
  live.step = frame.step;
  showCounters(frame.counters);
  if (frame.game) showGame(frame.game);
  keepAwake(frame.running);
  live.home = frame.home ?? "home";
  if (frame.news !== live.news) document.body.classList.toggle("looked", !frame.news);
  live.news = frame.news;
  const stamp = frame.stamp ?? null;
  if (stamp !== live.stamp) dropDraft(); // It was meant for a step that is over.
  live.stamp = stamp;
  showPanel(live.draft?.panel ?? live.home);
  if (live.typing) live.typing.follow();
  else if ($("[data-typed]") && !$("#typing")) loadTyping();
}

// Few games have a field with suggestions. After a failure, the next frame tries again.
function loadTyping() {
  const script = Object.assign(document.createElement("script"), { id: "typing", src: "/assets/typing.js" });
  script.onerror = () => script.remove();
  document.head.append(script);
}

// The old game's styles stay until the new one's have loaded. After a failure, the next frame tries again.
function showGame(game) {
  document.documentElement.dataset.game = game;
  const old = all("link[rel=stylesheet]").pop();
  if (old.href.endsWith(`=${game}`)) return;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `/assets/phone.css?game=${game}` });
  link.onload = () => old.remove();
  link.onerror = () => link.remove();
  old.after(link);
}

// While the board's dice roll, every phone looks alike. A tap cuts that short.
function beginStep({ suspense, buzz }) {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const cover = $("#suspense");
  cover.onclick = () => {
    clearTimeout(beginStep.timeout);
    cover.hidden = true;
    if (buzz) navigator.vibrate?.(BUZZ_MS);
  };
  if (!suspense || isStill) return cover.onclick();
  clearTimeout(beginStep.timeout);
  cover.hidden = false;
  beginStep.timeout = setTimeout(cover.onclick, suspense * 1000);
}

function hear(message) {
  noteAnswer();
  if (message.regions) showFrame(message);
  if ("hourglass" in message) setHourglass(message.hourglass);
  if (message.error || message.done) toast(message.message ?? "");
  if (message.done && live.form) {
    live.form.reset(); // Only now, so that a refused text can be mended.
    live.form.closest("dialog")?.close();
  }
  if (message.done || message.error) live.form = null;
}

const toastBox = $("#toast"); // Kept, since a redraw of the dialog that holds it takes it out.

function toast(text) {
  (all("dialog[open]").pop() ?? document.body).append(toastBox);
  toastBox.textContent = text;
  clearTimeout(toast.timeout);
  toast.timeout = setTimeout(() => (toastBox.textContent = ""), 6000);
}

// A command is put together over one or more panels (data-then), confirmed, and sent.

function showPanel(name) {
  const panels = all("[data-panel]");
  if (!panels.some((panel) => panel.dataset.panel === name)) name = "home";
  for (const trail of all(".trail")) trail.textContent = live.draft?.labels?.join(" · ") ?? "";
  for (const panel of panels) {
    const appears = panel.hidden && panel.dataset.panel === name;
    panel.hidden = panel.dataset.panel !== name;
    if (appears && live.draft) panel.querySelector("button")?.focus({ preventScroll: true });
  }
}

const dropDraft = () => showDraft(null);

function showDraft(draft) {
  live.draft = draft;
  $("#confirm").close();
  showPanel(draft?.panel ?? live.home);
  if (draft && !history.state) history.pushState("draft", ""); // For the phone's own Back.
  if (!draft?.asking) return;
  $("#confirm h2").textContent = draft.question;
  $("#confirm p").textContent = draft.labels.join(" · ");
  $("#confirm").showModal();
}

const stepBack = () => showDraft(live.draft?.previous ?? null);

function take(source, fields, label = source.dataset.label) {
  const { then, confirm, aside } = source.dataset;
  const previous = live.draft;
  const base = fields.type ? { command: { stamp: live.stamp }, labels: [], queue: [] } : previous;
  if (!base?.command) return;
  const [next, ...queue] = [...(then?.split(" ") ?? []), ...base.queue];
  const draft = {
    previous, queue, aside, panel: next ?? previous?.panel, asking: !next,
    command: { ...base.command, ...fields },
    labels: label ? [...base.labels, label] : base.labels,
    question: base.question ?? confirm,
  };
  if (next || draft.question) return showDraft(draft);
  live.draft = draft;
  sendDraft();
}

function sendDraft() {
  if (live.draft?.command) live.send(live.draft.command, { key: live.draft.aside });
  dropDraft();
}

function formFields(form, submitter) {
  const fields = {};
  for (const input of form.elements) {
    const { name, type, value } = input;
    if (!name || (type === "submit" && input !== submitter) || (type === "radio" && !input.checked)) continue;
    fields[name] = type === "text" ? value : JSON.parse(value);
  }
  return fields;
}

addEventListener("pointerdown", notePress);
addEventListener("click", (event) => {
  const button = event.target.closest("button, a");
  if (!button) return;
  if (isDoubleTap(event, button, button.matches(".repeats"))) return event.preventDefault();
  const { send, go, open, add } = button.dataset;
  if ("close" in button.dataset) button.closest("dialog").close();
  if (open) $("#" + open).showModal();
  if (open === "host-menu") askForHostMenu();
  if (add) count(button.closest("[data-counter]"), Number(add));
  if (go === "back") stepBack();
  else if (go) showDraft({ panel: go });
  if (send) take(button, JSON.parse(send));
  if ("confirmed" in button.dataset) sendDraft();
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.send) return;
  event.preventDefault();
  live.form = "clear" in form.dataset ? form : null;
  const fields = { ...JSON.parse(form.dataset.send), ...formFields(form, event.submitter) };
  take(form, fields, form.querySelector("[data-repeat-in-question]")?.value);
});

addEventListener("popstate", () => live.draft && stepBack());
$("#confirm")?.addEventListener("cancel", (event) => {
  event.preventDefault();
  stepBack();
});

// The server draws the host's menu only while it is open.
const askForHostMenu = () => $("#host-menu") && live.send({ type: "host_menu", open: $("#host-menu").open });
addEventListener("close", ({ target }) => target.id === "host-menu" && askForHostMenu(), true);
