// A player's own counters. Like any secret, their numbers show only under a finger.

const LINGER_MS = 1000; // After a plus or a minus, to read what it made.
const counters = { saved: {}, shown: false, held: false, timeout: null };

// A tap that is still on its way counts already.
function valueOf(counter) {
  const key = counter.dataset.counter;
  const unsaved = live.unanswered.filter((sent) => sent.key === key).pop();
  return unsaved ? unsaved.number : counters.saved[key];
}

function showCounters(saved = counters.saved) {
  counters.saved = saved;
  for (const counter of all("[data-counter]")) {
    counter.querySelector("output").textContent = counters.shown ? (valueOf(counter) ?? "?") : "•";
  }
}

function revealCounters(shown, afterMs) {
  clearTimeout(counters.timeout);
  if (afterMs) return (counters.timeout = setTimeout(revealCounters, afterMs, shown));
  counters.shown = shown;
  showCounters();
}

function count(counter, step) {
  const { counter: key, command, field, start, most } = counter.dataset;
  const number = Math.max(0, Math.min(Number(most), (valueOf(counter) ?? Number(start ?? 0)) + step));
  live.send({ ...JSON.parse(command), [field]: number, stamp: live.stamp }, { key, number });
  revealCounters(true);
  revealCounters(false, LINGER_MS);
}
