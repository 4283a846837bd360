// The review comes after the page: from the server, or from the dialog that holds the page as text.
function awaitReview(waiting) {
  const panel = waiting.parentNode;
  const arrive = (html) => {
    if (!waiting.isConnected) return;
    if (!html) return (waiting.textContent = waiting.dataset.missing);
    panel.innerHTML = html;
    if (!panel.hidden) show(current);
  };
  if (waiting.dataset.url) {
    const read = (reply) => (reply.ok ? reply.text() : "");
    fetch(waiting.dataset.url).then(read).then(arrive, () => arrive(""));
  } else if (location.href === "about:srcdoc") {
    addEventListener("message", ({ source, data }) => source === parent && typeof data?.review === "string" && arrive(data.review));
  } else arrive("");
}

document.querySelectorAll("#review .waiting").forEach(awaitReview);
