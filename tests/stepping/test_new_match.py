"""A match with no server: the API's moves and views, chosen dice, copies and refusals."""

import pickle
import re
from copy import deepcopy
from random import Random

import numpy as np
import pytest

from hiddenroles import Refusal, new_match

PLAYERS = ["A", "B", "C"]
PRINTED = {"A": {"B": 3, "C": 1}, "B": {"A": 1, "C": 4}, "C": {"A": 2, "B": 2}}
SAVE = {"type": "save"}
RISKY = {"type": "snoop", "target": "B", "risky": True}


def spies(held=None, seed=1, **settings):
    return new_match("rozvrat", PLAYERS, settings, seed, held)


def play_round(match, **moves):
    for name in match.view("A")["alive"]:
        match.play(name, moves.get(name, SAVE))


def attack(target):
    return {"type": "rozvrat", "target": target}


def views(match):
    return [(match.view(name), match.options(name)) for name in PLAYERS]


def played_on(match, seed=0):
    """Every view along the way, as random moves are made."""
    rng, seen = Random(seed), []
    while not match.ending and len(seen) < 60:
        name = rng.choice([name for name in PLAYERS if match.options(name)])
        move = rng.choice(match.options(name))
        match.play(name, move | ({"text": "owl"} if "text" in move else {}))
        seen.append([match.view(name) for name in PLAYERS])
    return seen


def test_the_worked_example():
    match = spies(PRINTED)
    match.next_dice(5)
    play_round(match, A=RISKY, C={"type": "see", "target": "B", "see_mode": "mine"})
    assert match.held("A", "B") == 4
    assert match.view("A")["result"] == {"round": 1, "dice": [5], "answer": None, "blocked": False}
    assert match.view("C")["result"]["answer"] == 2
    for face, alive in (15, PLAYERS), (16, ["A", "B"]), (18, ["A", "B"]):
        trial = match.copy()
        trial.next_dice(face)
        play_round(trial, B=attack("C"))
        assert trial.view("A")["alive"] == alive
    assert (match.view("A")["round"], match.ending, match.winners) == (2, None, [])


@pytest.mark.parametrize("game", ["rozvrat", "insider"])
def test_views_and_options_are_the_apis(server, game):
    room = server.open_room(game, PLAYERS).start()
    documents = {player.name: player.document for player in room.players}
    deals = (new_match(game, PLAYERS, seed=seed) for seed in range(200))
    roles = [document["view"].get("role") for document in documents.values()]
    match = next(m for m in deals if [m.view(name).get("role") for name in PLAYERS] == roles)
    for name, document in documents.items():
        view = match.view(name)
        word = {"word": view["word"]} if document["view"].get("word") else {}
        assert view == document["view"] | word
        unstamped = [{k: v for k, v in o.items() if k != "stamp"} for o in document["options"]]
        assert match.options(name) == unstamped


def test_zasvecenec_runs_out_of_time_only_under_an_hourglass():
    match = new_match("insider", PLAYERS, {"question_seconds": 90}, seed=3)
    leader = match.view("A")["leader"]
    with pytest.raises(Refusal, match="No hourglass"):
        match.time_up()
    for name in PLAYERS:
        match.play(name, {"type": "confirm"})
    assert match.view("A")["hourglass"] == {"seconds": 90, "paused": False}
    match.time_up()
    insider = next(name for name in PLAYERS if match.view(name)["role"] == "insider")
    match.play(leader, {"type": "guessed", "player": insider})
    match.time_up()
    match.play(leader, {"type": "hands", "majority": True})
    assert f"The word: {match.view(leader)['word']}" in match._repr_html_()
    match.play(leader, {"type": "reveal"})
    assert (match.ending, match.winners) == ("won", [name for name in PLAYERS if name != insider])
    assert match.options(leader) == match.view(leader)["waiting_for"] == []
    for late in match.time_up, lambda: match.play(leader, {"type": "reveal"}):
        with pytest.raises(Refusal, match="has ended"):
            late()


def test_when_time_is_up_a_missing_choice_is_save():
    match = spies()
    match.next_dice(6)
    match.play("A", RISKY)
    match.time_up()
    assert (match.held("A", "B"), match.view("B")["round"]) == (1, 2)


