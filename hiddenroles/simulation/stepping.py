"""A match with no server, which its caller plays move by move in the JSON API's terms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from random import Random

from msgspec.json import decode, encode

from hiddenroles.api_view import ListedPlayer, match_fields, room_fields
from hiddenroles.engine.match import AnyMatch, Match
from hiddenroles.engine.messages import Ending, Fact
from hiddenroles.engine.parsing import JsonObject, is_whole, read_seed, shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Author, Moment
from hiddenroles.engine.settings import given_settings, read_settings
from hiddenroles.games import game_named
from hiddenroles.i18n import translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.narration import outcome_in_words
from hiddenroles.kit.record import Record
from hiddenroles.kit.stepping import position_after, read_seat
from hiddenroles.simulation.arguments import read_names, read_player_count
from hiddenroles.words.builtin import draw_word

LATEST_LINES = 16


class ChosenDice(Random):
    """Rolls the chosen `faces` first, and then by chance. A copy keeps them."""

    def __init__(self, seed: int | None = None, faces: tuple[int, ...] = ()) -> None:
        super().__init__(seed)
        self.faces = faces

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if not self.faces or stop is not None:
            return super().randrange(start, stop, step)
        face = self.faces[0]
        if face > start:
            raise Refusal(
                "bad_dice",
                "A d{sides} cannot show {face}. Choose the dice again with next_dice.",
                sides=start,
                face=face,
            )
        self.faces = self.faces[1:]
        return face - 1

    def __reduce__(self) -> tuple[object, ...]:
        return ChosenDice, (0, self.faces), self.getstate()


class SteppedMatch:
    """A match with no server and no clock. Nothing of it is recorded.

    Players go by nickname. Whatever is refused raises a `Refusal`, and changes nothing.
    """

    def __init__(
        self, game: AnyGame, match: AnyMatch, rng: ChosenDice, bots: Sequence[str | None]
    ) -> None:
        self._game, self._match, self._rng, self._bots = game, match, rng, bots

    @property
    def ending(self) -> Ending | None:
        """How the match has ended, as in `matches.ending`. None until then."""
        outcome = self._match.public.outcome
        return outcome.ending if outcome else None

    @property
    def winners(self) -> list[str]:
        outcome = self._match.public.outcome
        return [self._names[seat] for seat in outcome.winners] if outcome else []

    def options(self, player: str) -> list[JsonObject]:
        """The moves open to a player now, each ready for `play`."""
        moves = self._match.options(read_seat(player, self._names))
        return [self._game.rules.write_move(move, self._names) for move in moves]

    def view(self, player: str) -> JsonObject:
        """All that a player knows: the `view` of the API's seat document."""
        seat, game, winners = read_seat(player, self._names), self._game, self.winners
        view = self._match.seats[seat]
        players = (
            ListedPlayer(name, bot, wins=int(name in winners))
            for name, bot in zip(self._names, self._bots, strict=True)
        )
        awaited = () if self.ending else game.rules.waiting_for(self._match.public)
        fields = room_fields(game, view.settings, self._names[seat], players)
        fields |= match_fields(game, view, awaited, self._hourglass)
        return decode(encode(fields), type=JsonObject)

    def play(self, player: str, move: Mapping[str, object]) -> None:
        """Make a player's move. Fields with a default may be left out."""
        seat = read_seat(player, self._names)
        try:
            self._happen(partial(self._decide, seat, move))
        except Refusal as why:
            raise Refusal(
                why.code,
                "“{name}” cannot play {move}. {why}",
                name=self._names[seat],
                move=shown(move),
                why=why,
            ) from None

    def next_dice(self, *faces: int) -> None:
        """Choose the next rolls, in the order of resolution. Chance takes over after them.

        They replace any chosen dice that are still unused, so with no faces all is left to chance.
        """
        sides = self._game.stepping.dice
        if faces and not sides:
            raise Refusal("wrong_game", "This game rolls no dice.")
        for face in faces:
            if not is_whole(face, 1, max(sides)):
                raise Refusal(
                    "bad_dice",
                    "A die shows a whole number from 1 to {most}, not {given}.",
                    most=max(sides),
                    given=shown(face),
                )
        self._rng.faces = tuple(map(int, faces))

    def time_up(self) -> None:
        """Let the time of the present step run out."""
        self._check_running()
        if self._game.stepping.time_up_needs_hourglass and not self._hourglass:
            raise Refusal("not_allowed", "No hourglass is running, so the time cannot run out.")
        self._happen(partial(self._game.rules.time_up, self._match.referee), self._hourglass or 0)

    def held(self, holder: str, subject: str) -> int:
        """The present value of a number that `new_match` can set. Only the referee knows it."""
        seats = read_seat(holder, self._names), read_seat(subject, self._names)
        return self._game.stepping.held(self._match.referee, *seats)

    def copy(self) -> "SteppedMatch":
        """An independent match in the same position, with the same dice to come."""
        return SteppedMatch(self._game, self._match.copy(), copy(self._rng), self._bots)

    __copy__ = copy

    @property
    def _names(self) -> list[str]:
        names: list[str] = self._match.public.names
        return names

    @property
    def _hourglass(self) -> int | None:
        return None if self.ending else self._game.rules.hourglass(self._match.public)

    def _check_running(self) -> None:
        if self.ending:
            raise Refusal("not_allowed", "The match has ended.")

    def _decide(self, seat: int, move: object, moment: Moment) -> Iterable[Fact]:
        self._check_running()
        if not isinstance(move, Mapping) or not isinstance(move.get("type"), str):
            raise Refusal("bad_request", "A command is a JSON object with a “type”.")
        rules, name = self._game.rules, self._names[seat]
        if aside := rules.asides.get(move["type"]):
            return aside(self._match.seats[seat], Author(name, name, seat), dict(move))
        return self._match.decide(seat, rules.read_move(dict(move), self._names), moment)

    def _happen(self, rule: Callable[[Moment], Iterable[Fact]], seconds: float = 0.0) -> None:
        rng = copy(self._rng)  # A refused move must not use up any dice.
        self._match.adopt(list(rule(Moment(rng, partial(draw_word, rng), float(seconds)))))
        self._rng = rng

    def __repr__(self) -> str:
        return f"<{Position(self._game, self._match, self._bots).headline}>"

    def _repr_html_(self) -> str:
        return Position(self._game, self._match, self._bots).as_html()


