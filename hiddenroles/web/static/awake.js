// Keeps the screen on. Wake Lock needs https or localhost, so elsewhere a silent video plays.

const awake = { wanted: false, lock: null, asking: false, video: null, screens: new Set() };

function keepAwake(wanted) {
  if (wanted === awake.wanted) return;
  awake.wanted = wanted;
  renewAwake();
}

// A big screen stays on through a break too, since its laptop may be the server. A console that
// is reached over plain http is on another device, and rests between matches as a phone does.
function keepAwakeFor(screen) {
  const has = (flag) => screen.layout.split(" ").includes(flag);
  const want = (wanted) => {
    awake.screens[wanted ? "add" : "delete"](screen); // A notebook can have several.
    keepAwake(awake.screens.size > 0);
  };
  const follow = () => want(has("match-running") || (has("players-seated") && (isSecureContext || !has("console"))));
  screen.on("layout", follow);
  screen.on("remove", () => want(false));
  follow();
}

const mustStayOn = () => awake.wanted && !document.hidden;

async function renewAwake() {
  if (awake.asking) return;
  if (mustStayOn() && navigator.wakeLock && (awake.lock?.released ?? true)) {
    awake.asking = true;
    awake.lock = await navigator.wakeLock.request("screen").catch(() => null);
    awake.asking = false;
  }
  if (!mustStayOn()) {
    awake.lock?.release();
    awake.lock = null;
  }
  if (mustStayOn() && !awake.lock) {
    awake.video ??= silentVideo();
    if (!awake.video.src) awake.video.src = AWAKE_VIDEO;
    awake.video.play().catch(() => {}); // Safari waits for a tap.
  } else if (awake.video?.src) {
    // WebKit can keep the screen on for a video that is only paused.
    awake.video.removeAttribute("src");
    awake.video.load();
  }
}

function silentVideo() {
  const video = document.createElement("video");
  Object.assign(video, { playsInline: true, disableRemotePlayback: true });
  video.setAttribute("aria-hidden", "true");
  // Every browser wants a sound track. Only Safari wants it unmuted, which could stop the music.
  video.muted = !navigator.vendor.startsWith("Apple");
  if (navigator.audioSession) navigator.audioSession.type = "ambient";
  // Chrome counts a muted video only if it covers a fifth of the page.
  video.style.cssText = "position:fixed;inset:0;width:100%;height:100%;opacity:0;pointer-events:none";
  // Safari does not count a video that has `loop`.
  video.ontimeupdate = () => video.currentTime > video.duration / 2 && (video.currentTime = 0);
  video.onended = renewAwake;
  return document.body.appendChild(video);
}

// A hidden page loses its lock, and Safari grants either way only during a tap.
for (const name of ["visibilitychange", "click", "touchend"]) document.addEventListener(name, renewAwake, true);
