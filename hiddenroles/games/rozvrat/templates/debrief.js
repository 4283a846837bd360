// The tab of rounds: a slider over the matrix and each resolution.

SET_UP.rounds = (panel, [plot]) => {
  const rounds = dataIn(panel.querySelector("#rounds-data"));
  const players = panel.querySelector("template").content.children;
  const source = plot.document.get_model_by_name("cells");
  const row = ([seat, choice, effect]) =>
    element("li", "", players[seat].cloneNode(true), element("b", "", choice), element("span", "", effect));
  const go = scrub(panel, rounds.map((round) => round.title), (position) => {
    const { cells, news, steps } = rounds[position];
    source.data = { ...source.data, ...cells };
    panel.querySelector(".news").textContent = news;
    panel.querySelector(".list").replaceChildren(...steps.map(row));
  });
  go(rounds.length - 1);
};
