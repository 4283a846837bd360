// Tells the second half of a double tap, which would land on whatever replaced the first one's target.

const DOUBLE_TAP_MS = 250; // Nobody reads a new screen and aims at it in less.
const lastTap = { at: -Infinity, gap: Infinity };

function notePress(event) {
  const isNear = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 24;
  // Some browsers count no clicks for a finger.
  Object.assign(lastTap, { gap: event.timeStamp - lastTap.at, sameSpot: isNear && event.pointerType === "touch" });
}

// A control that `repeats` is meant to be tapped several times running.
function isDoubleTap(event, control, repeats) {
  if (!event.detail) return false; // A key.
  const isQuick = lastTap.gap < DOUBLE_TAP_MS && (event.detail > 1 || lastTap.sameSpot);
  if (isQuick && !(repeats && control === lastTap.control)) return true;
  Object.assign(lastTap, { at: event.timeStamp, x: event.clientX, y: event.clientY, control });
  return false;
}
