// A connection can die without a word, so after a silence ask for a pulse and expect an answer.

const watchdog = { asked: null, heard: 0, probing: false };

const noteAnswer = () => Object.assign(watchdog, { asked: null, heard: performance.now() });

function watch(silenceMs, askForPulse, recover) {
  async function check(wakeUp) {
    if (watchdog.probing) return;
    if (watchdog.asked === null) {
      if (!wakeUp && performance.now() - watchdog.heard < silenceMs) return;
      watchdog.asked = performance.now();
      return askForPulse();
    }
    if (performance.now() - watchdog.asked < 1900) return;
    watchdog.probing = true;
    document.getElementById("offline").hidden = false;
    while (watchdog.asked !== null && !(await serverAnswers())) await pause(400);
    await recover();
    watchdog.probing = false;
  }
  setInterval(check, 500);
  addEventListener("online", check);
  document.addEventListener("visibilitychange", check);
}
