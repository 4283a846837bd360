"""One match played twice in process, the second time with a secret changed.

Every public move follows from the seed. A `World` notes all that each viewer is given, and beside
it what the rules let that viewer know, worked out here from the referee's state.
"""

import re
from collections import defaultdict
from concurrent.futures import Future
from contextlib import closing
from functools import lru_cache, partial
from math import ceil
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

import msgspec
import pytest
from bokeh.document import Document
from bokeh.protocol import Protocol

from hiddenroles.engine.messages import HOST, Undo
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.rozvrat.rules import table
from hiddenroles.games.rozvrat.rules.options import choices
from hiddenroles.i18n import translator
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.web.dashboard.served import ServedRoom
from hiddenroles.web.dashboard.views import BoardView, HostDashboard
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.server.addresses import Addresses
from hiddenroles.web.server.api import Documents
from hiddenroles.web.server.site import Site
from tests.support.matches import NAMES, unentered

STEPS = 36
TYPED_STEPS = 16
"""Typed questions go on until this step, unless the sand runs out."""
ORIGIN = "http://party.test"
RANDOM_ID = re.compile(r"\b[0-9a-f]{16}\b")
MODEL_ID = re.compile(r"\bp\d+\b|\b[0-9a-f-]{32,36}\b|(?<![A-Za-z])[A-Za-z]++\d{5,}")
TRIES = [
    *({"type": kind} for kind in ("confirm", "change_word", "reveal", "save", "undo_round")),
    *({"type": kind, "player": name} for kind in ("vote", "guessed") for name in NAMES[:4]),
    *({"type": kind, "target": name} for kind in ("steal", "rozvrat") for name in NAMES[:4]),
    *({"type": "resolve"}, {"type": "roll", "player": 0}, {"type": "rename", "name": "Anna"}),
    *({"type": "strike", "number": 99}, {"type": "suspect", "player": "Anna", "number": 99}),
]


class Step(NamedTuple):
    truth: str
    public: object
    private: dict
    given: dict
    granted: set
    """The screens that may read as the referee just now."""
    kinds: dict
    """What kind of viewer each seat is just now."""
    upsets: set
    """Whether someone sits out just now, and whether an entry has just been undone."""
    offered: dict
    """What each asker is offered and refused. It is the same even for one who knows the word."""
    events: set
    """The types of the events so far."""


class Chance(Random):
    """A draw depends on the step alone, so that one more die in a twin shifts no other."""

    def __init__(self, seed, twist):
        super().__init__(seed)
        self._seed, self._twist, self.step = seed, twist, 0
        self.hunting = seed % 2 == 1
        self.words = ["a far longer word", "word"]
        """The secret words of both twins. A draw from the deck replaces the custom ones."""

    def stream(self, purpose):
        return Random(f"{self._seed} {self.step} {purpose}")

    def randrange(self, sides):
        lucky = sides == 20 and (self.hunting or self.stream("luck").random() < 0.4)
        return sides - 1 if lucky else self.stream(sides).randrange(sides)

    def choice(self, words):
        both = [self.stream(purpose).choice(words) for purpose in ("other word", "word")]
        if not isinstance(words[0], str):  # A request's number.
            return both[1]
        self.words = both
        return both[self._twist != "word"]

    def shuffle(self, cards):
        stream = self.stream("cards")
        stream.shuffle(cards)
        if self._twist == "cards":
            a = cards.index(stream.choice(sorted({"insider", "traitor"} & set(cards))))
            b = stream.choice([n for n, card in enumerate(cards) if card != cards[a]])
            cards[a], cards[b] = cards[b], cards[a]


class StillSite(Site):
    """With no ticker and no worker process, since the test drives time."""

    def __init__(self, rooms):
        self.rooms, self.addresses = rooms, Addresses(ORIGIN)
        results = SimpleNamespace(remembered=lambda key, start: Future())
        self.pool = SimpleNamespace(is_busy_with=lambda lane: True, results=results)


