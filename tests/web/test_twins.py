"""Two matches that differ only in what a viewer may not know give that viewer the same bytes."""

from collections import Counter
from contextlib import closing
from random import Random

import pytest
from msgspec import inspect

from hiddenroles import Refusal
from hiddenroles.games import GAMES
from hiddenroles.games.insider.rules import RULES, state, typed, views
from hiddenroles.web.phone.screen import PhoneScreen
from tests.support import twins

pytestmark = pytest.mark.slow

PAIRS = 6
TYPED = {"questions": "typed", "question_seconds": 8}
TWISTS = {
    "word": ("insider", {"questions": "aloud"}),
    "cards": ("insider", {"questions": "aloud"}),
    "typed word": ("insider", TYPED),
    "typed cards": ("insider", TYPED),
    "ballot": ("insider", {"voting": "phones", "questions": "aloud"}),
    "choices": ("rozvrat", {"mode": "phones"}),
    "entries": ("rozvrat", {"mode": "table"}),
    "asides": (
        "rozvrat",
        {"mode": "phones", "ghosts": True, "first_strike": False, "round_cap": None},
    ),
}
# One for each game's board and one for the console. The others send the same kinds of patch.
UNDER_EACH_PANEL = {"word", "entries", "asides"}


def values_of(kind):
    match kind:
        case inspect.UnionType():
            return [value for part in kind.types for value in values_of(part)]
        case inspect.IntType():
            return [kind.ge + 4]
        case inspect.LiteralType():
            return list(kind.values)
        case inspect.BoolType():
            return [False, True]
    return [None]


def setups(twist):
    """Every value of every setting comes up, in seeded combinations."""
    (game, fixed), stream = TWISTS[twist], Random(twist)
    columns = {}
    for field in inspect.type_info(GAMES[game].rules.settings).fields:
        columns[field.name] = stream.sample((values_of(field.type) * PAIRS)[:PAIRS], PAIRS)
    for seed in range(PAIRS):
        settings = {name: column[seed] for name, column in columns.items()} | fixed
        fewest = GAMES[game].rules.player_counts(GAMES[game].rules.settings(**settings)).start
        yield game, max(fewest, [3, 4, 5, 6, 4, 5][seed]), settings, seed


def comparable(first, second):
    """The steps and viewers for which the rules have let no difference show yet."""
    told = set()
    for number, (one, other) in enumerate(zip(first, second, strict=False)):
        if one.public != other.public:
            return
        told |= {seat for seat in one.private if one.private[seat] != other.private[seat]}
        for viewer in {*one.given, *other.given} - told - one.granted:
            yield number, viewer, one, other


@pytest.mark.parametrize(
    "twist",
    [
        pytest.param(twist, marks=[pytest.mark.big_screen] if twist in UNDER_EACH_PANEL else [])
        for twist in TWISTS
    ],
)
def test_a_changed_secret_changes_nothing_for_those_who_may_not_know_it(twist, tmp_path):
    kept_from, noticed, upsets, events = Counter(), 0, set(), set()
    for game, players, settings, seed in setups(twist):
        setup = game, players, settings, seed
        first = twins.play(tmp_path / f"{seed}a", *setup)
        second = twins.play(tmp_path / f"{seed}b", *setup, twist.removeprefix("typed "))
        for number, viewer, one, other in comparable(first, second):
            where = f"viewer {viewer}, step {number}, seed {seed}, {players} players, {settings}"
            assert one.offered == other.offered, f"Leak to an asker, {where}"
            assert one.given[viewer] == other.given[viewer], f"Leak to {where}"
            if one.truth != other.truth:
                kept_from[one.kinds.get(viewer, viewer)] += 1
                upsets |= one.upsets
                events |= one.events
        noticed += [step.given for step in first] != [step.given for step in second]

    # The twins did differ for the referee, and whoever may know was told.
    viewers = {"seat", "board", "host", "the host's phone"}
    viewers |= {"ghost"} if twist == "asides" else {"latecomer"}
    viewers |= {"eliminated"} if game == "rozvrat" else set()
    assert {kind for kind, steps in kept_from.items() if steps >= 5} >= viewers
    assert upsets >= {"cards": {"away", "undone"}, "ballot": set()}.get(twist, {"away"})
    assert noticed >= PAIRS / 2
    if twist.startswith("typed"):
        assert events >= {"asked", "withdrawn", "struck", "answer_undone", "time_ran_out"}
        assert "suspected" in events or twist == "typed word"  # A guess shows the word.


