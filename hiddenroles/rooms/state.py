"""A room as a value, and a change to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.club.roster import Roster
from hiddenroles.engine.match import AnyMatch
from hiddenroles.engine.messages import EVERYONE, HOST, Abandoned, CarryOn, Fact
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.engine.rules import Moment, PublicDeck
from hiddenroles.games import GAMES
from hiddenroles.i18n import N_, translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Header, Participant
from hiddenroles.kit.stepping import has_review
from hiddenroles.rooms.access import Request, Secrets
from hiddenroles.rooms.clock import Hourglass, Now
from hiddenroles.rooms.deck import draw
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.showing import LESSON_SCENE_SECONDS, NOTHING, OFFER, Showing
from hiddenroles.store.club import Person, Place
from hiddenroles.store.edits import Edit

COUNTDOWN_SECONDS = 3
DEMO_COUNTDOWN_SECONDS = 12  # Bots alone leave time to read the result, or to scan the code.


class Change(Struct, frozen=True):
    """What a command does to a room. A part that is None stays as it is."""

    facts: Sequence[Fact] = ()
    """What happens in the match."""
    actor: int | None = None
    """Who gave the command that the facts follow from."""
    lobby: Lobby | None = None
    """The new lobby. With no `match_id`, it puts the match away once the facts are recorded."""
    secrets: Secrets | None = None
    hourglass: Hourglass | None = None
    words: Sequence[str] | None = None
    requests: tuple[Request, ...] | None = None
    deal: Header | None = None
    """A new match, which the facts begin."""
    closes: bool = False
    showing: Showing | None = None
    people: Sequence[Person | Place] = ()
    """The rows of people and their seats that are new or changed."""
    edit: Edit | None = None
    """The record by which the host can undo a member's renaming."""


