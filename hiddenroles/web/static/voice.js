// Reads the board's sentence aloud, with a voice of this computer. Any other would send it out.

function runVoice(language, onVoicesChanged) {
  const speech = window.speechSynthesis;
  const voice = () => speech?.getVoices().find((each) => each.localService && each.lang.toLowerCase().startsWith(language()));
  const { isOn, toggle: flip } = preference("voice");
  let waiting;

  function say(text, seconds) {
    clearTimeout(waiting);
    if (!isOn() || !voice()) return;
    waiting = setTimeout(() => {
      speech.cancel(); // What is over need not be finished.
      speech.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: voice(), lang: voice().lang }));
    }, seconds * 1000);
  }

  function toggle(text) {
    flip();
    speech.cancel();
    say(text, 0);
  }

  speech?.addEventListener("voiceschanged", onVoicesChanged); // Browsers list them late.
  return { exists: () => Boolean(voice()), isOn, say, toggle };
}
