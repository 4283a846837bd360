"""What phones say at each step, where it once was false or missing."""

from random import Random

import pytest

from hiddenroles import load
from tests.support.rooms import phone_text


class Loaded(Random):
    """Rolls what it is told to, once it is told."""

    faces = ()

    def randrange(self, sides):
        if not self.faces:
            return super().randrange(sides)
        face, *self.faces = self.faces
        return face - 1


def rozvrat(evening, names="ABCD", **settings):
    evening.rng = Loaded(0)
    evening.open("rozvrat", names, **settings)
    evening.start()
    return evening.seats


def play_round(evening, dice, **moves):
    evening.rng.faces = dice
    for seat in evening.seats:
        if seat and seat.options:
            evening.play(seat, **moves.get(seat.player.name, {"kind": "save"}))


def test_the_cards_follow_a_match_with_a_custom_word_and_a_traitor(evening):
    evening.open("insider", "ABCD", custom_word=True, traitor=True)
    evening.start()
    leader, insider, traitor, civilian = map(
        evening.with_role, ["leader", "insider", "traitor", "civilian"]
    )
    for seat in evening.seats:
        assert "You know the word" not in phone_text(seat, "secret")
    assert "up to 20 characters" in phone_text(leader, "main")
    evening.play(leader, "set_word", text="drak")
    assert "confirm" not in phone_text(leader, "main")
    assert "You know the word" in phone_text(insider, "secret")

    evening.command("carry_on")
    evening.play(leader, "guessed", player=civilian.player.name)
    for seat in evening.seats:
        card = phone_text(seat, "secret")
        assert "The word: drak The word is guessed" in card
        assert "get caught" not in card
    evening.play(leader, "proceed")
    assert "point at the player" in phone_text(traitor, "main")


def test_after_a_timeout_the_false_trail_is_recalled(evening):
    evening.open("insider", "ABCD", traitor=True, false_trail=True, question_seconds=1)
    evening.to_questions()
    evening.wait(1)
    for _ in range(2):
        evening.command("carry_on")
        assert all("there may be no Traitor" in phone_text(seat) for seat in evening.seats)


def test_everyone_sees_who_is_tied_and_what_the_lot_decided(evening):
    evening.open("insider", "ABCD", voting="phones")
    leader = evening.to_questions()
    guesser = evening.with_role("civilian")
    evening.play(leader, "guessed", player=guesser.player.name)
    evening.play(leader, "end_discussion")
    for _ in range(2):
        evening.command("carry_on")
    tied = ", ".join(sorted(set("ABCD") - {leader.player.name, guesser.player.name}))
    assert all(f"Tied: {tied}." in phone_text(seat) for seat in evening.seats)
    evening.command("carry_on")
    assert "The lot falls on: " in phone_text(leader)


def test_everyone_is_told_of_an_undo_and_the_frames_hold_what_stood(evening):
    evening.open("insider", "ABCD", voting="phones")
    leader = evening.to_questions()
    insider, civilian = map(evening.with_role, ["insider", "civilian"])
    evening.wait(7)
    for guesser, raised in (civilian, False), (insider, True):
        evening.play(leader, "guessed", player=guesser.player.name)
        evening.play(leader, "end_discussion")
        evening.play(leader, "raise_hand", raised=raised)
        if guesser is civilian:
            evening.command("carry_on")
            evening.command("undo")
            told = f"The guesser is taken back. Already turned: {civilian.player.name}, Civilian."
            assert all(told in phone_text(seat, "status") for seat in evening.seats)
    assert f"Already turned: {civilian.player.name}" in phone_text(leader, "status")
    evening.play(civilian, "raise_hand", raised=True)
    evening.command("carry_on")
    evening.play(leader, "reveal")

    archive = load(evening.folder)
    row = archive.insider.iloc[0]
    assert (row.guesser, row.guess_seconds, row.deciding_vote) == (insider.player.name, 7, "hands")
    assert (row.majority, row.correct) == (True, True)
    assert archive.votes[["choice", "opened"]].to_numpy().tolist() == [["yes", True]] * 2
    verdict = archive.match(row.match_id).debrief().partition('class="box verdict"')[2]
    assert verdict.partition("</ol>")[0].count("turns the card") == 1


@pytest.mark.parametrize(("die", "told"), [(3, "does not pay off"), (5, "the risk pays off")])
def test_a_risky_roll_says_whether_it_worked(evening, die, told):
    a, *_ = rozvrat(evening)
    play_round(evening, [die], A={"kind": "snoop", "target": "B", "risky": True})
    assert f"Roll: {die} · " in phone_text(a, "secret")
    assert told in phone_text(a, "secret")


def test_an_attacker_is_not_told_that_another_ones_roll_was_their_own(evening):
    a, b, *_ = rozvrat(evening)
    attack = {"kind": "rozvrat", "target": "C"}
    play_round(evening, [3, 20], A=attack, B=attack)
    assert "Roll: 3 · the target is out, by your roll or someone else's" in phone_text(a, "secret")
    assert "Roll: 20 · enough, and the target falls" in phone_text(b, "secret")


def test_the_winning_roll_is_shown_to_all_and_the_history_stays(evening):
    seats = rozvrat(evening, first_strike=True, leaks_from=1)
    play_round(evening, [19], A={"kind": "rozvrat", "target": "C"})
    for seat in seats:
        assert "A rolls 19, and needs 19. C is out." in phone_text(seat, "main")
        assert "History" in phone_text(seat, "main")


def test_a_first_strike_match_that_the_others_left_says_so(evening):
    a, b, c = rozvrat(evening, "ABC", first_strike=True)
    for seat in b, c:
        seat.submit({"type": "leave"})
    assert "C has left the match, and no rival remains." in phone_text(a)
    assert "first successful" not in phone_text(a)


def test_a_timed_out_round_and_the_hosts_ending_are_named(evening):
    a, *_ = rozvrat(evening, round_seconds=5)
    evening.wait(5)
    assert "1. No choice in time: Save" in phone_text(a, "secret")
    evening.command("end_match")
    assert "The host has ended the match." in phone_text(a)
