import pytest
from werewolf import GAME

import hiddenroles
from hiddenroles.kit import check_game


def deal(players=7, **settings):
    """A new match, and its players by role."""
    names = [f"P{number}" for number in range(players)]
    match = hiddenroles.new_match("werewolf", names, settings=settings, seed=1)
    cast = {}
    for name in names:
        cast.setdefault(match.view(name)["role"], []).append(name)
    return match, cast


def pick(match, name, target):
    match.play(name, next(move for move in match.options(name) if move["target"] == target))


def test_it_keeps_its_secrets_and_has_no_dead_end():
    check_game(GAME)


@pytest.mark.parametrize(("players", "werewolves"), [(5, 1), (8, 2), (18, 4)])
def test_only_werewolves_know_another_role(players, werewolves):
    match, cast = deal(players)
    assert len(cast["werewolf"]) == werewolves
    for role, names in cast.items():
        for name in names:
            assert [*match.view(name)["roles"]] == (names if role == "werewolf" else [name])


def test_the_roles_decide_how_many_must_play():
    _, cast = deal(8, roles=["werewolf"] * 3)
    assert {role: len(names) for role, names in cast.items()} == {"werewolf": 3, "villager": 5}
    with pytest.raises(ValueError, match="8 to 18"):
        deal(7, roles=["werewolf"] * 3)


def test_the_doctor_saves_and_the_seer_alone_learns():
    match, cast = deal()
    [wolf], [seer], [doctor] = cast["werewolf"], cast["seer"], cast["doctor"]
    for name, target in (wolf, seer), (doctor, seer), (seer, wolf):
        pick(match, name, target)
    match.time_up()
    assert match.view(seer)["graves"] == {}
    assert [each["is_werewolf"] for each in match.view(seer)["inspections"]] == [True]
    assert match.view(doctor)["inspections"] == match.view(doctor)["saves"] == []


@pytest.mark.parametrize("hidden", [False, True])
def test_werewolves_who_disagree_kill_the_first_pick(hidden):
    match, cast = deal(8, hidden_graves=hidden)
    for wolf, victim in zip(reversed(cast["werewolf"]), cast["villager"], strict=False):
        pick(match, wolf, victim)
    match.time_up()
    victim, graves = cast["villager"][0], match.view("P0")["graves"]
    assert [*graves] == [victim]
    assert graves[victim]["role"] == (None if hidden else "villager")
    assert match.options(victim) == []


def test_a_tie_spares_everyone_and_a_majority_wins_for_the_dead_too():
    match, cast = deal(day_seconds=60)
    [wolf], [seer], (victim, *_) = cast["werewolf"], cast["seer"], cast["villager"]
    pick(match, wolf, victim)
    match.time_up()
    pick(match, wolf, seer)
    pick(match, seer, wolf)
    match.time_up()
    assert [*match.view(seer)["graves"]] == [victim]
    pick(match, wolf, seer)
    match.time_up()
    pick(match, cast["doctor"][0], wolf)
    match.time_up()
    assert set(match.winners) == {f"P{number}" for number in range(7)} - {wolf}


def test_werewolves_win_once_they_are_half_of_the_living():
    match, cast = deal(5, day_seconds=60)
    while not match.ending:
        match.time_up()
    assert match.winners == cast["werewolf"]
    assert len(match.view("P0")["graves"]) == 3