def refuse_the_word(patch):
    def fussy(referee, seat, move, seconds):
        if referee.word in move.text and referee.open_question_of(seat):
            raise Refusal("bad_text", "That is the word.")
        return ask(referee, seat, move, seconds)

    ask = typed.ask
    patch.setattr(typed, "ask", fussy)


def tell_the_insider_on_the_list(patch):
    def write_view(view):
        return views.write_view(view) | {"sharp": [q.asker == insider[0] for q in view.answered]}

    def evolve(view, event):
        insider[:] = [event.seat] if getattr(event, "role", "") == "insider" else insider
        state.evolve(view, event)

    insider = [None]
    patch.setitem(vars(RULES), "write_view", write_view)
    patch.setitem(vars(RULES), "evolve", evolve)


def suggest_from_ones_own_view(patch):
    patch.setattr(PhoneScreen, "_suggestions", lambda self, text, _: str(self._seat.view.word))


@pytest.mark.parametrize(
    ("twist", "plant"),
    [
        ("typed word", refuse_the_word),
        ("typed word", suggest_from_ones_own_view),
        ("typed cards", tell_the_insider_on_the_list),
    ],
)
def test_a_planted_leak_in_typed_questions_is_found(twist, plant, tmp_path, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match="Leak to"):
        test_a_changed_secret_changes_nothing_for_those_who_may_not_know_it(twist, tmp_path)


@pytest.mark.big_screen
def test_the_news_gives_a_failed_attacker_away_in_no_byte(tmp_path):
    def given(attackers):
        world = twins.World(tmp_path / str(attackers), twins.Chance(0, None), None)
        world.chance.randrange = lambda sides: 6
        with closing(world.rooms):
            world.begin("rozvrat", 5, {"news": True})
            for number, seat in enumerate(world.seats):
                target = attackers.get(number)
                move = {"type": "rozvrat", "target": target} if target else {"type": "save"}
                seat.submit(move | {"stamp": seat.stamp})
            return world.given

    one, other = given({0: "Eva", 1: "Dan"}), given({0: "Dan", 2: "Eva"})
    assert {viewer for viewer in one if one[viewer] != other[viewer]} == {0, 1, 2}
    assert all("Eva survives a Rozvrat. Roll: 7." in str(one[v]) for v in (3, "latecomer"))
    assert "Breaking news" in str(one["board"])


def test_served_pages_do_not_show_what_another_player_chose(server):
    rooms = [server.open_room("rozvrat", ["Anna", "Bára", "Cyril"]) for _ in range(2)]
    for room in rooms:
        room.get_ready()
    pages = []
    for room, spying in zip(rooms, (["save"], ["sabotage", "see", "snoop"]), strict=True):
        anna, bara, cyril = room.start().players
        late = room.join("Zora")
        for last_to_choose in [cyril], [cyril], []:
            for kind in spying:
                bara.play(kind)
            anna.play("snoop", target="Cyril", risky=False)
            for player in last_to_choose:
                player.play("save")
        pages.append({player.name: served(server, room, player) for player in (anna, bara, late)})
    assert [name for name in pages[0] if pages[0][name] != pages[1][name]] == ["Bára"]


def served(server, room, player):
    paths = player.path, f"/p/{player.token}", f"/p/{player.token}/history"
    replies = [server.request("GET", path) for path in paths]
    assert [reply.status for reply in replies] == [200] * 3
    texts = (r.text.replace(player.token, "TOKEN").replace(room.code, "CODE") for r in replies)
    return [twins.RANDOM_ID.sub("ID", text) for text in texts]
