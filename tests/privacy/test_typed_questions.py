"""Typed questions in exports, and when their author or someone named in them is erased."""

import csv
import json
from dataclasses import replace
from zipfile import ZipFile

import pandas as pd
import pytest

from hiddenroles import load
from hiddenroles.games import GAMES
from hiddenroles.kit import BrokenGame, Event, SeatText, Struct
from hiddenroles.kit.declaration import check_declaration
from hiddenroles.store.event_values import with_seat_texts
from hiddenroles.store.folder import BACKUPS
from hiddenroles.words.knowledge import knowledge
from tests.support.forgetting import back_up, files_with, forget
from tools.server import Player, Room, Server

KNOWN = knowledge("en").questions[0]
HERS = "Qanswered?", "Qstruck?", "Qwithdrawn?", "Qguess"
FORMULAS = "=1+1", "+A1", "-A1", "@SUM(A1)", "{=A1}", "http://x.test", "007"


class Asking:
    """A match of a club, in which Vera leads."""

    def __init__(self, club, **settings):
        self.club, names = club, ("Vera", "Ludmila", "Bob", "Cyril")
        club.rng.randrange = lambda stop: 0
        club.host = club.rooms.open_room("insider", {"questions": "typed", **settings}, group="Us")
        club.tokens = [club.host.join(name) for name in names]
        club.start()
        self.seats = dict(zip(names, club.seats, strict=True))
        if settings.get("custom_word"):
            club.play(self.seats["Vera"], "set_word", text="wolf")
        club.command("carry_on")

    def ask(self, name, text, answer="no", kind="ask"):
        self.club.play(self.seats[name], kind, text=text)
        if answer:
            self.club.command("answer", answer=answer)

    def finish(self, guesser="Bob", text=None):
        self.ask(guesser, text or self.seats["Vera"].view.word, "yes", "guess")
        self.club.command("end_discussion")
        self.club.command("hands", majority=True)
        self.club.command("reveal")


@pytest.fixture
def played(club):
    """Ludmila has typed in every way, and a backup was made in mid-match."""
    match = Asking(club)
    match.ask("Ludmila", HERS[0])
    match.ask("Ludmila", HERS[1])
    club.command("strike", number=2)
    match.ask("Ludmila", HERS[2], answer=None)
    club.play(match.seats["Ludmila"], "withdraw")
    back_up(club, 1)
    match.ask("Bob", "Is it LUDMILA's dog?")
    match.ask("Cyril", KNOWN, "dont_know")
    match.finish("Ludmila", HERS[3])
    back_up(club, 2)
    club.rooms.close()
    return club


AFTERWARDS = [
    ["Anonym 1", "…", "no"],
    ["Bob", "Is it Anonym 1's dog?", "no"],
    ["Cyril", KNOWN, "dont_know"],
    ["Anonym 1", "…", "yes"],
]


def listed(source):
    return load(source).questions[["asker", "text", "answer"]].to_numpy().tolist()


def test_questions_go_with_their_author_and_the_name_goes_from_the_others(played):
    folder, winners = played.folder, list(played.archive.seats.won)
    assert all(len(files_with(folder, text)) >= 2 for text in HERS)
    assert "that they typed go too: 4" in forget(folder, "--person", "Ludmila")
    assert files_with(folder, "Ludmila", *HERS) == []
    assert listed(folder) == listed(folder / BACKUPS / "day-2030-01-02.sqlite3") == AFTERWARDS
    archive = played.archive
    assert list(archive.seats.won) == winners
    assert "Is it Anonym 1" in archive.match(archive.matches.match_id.item()).debrief()


def test_erasing_another_player_leaves_her_questions(played):
    forget(played.folder, "--person", "Vera")
    assert [row[1] for row in listed(played.folder)][::3] == [HERS[0], HERS[3]]


