"""People who sit out, leave and come back."""

import sqlite3
from contextlib import closing

import pytest

from hiddenroles import Refusal, load
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.folder import DATABASE
from hiddenroles.web.phone.screen import PhoneScreen
from tests.support.formats import rewrite_in_format
from tests.support.rooms import phone_text


def win_as_group(evening):
    leader = evening.to_questions()
    evening.play(leader, "guessed", player=evening.with_role("insider").player.name)
    for kind, fields in ("end_discussion", {}), ("hands", {"majority": True}), ("reveal", {}):
        evening.play(leader, kind, **fields)
    return leader


def test_an_absent_player_is_named_and_once_out_holds_up_no_start(evening):
    evening.open("insider", "ABCD")
    *present, absent = evening.seats
    for seat in present:
        evening.play(seat, "ready")
    assert "Not ready yet: D" in phone_text(present[0])
    evening.command("sit_out", player="d", away=True)
    evening.wait(3)
    assert evening.host.public.names == ["A", "B", "C"]
    assert "You are sitting out" in phone_text(absent)
    evening.command("end_match")
    evening.restart()
    assert [player.away for player in evening.host.lobby.players] == [False] * 3 + [True]
    evening.start()
    assert evening.host.public.names == ["A", "B", "C", "D"]


def test_coming_back_during_the_countdown_starts_it_anew(evening):
    evening.open("insider", "ABCD")
    evening.get_ready()
    evening.seats[3].submit({"type": "sit_out", "away": True})
    evening.wait(2)
    evening.play(evening.seats[3], "ready")
    assert evening.host.time_left.left == 3


def test_an_unknown_player_cannot_sit_out(evening):
    evening.open("insider")
    with pytest.raises(Refusal, match="Nobody here is called “Zora”"):
        evening.command("sit_out", player="Zora", away=True)


@pytest.mark.parametrize("removed", [False, True])
def test_whoever_returns_under_the_same_name_gets_their_score_and_colour_back(evening, removed):
    evening.open("insider", ["Ada", "Bob", "Čeněk"])
    winner = win_as_group(evening)
    before = winner.player
    if removed:
        evening.command("remove_player", player_id=winner.player_id)
    else:
        winner.submit({"type": "leave"})
    evening.restart()
    back = evening.rooms.seat(evening.host.join(before.name.upper())).player
    assert (back.wins, back.played, back.colour) == (1, 1, before.colour)
    assert back.player_id == before.player_id
    assert evening.rooms.seat(evening.host.join("Zora")).player.wins == 0


def test_rozvrat_plays_save_for_whoever_sits_out_until_they_return(evening):
    evening.open("rozvrat")
    evening.start()
    a, b, c = evening.seats
    evening.play(a, "save")
    evening.play(b, "save")
    c.submit({"type": "sit_out", "away": True})
    assert (a.view.round, list(a.waiting_for)) == (2, [0, 1])
    for seat in a, b:
        evening.play(seat, "save")
    assert a.view.round == 3
    assert phone_text(c, "secret").count("Sitting out: Save") == 2

    c.submit({"type": "ready"})
    for seat in a, b:
        evening.play(seat, "save")
    evening.wait(30)
    assert (a.view.round, list(a.waiting_for)) == (3, [2])
    evening.command("sit_out", player="A", away=True)
    evening.play(c, "steal", target="A")
    evening.play(a, "save")
    assert not a.player.away
    evening.command("end_match")
    actions = load(evening.folder).actions
    assert actions[actions.default][["round", "player"]].to_numpy().tolist() == [[1, "C"], [2, "C"]]


def test_with_everyone_away_the_match_waits(evening):
    evening.open("rozvrat")
    evening.start()
    for seat in evening.seats:
        seat.submit({"type": "sit_out", "away": True})
    evening.wait(60)
    assert evening.host.public.round == 1


def test_a_match_on_phones_reaches_its_end_without_a_leader_who_sits_out(evening):
    settings = {"custom_word": True, "traitor": True, "voting": "phones"}
    evening.open("insider", "ABCD", question_seconds=5, discussion_seconds=5, **settings)
    evening.start()
    leader = evening.with_role("leader")
    leader.submit({"type": "sit_out", "away": True})
    others = [seat for seat in evening.seats if seat.seat != leader.seat]
    assert "The Leader sits out" in phone_text(others[0])
    for _ in range(60):
        for seat in others:
            if seat.running and seat.options:
                seat.submit(
                    seat.game.rules.write_move(seat.options[0], "ABCD") | {"stamp": seat.stamp}
                )
        evening.wait(1)
    assert load(evening.folder).matches.ending.tolist() == ["won"]


def test_a_vote_at_the_table_waits_for_the_host_while_the_leader_sits_out(evening):
    evening.open("insider", "ABCD")
    leader = evening.to_questions()
    evening.play(leader, "guessed", player=evening.with_role("insider").player.name)
    leader.submit({"type": "sit_out", "away": True})
    evening.wait(400)
    assert evening.host.phase == "hands_vote"


def test_everyone_is_told_why_a_match_is_void_and_the_leaver_is_warned_first(evening):
    evening.open("insider", "ABCD")
    evening.start()
    a, b, *_ = evening.seats
    late = evening.rooms.seat(evening.host.join("Zora"))
    assert "makes the running match void" in phone_text(a, "more")
    assert "void" not in phone_text(late, "more")
    a.submit({"type": "leave"})
    for seat in b, late:
        assert "A has left the room, so the match is void." in phone_text(seat)
        assert "You do not win" not in phone_text(seat)
    assert evening.rooms.ended_link(evening.tokens[0]) == (b.lobby.code, "left")


