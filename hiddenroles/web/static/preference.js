// A switch that the browser remembers. Where site data is blocked, it lasts until a reload.

function preference(name) {
  let isOn = false;
  try {
    isOn = localStorage.getItem(name) === "yes";
  } catch {}
  return {
    isOn: () => isOn,
    toggle() {
      isOn = !isOn;
      try {
        localStorage.setItem(name, isOn ? "yes" : "no");
      } catch {}
    },
  };
}
