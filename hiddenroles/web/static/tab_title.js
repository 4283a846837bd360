// A room's page with no socket asks now and then whether the room has a new title.
{
  const ASK_MS = 4000;
  const tab = document.querySelector("title[data-room]");
  const asking = tab && parent === window && setInterval(async () => {
    const reply = await fetch(`/tab/${tab.dataset.room}`).catch(() => null);
    if (reply?.status === 404) clearInterval(asking);
    const room = reply?.ok && (await reply.json().catch(() => null));
    if (!room) return;
    tab.textContent = room.label + tab.textContent.slice(tab.dataset.label.length);
    tab.dataset.label = room.label;
  }, ASK_MS);
}
