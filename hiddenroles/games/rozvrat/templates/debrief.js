// The tab of rounds: a slider over the matrix and each resolution.
SET_UP.rounds = (panel) => {
  const { rounds, shades } = dataIn(panel.querySelector("#rounds-data"));
  const players = panel.querySelector("template").content.children;
  const row = ([seat, choice, effect]) =>
    element("li", "", players[seat].cloneNode(true), element("b", "", choice), element("span", "", effect));
  const go = scrub(panel, rounds.map((round) => round.title), (position) => {
    const { cells, news, steps } = rounds[position];
    const source = plots.get(panel.querySelector(".chart"))?.document.get_model_by_name("cells");
    if (source) source.data = { ...source.data, ...cells };
    fillCompactMatrix(panel, cells, shades);
    panel.querySelector(".news").textContent = news;
    panel.querySelector(".list").replaceChildren(...steps.map(row));
  });
  panel.addEventListener("drawn", () => go(panel.querySelector("[type=range]").valueAsNumber));
  go(rounds.length - 1);
};

function fillCompactMatrix(panel, { number, shade, alpha }, shades) {
  const rows = panel.querySelectorAll(".row");
  rows.forEach((row, y) => {
    const told = row.querySelectorAll(".told span:last-child bdi");
    row.querySelectorAll(".cell").forEach((cell, nth) => {
      // The numbers come column by column, and without the diagonal.
      const x = nth < y ? nth : nth + 1;
      const at = x * (rows.length - 1) + (y < x ? y : y - 1);
      const [fill, ink] = shades[shade[at]] ?? shades.at(-1);
      cell.textContent = told[nth].textContent = number[at];
      cell.style.setProperty("--fill", fill);
      cell.style.setProperty("--ink", ink);
      cell.classList.toggle("dimmed", alpha[at] < 1);
    });
  });
}

// The compact tab of secrets: a tap on a line, or the slider, reads all the lines at one round.
SET_UP.secrets = (panel) => {
  const titles = dataIn(panel.querySelector("#secrets-data"));
  const go = scrub(panel, titles, (position) => {
    panel.style.setProperty("--cursor", `${(100 * (position + 1)) / titles.length}%`);
    for (const curve of panel.querySelectorAll(".curve")) {
      const held = curve.dataset.line.split(",");
      const note = curve.parentNode.querySelector(".note");
      note.textContent = `${held[position + 1] ?? held.at(-1)} ST`;
      note.classList.toggle("in-play", position + 1 < held.length);
    }
  });
  panel.querySelector(".rows").onclick = (event) => {
    const { left, width } = panel.querySelector(".curve").getBoundingClientRect();
    go(Math.round(((event.clientX - left) / width) * titles.length) - 1);
  };
  go(titles.length - 1);
};