@pytest.mark.slow
def test_an_open_room_and_its_remembered_debrief_forget_them_at_once(played):
    with Server(played.folder) as server:
        room = Room(server, {"code": played.host.lobby.code})
        bob = Player(server, "Bob", played.tokens[2])
        paths = bob.path, f"/p/{bob.token}", f"/p/{bob.token}/history", f"/debrief/{room.code}"

        def pages():
            return [server.request("GET", path).text for path in paths]

        assert all(HERS[0] in page for page in pages()[::3])
        forget(played.folder, "--person", "Ludmila")
        assert not any(text in page for page in pages() for text in (*HERS, "LUDMILA"))
        keys = "asker", "text", "answer"
        assert [[each[key] for key in keys] for each in bob.view["questions"]] == AFTERWARDS
        assert files_with(played.folder, *HERS) == []
    server.assert_clean_log()


def test_a_name_is_left_in_the_games_own_wordings(club):
    match, name = Asking(club), KNOWN.rstrip("?").split()[-1]
    match.ask("Bob", KNOWN)
    match.ask("Bob", f"Is {name} here?")
    match.finish()
    club.host.join(name)
    club.rooms.close()
    forget(club.folder, "--person", name)
    assert [row[1] for row in listed(club.folder)][:2] == [KNOWN, "Is Anonym 1 here?"]


@pytest.mark.parametrize("is_custom", [False, True])
def test_an_anonymous_export_keeps_only_the_games_own_texts(club, tmp_path, is_custom):
    match = Asking(club, custom_word=is_custom)
    word = match.seats["Vera"].view.word
    for text in KNOWN, "Is it Bob's?", KNOWN.upper(), "Qstruck?":
        match.ask("Ludmila", text, "dont_know")
    club.command("strike", number=4)
    match.finish(text=word.upper())
    files = club.archive.export(tmp_path / "out", "parquet", anonymous=True)
    tables = {file.stem: pd.read_parquet(file) for file in files}
    questions, events = tables["questions"], tables["events"]
    assert list(questions.text.fillna("")) == [KNOWN, "", KNOWN, "" if is_custom else word]
    assert list(questions.answer) == ["dont_know"] * 3 + ["yes"]
    assert set(questions.asker) < set(tables["seats"].player)
    assert dict(questions.dtypes) == dict(club.archive.questions.dtypes)
    assert is_custom or questions.bits.equals(club.archive.questions.bits)
    asked = [json.loads(data) for data in events.query("type == 'asked'").data]
    assert [each["text"].startswith("[text ") for each in asked] == [0, 1, 0, 1, is_custom]
    assert {each["seconds"] % 5 for each in asked} == {0}
    assert is_custom or "[text" not in events.query("type == 'deck_named'").data.item()


def test_no_question_is_a_formula_in_a_spreadsheet(club, tmp_path):
    match = Asking(club)
    for text in FORMULAS:
        match.ask("Bob", text)
    match.finish(text='a,"b";c')
    club.archive.export(tmp_path / "csv", "csv")
    with (tmp_path / "csv" / "questions.csv").open(encoding="utf-8-sig") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    assert texts == [*(f"'{text}" for text in FORMULAS[:4]), *FORMULAS[4:], 'a,"b";c']
    (book,) = club.archive.export(tmp_path / "xlsx", "xlsx")
    with ZipFile(book) as parts:
        xml = "".join(parts.read(name).decode() for name in parts.namelist())
    assert all(f">{text}</t>" in xml for text in FORMULAS)
    assert not any(tag in xml for tag in ("<f>", "<f ", "<hyperlink"))


class Note(Struct, frozen=True):
    text: SeatText | None


class Wrote(Event, frozen=True):
    seat: int
    prompt: str
    notes: tuple[Note, ...]


class Scribbled(Event, frozen=True):
    notes: tuple[Note, ...]


def test_any_game_can_declare_a_seats_text_however_deep_if_it_names_the_seat():
    event = Wrote(1, "A pet", (Note("Rex"), Note(None)))
    assert with_seat_texts(event, lambda text: "…") == Wrote(1, "A pet", (Note("…"), Note(None)))
    game = GAMES["insider"]
    rules = replace(game.rules, events=(*game.rules.events, Wrote, Scribbled))
    with pytest.raises(BrokenGame, match="Scribbled has a SeatText, so it needs"):
        check_declaration(replace(game, rules=rules))
