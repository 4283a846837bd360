"""One visitor's state, and the way to the worker that all visitors share."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from time import time
from typing import TypeVar

import panel as pn
import param

from hiddenroles.i18n import translator
from hiddenroles.web.base import as_refusal, refusal_body
from hiddenroles.web.dashboard.analysis.jobs import File
from hiddenroles.web.dashboard.analysis.questions import Query, Visit
from hiddenroles.web.workers import Worker

T = TypeVar("T")
PIECE_CHARACTERS = 200_000  # A multiple of four, so that each piece is whole Base64.
PIECE_SECONDS = 0.01
SETTLE_SECONDS = 0.1

# Not the rooms' worker: an export must not keep a debrief waiting.
_worker = Worker()


class Store(param.Parameterized):
    """No browser can write here: views check what their widgets say, and then set it."""

    tab = param.String(default="matches")
    query = param.ClassSelector(class_=Query, default=Query())
    found = param.Integer(default=None, allow_None=True, doc="Matches that meet the query.")
    busy = param.Integer(default=0, doc="Tasks under way.")

    def __init__(self, folder: Path, language: str, tell: Callable[..., None]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.visit, self._ = Visit(folder, time(), language), translator(language)
        self._tell = tell

    def start(self, task: Callable[[], Awaitable[None]]) -> None:
        """Run it beside the page, which shows that it is busy, and why the task failed."""

        async def guarded() -> None:
            self.busy += 1
            try:
                await task()
            except Exception as error:
                self._tell(**refusal_body(as_refusal(error), self.visit.language))
            finally:
                self.busy -= 1

        pn.state.execute(guarded)

    async def settle(self) -> None:
        """Panel delivers a widget's change 50 ms late, so a click can overtake it."""
        await asyncio.sleep(SETTLE_SECONDS)

    async def ask(self, job: Callable[..., T], *args: object) -> T:
        """Answers come in the order of the questions, so the latest one is shown last."""
        return await _worker.run(job, *args)

    async def hand_over(self, file: File) -> None:
        """In pieces, so that the server's other pages get their turns in between."""
        name, content = file
        key = f"{name} {time()}"
        for at in range(0, len(content), PIECE_CHARACTERS):
            self._tell(file=key, piece=content[at : at + PIECE_CHARACTERS])
            await asyncio.sleep(PIECE_SECONDS)
        self._tell(file=key, name=name)
