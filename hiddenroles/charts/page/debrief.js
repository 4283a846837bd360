// Tabs, the sliders, and charts that are drawn when first shown. Text only ever goes in as text.
const ROUND_MS = 1400;
const WHOLE_MATCH_MS = 60000;
const REFEREE = 0;
const panels = [...document.querySelectorAll("[role=tabpanel]")];
const dataIn = (script) => JSON.parse(script.textContent);
const SET_UP = { replay: setUpReplay }; // By the id of a tab. A game's script adds its own.
let current = 0;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function draw(box) {
  const views = await Bokeh.embed.embed_item(dataIn(box.nextElementSibling), box);
  return views.roots[0].model;
}

function scrub(panel, titles, show) {
  const [play, slider, label] = panel.querySelector(".scrubber").children;
  let timer = null;
  const go = (position) => {
    slider.value = position;
    label.textContent = slider.ariaValueText = titles[position];
    show(position);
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
  play.disabled = slider.disabled = titles.length === 1;
  slider.oninput = () => {
    stop();
    go(slider.valueAsNumber);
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
  const tell = () => {
    const chapters = [];
    const open = (title) => chapters.push(element("article", "", element("h2", "", title)));
    const viewer = Number(panel.querySelector(":checked").value);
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
  panel.querySelector("fieldset").onchange = () => {
    tell();
    go(panel.querySelector("[type=range]").valueAsNumber);
  };
  go(0);
}

async function show(index) {
  current = index;
  panels.forEach((panel, at) => {
    panel.hidden = at !== index;
    tabs[at].ariaSelected = at === index;
    tabs[at].tabIndex = at === index ? 0 : -1;
  });
  const panel = panels[index];
  if (panel.ariaBusy) return;
  panel.ariaBusy = "true";
  const plots = await Promise.all([...panel.querySelectorAll(".chart")].map(draw));
  SET_UP[panel.id]?.(panel, plots);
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

addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.metaKey || event.target.type === "range") return;
  event.preventDefault();
  show((current + step + panels.length) % panels.length);
  tabs[current].focus();
});

show(0);
