"""Many matches, shared out among processes. Only the caller's process writes."""

from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from random import SystemRandom
from typing import Any

from hiddenroles.engine.refusal import Refusal
from hiddenroles.simulation.plan import Bots, Plan, make_plan
from hiddenroles.simulation.play import Result, Table
from hiddenroles.simulation.results import Simulation
from hiddenroles.store.records import Entry
from hiddenroles.store.writer import Store

BATCH = 50
BUSY_SECONDS = 60

Batch = list[tuple[Result, list[Entry]]]


def simulate(
    game: str,
    *,
    players: int,
    matches: int,
    bots: Bots = "random",
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    jobs: int = 1,
    data_dir: str | Path | None = None,
    progress: bool = False,
) -> Simulation:
    """Let bots play, and record their matches if `data_dir` is given.

    `bots` holds names or subclasses of `Bot`, and is cycled over the seats. The same `seed` gives
    the same matches whatever `jobs` is; without one, a fresh seed is drawn and reported.
    """
    from tqdm import tqdm

    if seed is None:
        seed = SystemRandom().randrange(10**9)
    plan = make_plan(game, players, bots, settings or {}, seed)
    if not isinstance(matches, int) or matches < 1:
        raise Refusal("bad_request", "The number of matches must be a whole number from 1 up.")
    if not isinstance(jobs, int) or (jobs < 1 and jobs != -1):
        raise Refusal("bad_request", "The number of jobs must be 1 or more, or -1 for every core.")

    results: list[Result] = []
    with ExitStack() as stack:
        store = None
        if data_dir is not None:
            store = stack.enter_context(closing(Store(Path(data_dir).expanduser(), BUSY_SECONDS)))
        bar = stack.enter_context(
            tqdm(total=matches, unit="match", leave=False, disable=not progress)
        )
        for batch in stack.enter_context(closing(_batches(plan, matches, jobs, store is not None))):
            if store:
                _save(store, plan, len(results), batch)
            results += [result for result, _entries in batch]
            bar.update(len(batch))
    return Simulation(plan, results)


def _batches(plan: Plan, matches: int, jobs: int, record: bool) -> Generator[Batch, None, None]:
    from joblib import Parallel, delayed, effective_n_jobs

    starts = range(0, matches, BATCH)
    # Workers do not wait for the disk, so only a few batches of events are asked for at a time.
    at_once = 2 * effective_n_jobs(jobs) if record else len(starts)
    with Parallel(jobs, return_as="generator") as parallel:
        for first in range(0, len(starts), at_once):
            yield from parallel(
                delayed(_play)(plan, range(start, min(start + BATCH, matches)), record)
                for start in starts[first : first + at_once]
            )


def _play(plan: Plan, indexes: range, record: bool) -> Batch:
    tables = (Table(plan, index, record) for index in indexes)
    return [(table.play(), table.entries) for table in tables]


def _save(store: Store, plan: Plan, first_index: int, batch: Batch) -> None:
    with store.transaction():
        for index, (_result, entries) in enumerate(batch, first_index):
            header = plan.header(index)
            if store.add_match(header):
                store.add_entries(header.match_id, 0, entries)
