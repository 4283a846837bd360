"""`simulate`: many matches, shared out among processes. Only the caller's process writes."""

import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from threading import current_thread, main_thread
from typing import TypeVar

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import game_named
from hiddenroles.kit.record import Entry
from hiddenroles.progress import progress_bar
from hiddenroles.simulation.arguments import Bots, check_size
from hiddenroles.simulation.bot_match import BotMatchResult, Plan, make_plan
from hiddenroles.simulation.results import Simulation
from hiddenroles.store.folder import LOCK, user_path
from hiddenroles.store.writer import Database

BATCH = 50
RECORDED_BATCH = 10  # The events of one long match take a megabyte.
STEPS = 200
"""A call is split into at least this many batches, if it has enough matches."""
BUSY_SECONDS = 60

T = TypeVar("T")
Task = TypeVar("Task")
PlayedBatch = list[tuple[BotMatchResult, list[Entry]]]


def simulate(
    game: str,
    *,
    players: int,
    matches: int,
    bots: Bots = "random",
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    jobs: int = 1,
    data_dir: str | Path | None = None,
    progress: bool | None = None,
) -> Simulation:
    """Let bots play, and record their matches if `data_dir` is given.

    `bots` holds names or subclasses of `Bot`, and is cycled over the seats. The same `seed` gives
    the same matches whatever `jobs` is; without one, a fresh seed is drawn and reported.
    Long work shows a bar in a terminal or a notebook, unless `progress` says always or never.
    """
    from joblib import effective_n_jobs

    plan = make_plan(game_named(game), players, bots, settings or {}, seed)
    check_size(matches, jobs)
    results: list[BotMatchResult] = []
    record = data_dir is not None
    parts = batches(matches, matches, RECORDED_BATCH if record else BATCH)
    # Workers do not wait for the disk, so only a few batches of events are asked for at a time.
    at_once = 2 * effective_n_jobs(jobs) if record else None
    with ExitStack() as stack:
        if data_dir is not None:
            store = stack.enter_context(closing(Database(user_path(data_dir), BUSY_SECONDS)))
        bar = stack.enter_context(progress_bar("Simulating", matches, "matches", progress))

        def keep(indexes: range, batch: PlayedBatch) -> None:
            if record:
                _save(store, plan, indexes, batch)
            results.extend(result for result, _entries in batch)
            bar.advance(len(batch))

        in_parallel(partial(_play, plan, record), parts, jobs, keep, at_once)
    return Simulation(plan, results)


def batches(matches: int, in_all: int, most: int = BATCH) -> list[range]:
    """Split the indexes of some matches into parts, small enough to keep a progress bar moving."""
    size = max(1, min(most, in_all // STEPS))
    return [range(first, min(first + size, matches)) for first in range(0, matches, size)]


def in_parallel(
    work: Callable[[Task], T],
    tasks: Sequence[Task],
    jobs: int,
    keep: Callable[[Task, T], None],
    at_once: int | None = None,
) -> None:
    """Do the `work` of each task, and `keep` each task with its result, in the tasks' order."""
    from joblib import Parallel, delayed, effective_n_jobs

    at_once = at_once or len(tasks)
    jobs = min(jobs, max(2, effective_n_jobs(-1)))  # More than the cores would only take memory.
    try:
        with Parallel(jobs, batch_size=1, return_as="generator") as parallel:
            for first in range(0, len(tasks), at_once):
                with _ctrl_c_ignored() if first == 0 and jobs != 1 else nullcontext():
                    results = parallel(map(delayed(work), tasks[first : first + at_once]))
                try:
                    for number, result in enumerate(results, first):
                        keep(tasks[number], result)
                except BaseException as error:
                    results.throw(error)  # joblib stops its workers with no warning, and raises it.
    except BrokenExecutor as error:
        raise Refusal(
            "bad_bots",
            "A worker process died: a bot ended it or could not be loaded there, or the memory ran "
            "out. Try again with one job.",
        ) from error


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """Ignore Ctrl+C while workers start. They inherit that, and so print no traceback for it."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or current_thread() is not main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _play(plan: Plan, record: bool, indexes: range) -> PlayedBatch:
    matches = (plan.bot_match(index, record) for index in indexes)
    return [(match.play(), match.entries) for match in matches]


def _save(store: Database, plan: Plan, indexes: range, batch: PlayedBatch) -> None:
    beside_server = store.path.with_name(LOCK).exists()
    for index, (_result, entries) in zip(indexes, batch, strict=True):
        header, start = plan.header(index), time.monotonic()
        with store.transaction():
            if store.add_match(header):
                store.add_entries(header.match_id, 0, entries)
        if beside_server:  # Its players' moves wait only briefly for the database.
            time.sleep(3 * (time.monotonic() - start))
