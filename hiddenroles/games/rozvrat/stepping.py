"""Rozvrat's part in a match that is stepped through: its dice, its matrix and its branches."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from hiddenroles.engine.parsing import is_whole, not_a_dict, shown
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES, choice_in_words
from hiddenroles.games.rozvrat.rules import RozvratState, Settings, rules
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.kit import EVERYONE, REFEREE, Fact, Facts, Refusal, Stepping, Translator
from hiddenroles.kit.stepping import read_seat

MOST_HELD = 999


class RozvratStepping(Stepping[RozvratState, Settings]):
    dice = (6, 20)
    time_up_needs_hourglass = False

    def settings(self, given: Settings) -> Settings:
        """The same rules on phones. What had no effect at a table stays off."""
        if not given.at_table:
            return given
        return replace(given, mode="phones", ghosts=False, round_seconds=None)

    def set_held(self, state: RozvratState, given: object) -> Facts:
        matrix = state.held_now()
        for holder, row in _items("held", given):
            seat = read_seat(holder, state.names)
            for subject, count in _items(f"held[{holder!r}]", row):
                other, cell = read_seat(subject, state.names), f"held[{holder!r}][{subject!r}]"
                matrix[seat][other] = _read_secrets(cell, count, is_own=seat == other)
        yield REFEREE, m.MatrixSet(None, tuple(map(tuple, matrix)))

    def held(self, state: RozvratState, holder: int, subject: int) -> int:
        return state.held_now()[holder][subject]

    def history(self, state: RozvratState, facts: Iterable[Fact], after_round: object) -> Facts:
        if not is_whole(after_round, 0, len(state.rounds)):
            raise Refusal(
                "bad_round",
                "There is no round {given} to branch after. Choose one from 0 to {last}.",
                given=shown(after_round),
                last=len(state.rounds),
            )
        return _retold(state, _new_ghosts(facts), int(after_round))

    def remarks(self, state: RozvratState, seat: int, _: Translator) -> Iterator[str]:
        if seat in state.eliminated:
            yield _("out in round {round}", round=state.eliminated[seat])
        elif not state.outcome:
            if seat in state.choices:
                yield choice_in_words(state.choices[seat], state.names, _)
            if failures := state.ledger.failures[seat]:
                yield _("Disadvantage {number}", number=failures)
            for (blocked, action), until in state.ledger.blocks.items():
                if blocked == seat and until >= state.round:
                    name = ACTION_NAMES[action]
                    yield _("No {action} through round {round}", action=name, round=until)


def _items(name: str, given: object) -> Iterable[tuple[object, object]]:
    if given is not None and not isinstance(given, Mapping):
        raise not_a_dict(name, given)
    return (given or {}).items()


def _read_secrets(cell: str, count: object, is_own: bool) -> int:
    if not is_whole(count, 0, MOST_HELD):
        raise Refusal(
            "bad_request",
            "{name} is a whole number from 0 to {most}, not {given}.",
            name=cell,
            most=MOST_HELD,
            given=shown(count),
        )
    if is_own and count:
        raise Refusal("bad_request", "{name}: nobody holds their own secrets.", name=cell)
    return int(count)


def _retold(state: RozvratState, new_ghosts: Mapping[int, int], last: int) -> Facts:
    """The rounds that stand, up to `last`, as phones would have heard them. No rule runs again.

    Cutting the record short would not do: a table's has undone rounds, and no seat's own choices.
    """
    alive = set(range(len(state.names)))
    ghosts: tuple[int, ...] = ()
    for resolved in state.rounds[:last]:
        number, steps = resolved.round, resolved.steps
        yield EVERYONE, m.RoundBegan(number, resolved.leak)
        playing = {step.seat for step in steps}
        for seat in sorted(alive - playing):
            yield EVERYONE, m.Left(seat, number)
        for seat in (seat for seat, since in new_ghosts.items() if since == number):
            ghosts += (seat,)
            yield from rules.show_ghost(seat, state.rounds[: number - 1])
        yield from (((note.seat,), note) for note in state.notes if note.round == number)
        for step in steps:
            is_default = (number, step.seat) in state.defaults
            yield (step.seat,), m.Chose(step.seat, step.choice, is_default)
        yield ghosts or REFEREE, resolved
        yield from rules.own_results(number, steps)
        if number in state.news:
            yield EVERYONE, m.Reported(number, state.news[number])
        out = rules.victims(steps)
        yield from ((EVERYONE, m.Eliminated(seat, number)) for seat in out)
        alive = playing.difference(out)
    if last < len(state.rounds):
        yield EVERYONE, m.RoundBegan(last + 1, state.rounds[last].leak)
    elif state.outcome and state.round == last:
        yield EVERYONE, state.outcome
    else:  # The host or a leaver ended the match during the next round.
        yield EVERYONE, m.RoundBegan(last + 1, state.leaking)


def _new_ghosts(facts: Iterable[Fact]) -> dict[int, int]:
    """The round during which each ghost became one."""
    number, since = 0, {}
    for _audience, event in facts:
        if isinstance(event, m.RoundBegan):
            number = event.round
        elif isinstance(event, m.BecameGhost):
            since[event.seat] = number
    return since


STEPPING = RozvratStepping()
