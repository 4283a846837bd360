// The phone's connection, and secrets that show only while they are held.

const seatPath = location.pathname.replace(/\/$/, "");

function connect(fingerprint) {
  let socket;
  const open = () => {
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    const path = `${seatPath}/live?lang=${document.documentElement.lang}&have=${socket ? "" : fingerprint}`;
    socket = new WebSocket(location.origin.replace("http", "ws") + path);
    watchdog.asked = performance.now() + 2000; // A slow Wi-Fi needs longer for a handshake.
    // The latest move is sent again, and the latest of each aside. Stamps keep them from acting twice.
    socket.onopen = () => {
      live.unanswered = [...new Map(live.unanswered.map((sent) => [sent.key, sent])).values()];
      for (const { command } of live.unanswered) socket.send(JSON.stringify(command));
      askForHostMenu();
      live.typing?.tell();
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      const answered = (message.done || message.error) && live.unanswered.shift();
      if (message.done) answered?.onDone?.();
      if (message.error) showCounters();
      $("#offline").hidden = true;
      hear(message);
    };
    socket.onclose = async ({ code }) => {
      if (code === 4404) return location.reload();
      $("#offline").hidden = false;
      if (code !== 4429) watchdog.asked = -Infinity;
    };
  };
  live.send = (command, about) => {
    if (!["pulse", "host_menu", "typing"].includes(command.type)) live.unanswered.push({ command, ...about });
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
  };
  open();
  watch(1500, () => live.send({ type: "pulse" }), async () => {
    if (watchdog.asked === null) return;
    const hasFailed = socket.readyState === WebSocket.CLOSED;
    open();
    if (!hasFailed) return;
    // The link may have died while this phone slept. Its page then says what to do.
    fetch(seatPath.replace("/p/", "/api/seats/")).then(
      (reply) => reply.status === 404 && location.reload(),
      () => {},
    );
  });
}

function hold(button) {
  if (button?.dataset.hold) document.body.classList.add("looked");
  for (const secret of all(".secret")) secret.hidden = secret.id !== button?.dataset.hold;
  if (button || counters.held) revealCounters((counters.held = Boolean(button?.matches("[data-peek]"))));
}

const holdTarget = (event) => event.target.closest?.("[data-hold], [data-peek]");
const release = () => hold(null);

addEventListener("pointerdown", (event) => holdTarget(event) && hold(holdTarget(event)));
addEventListener("keydown", (event) => {
  if (holdTarget(event) && (event.key === " " || event.key === "Enter")) hold(holdTarget(event));
});
addEventListener("contextmenu", (event) => holdTarget(event) && event.preventDefault());
// A card that is taller than the screen follows the finger that holds it.
// Safari has had `movementY` only since 17.
let fingerY = 0;
addEventListener("pointerdown", ({ clientY }) => (fingerY = clientY));
addEventListener("pointermove", ({ clientY }) => {
  $(".secret:not([hidden])")?.scrollBy(0, 3 * (fingerY - clientY));
  fingerY = clientY;
});
for (const name of ["pointerup", "pointercancel", "keyup", "blur"]) addEventListener(name, release);
document.addEventListener("visibilitychange", () => {
  release();
  revealCounters(false);
});

addEventListener("click", (event) => {
  // A screen reader cannot hold a button, so it has one that speaks the secret and shows nothing.
  const { speak } = event.target.dataset;
  if (speak) {
    $("#spoken").textContent = $("#" + speak).textContent;
    setTimeout(() => ($("#spoken").textContent = ""), 10000);
  }
  if (event.target.matches("[data-history]")) location.assign(`${seatPath}/history`);
  if (event.target.matches("[data-returns]") && !event.defaultPrevented) {
    fetch(`${seatPath}/returned`, { method: "POST", keepalive: true }).catch(() => {});
  }
});

addEventListener("submit", ({ target, submitter }) => {
  if (target.method !== "post" || !submitter) return;
  // A second submit would drop the first one's answer, and with it the seat.
  const buttons = all("form[method=post] button");
  setTimeout(() => buttons.forEach((button) => (button.disabled = true)));
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), 5000);
});

if ("waiting" in document.body.dataset) {
  setInterval(async () => {
    if (document.body.dataset.holder && (document.hidden || document.body.hidden)) return;
    const reply = await fetch(location.href, { redirect: "manual" }).catch(() => null);
    if (reply && !(await reply.text()).includes("data-waiting")) location.reload();
  }, 1000);
}

// On a shared phone, another tab or the browser's Back must not show the last player's page.
// The tabs agree by a cookie, since sharing needs those anyway, and some browsers have no other storage.
const { holder } = document.body.dataset;
const { room } = document.documentElement.dataset;
const secure = location.protocol === "https:" ? "; Secure" : "";
if (holder !== undefined) document.cookie = `shown_${room}=${holder || "nobody"}; Path=/p/; SameSite=Lax${secure}`;
if (holder) {
  let isLeaving = false;
  const leaveIfPassedOn = () => {
    const shown = document.cookie.match(`shown_${room}=([^;]*)`)?.[1] ?? holder;
    if (shown !== holder) document.body.hidden = true;
    if (!document.body.hidden || document.hidden || isLeaving) return;
    isLeaving = true;
    reloadWhenReachable();
  };
  setInterval(leaveIfPassedOn, 300);
  for (const name of ["pageshow", "visibilitychange"]) addEventListener(name, leaveIfPassedOn);
}

// With no cookies, the tab's name keeps the personal link, so that a link back to the room finds the seat.
if (!keepsCookies) {
  if (document.body.dataset.frame) window.name = `/j/${room} ${seatPath}?lang=${document.documentElement.lang}`;
  const [roomPath, ownLink] = window.name.split(" ");
  if (ownLink && location.pathname + location.search === roomPath) location.replace(location.origin + ownLink);
  if (!room && ownLink?.startsWith(seatPath + "?")) window.name = ""; // The link has ended.
  for (const input of all("[name=no_cookies]")) input.value = "1";
}

clearTimeout(stalledLoad);

if (document.body.dataset.frame) {
  const frame = JSON.parse(document.body.dataset.frame);
  hear({ ...frame, regions: {} });
  connect(frame.fingerprint);
}
