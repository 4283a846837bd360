// A big screen's hourglass, its sounds, and the buttons for the voice, sound and full screen.
// Sounds follow the hourglass and the step alone, which everyone can see anyway.

let audio;
const { isOn: isMuted, toggle: toggleMuted } = preference("muted");

function beep(hertz, seconds) {
  if (!audio || isMuted()) return;
  const tone = new OscillatorNode(audio, { frequency: hertz });
  const volume = new GainNode(audio, { gain: 0.08 });
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + seconds);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + seconds);
}

export function render({ model, el }) {
  const screen = () => el.getRootNode().host.closest(".screen");
  const voice = runVoice(() => el.querySelector(".tools").lang, showVoice);
  let hourglass;

  function showVoice() {
    Object.assign(el.querySelector(".key-v"), { hidden: !voice.exists(), ariaPressed: voice.isOn() });
  }

  function draw() {
    hourglass?.stop();
    el.innerHTML = model.html;
    hourglass = runHourglass(el.querySelector("#hourglass"), (left) => {
      if (left === 30) beep(660, 0.8);
      else if (left <= 10) beep(880, 0.08);
    });
    hourglass.set(model.time_left);
    const [reading, sound, fullscreen] = el.querySelectorAll("button");
    showVoice();
    reading.onclick = () => {
      voice.toggle(model.speech[0]);
      showVoice();
    };
    sound.ariaPressed = !isMuted();
    sound.onclick = () => {
      toggleMuted();
      sound.ariaPressed = !isMuted();
    };
    fullscreen.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : screen().requestFullscreen());
  }

  // Browsers play no sound before a first click.
  model.on("after_render", () => (screen().onclick = () => (audio ??= new AudioContext())));
  model.on("html", draw);
  model.on("time_left", () => hourglass.set(model.time_left));
  model.on("step", () => beep(523, 0.5));
  model.on("speech", () => voice.say(...model.speech));
  model.on("remove", () => hourglass.stop());
  draw();
}
