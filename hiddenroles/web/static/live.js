// A phone's live page: frames in, and commands out.

const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const live = { stamp: null, home: "home", draft: null, send() {} };
const setHourglass = $("#hourglass") && runHourglass($("#hourglass")).set;

function showFrame(frame) {
  for (const [name, html] of Object.entries(frame.regions)) morph($("#" + name), html);
  if (frame.game) document.documentElement.dataset.game = frame.game;
  live.home = frame.home ?? "home";
  if (frame.news !== live.news) document.body.classList.toggle("looked", !frame.news);
  live.news = frame.news;
  const stamp = frame.stamp ?? null;
  if (stamp !== live.stamp) dropDraft(); // It was meant for a step that is over.
  live.stamp = stamp;
  showPanel(live.draft?.panel ?? live.home);
}

function hear(message) {
  noteAnswer();
  if (message.regions) showFrame(message);
  if ("hourglass" in message) setHourglass(message.hourglass);
  if (message.error) toast(message.message);
}

function toast(text) {
  const box = $("#toast");
  (all("dialog[open]").pop() ?? document.body).append(box);
  box.textContent = text;
  clearTimeout(toast.timeout);
  toast.timeout = setTimeout(() => (box.textContent = ""), 6000);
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

function dropDraft() {
  live.draft = null;
  $("#confirm").close();
  showPanel(live.home);
}

function take(source, fields) {
  const { then, confirm, label } = source.dataset;
  if (fields.type) live.draft = { command: { stamp: live.stamp }, labels: [], queue: [] };
  const draft = live.draft;
  if (!draft?.command) return;
  Object.assign(draft.command, fields);
  if (label) draft.labels.push(label);
  if (then) draft.queue.unshift(...then.split(" "));
  draft.question ??= confirm;
  if (draft.queue.length) return showPanel((draft.panel = draft.queue.shift()));
  if (!draft.question) return sendDraft();
  $("#confirm h2").textContent = draft.question;
  $("#confirm p").textContent = draft.labels.join(" · ");
  $("#confirm").showModal();
}

function sendDraft() {
  if (live.draft) live.send(live.draft.command);
  dropDraft();
}

function formFields(form, submitter) {
  const fields = {};
  for (const input of form.elements) {
    const { name, type, value } = input;
    if (!name || (type === "submit" && input !== submitter)) continue;
    fields[name] = type === "text" ? value : JSON.parse(value);
  }
  return fields;
}

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  // The second half of a double tap would land on whatever has replaced the first one's target.
  if (event.detail > 1) return event.preventDefault();
  const { send, go, open } = button.dataset;
  if ("close" in button.dataset) button.closest("dialog").close();
  if (open) $("#" + open).showModal();
  if (go === "back") dropDraft();
  else if (go) showPanel((live.draft = { panel: go }).panel);
  if (send) take(button, JSON.parse(send));
  if ("confirmed" in button.dataset) sendDraft();
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.send) return;
  event.preventDefault();
  take(form, { ...JSON.parse(form.dataset.send), ...formFields(form, event.submitter) });
  if ("clear" in form.dataset) form.reset();
});

$("#confirm")?.addEventListener("cancel", dropDraft);
