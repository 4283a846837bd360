// The form `data-typed`: one field, for which the server draws suggestions. It loads with that form.

(() => {
  const KEYBOARD_LEAVES_PX = 480;
  const MOST_LETTERS = 200;
  let field;

  function tell() {
    if (!field) return;
    live.send({ type: "typing", text: [...field.value].slice(0, MOST_LETTERS).join("") });
    try {
      sessionStorage.draft = JSON.stringify([place(), field.value]);
    } catch {} // Site data can be blocked.
  }

  // A draft outlasts a reload, but only for its own seat and step.
  const place = () => `${seatPath} ${live.step}`;

  function restore() {
    try {
      const [where, text] = JSON.parse(sessionStorage.draft);
      if (where === place()) field.value ||= text;
    } catch {}
  }

  // A keyboard covers the page without making it smaller, so the page moves into what is left.
  function fit() {
    const { height, offsetTop, scale } = visualViewport;
    const isCramped = document.activeElement === field && height * scale < KEYBOARD_LEAVES_PX;
    document.body.classList.toggle("cramped", isCramped);
    document.body.style.setProperty("--visible", `${height}px`);
    document.body.style.setProperty("--above", `${offsetTop}px`);
  }

  function follow() {
    if (field === $("[data-typed] input")) return;
    field = $("[data-typed] input");
    if (field) restore();
    tell();
    fit();
  }

  // The text goes only once it is taken, and not if the next one has been begun.
  function send(command) {
    const sent = field.value;
    const onDone = () => {
      if (field?.value === sent) field.value = "";
      tell();
    };
    const isOnItsWay = live.unanswered.some((each) => each.onDone && each.command.stamp === live.stamp);
    if (!isOnItsWay) live.send({ text: sent, ...command, stamp: live.stamp }, { onDone });
  }

  addEventListener("input", ({ target }) => target === field && tell());
  addEventListener("submit", (event) => {
    if (event.target !== field?.form) return;
    event.stopPropagation();
    event.preventDefault();
    send({ type: "typed" });
  }, true);
  addEventListener("click", (event) => {
    const { fill, command } = event.target.closest("button")?.dataset ?? {};
    if (event.defaultPrevented || !(fill || command) || !field?.form.contains(event.target)) return;
    if (fill) field.value = fill;
    send(fill ? { type: "typed" } : JSON.parse(command));
    if (fill) tell();
  });
  // A button would take the focus, and the keyboard would close.
  addEventListener("mousedown", (event) => event.target.closest("[data-typed] button") && event.preventDefault());
  for (const name of ["focusin", "focusout"]) addEventListener(name, fit);
  for (const name of ["resize", "scroll"]) visualViewport.addEventListener(name, fit);

  live.typing = { follow, tell };
  follow();
})();
