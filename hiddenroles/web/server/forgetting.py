"""Erasing from a data folder. If a server holds it, that does the work, in its rooms too."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from threading import Event, Thread

import msgspec
from msgspec import Struct

from hiddenroles.background.pool import Lane
from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting import erase
from hiddenroles.forgetting.erase import Done
from hiddenroles.forgetting.erasure import Erasure, ErasureRequest, share_done, unfinished
from hiddenroles.forgetting.preview import Preview, preview, report
from hiddenroles.i18n import translator
from hiddenroles.progress import Progress, progress_bar
from hiddenroles.rooms.access import same
from hiddenroles.store.held_folder import lock_folder
from hiddenroles.web.server.base import Route
from hiddenroles.web.server.running import ServerNote, owners_key, running_server
from hiddenroles.web.server.site import Site

FORGET_PATH = "/forget"
ANSWER_SECONDS = 3600
_AS_IT_CAME = "{message}"


class ConfirmedErasure(Struct, forbid_unknown_fields=True):
    request: ErasureRequest
    shown: str
    """The fingerprint of the erasure that the user has agreed to."""


def what_will_go(folder: Path, request: ErasureRequest, language: str) -> Preview:
    return preview(folder, request, translator(language), lambda: bool(running_server(folder)))


def forget(folder: Path, shown: Erasure, language: str) -> list[str]:
    """Do what a preview has shown, and say how it went. It blocks, so no server's loop calls it."""
    if running_server(folder):
        _refuse_if_lost(folder)
    try:
        done = erase.forget_unserved(folder, shown.request, shown.fingerprint)
    except Refusal as refusal:
        if refusal.code != "folder_in_use":
            raise
        if not (server := running_server(folder)):
            raise Refusal(
                "folder_in_use",
                "Nothing was changed: another program is using the data folder {path}, and does "
                "not answer. Wait a moment or stop it, and try again.",
                path=folder,
            ) from None
        done = _ask_server(server, ConfirmedErasure(shown.request, shown.fingerprint), language)
    return report(*done, translator(language))


def _refuse_if_lost(folder: Path) -> None:
    """Refuse if the server has lost its folder: it has a copy, and would write it all back."""
    try:
        lock_folder(folder).release()
    except Refusal:
        return
    raise Refusal(
        "folder_in_use",
        "Nothing was changed: the running server lost the data folder {path}, and keeps a copy "
        "elsewhere. Stop it, and try again.",
        path=folder,
    )


@contextmanager
def showing_progress(folder: Path) -> Iterator[None]:
    """Show a bar that follows the erasure's note, since a server may be doing the work."""
    is_done = Event()

    def follow(bar: Progress) -> None:
        while not is_done.wait(0.2):
            bar.reach(share_done(folder))

    with progress_bar("Erasing") as bar:
        (follower := Thread(target=follow, args=[bar])).start()
        try:
            yield
        finally:
            is_done.set()
            follower.join()


def _ask_server(server: ServerNote, confirmed: ConfirmedErasure, language: str) -> Done:
    headers = {"Authorization": f"Bearer {owners_key(server.secret)}", "Accept-Language": language}
    try:
        with server.connection(ANSWER_SECONDS) as link:
            link.request("POST", FORGET_PATH, msgspec.json.encode(confirmed), headers)
            reply = link.getresponse()
            answer = reply.read()
    except (OSError, HTTPException) as error:
        raise Refusal(
            "unreachable",
            "It may not be finished, since the server stopped answering. Ask for the same again.",
        ) from error
    if reply.status == 200:
        return msgspec.json.decode(answer, type=Done)
    refusal = msgspec.json.decode(answer)
    raise Refusal(refusal["error"], _AS_IT_CAME, message=refusal["message"])


class Forget(Route):
    """Carries out the erasures that `forget` passes on, one at a time."""

    def prepare(self) -> None:
        super().prepare()
        if not same(self.bearer, owners_key(self.site.secret)):
            raise Refusal("unauthorized", "Use “hiddenroles forget” on the host's computer.")

    async def post(self) -> None:
        confirmed = self.read(ConfirmedErasure)
        async with self.site.erasing:
            self.answer(await _forget(self.site, confirmed.request, confirmed.shown))


async def _forget(site: Site, request: ErasureRequest, shown: str) -> Done:
    held, run = site.rooms.storage.held, site.pool.run

    async def finish(erasure: Erasure) -> Done:
        erase.forget_in_database(held.database, site.rooms.all(), erasure)
        site.forget_results()
        try:
            return await run(Lane.ERASURE, erase.forget_in_files, held.path, erasure)
        finally:
            site.forget_results()  # Those too that were worked out meanwhile.

    with held.being_rewritten() as last_backup:
        await asyncio.wrap_future(last_backup)
        if earlier := unfinished(held.path):
            done = await finish(earlier)
            if earlier.answers(request):
                return done
        with erase.edits_refused(held.path):
            return await finish(await run(Lane.ERASURE, erase.as_shown, held.path, request, shown))
