// Part of every page itself, so that it recovers even when its other files do not arrive.

const LOAD_MS = 20000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function serverAnswers() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), 1200);
  return fetch("/ping", { signal: giveUp.signal }).then((reply) => reply.status < 500, () => false);
}

// Reloading with no network would leave the browser's error page, which never retries.
async function reloadWhenReachable() {
  while (!(await serverAnswers())) await pause(400);
  location.reload();
}

// A page that comes alive clears it.
const stalledLoad = setTimeout(() => {
  window.stop(); // Or files that hang could hold all of the browser's connections to the server.
  reloadWhenReachable();
}, LOAD_MS);

addEventListener("error", ({ target }) => {
  if (/\/assets\/|static\/.*\.js/.test(target.src ?? target.href)) pause(1000).then(reloadWhenReachable);
}, true);
