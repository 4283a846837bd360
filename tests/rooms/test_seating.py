"""Who takes a seat, and what a rename does, through the handles that pages hold."""

import pytest

from hiddenroles import Refusal
from hiddenroles.club.editor import editing
from tests.support.club import SURE_HIT, Club
from tests.support.rooms import DAY, phone_text

LONG = "Anna Marie Nováková-Dvořáková z Olomouce"


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path)
    yield club
    club.rooms.close()


def seat(table, name):
    return table.club.rooms.seat(table.tokens[name])


def person(table, name):
    return table.host.roster.person(seat(table, name).player_id)


def nicknames(table):
    return [player.name for player in table.host.lobby.players]


def on_offer(table):
    return [member.name for member in table.host.roster.to_pick_from]


def listed(club, names, **changes):
    """An empty room of a class that has these names on its list."""
    table = club.table(group="4.A")
    with club.rooms.editing() as editor:
        editor.add_members(table.host.roster.home, names)
        if changes:
            editor.change_group(table.host.roster.home, **changes)
    return table


def host_renames(table, old, new):
    table.command("rename_player", player_id=seat(table, old).player_id, name=new)


def test_namesakes_in_two_groups_are_two_people(club):
    club.evening("Anna", "Jakub", "Tereza", group="4.A")
    other = club.table(group="4.B")
    assert (on_offer(other), other.host.person_meant("Anna")) == ([], None)
    other.join("Anna").join("Jakub").join("Zora").won_by("Jakub")
    again = club.table("anna", group="4.a")
    assert (nicknames(again), on_offer(again)) == (["Anna"], ["Jakub", "Tereza"])
    assert person(again, "anna").person_id != person(other, "Anna").person_id
    assert club.archive.seats.person_id.nunique() == 6


def test_people_of_a_room_with_no_group_exist_there_alone(club):
    first = club.table("Anna", "Bob", "Cyril").won_by("Anna").leave("Anna")
    assert on_offer(first) == []
    assert first.host.person_meant("Anna").name == "Anna"
    for group in None, "Club":
        assert club.table(group=group).host.person_meant("Anna") is None


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("MÍLA ", "Míla"), ("mila", "Mila"), ("Mi\u0301la", "Míla"), ("Milá", None),
        ("sarka", "Šárka"), ("Sára", None), ("", None), ("Šárka" * 999, None),
    ],
    ids=lambda value: ascii(value)[:20],
)  # fmt: skip
def test_a_name_means_its_member_or_else_the_only_one_but_for_accents(club, typed, meant):
    found = listed(club, ["Míla", "Mila", "Šárka"]).host.person_meant(typed)
    assert (found and found.name) == meant


def test_a_seated_members_name_never_falls_to_an_absent_look_alike(club):
    table = listed(club, ["Míla", "Mila"]).join("Mila")
    with pytest.raises(Refusal, match="Pick another"):
        table.join("mila")
    assert (nicknames(table), on_offer(table)) == (["Mila"], ["Míla"])


def test_whoever_says_that_they_are_new_needs_a_name_of_their_own(club):
    table = listed(club, ["Míla"])
    with pytest.raises(Refusal, match="another person has that name"):
        table.host.join("míla", is_new=True)
    table.host.join("Mila", is_new=True)
    assert (nicknames(table), on_offer(table)) == (["Mila"], ["Míla"])


def test_the_roster_is_in_czech_order_and_hidden_until_the_group_is_confirmed(club):
    names = ["Cyril", "Čeněk", "Hana", "Chantal", "Zora"]
    assert on_offer(listed(club, reversed(names))) == names
    table = listed(club, [], confirmed=False)
    assert on_offer(table) == []
    assert nicknames(table.join("cenek")) == ["Čeněk"]


def test_members_only_turns_other_names_away_but_not_the_hosts(club):
    table = listed(club, ["Míla"], members_only=True)
    for name in "Petr", "Petr" * 7:
        with pytest.raises(Refusal, match="not on this group's list"):
            table.join(name)
    table.join("mila").command("add_players", names=["Novák, Jan"])
    assert nicknames(table) == ["Míla", "Novák, Jan"]


def test_long_names_get_distinct_nicknames_and_keep_their_members(club):
    names = [LONG, LONG[:-1] + "i", LONG[:-1] + "a", "W" * 40]
    table = listed(club, names)
    for name in names:
        table.join(name)
    assert nicknames(table) == [
        "Anna M. N. z. O.", "Anna Marie Nováková…", "Anna Marie Nová (2)", "W" * 19 + "…",
    ]  # fmt: skip
    assert [person(table, name).name for name in names] == names
    host_renames(table, LONG, "Anička")
    assert (nicknames(table)[0], person(table, LONG).name) == ("Anička", LONG)
    for length in 21, 41, 999:
        with pytest.raises(Refusal, match="at most 20"):
            table.join("x" * length)