def test_dice_go_in_the_order_of_resolution_and_wait_for_later_rounds():
    match = spies()
    match.next_dice(np.int64(6), 19, 2, 20)
    play_round(match, A=attack("B"), C=RISKY)
    assert [match.view(name)["result"]["dice"] for name in "CA"] == [[6], [19]]
    play_round(match, A=attack("B"))
    assert match.view("A")["result"]["dice"] == [2, 20]


@pytest.mark.parametrize("game", ["rozvrat", "insider"])
@pytest.mark.parametrize(
    "clone", [lambda m: m.copy(), deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_copy_is_independent_and_has_the_same_future(game, clone):
    match = new_match(game, PLAYERS, seed=None, held=PRINTED if game == "rozvrat" else None)
    if game == "rozvrat":
        match.next_dice(2, 3)
    match.play("A", match.options("A")[0])
    before, twin = views(match), clone(match)
    future = played_on(twin)
    assert views(match) == before
    assert played_on(match) == future


def test_a_seed_fixes_the_match():
    assert played_on(spies(seed=5)) == played_on(spies(seed=5)) != played_on(spies(seed=6))


def test_editing_a_view_changes_nothing():
    match = spies()
    before = views(match)
    match.view("A")["alive"].clear()
    match.options("A")[0].clear()
    assert views(match) == before


def test_a_note_goes_on_the_players_own_pad():
    match = spies()
    match.play("A", {"type": "note", "player": "B", "count": "mine", "secrets": 3})
    assert [len(match.view(name)["notes"]) for name in PLAYERS] == [1, 0, 0]


# The starting matrix


@pytest.mark.parametrize("settings", [{}, {"news": True, "ghosts": True, "open_table": True}])
def test_held_is_in_no_players_view(settings):
    twins = spies(PRINTED, **settings), spies(**settings)
    for match in twins:
        match.next_dice(5, 1)
        play_round(match, A=RISKY, B=attack("C"))
    assert views(twins[0]) == views(twins[1])


def test_held_overrides_the_starting_secrets_and_leaks_come_on_top():
    match = spies({"A": {"B": 0}}, starting_secrets=5, leaks_from=2)
    assert [match.held(*pair) for pair in ("AB", "BA", "AA")] == [0, 5, 0]
    play_round(match)
    play_round(match, A={"type": "see", "target": "B", "see_mode": "mine"})
    assert match.view("A")["result"]["answer"] == 1
    assert match.held("A", "B") == 2  # Round 3 has begun.


def test_a_ghost_sees_the_true_matrix():
    match = spies(PRINTED, ghosts=True)
    match.next_dice(6, 20)
    play_round(match, A=RISKY, B=attack("C"))
    assert match.view("C")["seen"] is None
    match.play("C", {"type": "become_ghost"})
    play_round(match, A={"type": "steal", "target": "B"}, B={"type": "snoop", "target": "A"})
    truth = {x: {y: match.held(x, y) for y in PLAYERS} for x in PLAYERS}
    assert match.view("C")["seen"]["held"] == truth
    assert (truth["A"]["B"], truth["B"]["A"], match.view("A")["seen"]) == (5, 1, None)


def test_a_tables_match_is_played_by_its_seats_and_has_no_ghosts():
    match = spies(PRINTED, mode="table", ghosts=True)
    match.next_dice(16)
    play_round(match, B=attack("C"))
    assert (match.view("A")["alive"], match.options("C")) == (["A", "B"], [])


# Refusals


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda m: m.play("Z", SAVE), "'Z'"),
        (lambda m: m.play(0, SAVE), "no player 0"),
        (lambda m: m.view(None), "None"),
        (lambda m: m.options("Z"), "'Z'"),
        (lambda m: m.held("A", "Z"), "'Z'"),
        (lambda m: m.play("C", attack("Z")), "'Z'"),
        (lambda m: m.play("C", attack("C")), "“C” cannot play {'type': 'rozvrat', 'target': 'C'}"),
        (lambda m: m.play("C", {"type": "dance"}), "dance"),
        (lambda m: m.play("C", {"type": "see", "target": "A"}), "see"),
        (lambda m: m.play("C", {"type": "carry_on"}), "carry_on"),
        (lambda m: m.play("C", SAVE | {"loud": True}), "loud"),
        (lambda m: m.play("C", "save"), "'save'"),
        (lambda m: m.play("C", {}), "type"),
        *((lambda m, f=f: m.next_dice(3, f), f"not {f!r}") for f in (0, 21, 2.5, True, "5", [5])),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(call, named):
    match, twin = spies(), spies()
    for each in match, twin:
        each.next_dice(4)
        each.play("A", RISKY)
        each.play("B", attack("A"))
    with pytest.raises(Refusal, match=re.escape(named)):
        call(match)
    assert views(match) == views(twin)
    assert played_on(match) == played_on(twin)


@pytest.mark.parametrize("finish", [lambda m: m.play("C", SAVE), lambda m: m.time_up()])
def test_a_seven_on_a_d6_is_refused_until_the_dice_are_chosen_again(finish):
    match, twin = spies(), spies()
    for each in match, twin:
        each.play("A", RISKY)
        each.play("B", RISKY | {"target": "C"})
    match.next_dice(5, 7)
    for _again in range(2):
        with pytest.raises(Refusal, match="A d6 cannot show 7") as refusal:
            finish(match)
        assert (refusal.value.code, views(match)) == ("bad_dice", views(twin))
    mended = match.copy()
    mended.next_dice(5, 6)
    finish(mended)
    assert mended.view("B")["result"]["dice"] == [6]
    match.next_dice()
    assert played_on(match) == played_on(twin)


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"game": "chess"}, "chess"),
        ({"game": None}, "None"),
        ({"players": ["A", "B"]}, "3 to 12 players, not 2"),
        ({"players": "ABC"}, "'ABC'"),
        ({"players": 3}, "not 3"),
        ({"players": ["A", "a", "C"]}, "“a”"),
        ({"players": ["A", "B", 3]}, "not 3"),
        ({"players": ["A", "B", " "]}, "' ' cannot be a nickname"),
        ({"settings": {"max_dice": 9}}, "max_dice"),
        ({"settings": {1: 2}}, "“1”"),
        ({"settings": "short"}, "'short'"),
        ({"seed": 1.5}, "1.5"),
        ({"held": [[0]]}, "[[0]]"),
        ({"held": {"A": 3}}, "held['A'] is a dict"),
        ({"held": {"Z": {}}}, "'Z'"),
        ({"held": {"A": {"Z": 1}}}, "'Z'"),
        ({"held": {"A": {"A": 1}}}, "their own"),
        *(({"held": {"A": {"B": n}}}, f"not {n}") for n in (-1, 1.5, True, None)),
        ({"game": "insider", "held": PRINTED}, "no “held”"),
        ({"game": "insider", "settings": {"traitor": True}}, "4 to 12"),
    ],
)
def test_a_bad_setup_is_named(given, named):
    with pytest.raises(Refusal, match=re.escape(named)):
        new_match(**{"game": "rozvrat", "players": PLAYERS} | given)


def test_zasvecenec_has_no_dice_and_no_matrix():
    match = new_match("insider", PLAYERS)
    with pytest.raises(Refusal, match="no dice"):
        match.next_dice(3)
    with pytest.raises(Refusal, match="no “held”"):
        match.held("A", "B")


# The drawing


def test_it_draws_the_printed_table():
    rows = re.findall(r'<th scope="row".*?</tr>', spies(PRINTED)._repr_html_(), re.DOTALL)
    cells = [re.sub("<.*?>", " ", row).split() for row in rows]
    assert cells == [["A", "·", "1", "2"], ["B", "3", "·", "2"], ["C", "1", "4", "·"]]
    assert repr(spies()) == "<Rozvrat · Round 1>"


@pytest.mark.parametrize("game", ["rozvrat", "insider"])
def test_names_stay_text(game):
    names = ["<img src=x>", "B", "C"]
    match = new_match(game, names, seed=1)
    for name in names:
        match.play(name, match.options(name)[0])
    page = match._repr_html_()
    assert "&lt;img src=x&gt;" in page
    assert "<img" not in page
