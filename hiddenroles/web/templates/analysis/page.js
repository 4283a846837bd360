// Adds to board.js: the busy sign, files that arrive in pieces, and buttons inside Panel's panes.

const arriving = {};
const connectBoard = hiddenroles.connect;

hiddenroles.connect = (model) => {
  if (!connected) model.on("msg:custom", hearAnalysis);
  connectBoard(model);
};

function hearAnalysis({ busy, file, piece, name }) {
  if (busy !== undefined) $("#busy").hidden = !busy;
  if (piece) (arriving[file] ??= []).push(Uint8Array.from(atob(piece), (c) => c.charCodeAt(0)));
  if (!name) return;
  const isDebrief = name.endsWith(".html");
  const type = isDebrief ? "text/html" : "application/octet-stream";
  const link = isDebrief ? $("#debrief a") : (hearAnalysis.link ??= document.createElement("a"));
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob(arriving[file], { type }));
  link.download = name;
  delete arriving[file];
  if (!isDebrief) return link.click();
  // A new frame, since steering the old one would add to the browser's history.
  const frame = Object.assign($("#debrief iframe").cloneNode(), { src: link.href });
  $("#debrief iframe").replaceWith(frame);
  $("#debrief").showModal();
}

// A shadow root hides its buttons from the listener in live.js.
addEventListener("click", (event) => {
  const command = event.composedPath().find((node) => node.dataset?.send)?.dataset.send;
  if (command) live.send(JSON.parse(command));
});

{% if alone %}
// Panel's own server has no /ping, and any answer shows that it is back.
serverAnswers = () =>
  fetch("static/js/bokeh.min.js", { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(1200) })
    .then(() => true, () => false);
{% endif %}