def play(folder, game, players, settings, seed, twist=None):
    """The steps of one match."""
    world = World(folder, Chance(seed, twist), twist)
    with closing(world.rooms):
        world.begin(game, players, settings)
        return list(world.steps())


class World:
    def __init__(self, folder, chance, twist):
        self.chance, self.twist, self.now = chance, twist, 1000.0
        self.rooms = RoomRegistry(folder, "en", lambda: Now(self.now, self.now, chance))
        self.given, self.phones, self.own_moves = defaultdict(list), {}, defaultdict(list)
        self.offered = {}

    def begin(self, game, players, settings, bots=()):
        self.host = host = self.rooms.open_room(game, settings)
        self.board = self.rooms.board(host.lobby.code)
        self.seats = [self._join(seat, NAMES[seat]) for seat in range(players)]
        for bot in bots:
            host.submit({"type": "add_bot", "bot": bot})
        self.spy = self.chance.stream("spy").randrange(players)
        if host.lobby.at_table:
            self.console = self.rooms.console(host.lobby.code, host.open_console())
            self.console.submit({"type": "start_at_table"})
        for seat in () if host.lobby.at_table else self.seats:
            seat.submit({"type": "ready", "stamp": seat.stamp})
        self._project("host", HostDashboard, host)
        self._project("board", BoardView, self.board)
        self.wait(3)
        self.referee = host._room.state.match.referee
        self._join("latecomer", "Zora")
        self._approve_the_hosts_phone()
        self._share_a_phone()

    def steps(self):
        while self.host.running and self.chance.step < STEPS:
            self._try_moves()
            self._try_texts()
            yield self._step()
            self.chance.step += 1
            self._note_and_predict()
            self._disturb() or (self._enter if self.host.lobby.at_table else self._move)()

    # What the viewers are given

    def _join(self, viewer, name):
        seat = self.phones[viewer] = self.rooms.seat(self.board.join(name))
        screen = PhoneScreen(seat, "en")
        screen.wants_host_menu = True
        send_document = self._if_changed(viewer, Documents(seat).current)

        def push():
            if seat.valid:
                send_document()
                self._push(viewer, seat, screen)

        seat.connect(push)
        return seat

    def _approve_the_hosts_phone(self):
        self.hosts_phone = (self.spy + 1) % len(self.seats)
        seat = self.seats[self.hosts_phone]
        seat.submit({"type": "ask_to_host"})
        self._hosts("answer_request", number=seat.request_number, approve=True)

    def _share_a_phone(self):
        """Each seat also gets its screen as it is on one phone that holds the whole table."""
        for viewer, seat in enumerate(self.seats):
            screen = PhoneScreen(seat, "en", self.seats[viewer + 1 :] + self.seats[:viewer])
            seat.subscribe(partial(self._push, viewer, seat, screen))
            self._push(viewer, seat, screen)

    def _push(self, viewer, seat, screen):
        if seat.valid and (frame := screen.frame()):
            self._give(viewer, frame)

    def _project(self, viewer, kind, handle):
        """The viewer is given its state, and every patch that Bokeh would send its browser."""
        document = Document()
        served = ServedRoom(StillSite(self.rooms), handle, ORIGIN, kind)
        document.add_root(served.screen.get_root(document))
        self._give(viewer, document.to_json())

        def send_patch(event):
            self._give(viewer, Protocol().create("PATCH-DOC", [event]).content)

        document.on_change(send_patch)
        send_state = self._if_changed(viewer, lambda: served._state.param.values() | {"name": ""})
        handle.subscribe(lambda: handle.running and (served.refresh(), send_state()))

    def _if_changed(self, viewer, draw):
        last = None

        def send():
            nonlocal last
            if (drawn := draw()) != last:
                last = drawn
                self._give(viewer, drawn)

        return send

    def _give(self, viewer, output):
        self.given[viewer].append(_without_ids(repr(output)))

    def _try_moves(self):
        """Everyone tries moves that are not listed, and one phone loads its page afresh."""
        handles = {"host": self.host, "board": self.board, **self.phones}
        for viewer, handle in handles.items():
            if not handle.valid:
                continue
            if handle is self.host:
                self._give(viewer, handle.menu(translator("en")).commands())
            listed = self._options(handle) if viewer != "board" else []
            self._give(viewer, (listed, handle.stamp, handle.time_left))
            for move in self.chance.stream(viewer).sample(TRIES, 4):
                for stamp in ["old"] if move in listed else ["old", handle.stamp]:
                    with pytest.raises(Refusal) as refusal:
                        handle.submit(move | {"stamp": stamp})
                    self._give(viewer, (refusal.value.code, str(refusal.value)))
        viewer, seat = self.chance.stream("reload").choice(list(self.phones.items()))
        if seat.valid:
            self._give(viewer, (PhoneScreen(seat, "cs").frame(), Documents(seat).current()))

    @property
    def _is_asking(self):
        return getattr(self.referee, "is_typed", False) and self.host.phase == "questions"

    @property
    def _texts(self):
        """Among them are the words of both twins, whole and in part."""
        forms = "{}", "Is it {}?", "Is it like a {}?", "{:.3}"
        return ["Is it alive?", *(form.format(w) for form in forms for w in self.chance.words)]

    def _try_texts(self):
        """Each asker types, and sends what must be refused."""
        self.offered = {}
        for number in self.referee.askers if self._is_asking else ():
            seat, stream = self.seats[number], self.chance.stream(("typing", number))
            text, screen = stream.choice(self._texts), PhoneScreen(seat, "en")
            screen.suggest_for(text, is_unclear=stream.random() < 0.3)
            regions, options = screen.frame()["regions"], self._options(seat)
            bad = text if self.referee.open_question_of(number) else text + "?" * 100
            with pytest.raises(Refusal) as refusal:
                seat.submit({"type": "guess", "text": bad, "stamp": seat.stamp})
            shown = regions["suggestions"], regions["main"], regions["status"]
            self.offered[number] = _without_ids(repr((options, shown, str(refusal.value))))

    def _options(self, handle):
        moves = handle._room.state.match.options(HOST) if handle is self.host else handle.options
        return [handle.game.rules.write_move(move, handle.public.names) for move in moves]

    # What happens

    def wait(self, seconds):
        """In short steps, since the rooms take a long one for the laptop's sleep."""
        for _ in range(steps := ceil(seconds / 3) or 1):
            self.now += seconds / steps
            self.rooms.tick()

    def _note_and_predict(self):
        """The spy notes and Zora predicts, and in the twin more, and otherwise. The fallen look."""
        if "note" not in self.host.game.rules.asides:
            return
        state, stream = self.referee, self.chance.stream(("aside", self.twist == "asides"))
        for _ in range(2 if self.twist == "asides" else self.chance.step % 4 == 0):
            rival = state.names[stream.choice([seat for seat in state.alive if seat != self.spy])]
            if self.spy in state.alive:
                note = {"player": rival, "count": "mine", "secrets": stream.randrange(20)}
                self._submit(self.seats[self.spy], {"type": "note", **note}, self.spy)
            if self.phones["latecomer"].valid and not state.settings.at_table:
                self.own_moves["latecomer"].append(rival)
                tip = {"type": "predict", "question": "wins", "player": rival}
                self._submit(self.phones["latecomer"], tip)
        for seat, out in state.eliminated.items():
            if out < state.round - 1 and self.seats[seat].valid and self._options(self.seats[seat]):
                self._submit(self.seats[seat], self._options(self.seats[seat])[-1], seat)

    def _disturb(self):
        host, stream = self.host, self.chance.stream("disturbance")
        self.now += 0.25
        events = [lambda: self._hosts("rename_player", player_id=who, name=f"N{self.chance.step}")]
        who = stream.choice(host.lobby.players).player_id
        if timer := host.time_left:
            events += [lambda: self.wait(timer.left + 0.1)] * 3
            events += [lambda: self._hosts("pause", paused=not timer.paused)]
            events += [lambda: self._hosts("add_time", seconds=30)]
        if host.game.has_console:
            events += [lambda: self._hosts("uncover", uncovered=True)]
            events += [lambda: self._hosts("remove_player", player_id=who)]
        sitter = self.chance.stream("sitter").choice(
            [player for player in host.lobby.players if player.away] or host.lobby.players
        )
        can_undo = host.game.rules.allows(host.public, HOST, Undo())
        if host.public.uncovered:
            self._hosts("uncover", uncovered=False)
        elif can_undo and self.chance.hunting and self.chance.stream("undo").random() < 0.3:
            self._hosts("undo")
        elif self.chance.step % 9 == 8 and not self.chance.hunting:
            self._hosts("sit_out", player=sitter.name, away=not sitter.away)
        elif self._is_asking:
            return False
        elif stream.random() < (0.3 if timer and not host.game.has_console else 0.1):
            stream.choice(events)()
        else:
            return False
        return True

    def _hosts(self, kind, **fields):
        self.host.submit({"type": kind, "stamp": self.host.stamp, **fields})

    def _move(self):
        stream = self.chance.stream("move")
        if getattr(self.referee, "is_typed", False) and self._type(stream):
            return
        seat = stream.choice(self.host.waiting_for)
        handle = (
            self.host if self._options(self.host) and stream.random() < 0.1 else self.seats[seat]
        )
        options = self._options(handle)
        if handle is not self.host and self.host.lobby.game == "rozvrat":
            options = self._hunt(seat, options, self.referee.names)
        move = _pick(stream, options)
        if "text" in move:
            move["text"] = self.chance.words[self.twist != "word"]
        elif self.twist == "ballot" and move["type"] in ("vote", "raise_hand"):
            if len(self.referee.sealed) == 1:
                move = next((other for other in options if other != move), move)
        elif self.twist == "choices" and handle is self.seats[self.spy]:
            move = _pick(stream, options)
        self._submit(handle, move, seat)
        # A change of mind, which the other world does not have at all.
        if self.twist == "choices" and self.host.running and self.spy in self.referee.committed:
            spy = self.seats[self.spy]
            self._submit(spy, _pick(stream, self._options(spy)), self.spy)

    def _type(self, stream):
        """Make one of the moves that only typed questions have, if it is the time for any."""
        state, seat = self.referee, stream.choice(self.referee.askers)
        oldest, moves = next(iter(state.open_questions), None), []
        if state.phase == "word":
            moves = [(self.host, {"type": "carry_on"})]
        elif state.phase == "discussion" and seat not in state.suspicions and stream.random() < 0.7:
            claims = [(state.names[q.asker], q.number) for q in state.answered if q.asker != seat]
            player, number = stream.choice([(None, None), *claims])
            moves = [(self.seats[seat], {"type": "suspect", "player": player, "number": number})]
        elif state.phase == "questions" and self.chance.step < TYPED_STEPS:
            asker, leader = self.seats[seat], stream.choice([self.seats[state.leader], self.host])
            asked = {"type": stream.choice(["ask", "guess"]), "text": stream.choice(self._texts)}
            is_open = state.open_question_of(seat)
            moves = [(asker, {"type": "withdraw"})] if is_open else [(asker, asked)] * 4
            if oldest:
                answer = stream.choice(["no", "dont_know", *["yes"] * (not oldest.guess)])
                moves += [(leader, {"type": "answer", "answer": answer})] * 3
                moves += [(leader, {"type": "strike", "number": stream.choice([*state.questions])})]
            moves += [(leader, {"type": "undo"})] * bool(state.answers)
        elif state.phase == "questions" and self.chance.hunting:
            if not state.open_question_of(seat):  # It is the word in one twin.
                self._submit(self.seats[seat], {"type": "guess", "text": self._texts[1]}, seat)
            self.wait(self.host.time_left.left + 0.1)
            return True
        if moves:
            handle, move = stream.choice(moves)
            self._submit(handle, move, getattr(handle, "seat", None))
        return bool(moves)

    def _hunt(self, seat, options, labels):
        """Random play seldom eliminates anyone, so in every other match one spy hunts another."""
        hunter, prey = ((self.spy + n) % len(self.seats) for n in (1, 2))
        if not self.chance.hunting or seat != hunter or prey not in self.referee.alive:
            return options
        kind = "rozvrat" if self.referee.round > 1 else "snoop"
        return [o for o in options if (o["type"], o.get("target")) == (kind, labels[prey])]

    def _submit(self, handle, move, seat=None):
        if handle in self.seats:
            self.own_moves[seat].append(move)
        handle.submit(move | {"stamp": handle.stamp})

    def _enter(self):
        """The game master's next entry, or else the rest of the round."""
        state, stream = self.referee, self.chance.stream("entry")
        if absent := unentered(state):
            options = msgspec.to_builtins(choices(absent[0], state.alive))
            options = self._hunt(absent[0], options, range(len(self.seats)))
            for _ in range(3 if self.twist == "entries" and absent[0] == self.spy else 1):
                choice = _pick(stream, options)
                self._submit(self.console, {"type": "enter", "player": absent[0], "choice": choice})
        elif state.rounds and stream.random() < 0.15:
            self._submit(self.console, {"type": "undo_round"})
        else:
            while owing := [cue.step.seat for cue in table.cues(state) if cue.missing]:
                if unentered(state):
                    return
                self._submit(self.console, {"type": "roll", "player": owing[0]})
            self._submit(self.console, msgspec.to_builtins(table.resolution(state)))

    # What the viewers may know

    def _step(self):
        state, seats = self.referee, range(len(self.seats))
        given, self.given = self.given, defaultdict(list)
        if self.host.lobby.game == "insider":
            truth = state.roles, state.discarded, state.word, state.sealed
            public, own, granted, out = _known_of_insider(state), _card, set(), set()
        else:
            truth = state.choices, state.entries, state.rounds, state.notes, state.predictions
            public, own = (dict(state.eliminated), _news(state)), _results
            out = set(state.eliminated) - state.left
            looking = {"host"} if state.uncovered else set()
            granted = {"host", "board"} if state.settings.open_table else looking
        private = {seat: repr((own(state, seat), self.own_moves[seat])) for seat in seats}
        private["latecomer"] = repr(self.own_moves["latecomer"])
        kinds = {seat: "eliminated" if seat in out else "seat" for seat in seats}
        kinds |= {self.hosts_phone: "the host's phone"}
        kinds |= dict.fromkeys(getattr(state, "ghosts", ()), "ghost")
        upsets = {name for name in ("away", "undone") if getattr(state, name, None)}
        events = {event.type for _audience, event in self.host._room.state.match.facts}
        known = repr(truth), public, private
        return Step(*known, given, granted, kinds, upsets, self.offered, events)


@lru_cache(maxsize=4096)
def _without_ids(text):
    return MODEL_ID.sub("ID", RANDOM_ID.sub("ID", text))


def _pick(stream, options):
    """Each kind of move is as likely as any other."""
    kind = stream.choice(sorted({option["type"] for option in options}))
    return stream.choice([option for option in options if option["type"] == kind])


def _known_of_insider(state):
    return (
        state.leader,
        state.is_guessed and (state.word, state.holder("traitor")),
        tuple(state.cards_shown.values()),
        tuple(state.ballots),
    )


def _card(state, seat):
    return state.roles[seat], state.roles[seat] != "civilian" and state.word


def _news(state):
    return state.settings.news and [
        sorted((s.choice.target, s.dice, s.seat if s.success else -1) for s in r.steps if s.needed)
        for r in state.rounds
    ]


def _results(state, seat):
    """A block shows only where a die or an answer was due."""
    if seat in state.ghosts:
        return state.rounds
    steps = (step for resolved in state.rounds for step in resolved.steps if step.seat == seat)
    return [
        (s.choice, s.dice, s.answer, s.blocked and (s.choice.risky or s.choice.type in _ANSWERED))
        for s in steps
    ]


_ANSWERED = ("see", "rozvrat")