def test_after_a_leaver_everyone_is_told_to_choose_again_with_a_full_hourglass(evening):
    evening.open("rozvrat", "ABCD", round_seconds=20)
    evening.start()
    a, b, *_ = evening.seats
    evening.play(b, "steal", target="C")
    evening.wait(15)
    a.submit({"type": "leave"})
    assert "A leaves the match. Everyone chooses again." in phone_text(b, "status")
    assert b.time_left.left == 20


class Table:
    """Rozvrat with a game master."""

    def __init__(self, evening, names):
        evening.open("rozvrat", "", mode="table")
        evening.command("add_players", names=",".join(names))
        self.evening, self.token = evening, evening.host.open_console()
        evening.command("start_at_table")
        evening.wait(3)

    @property
    def console(self):
        return self.evening.rooms.console(self.evening.host.lobby.code, self.token)

    def send(self, kind, **fields):
        self.evening.play(self.console, kind, **fields)

    def enter(self, seat, action, target=None):
        self.send("enter", player=seat, choice={"type": action, "target": target})

    def remove(self, seat):
        self.evening.command("remove_player", player_id=self.console.cast[seat].player_id)

    @property
    def entries(self):
        return {s: (e.choice.type, e.choice.target) for s, e in self.console.view.entries.items()}


def test_at_a_table_a_leaver_costs_only_the_targets_that_were_aimed_at_them(evening):
    table = Table(evening, "ABCD")
    for seat, target in enumerate([3, 2, 0, 0]):
        table.enter(seat, "steal", target)
    table.remove(3)
    assert table.entries == {0: ("steal", None), 1: ("steal", 2), 2: ("steal", 0)}


def remove_the_fallen(evening):
    table = Table(evening, "ABCD")
    table.enter(0, "rozvrat", 3)
    for seat in 1, 2, 3:
        table.enter(seat, "save")
    table.send("roll", player=0, dice=[20])
    table.send("resolve")
    table.remove(3)
    return table


def test_a_fallen_player_who_was_removed_stays_out_when_that_round_is_undone(evening):
    table = remove_the_fallen(evening)
    table.send("undo_round")
    assert table.console.view.alive == (0, 1, 2)
    assert table.entries == {0: ("rozvrat", None), 1: ("save", None), 2: ("save", None)}
    evening.command("end_match")
    assert load(evening.folder).seats.left.tolist() == [False, False, False, True]


@pytest.mark.parametrize("undone_before_the_upgrade", [False, True])
def test_so_does_one_whose_removal_the_first_release_did_not_record(
    evening, undone_before_the_upgrade
):
    table = remove_the_fallen(evening)
    if undone_before_the_upgrade:
        table.send("undo_round")
    evening.rooms.close()
    rewrite_in_format(evening.folder, 1)
    with closing(sqlite3.connect(evening.folder / DATABASE)) as db, db:
        (at,) = db.execute("SELECT seq FROM events WHERE type = 'left_room'").fetchone()
        db.execute("DELETE FROM events WHERE type = 'left_room'")
        db.execute("UPDATE events SET seq = seq - 1 WHERE seq > ?", [at])
    evening.rooms = RoomRegistry(evening.folder, "en", evening.clock)
    evening.restart()
    if not undone_before_the_upgrade:
        table.send("undo_round")
    assert table.console.view.alive == (0, 1, 2)
    evening.command("end_match")
    archive = load(evening.folder)
    assert archive.seats.left.tolist() == [False, False, False, True]
    assert (archive.events.type == "left_room").sum() == 1


def test_at_a_table_whoever_sits_out_plays_save_with_no_entry(evening):
    table = Table(evening, "ABC")
    evening.command("sit_out", player="C", away=True)
    for seat in 0, 1:
        table.enter(seat, "snoop", 2)
    table.send("resolve")
    evening.command("end_match")
    actions = load(evening.folder).actions.set_index("player")
    assert (actions.action.C, actions.default.C, actions.stopped.A) == ("save", True, 1)


def test_an_undo_holds_although_the_awaited_player_sits_out(evening):
    evening.open("insider", "ABCD", traitor=True, voting="phones")
    leader = evening.to_questions()
    evening.with_role("traitor").submit({"type": "sit_out", "away": True})
    evening.play(leader, "guessed", player=evening.with_role("insider").player.name)
    evening.play(leader, "proceed")
    phases = [leader.phase]
    for _ in range(2):
        evening.play(leader, "undo")
        evening.wait(30)
        phases.append(leader.phase)
    assert phases == ["verdict", "last_chance_vote", "guesser"]


def test_a_live_phone_always_shows_what_a_fresh_one_would(evening):
    evening.open("insider", "ABCD")
    leader = evening.to_questions()
    seats = [*evening.seats, evening.rooms.seat(evening.host.join("Zora"))]
    live = [(seat, PhoneScreen(seat, "en"), {}) for seat in seats]
    for kind, fields in [
        ("sit_out", {"player": "A", "away": True}),
        ("answer", {"answer": "yes"}),
        ("guessed", {"player": "ABCD"[leader.seat - 1]}),
        ("undo", {}),
        ("end_match", {}),
        ("show_lobby", {}),
    ]:
        evening.command(kind, **fields)
        for seat, screen, shown in live:
            shown |= (screen.frame() or {}).get("regions", {})
            assert shown == PhoneScreen(seat, "en").frame()["regions"], kind