class RoomState(Struct, frozen=True):
    """Everything that a room's commands read. It is immutable, except that its match grows."""

    lobby: Lobby
    secrets: Secrets = Secrets()
    words: Sequence[str] = ()
    """The host's own list of words."""
    match: AnyMatch | None = None
    cast: tuple[Participant, ...] = ()
    commands: Mapping[int | None, int] = {}
    """How many commands each actor has given in the match."""
    hourglass: Hourglass | None = None
    starts_at: float | None = None
    """When the countdown to a deal ends."""
    requests: tuple[Request, ...] = ()
    closed: bool = False
    carries_on_at: float | None = None
    """When this step goes on without those who sit out, if only they are awaited."""
    showing: Showing = NOTHING
    called_in: str = ""
    """The latest step that called everyone to their phones. A restart forgets it."""
    last_tabs: Mapping[str, str] = {}
    """The debrief's tabs of the match that was last put away. A restart forgets them."""
    roster: Roster = Roster()
    """The people behind the seats, and the group's members, as last read from the database."""

    @property
    def game(self) -> AnyGame:
        return GAMES[self.lobby.game]

    @property
    def running(self) -> AnyMatch | None:
        return self.match if self.match and not self.match.public.outcome else None

    def running_match(self) -> AnyMatch:
        """The running match, for a command that is refused without one."""
        if not self.running:
            raise not_allowed()
        return self.running

    def abandonment(self) -> list[Fact]:
        """The facts that end the running match with no winner, if one is running."""
        match = self.running
        return [(EVERYONE, Abandoned()), *match.rules.abort(match.referee)] if match else []

    def pending_requests(self, now: Now) -> tuple[Request, ...]:
        return tuple(request for request in self.requests if request.expires > now.monotonic)

    @property
    def ended(self) -> AnyMatch | None:
        """The recorded match whose result is on show."""
        return None if self.running or self.lobby.is_practice else self.match

    @property
    def has_debrief(self) -> bool:
        return self.lobby.matches > 0 and not self.running

    @property
    def debrief_tabs(self) -> Mapping[str, str]:
        """The last match's own tabs: each id, and a label to translate."""
        if not self.ended:
            return self.last_tabs or {"result": N_("Result")}
        game, state = self.game, self.ended.referee
        review = {"review": N_("Review")} if has_review(game, state) else {}
        return {**game.screens.debrief_tabs(state), **review}

    @property
    def step(self) -> str:
        number = self.lobby.match_id if self.lobby.is_practice else self.lobby.matches
        return f"{number}.{self.match.public.step if self.match else 0}"

    def stamp(self, actor: int) -> str:
        """A mark that changes with the step and this actor's own commands, and nothing else."""
        return f"{self.step}.{self.commands.get(actor, 0)}"

    def dealt_seat(self, player_id: str) -> int | None:
        """The seat that a player was dealt, even if they have left it since."""
        for seat, participant in enumerate(self.cast):
            if participant.player_id == player_id:
                return seat
        return None

    def seat_of(self, player_id: str) -> int | None:
        """A player's seat, or None once they have left it: anyone can return under their name."""
        seat = self.dealt_seat(player_id)
        return None if self.match and seat in self.match.public.gone else seat

    def seat_in_play(self, player_id: str) -> int | None:
        return self.seat_of(player_id) if self.running else None

    def may_resume(self, player_id: str) -> bool:
        """Whether this player's match has bots, and stands still because the server restarted."""
        is_restarted = self.hourglass is not None and self.hourglass.paused_by == "restart"
        plays = self.seat_in_play(player_id) is not None
        return is_restarted and plays and any(who.bot for who in self.cast)

    def cost_of_leaving(self, player_id: str) -> str | None:
        """What it would do to the running match if this player left, as a message to translate."""
        match, seat = self.match, self.seat_in_play(player_id)
        if not match or seat is None:
            return None
        return self.game.screens.cost_of_leaving(match.public, seat)

    def run_rule(
        self, rule: Callable[[Moment], Iterable[Fact]], now: Now
    ) -> tuple[list[Fact], Secrets | None]:
        """Run a rule. Return its facts, and new secrets if it has drawn a word."""
        lobby, used = self.lobby, self.secrets.used_words
        deck = lobby.deck_in_force

        def draw_word() -> str:
            nonlocal used
            words = self.words if deck.own_words else deck.builtin_words()
            word, used = draw(words, used, now.played_words(), now.rng)
            return word

        seconds = round(self.hourglass.elapsed(now.monotonic), 1) if self.hourglass else 0.0
        public = PublicDeck(deck.language) if lobby.settings.types_words else deck.public
        facts = list(rule(Moment(now.rng, draw_word, seconds, deck=public)))
        drew = used is not self.secrets.used_words
        return facts, replace(self.secrets, used_words=used) if drew else None

    def after(self, change: Change, now: Now) -> "RoomState":
        """The room once a change is stored. It adds the change's facts to the match."""
        lobby, step = change.lobby or self.lobby, self.step
        match, cast, commands = self.match, self.cast, self.commands
        if change.deal:
            match, cast, commands = change.deal.new_match(), change.deal.players, {}
        if match and change.facts:
            match.adopt(change.facts)
            commands = {**commands, change.actor: commands.get(change.actor, 0) + 1}
        if not lobby.match_id:
            match, cast, commands = None, (), {}
        showing = change.showing or (NOTHING if change.deal else self.showing)
        if match and change.facts and match.public.outcome:
            showing = self._presenting_the_end(match, now)
        elif self.match and not match and showing.needs_the_match:
            showing = NOTHING
        joined = self.starts_at is not None and (
            len(lobby.players) > len(self.lobby.players)
            or len(lobby.seated) > len(self.lobby.seated)
        )
        room = RoomState(
            lobby,
            change.secrets or self.secrets,
            self.words if change.words is None else change.words,
            match,
            cast,
            commands,
            change.hourglass or self.hourglass,
            None if joined else self.starts_at,
            self.requests if change.requests is None else change.requests,
            change.closes,
            self.carries_on_at if step == self.step else None,
            showing,
            self.called_in,
            self.debrief_tabs if self.ended and match is not self.match else self.last_tabs,
            self.roster,
        )
        if change.deal or (room.step != step and room._calls_everyone):
            return replace(room, called_in=room.step).timed(now)
        return room.timed(now)

    @property
    def _calls_everyone(self) -> bool:
        """Whether all now look at a secret, or make a choice of their own."""
        match, screens = self.running, self.game.screens
        if not match:
            return False
        return screens.is_time_to_look(match.public) or screens.waits_for_everyone(match.public)

    def _presenting_the_end(self, match: AnyMatch, now: Now) -> Showing:
        if self.lobby.is_practice:
            count = len(self.game.narrator.lesson(match.referee, translator(self.lobby.language)))
            lesson = Showing("lesson", count, LESSON_SCENE_SECONDS, since=now.monotonic)
            return lesson if count else NOTHING
        seconds = self.game.screens.finale_seconds(match.referee)
        return Showing("finale", 1, seconds, since=now.monotonic) if seconds else NOTHING

    def timed(self, now: Now) -> "RoomState":
        """The room with the deadlines that its step needs, or the countdown that its lobby does."""
        match, hourglass = self.running, self.hourglass
        seconds = match.rules.hourglass(match.public) if match else None
        if seconds is None:
            hourglass = None
        elif not hourglass or hourglass.step != self.step:
            paused_by = hourglass.paused_by if hourglass else None
            hourglass = Hourglass(self.step, seconds, 0.0, now.monotonic, paused_by)
        starts_at = _deadline(self.starts_at, None if match else self._countdown(), now)
        goes_on_at = _deadline(self.carries_on_at, _patience(match) if match else None, now)
        return replace(self, hourglass=hourglass, starts_at=starts_at, carries_on_at=goes_on_at)

    def _countdown(self) -> float | None:
        """The seconds until the deal, or None if the lobby or a presentation holds it up."""
        if not self.lobby.can_start or self.showing.teaches or self.showing == OFFER:
            return None
        if self.lobby.only_bots:  # Only they wait for a finale.
            return None if self.showing.kind == "finale" else DEMO_COUNTDOWN_SECONDS
        return COUNTDOWN_SECONDS


def _deadline(standing: float | None, seconds: float | None, now: Now) -> float | None:
    """The deadline of a wait that lasts `seconds`. One that is already standing does not move."""
    if seconds is None:
        return None
    return now.monotonic + seconds if standing is None else standing


def _patience(match: AnyMatch) -> float | None:
    """The seconds until play carries on, if all the awaited sit out and someone still plays."""
    view = match.public
    if not view.away:
        return None
    awaited = match.rules.waiting_for(view)
    playing = {seat for seat in view.seats if view.round_eliminated(seat) is None}
    if not awaited or not view.away >= set(awaited) or view.away >= playing:
        return None
    return match.rules.patience(view) if CarryOn() in match.options(HOST) else None
