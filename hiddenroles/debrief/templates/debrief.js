// Tabs, the sliders, and charts that are drawn when first shown. Text only ever goes in as text.
const ROUND_MS = 1400;
const WHOLE_MATCH_MS = 60000;
const REFEREE = 0;
const panels = [...document.querySelectorAll("[role=tabpanel]")];
const dataIn = (script) => JSON.parse(script.textContent);
const SET_UP = { replay: setUpReplay }; // By the id of a tab. A game's script adds its own.
const plots = new Map(); // Each drawn Bokeh figure, by its box.
const onward = document.querySelector(".onward");
const prepared = new Set();
let current = 0;
let bokehLoaded = null;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// Only on demand, since the compact layout can do without it. A downloaded page has it inside.
function loadBokeh() {
  return (bokehLoaded ??= new Promise((onload, onerror) => {
    const src = document.querySelector("#bokeh")?.content.firstChild.getAttribute("src");
    if (!src) return onload();
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

async function draw(box) {
  await loadBokeh();
  const views = await Bokeh.embed.embed_item(dataIn(box.nextElementSibling), box);
  plots.set(box, views.roots[0].model);
  // Bokeh drops its tooltip when a finger lifts, so a tap points at its place once more.
  box.onclick = (event) => {
    const place = { clientX: event.clientX, clientY: event.clientY, isPrimary: true };
    event.composedPath()[0].dispatchEvent(new PointerEvent("pointermove", place));
  };
}

// A heading shrinks until its longest word fits on a line.
function fitHeadings() {
  for (const heading of panels[current].querySelectorAll(".headline :is(h1, .word)")) {
    heading.style.cssText = "";
    if (!compact.matches) continue;
    heading.style.overflowWrap = "normal";
    const share = heading.clientWidth / heading.scrollWidth;
    const size = parseFloat(getComputedStyle(heading).fontSize);
    heading.style.cssText = share < 1 ? `font-size: ${Math.max(13, Math.floor(size * share))}px` : "";
  }
}

function scrub(panel, titles, show) {
  const [play, back, slider, forward, label] = panel.querySelector(".scrubber").children;
  let timer = null;
  const go = (position) => {
    slider.value = position; // The slider keeps it within its ends.
    label.textContent = slider.ariaValueText = titles[slider.value];
    show(slider.valueAsNumber);
  };
  const stop = () => {
    clearInterval(timer);
    play.ariaPressed = "false";
  };
  const advance = () => {
    if (!panel.hidden) go(slider.valueAsNumber + 1);
    if (panel.hidden || slider.value === slider.max) stop();
  };
  slider.max = titles.length - 1;
  for (const control of [play, back, slider, forward]) control.disabled = titles.length === 1;
  slider.oninput = () => {
    stop();
    go(slider.valueAsNumber);
  };
  back.onclick = forward.onclick = ({ target }) => {
    stop();
    go(slider.valueAsNumber + Number(target.value));
  };
  play.onclick = () => {
    if (play.ariaPressed === "true") return stop();
    if (slider.value === slider.max) go(0);
    play.ariaPressed = "true";
    timer = setInterval(advance, Math.min(ROUND_MS, WHOLE_MATCH_MS / titles.length));
  };
  return go;
}

function setUpReplay(panel) {
  const { lines, viewers } = dataIn(panel.querySelector("#replay-data"));
  const log = panel.querySelector(".log");
  const menu = panel.querySelector("select");
  const radios = panel.querySelectorAll("[type=radio]");
  const tell = () => {
    const chapters = [];
    const open = (title) => chapters.push(element("article", "", element("h2", "", title)));
    const viewer = menu.selectedIndex;
    for (const number of viewers[viewer]) {
      const [text, heading, secret] = lines[number];
      if (heading || !chapters.length) open(heading ? text : log.dataset.opening);
      const mark = secret && viewer !== REFEREE ? element("small", "", log.dataset.secret) : "";
      if (!heading) chapters.at(-1).append(element("p", "", text, mark));
    }
    log.replaceChildren(...chapters);
    return chapters.map((chapter) => chapter.firstChild.textContent);
  };
  const go = scrub(panel, tell(), (position) => {
    log.querySelector(".now")?.classList.remove("now");
    log.children[position].classList.add("now");
    log.scrollTop = log.children[position].offsetTop - log.firstChild.offsetTop;
  });
  panel.querySelector("fieldset").onchange = menu.onchange = ({ target }) => {
    if (target !== menu) menu.selectedIndex = target.value;
    radios[menu.selectedIndex].checked = true;
    tell();
    go(panel.querySelector("[type=range]").valueAsNumber);
  };
  go(0);
}

function show(index) {
  current = index;
  panels.forEach((panel, at) => {
    panel.hidden = at !== index;
    tabs[at].ariaSelected = at === index;
    tabs[at].tabIndex = at === index ? 0 : -1;
  });
  onward.textContent = panels[(index + 1) % panels.length].ariaLabel;
  fitHeadings();
  const panel = panels[index];
  const boxes = [...panel.querySelectorAll(".chart")].filter((box) => box.offsetParent && !prepared.has(box));
  if (boxes.length || !prepared.has(panel)) prepare(panel, boxes);
}

// A tab is set up once. It hears "drawn" after its figures come, which a turned screen can cause.
async function prepare(panel, boxes) {
  const isNew = !prepared.has(panel);
  for (const each of [panel, ...boxes]) prepared.add(each);
  panel.ariaBusy = "true";
  await Promise.all(boxes.map(draw));
  if (isNew) SET_UP[panel.id]?.(panel);
  else panel.dispatchEvent(new Event("drawn"));
  panel.ariaBusy = "false";
}

const tabs = panels.map((panel, index) => {
  const tab = element("button", "", panel.ariaLabel);
  tab.setAttribute("role", "tab");
  tab.setAttribute("aria-controls", panel.id);
  tab.onclick = () => show(index);
  return tab;
});
document.querySelector("[role=tablist]").append(...tabs);

function turn(step) {
  show((current + step + panels.length) % panels.length);
  tabs[current].focus();
}

// A key that is pressed in a frame never reaches the dialog around it.
function leave() {
  if (parent !== window) parent.postMessage({ debrief: "close" }, "*");
  else document.querySelector(".back[href]")?.click();
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape") return leave();
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.metaKey || event.target.matches("[type=range], select")) return;
  event.preventDefault();
  turn(step);
});

onward.onclick = () => {
  show((current + 1) % panels.length);
  tabs[current].focus({ preventScroll: true });
  scrollTo(0, 0);
};

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if ([-1, 1].includes(data?.step)) return turn(data.step);
  const index = panels.findIndex((panel) => panel.id === data?.tab);
  if (index < 0) return;
  show(index);
  scrollTo(0, 0);
});

// A frame often gets its size only after its page has begun to load. The query's own event would
// miss that: it can come before this script, and reading `matches` swallows it.
function layOut() {
  document.documentElement.classList.toggle("compact", compact.matches);
  show(current);
}
addEventListener("resize", layOut);
compact.onchange = layOut;

// The server keeps one page for everyone, so the way back comes from the address.
const room = location.pathname.match(/^\/debrief\/(\w+)/)?.[1];
if (room && new URLSearchParams(location.search).get("back") === "1") {
  Object.assign(document.querySelector(".back"), { href: `/j/${room}`, hidden: false });
}

if (!compact.matches) loadBokeh();
queueMicrotask(layOut); // After the game's script, which follows this one.
