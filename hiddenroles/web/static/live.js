// What phones and big screens share: frames in, commands out, the hourglass and the watchdog.

const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const live = { stamp: null, home: "home", draft: null, send() {}, onSecond() {} };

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
  Object.assign(watchdog, { asked: null, heard: performance.now() });
  if (message.regions) showFrame(message);
  if ("hourglass" in message) setTimer(message.hourglass);
  if (message.error) {
    toast(message.message);
    all("form[data-auto]").forEach((form) => form.reset());
  }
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
    const { name, type, value, checked } = input;
    if (!name || (type === "submit" && input !== submitter)) continue;
    if ("list" in input.dataset) {
      fields[name] ??= [];
      if (type !== "checkbox" || checked) fields[name].push(JSON.parse(value));
    } else if (type === "checkbox") fields[name] = checked;
    else if (type === "text") fields[name] = value;
    else if (type === "number") fields[name] = value === "" ? null : Number(value);
    else if (type !== "radio" || checked) fields[name] = JSON.parse(value);
  }
  return form.dataset.into ? { [form.dataset.into]: fields } : fields;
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

addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-auto]")) target.form.requestSubmit();
});

$("#confirm")?.addEventListener("cancel", dropDraft);

// The server says how much is left. This device's own clock only measures the time since.

let timer = null;

function setTimer(given) {
  timer = given && { left: given[0], seconds: given[1], paused: given[2], at: performance.now() };
  drawTimer();
}

function drawTimer() {
  const glass = $("#hourglass");
  if (!glass) return;
  glass.hidden = !timer;
  if (!timer) return;
  const left = Math.max(0, timer.left - (timer.paused ? 0 : (performance.now() - timer.at) / 1000));
  const whole = Math.ceil(left);
  const digits = timer.seconds
    ? `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`
    : String(whole);
  glass.style.setProperty("--sand", timer.seconds ? left / timer.seconds : 1);
  glass.className = timer.paused ? "paused" : timer.seconds && whole <= 30 ? "urgent" : "";
  if ($("#digits").textContent === digits) return;
  $("#digits").textContent = digits;
  if (timer.seconds && !timer.paused) live.onSecond(whole);
}

setInterval(drawTimer, 200);

// A connection can die without a word, so after a silence ask for a pulse and expect an answer.

const watchdog = { asked: null, heard: 0, probing: false };

function watch(silenceMs, recover) {
  async function check(wakeUp) {
    if (watchdog.probing) return;
    if (watchdog.asked === null) {
      if (!wakeUp && performance.now() - watchdog.heard < silenceMs) return;
      watchdog.asked = performance.now();
      return live.send({ type: "pulse" });
    }
    if (performance.now() - watchdog.asked < 1900) return;
    watchdog.probing = true;
    $("#offline").hidden = false;
    while (watchdog.asked !== null && !(await serverAnswers())) await pause(400);
    await recover();
    watchdog.probing = false;
  }
  setInterval(check, 500);
  addEventListener("online", check);
  document.addEventListener("visibilitychange", check);
  return check;
}
