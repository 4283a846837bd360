// Part of every page itself, so that it recovers even when its other files do not arrive.

var LOAD_MS = 20000;

// `navigator.cookieEnabled` can be true while a site's cookies are blocked.
var keepsCookies = (function (probe) {
  document.cookie = probe + "; SameSite=Lax";
  var isKept = document.cookie.indexOf(probe) >= 0;
  document.cookie = probe + "; Max-Age=0; SameSite=Lax";
  return isKept;
})("probe" + Math.random() + "=1");
if (!keepsCookies) document.documentElement.className += " no-cookies";

function pause(ms) {
  return new Promise(function (resolve) { setTimeout(resolve, ms); });
}

function serverAnswers() {
  var giveUp = new AbortController();
  setTimeout(function () { giveUp.abort(); }, 1200);
  return fetch("/ping", { signal: giveUp.signal }).then(
    function (reply) { return reply.status < 500; },
    function () { return false; }
  );
}

// Reloading with no network would leave the browser's error page, which never retries.
function reloadWhenReachable() {
  if (tooOld) return; // Its scripts would fail again.
  serverAnswers().then(function (answers) {
    if (answers) location.reload();
    else setTimeout(reloadWhenReachable, 400);
  });
}

// A page that comes alive clears it.
var stalledLoad = setTimeout(function () {
  window.stop(); // Or files that hang could hold all of the browser's connections to the server.
  reloadWhenReachable();
}, LOAD_MS);

addEventListener("error", function (event) {
  var address = event.target.src || event.target.href;
  if (/\/assets\/|static\/.*\.js/.test(address)) setTimeout(reloadWhenReachable, 1000);
}, true);