def branch(record: Record, after_round: object, seed: object) -> SteppedMatch:
    """Return a recorded match's position after a round, with new dice."""
    rng, header = ChosenDice(read_seed(seed)), record.header
    bots = [player.bot for player in header.players]
    return SteppedMatch(header.game, position_after(record, after_round), rng, bots)


def new_match(
    game: str,
    players: Sequence[str],
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    held: Mapping[str, Mapping[str, int]] | None = None,
) -> SteppedMatch:
    """Deal a match among these nicknames. The same `seed` gives the same deal and the same dice.

    In a game that takes it, `held[holder][subject]` sets a hidden number at the start. No player
    is told of it.
    """
    played, names = game_named(str(game)), read_names(players)
    given = read_settings(played.rules.settings, given_settings(settings))
    chosen = played.stepping.settings(given)
    read_player_count(played, chosen, len(names))
    match = Match(played.rules, names, chosen)
    if held is not None and (not isinstance(held, Mapping) or held):
        match.adopt(list(played.stepping.set_held(match.referee, held)))
    stepped = SteppedMatch(played, match, ChosenDice(read_seed(seed)), [None] * len(names))
    stepped._happen(partial(played.rules.begin, match.referee))
    return stepped


class Position:
    """A match as its referee sees it, drawn for a notebook or a terminal."""

    def __init__(self, game: AnyGame, match: AnyMatch, bots: Sequence[str | None] = ()) -> None:
        _, state = translator("en"), match.referee
        if state.outcome:
            step = outcome_in_words(state.outcome, state.names, _)
        else:
            step = game.narrator.heading(state, _)
        self.headline, self.heatmap = f"{game.title} · {step}", game.screens.heatmap(state, (), _)
        self.players: list[tuple[str, str]] = []
        for seat, name in enumerate(state.names):
            about = [_("bot")] if bots and bots[seat] else []
            if role := state.role_of(seat):
                about.append(_(game.roles.get(role, role)))
            if not state.outcome and seat in match.to_move():
                about.append(_("to move"))
            about += game.stepping.remarks(state, seat, _)
            self.players.append((name, " · ".join(about)))
        # The last lines of the replay: those of this step and the one before, at most.
        lines = [e for e in game.narrator.transcript(match.facts, state.names, _) if not e.echo]
        headings = [number for number, line in enumerate(lines) if line.heading]
        self.latest = lines[headings[-2] if len(headings) > 2 else 0 :][-LATEST_LINES:]

    def as_html(self) -> str:
        from hiddenroles.kit.templates import template_environment  # Jinja is slow to import.

        page = template_environment(__package__, "templates", None).get_template("position.html")
        return page.render(position=self, _=translator("en"))

    def as_text(self) -> str:
        lines = [self.headline, *(f"  {name}: {about}" for name, about in self.players if about)]
        if self.heatmap:
            layout, numbers = self.heatmap.layout, self.heatmap.numbers
            rows = [["", *layout.names]]
            for y, name in enumerate(layout.names):
                rows.append([name, *("·" if x == y else str(c[y]) for x, c in enumerate(numbers))])
            width = max(len(cell) for row in rows for cell in row)
            lines += ["", f"{layout.down} ↓  {layout.across} →"]
            lines += ["  ".join(cell.rjust(width) for cell in row) for row in rows]
        return "\n".join([*lines, "", *(line.text for line in self.latest)])
