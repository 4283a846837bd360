"""Typed questions in a room: the host's part, absence, restarts and the archive."""

import pytest

from hiddenroles import Refusal, load
from tests.support.rooms import Evening


class Asking(Evening):
    """A match whose questions have begun."""

    def __init__(self, folder):
        super().__init__(folder)
        self.open("insider", "ABCDE", questions="typed", question_seconds=20)
        self.word = self.to_questions().view.word

    @property
    def leader(self):
        return self.with_role("leader")

    @property
    def civilians(self):
        return [seat for seat in self.seats if seat.view.role == "civilian"]

    def ask(self, *texts, kind="ask"):
        for seat, text in zip(self.civilians, texts, strict=False):
            self.play(seat, kind, text=text)

    @property
    def listed(self):
        view = self.host.game.rules.write_view(self.host.public)
        return [(each["text"], each["answer"]) for each in view["questions"]]


@pytest.fixture
def room(tmp_path):
    room = Asking(tmp_path / "data")
    yield room
    room.rooms.close()


def test_the_host_answers_takes_back_and_strikes_but_never_asks(room):
    room.ask("Alive?", "Rude")
    room.command("answer", answer="no")
    room.command("undo")
    room.command("answer", answer="yes")
    room.command("strike", number=2)
    assert room.listed == [("Alive?", "yes")]
    for kind, fields in ("ask", {"text": "Big?"}), ("withdraw", {}), ("carry_on", {}):
        with pytest.raises(Refusal, match="not"):
            room.command(kind, **fields)


def test_only_the_commands_that_no_option_lists_can_do_without_a_stamp(room):
    asker, old_stamp = room.civilians[0], room.civilians[0].stamp
    room.ask("Alive?", "Rude")
    with pytest.raises(Refusal) as resent:
        asker.submit({"type": "withdraw", "stamp": old_stamp})
    assert resent.value.code == "stale"
    with pytest.raises(Refusal, match="stamp"):
        room.leader.submit({"type": "answer", "answer": "no"})
    asker.submit({"type": "withdraw"})
    room.leader.submit({"type": "strike", "number": 2})
    assert room.listed == []


def test_a_tap_that_is_sent_twice_counts_once_and_no_asker_outdates_another(room):
    stamps = [seat.stamp for seat in (*room.civilians, room.leader)]
    for seat, stamp in zip(room.civilians, stamps, strict=False):
        seat.submit({"type": "ask", "text": "Alive?", "stamp": stamp})
    answer = {"type": "answer", "answer": "no", "stamp": stamps[-1]}
    room.leader.submit(answer)
    question = {"type": "ask", "text": "Alive?", "stamp": stamps[0]}
    for seat, again in (room.leader, answer), (room.civilians[0], question):
        with pytest.raises(Refusal) as refusal:
            seat.submit(again)
        assert refusal.value.code == "stale"
    assert [answer for _text, answer in room.listed] == ["no", None, None]


def test_a_restart_keeps_the_list_its_numbers_and_what_can_be_taken_back(room):
    room.ask("Alive?", "Rude", "Big?")
    room.play(room.leader, "answer", answer="yes")
    room.command("strike", number=2)
    room.restart(after=3600)
    room.wait(30)
    assert (room.host.phase, room.listed) == ("questions", [("Alive?", "yes"), ("Big?", None)])
    with pytest.raises(Refusal, match="still open"):
        room.play(room.civilians[2], "ask", text="Red?")
    room.play(room.leader, "undo")
    room.play(room.civilians[1], "ask", text="Polite?")
    room.command("strike", number=4)
    assert room.listed == [("Alive?", None), ("Big?", None)]


def test_a_question_follows_its_askers_new_name(room):
    room.ask("Alive?")
    room.command("rename_player", player_id=room.civilians[0].player_id, name="Zora")
    assert room.host.game.rules.write_view(room.leader.view)["questions"][0]["asker"] == "Zora"
    room.play(room.leader, "guessed", player="Zora")
    assert room.listed == [("Alive?", "yes")]


def test_an_asker_who_sits_out_is_still_answered_and_is_back_with_their_next_question(room):
    room.ask("Alive?")
    room.play(room.civilians[0], "sit_out", away=True)
    room.play(room.leader, "answer", answer="yes")
    assert room.civilians[0].player.away
    room.ask("Big?")
    assert not room.civilians[0].player.away
    assert room.listed == [("Alive?", "yes"), ("Big?", None)]


def test_a_latecomer_reads_the_list_and_cannot_add_to_it(room):
    room.ask("Alive?")
    late = room.rooms.seat(room.host.join("Zora"))
    assert [each.text for each in late.view.questions.values()] == ["Alive?"]
    with pytest.raises(Refusal):
        room.play(late, "ask", text="Big?")


@pytest.mark.parametrize("is_right", [False, True])
@pytest.mark.parametrize("how", ["the host carries on", "the Leader sits out"])
def test_without_the_leader_a_right_last_guess_still_counts(room, how, is_right):
    room.ask("no such", room.word.upper() if is_right else "nor this", "too late", kind="guess")
    if how == "the Leader sits out":
        room.play(room.leader, "sit_out", away=True)
    room.wait(21)
    assert (room.host.phase, {answer for _text, answer in room.listed}) == ("time_up", {None})
    room.command("carry_on") if how == "the host carries on" else room.wait(11)
    answers = [answer for _text, answer in room.listed]
    if is_right:
        assert (room.host.phase, answers) == ("discussion", ["no", "yes"])
        assert room.host.public.guesser == room.civilians[1].seat
    else:
        assert (room.host.public.outcome.ending, answers) == ("nobody", ["no"] * 3)


@pytest.mark.parametrize("voided_by", ["host", "leaver"])
def test_what_is_withdrawn_struck_or_dropped_stays_in_the_events_alone(room, voided_by):
    room.ask("Struck?", "Kept?", "Withdrawn?")
    room.play(room.civilians[2], "withdraw")
    room.play(room.leader, "answer", answer="yes")
    room.play(room.leader, "answer", answer="no")
    room.play(room.leader, "strike", number=1)
    room.ask("Dropped?")
    room.command("end_match") if voided_by == "host" else room.play(room.civilians[0], "leave")
    assert (room.host.public.outcome.ending, room.listed) == ("void", [("Kept?", "no")])
    archive = load(room.folder)
    assert list(archive.questions.text) == ["Kept?"]
    assert list(archive.answers.answer) == ["no"]
    asked = archive.events.query("type == 'asked'").data
    assert len(asked) == 4
    assert all(text in "".join(asked) for text in ("Struck?", "Withdrawn?", "Dropped?"))