@pytest.mark.parametrize("group", [None, "Club"])
def test_a_leaver_returns_to_their_score_across_a_restart(club, group):
    table = club.table("Míla", "Bob", "Cyril", group=group).won_by("Míla")
    before = person(table, "Míla")
    table.leave("Míla")
    club.host = table.host
    club.restart()
    table.host = club.host
    back = seat(table.join("mila"), "mila").player
    assert (back.name, back.wins, back.played, person(table, "mila")) == ("Míla", 1, 1, before)


def test_a_leaver_returns_by_their_nickname_or_by_their_name(club):
    club.evening("Josef", "Bob", "Cyril", group="Club")
    table = club.table("Josef", group="Club").rename("Josef", "Pepa")
    josef = person(table, "Pepa")
    assert nicknames(table.leave("Pepa").join("pepa")) == ["Pepa"]
    assert person(table, "pepa") == josef
    assert nicknames(table.leave("pepa").join("Josef")) == ["Josef"]


def test_a_mistyped_name_that_never_played_leaves_no_member(club):
    club.table("Ana", "Bob", group="Club").leave("Ana").close()
    assert on_offer(club.table(group="Club")) == []


def test_two_rooms_of_a_group_share_its_members_at_once(club):
    first, second = club.table(group="Club"), club.table(group="Club")
    first.join("Anna")
    assert (on_offer(first), on_offer(second)) == ([], ["Anna"])
    assert person(second.join("anna"), "anna") == person(first, "Anna")
    first.leave("Anna")
    assert on_offer(first) == ["Anna"]


def test_a_newcomer_mends_their_name_until_their_first_evening_is_over(club):
    table = club.table("Ana", "Bob", "Cyril", group="Club").won_by("Ana").rename("Ana", "Anna")
    assert person(table, "Anna").name == "Anna"
    club.now += DAY
    club.wait(1)
    table.rename("Anna", "Anča")
    assert (nicknames(table)[0], person(table, "Anča").name) == ("Anča", "Anna")


@pytest.mark.parametrize("group", [None, "Family", "Club"])
@pytest.mark.parametrize("marek", ["is playing", "has left", "is at home"])
def test_a_stranger_who_joins_as_marek_and_renames_leaves_him_untouched(club, group, marek):
    own = club.table("Marek", "Bob", "Cyril", group="Club").won_by("Marek")
    if marek == "has left":
        own.leave("Marek")
    elif marek == "is at home":
        own.close()
    other = club.table("Marek", "Dana", "Eva", group=group).rename("Marek", "Blbec")
    other.won_by("Dana").rename("Blbec", "Trouba").close()
    assert (nicknames(other)[0], club.people("Marek"), club.wins["Marek"]) == (
        "Trouba",
        ["Marek"],
        1,
    )
    assert on_offer(club.table(group="Club")).count("Marek") == 1


@pytest.mark.parametrize("group", [None, "Club"])
def test_whoever_returns_in_a_leavers_name_cannot_rename_that_person(club, group):
    table = club.table("Marek", "Bob", "Cyril", group=group).won_by("Marek")
    table.leave("Marek").join("Marek").rename("Marek", "Blbec")
    assert (nicknames(table)[-1], club.people("Marek")) == ("Blbec", ["Marek"])


def test_another_members_name_is_refused_to_a_player_and_to_the_host(club):
    club.evening("Marek", "Bob", "Cyril", group="Club")
    table = club.table("Bob", "Dana", group="Club")
    for name in "Bob", "Dana":
        with pytest.raises(Refusal, match="another person has that name"):
            table.rename(name, "MAREK")
        with pytest.raises(Refusal, match="remove them, and let them tap their name"):
            host_renames(table, name, "Marek")
    table.rename("Bob", "Bobek")
    with pytest.raises(Refusal, match="another person has that name"):
        table.rename("Dana", "Bob")


@pytest.mark.parametrize("group", [None, "Club"])
def test_marek_hands_his_phone_to_lucie_and_each_keeps_their_own(club, group):
    table = club.table("Marek", "Bob", "Cyril", group=group)
    for _ in range(6):
        table.won_by("Marek")
    table.tokens["Lucie"] = seat(table, "Marek").hand_over("Lucie")
    assert club.rooms.seat(table.tokens.pop("Marek")) is None
    table.won_by("Bob").join("Marek")
    scores = {p.name: (p.wins, p.played) for p in table.host.lobby.players}
    assert (scores["Marek"], scores["Lucie"]) == ((6, 6), (0, 1))
    assert club.wins == {"Marek": 6, "Lucie": 0, "Bob": 1, "Cyril": 0}


