// A big screen: its Panel connection, sound, full screen, word lists and the debrief.

let connected = false;

window.hiddenroles = {
  connect(model) {
    if (connected) return;
    connected = true;
    clearTimeout(stalledLoad);
    live.send = (command) => {
      if (command.type !== "pulse") sessionStorage.setItem("unanswered", location.search);
      model.send_msg(command);
    };
    model.on("frame", () => draw(model.frame));
    model.on("msg:custom", (message) => {
      $("#offline").hidden = true;
      if (message.done || message.error) sessionStorage.removeItem("unanswered");
      if (message.go) location.assign(message.go);
      hear(message);
    });
    draw(model.frame);
    document.body.inert = false;
    if (sessionStorage.getItem("unanswered") === location.search) toast($("#app").dataset.lostTap);
    sessionStorage.removeItem("unanswered");
    // Panel cannot pick a dropped session up again, and the server keeps all state, so reload.
    watch(0, async () => {
      await pause(150); // A busy server answers late, but it does answer.
      if (watchdog.asked !== null) await reload();
    })();
  },
};

async function reload() {
  location.reload();
  await pause(LOAD_MS);
}

function draw(frame) {
  if (frame.reload || frame.language !== document.documentElement.lang) return reload();
  if (draw.step && draw.step !== frame.step) {
    beep(523, 0.5);
    all("dialog[data-passing]").forEach((dialog) => dialog.close());
  }
  draw.step = frame.step;
  document.body.classList.toggle("with-matrix", Boolean(frame.matrix));
  hear(frame);
  const next = $("[data-next]");
  if (next && next.dataset.next !== draw.next) next.scrollIntoView({ block: "nearest" });
  draw.next = next?.dataset.next;
  noteTyping();
}

// A die that is typed but not entered must not look as if it counted.
function noteTyping() {
  const isTyped = (die) => Number(die.value) !== Number(die.defaultValue);
  document.body.classList.toggle("typing", all("#stage [name=dice]").some(isTyped));
}

addEventListener("input", noteTyping);

// Sounds follow the hourglass and the phase alone, which everyone can see anyway.

let audio;
const isMuted = () => localStorage.getItem("muted") === "yes";

function beep(hertz, seconds) {
  if (!audio || isMuted()) return;
  const tone = new OscillatorNode(audio, { frequency: hertz });
  const volume = new GainNode(audio, { gain: 0.08 });
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + seconds);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + seconds);
}

live.onSecond = (left) => {
  if (left === 30) beep(660, 0.8);
  else if (left <= 10) beep(880, 0.08);
};

const TOOLS = {
  sound() {
    localStorage.setItem("muted", isMuted() ? "no" : "yes");
    showSound();
  },
  fullscreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  },
  debrief() {
    const frame = $("#debrief iframe");
    frame.src ||= frame.dataset.src;
    $("#debrief").showModal();
    frame.focus();
  },
};

const showSound = () => $("[data-tool=sound]")?.setAttribute("aria-pressed", !isMuted());
showSound();

addEventListener("click", ({ target }) => {
  audio ??= new AudioContext(); // Browsers allow sound only after a click.
  TOOLS[target.closest("[data-tool]")?.dataset.tool]?.();
});

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.upload) return;
  event.preventDefault();
  const { file, paste, pack } = form.elements;
  const query = new URLSearchParams({ lang: document.documentElement.lang, pack: pack?.value ?? "" });
  const body = file?.files[0]?.slice(0, 2e6) ?? paste?.value; // Enough to be refused as too large.
  const answer = fetch(`${form.dataset.upload}?${query}`, { method: "POST", body, referrerPolicy: "strict-origin" });
  const report = $("#word-report");
  report.textContent = "…";
  try {
    const reply = await answer;
    report.textContent = (await reply.json()).message;
    if (reply.ok || file) form.reset();
  } catch {
    report.textContent = $("#offline").textContent;
  }
});
