// Draws an hourglass. The server says how much is left, and this device only measures the time since.

function runHourglass(glass, onSecond) {
  const digits = glass.querySelector("#digits");
  let reading = null;
  function draw() {
    glass.hidden = !reading;
    if (!reading) return glass.removeAttribute("class"); // The screen's red border goes by it.
    const [given, seconds, paused, at] = reading;
    const left = Math.max(0, given - (paused ? 0 : (performance.now() - at) / 1000));
    const whole = Math.ceil(left);
    const text = seconds ? `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}` : String(whole);
    glass.style.setProperty("--sand", seconds ? left / seconds : 1);
    glass.className = paused ? "paused" : seconds && whole <= 30 ? "urgent" : "";
    if (digits.textContent === text) return;
    digits.textContent = text;
    if (seconds && !paused) onSecond?.(whole);
  }
  const ticking = setInterval(draw, 200);
  return {
    set(timeLeft) {
      reading = timeLeft && [...timeLeft, performance.now()];
      draw();
    },
    stop: () => clearInterval(ticking),
  };
}