def test_a_handover_works_in_a_full_room_and_a_refused_one_costs_no_seat(club):
    table = club.table(*"ABCDEFGHIJKL", group="Club")
    for name in "b", "A", "", "x" * 21:
        with pytest.raises(Refusal):
            seat(table, "A").hand_over(name)
    table.command("change_room", locked=True)
    with pytest.raises(Refusal, match="locked"):
        seat(table, "A").hand_over("M")
    table.command("change_room", locked=False)
    seat(table, "A").hand_over("M")
    assert nicknames(table) == [*"BCDEFGHIJKLM"]


@pytest.mark.parametrize("who", ["with no group", "a newcomer", "a regular"])
def test_the_hosts_name_for_a_seat_stays_after_leaving_and_a_restart(club, who):
    group = None if who == "with no group" else "Club"
    if who == "a regular":
        club.evening("Josef", "Bob", "Cyril", group=group)
    table = club.table("Josef", group=group).rename("Josef", "Blbec")
    assert "Change my nickname" in phone_text(seat(table, "Blbec"), "more")
    host_renames(table, "Blbec", "Pepa")
    table.leave("Blbec")
    club.host = table.host
    club.restart()
    table.host, typed = club.host, "Josef" if who == "a regular" else "pepa"
    assert nicknames(table.join(typed)) == ["Pepa"]
    with pytest.raises(Refusal, match="only the host can change it"):
        table.rename(typed, "Blbec")
    menu = phone_text(seat(table, typed), "more")
    assert ("Rename" in menu, "Someone else is taking this phone" in menu) == (False, True)
    host_renames(table, typed, "Pepík")
    assert nicknames(table) == ["Pepík"]


def test_the_host_renames_a_member_by_their_seat_in_every_room_and_can_undo_it(club):
    club.evening("Blbec", "Bob", "Cyril", group="Club")
    first, second = club.table("Blbec", group="Club"), club.table("Blbec", group="Club")
    host_renames(first, "Blbec", "Josef")
    assert (nicknames(second), club.people("Blbec")) == (["Josef"], ["Josef"])
    with club.rooms.editing() as editor:
        editor.undo()
    assert nicknames(first) == nicknames(second) == club.people("Blbec") == ["Blbec"]


def test_a_room_follows_what_another_program_has_changed(club):
    table = club.table(group="Club")
    with editing(club.folder) as editor:
        editor.add_members(table.host.roster.home, ["Míla"])
    assert nicknames(table.join("mila")) == ["Míla"]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_room_kept_open_for_a_week_starts_a_new_evening(club, restarts):
    table = club.table("Anna", "Bob", "Cyril", "Dana", group="Club").won_by("Anna")
    club.now += 7 * 3600
    table.won_by("Dana").leave("Dana")
    assert seat(table, "Anna").player.wins == 1
    club.now += 7 * DAY
    if restarts:
        club.host = table.host
        club.restart()
        table.host = club.host
    club.wait(1)
    assert {(p.wins, p.played) for p in table.join("Dana").host.lobby.players} == {(0, 0)}
    table.won_by("Bob")
    assert [player.wins for player in table.host.lobby.players] == [0, 1, 0, 0]
    matches = club.archive.matches
    assert (matches.evening_id.factorize()[0].tolist(), matches.session_id.nunique()) == (
        [0, 0, 1],
        1,
    )


def test_a_group_keeps_its_game_settings_and_words_and_no_other_gets_them(club):
    club.host = club.rooms.open_room("rozvrat", SURE_HIT, group="Club")
    club.command("switch_game", game="insider")
    club.command("change_settings", settings={"word_changes": 5})
    club.host.use_own_words(["bear"], "Animals")
    kept, code = club.host.lobby.kept_setup, club.host.lobby.code
    club.host = club.rooms.open_room("insider")
    club.rooms.close_room(code)
    club.restart()
    for group in None, "Family":
        assert club.rooms.open_room(None, group=group).lobby.kept_setup != kept
    club.host = club.rooms.open_room(None, group="club")
    assert club.host.lobby.kept_setup == kept
    club.tokens = [club.host.join(name) for name in "ABC"]
    assert club.to_questions().view.word == "bear"
    assert club.rooms.open_room("rozvrat", group="Club").lobby.settings.base_faces == 20
