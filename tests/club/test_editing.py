"""Corrections to who is who: each edit, its undo, and what happens beside it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import product
from random import Random
from threading import Barrier

import pytest

from hiddenroles import Refusal, load
from hiddenroles.club import names
from hiddenroles.club.editor import editing, in_words, last_edit
from hiddenroles.club.pairs import MOST_PAIRS, likely_pairs
from hiddenroles.club.people import People
from hiddenroles.i18n import translator
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.club import (
    Apart,
    Deal,
    Group,
    Person,
    Place,
    RoomGroup,
    Seating,
    put,
    select,
)
from hiddenroles.store.folder import FORGETTING
from hiddenroles.store.held_folder import copy_readable
from hiddenroles.store.places import home_of_room
from hiddenroles.store.reader import reading
from hiddenroles.store.writer import Database
from tests.support.forgetting import files_with, forget
from tests.support.rooms import DAY
from tools.server import delete_in_use

A, B = "4.A", "4.B"


def stored(club, kind):
    with reading(club.folder) as db:
        return select(db, kind)


def everything(club):
    return {row for kind in (Group, Person, Deal, Seating, Apart) for row in stored(club, kind)}


def group_id(club, name=A):
    return People([club.folder]).group_named(name).group_id


def id_of(club, name, group=A):
    people = People([club.folder])
    return people.named(name, group and people.group_named(group)).person_id


def visit(club, name, number):
    return People([club.folder]).visits[id_of(club, name)][number].seatings


def evenings(club):
    return list(dict.fromkeys(deal.evening_id for deal in stored(club, Deal)))


def matches(club, group=A):
    """How many each member has."""
    people, home = People([club.folder]), group_id(club, group)
    members = (each for each in people.by_id.values() if each.home == home)
    return {each.name: len(people.match_ids({each.person_id})) for each in members}


def edit(club, method, *arguments, **wishes):
    with club.rooms.editing() as editor:
        return in_words(getattr(editor, method)(*arguments, **wishes), translator("en"))


def pairs(club, group=A):
    with reading(club.folder) as db:
        return [(one.name, other.name) for one, other in likely_pairs(db, group_id(club, group))]


def with_members(club, members, group=A):
    """As if each had joined by themselves."""
    with editing(club.folder) as editor:
        home = editor.group_called(group).group_id
        put(editor.db, [Person(f"{group}-{name}", home, name) for name in members])


@pytest.fixture
def school(club):
    club.evening("Anna", "Bob", "Cyril", group=A)
    club.evening("Anička", "Bob", "Cyril", group=A)
    club.evening("Anna", "Dana", "Eva", group=B)
    club.evening("anna", "Bob", "Filip")
    edit(club, "add_members", group_id(club), ["Zita"])
    return club


EDITS = {
    "Renamed: Anna → Anna K.": lambda c: ("rename", id_of(c, "Anna"), "Anna K."),
    "Merged: Anička → Anna": lambda c: ("merge", id_of(c, "Anička"), id_of(c, "Anna")),
    "Matches given: Bob → Zita": lambda c: ("give", visit(c, "Bob", 1), "ZITA"),
    "Matches given: Anna → Hana": lambda c: ("give", visit(c, "Anna", 0), "Hana"),
    "Evening moved: 4.A → 4.B": lambda c: ("move_evenings", evenings(c)[:1], "4.b"),
    "Evening moved: Just tonight → 4.A": lambda c: ("move_evenings", evenings(c)[3:], A),
    "Evening moved: 4.B → Just tonight": lambda c: ("move_evenings", evenings(c)[2:3], None),
    "Evenings moved (2): 4.A → 5.A": lambda c: ("move_evenings", evenings(c)[:2], "5.A"),
    "Added: Hana, Ivo": lambda c: ("add_members", group_id(c), ["Ivo", "BOB", "Hana", "ivo"]),
    "Removed: Zita": lambda c: ("remove_member", id_of(c, "Zita")),
    "Two people: Anna and Zita": lambda c: ("keep_apart", id_of(c, "Anna"), id_of(c, "Zita")),
}


@pytest.mark.parametrize("words", EDITS)
def test_an_edit_says_what_it_did_changes_no_event_and_is_undone_exactly(school, words):
    before, events = everything(school), school.archive.events
    assert edit(school, *EDITS[words](school)) == words
    assert everything(school) != before
    assert school.archive.events.equals(events)
    assert edit(school, "undo") == words
    assert everything(school) == before


def test_a_group_is_renamed_confirmed_and_removed_and_comes_back_with_its_members(club):
    with_members(club, ["Anna"])
    home = group_id(club)
    edit(club, "change_group", home, confirmed=False)
    before = everything(club)
    assert edit(club, "change_group", home, confirmed=True) == "Confirmed as one group: 4.A"
    assert edit(club, "change_group", home, name="5.A") == "Renamed: 4.A → 5.A"
    assert edit(club, "remove_group", home) == "Removed: 5.A"
    assert everything(club) == set()
    for _edit in range(3):
        edit(club, "undo")
    assert everything(club) == before


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        (lambda c: ("merge", id_of(c, "Anna"), id_of(c, "Bob")), "two seats in one match"),
        (lambda c: ("merge", id_of(c, "Anna"), id_of(c, "Anna", B)), "not in one group"),
        (lambda c: ("merge", id_of(c, "Anna"), "gone"), "changed meanwhile"),
        (lambda c: ("give", visit(c, "Anna", 0), "Bob"), "two seats in one match"),
        (lambda c: ("give", visit(c, "Anna", 0), "anna"), "one person already"),
        (lambda c: ("rename", id_of(c, "Anna"), "BOB"), "another person has that name"),
        (lambda c: ("rename", id_of(c, "Anna"), "x" * 41), "at most 40"),
        (lambda c: ("remove_member", id_of(c, "Anna")), "has matches"),
        (lambda c: ("remove_group", group_id(c)), "has matches"),
        (lambda c: ("move_evenings", evenings(c)[:3], B), "there already"),
        (lambda c: ("move_evenings", [], "5.A"), "at least one"),
        (lambda c: ("move_evenings", ["gone"], "5.A"), "changed meanwhile"),
        (lambda c: ("move_evenings", evenings(c), " "), "visible character"),
        (lambda c: ("move_evenings", evenings(c), "x" * 61), "at most 60"),
        (lambda c: ("undo", group_id(c, B)), "no such change"),
    ],
)
def test_a_wrong_edit_names_its_cause_and_changes_nothing(school, wish, cause):
    before = everything(school)
    with pytest.raises(Refusal, match=cause):
        edit(school, *wish(school))
    assert everything(school) == before


def test_a_moved_evening_takes_its_namesakes_apart_and_finds_the_members_who_are_there(school):
    edit(school, "move_evenings", [evenings(school)[0], evenings(school)[3]], B)
    assert matches(school) == {"Anička": 1, "Bob": 1, "Cyril": 1, "Zita": 0}
    assert matches(school, B) == {"Anna": 3, "Bob": 2, "Cyril": 1, "Dana": 1, "Eva": 1, "Filip": 1}


def test_two_members_who_differ_by_accents_stay_two_when_their_evenings_move(club):
    with_members(club, ["Jiří", "Jiri"])
    club.evening("Jiří", "Bob", "Cyril", group=A)
    club.evening("Jiri", "Bob", "Cyril", group=A)
    edit(club, "move_evenings", evenings(club), B)
    assert matches(club, B) == {"Jiří": 1, "Jiri": 1, "Bob": 2, "Cyril": 2}


def test_an_undone_merge_leaves_later_matches_with_the_seats_that_played_them(school):
    table = school.table("Anička", "Bob", "Cyril", group=A).won_by("Bob")
    edit(school, "merge", id_of(school, "Anička"), id_of(school, "Anna"))
    assert table.host.lobby.players[0].name == "Anna"
    table.tokens["Anna"] = table.tokens.pop("Anička")
    table.won_by("Bob").leave("Anna").close()
    school.evening("Anna", "Bob", "Cyril", group=A)
    edit(school, "undo")
    assert (matches(school)["Anna"], matches(school)["Anička"]) == (2, 3)


def test_an_undo_gives_a_name_that_a_newcomer_has_taken_a_number(school):
    edit(school, "merge", id_of(school, "Anička"), id_of(school, "Anna"))
    school.evening("Anička", "Bob", "Cyril", group=A)
    edit(school, "undo")
    assert {"Anna": 1, "Anička": 1, "Anička (2)": 1}.items() <= matches(school).items()


def test_a_given_seat_stays_given_if_its_first_owner_has_sat_down_beside_it(club):
    club.evening("Marek", "Bob", "Cyril", group=A)
    table = club.table("Marek", "Bob", "Cyril", group=A).won_by("Marek")
    edit(club, "give", visit(club, "Marek", 1), "Lucie")
    table.tokens["Lucie"] = table.tokens.pop("Marek")
    table.join("Marek").won_by("Lucie")
    edit(club, "undo")
    assert matches(club) == {"Marek": 3, "Lucie": 1, "Bob": 3, "Cyril": 3}


def test_an_open_room_goes_with_its_evening_and_comes_back_with_the_matches_since(school):
    before = matches(school), matches(school, B)
    table = school.table("Anna", "Bob", "Cyril", group=A).won_by("Anna")
    edit(school, "move_evenings", evenings(school)[-1:], B)
    assert table.host.roster.group.name == B
    table.join("Dana").won_by("Dana")
    assert (matches(school), matches(school, B)["Dana"]) == (before[0], 2)
    edit(school, "undo")
    assert table.host.roster.group.name == A
    assert matches(school, B) == before[1]
    assert matches(school) == before[0] | {"Anna": 3, "Bob": 4, "Cyril": 4, "Dana": 1}


def test_a_moved_room_brings_nobody_who_had_left_it_before_that_evening(school):
    table = school.table("Anna", "Bob", "Cyril", "Zita", group=A).won_by("Anna").leave("Zita")
    school.now += DAY
    table.won_by("Bob")
    edit(school, "move_evenings", evenings(school)[-1:], "5.A")
    assert matches(school, "5.A") == {"Anna": 1, "Bob": 1, "Cyril": 1}


def test_a_room_that_has_begun_another_evening_stays_where_it_was_moved(school):
    table = school.table("Anna", "Bob", "Cyril", group=A).won_by("Anna")
    edit(school, "move_evenings", evenings(school)[-1:], B)
    school.now += DAY
    table.won_by("Bob")
    edit(school, "undo")
    assert table.host.roster.group.name == B
    assert (matches(school)["Bob"], matches(school, B)["Bob"]) == (3, 1)


def test_a_new_group_outlasts_the_undo_of_its_move_once_it_has_played(school):
    edit(school, "move_evenings", evenings(school)[:1], "5.A")
    school.evening("Anna", "Bob", "Hana", group="5.A")
    edit(school, "undo")
    assert matches(school, "5.A") == {"Anna": 1, "Bob": 1, "Hana": 1}


def test_each_group_undoes_its_own_edits_but_none_that_a_later_one_builds_on(school):
    edit(school, "move_evenings", evenings(school)[:1], B)
    edit(school, "rename", id_of(school, "Bob"), "Robert")
    edit(school, "rename", id_of(school, "Bob", B), "Bobeš")
    assert edit(school, "undo", group_id(school)) == "Renamed: Bob → Robert"
    with pytest.raises(Refusal, match=r"Undo it first, in the group “4\.B”"):
        edit(school, "undo", group_id(school))
    with reading(school.folder) as db:
        number, _edit = last_edit(db)
    edit(school, "undo", None, number)
    with pytest.raises(Refusal, match="no such change"):
        edit(school, "undo", None, number)


@pytest.mark.parametrize("others", [("Bob", "Cyril"), ("Anna", "Anna")])
def test_of_two_merges_at_once_one_is_refused(school, others):
    zita, start = id_of(school, "Zita"), Barrier(2)

    def merge(person_id):
        start.wait()
        with suppress(Refusal), editing(school.folder) as editor:
            return editor.merge(person_id, zita)

    with ThreadPoolExecutor(2) as pool:
        done = list(pool.map(merge, [id_of(school, name) for name in others]))
    assert done.count(None) == 1
    assert not school.archive.seats.duplicated(["match_id", "person_id"]).any()


def test_nothing_is_edited_or_undone_during_an_erasure(school):
    before = everything(school)
    (school.folder / FORGETTING).touch()
    for wish in ("merge", id_of(school, "Anička"), id_of(school, "Anna")), ("undo",):
        with pytest.raises(Refusal, match="erasure is under way"):
            edit(school, *wish)
    assert everything(school) == before


def test_no_edit_that_was_chosen_before_an_erasure_brings_the_name_back(school):
    erased, other = id_of(school, "Anička"), id_of(school, "Anna")
    seatings = visit(school, "Anička", 0)
    edit(school, "rename", erased, "Anička Malá")
    school.rooms.close()
    forget(school.folder, "--person", erased)
    school.rooms = RoomRegistry(school.folder, "en", school.clock)
    for method, *arguments in (
        ("merge", erased, other),
        ("merge", other, erased),
        ("rename", erased, "Anička"),
        ("give", seatings, "Anička"),
    ):
        with pytest.raises(Refusal, match="erased person"), editing(school.folder) as editor:
            getattr(editor, method)(*arguments)
    with editing(school.folder) as editor:
        editor.move_evenings(evenings(school)[1:2], B)
        while last_edit(editor.db):
            editor.undo()
    assert files_with(school.folder, "Anička") == []


def test_an_open_room_follows_the_edits_of_another_program(school):
    table = school.table("Anna", "Bob", "Cyril", group=A).won_by("Anna")

    def after(method, *arguments):
        with editing(school.folder) as editor:
            getattr(editor, method)(*arguments)
        school.wait(3)
        return table.host.roster.group.name, [each.name for each in table.host.lobby.players]

    assert after("rename", id_of(school, "Bob"), "Robert") == (A, ["Anna", "Robert", "Cyril"])
    assert after("move_evenings", evenings(school)[-1:], B) == (B, ["Anna", "Robert", "Cyril"])
    after("undo")
    assert after("undo") == (A, ["Anna", "Bob", "Cyril"])


def test_edits_move_with_the_data_folder(school, tmp_path):
    edit(school, "merge", id_of(school, "Anička"), id_of(school, "Anna"))
    with closing(Database(school.folder)) as old, closing(Database(tmp_path / "new")) as new:
        copy_readable(old.connection, new)
        copy_readable(old.connection, new)
    assert load(tmp_path / "new").seats.equals(school.archive.seats)
    with editing(tmp_path / "new") as editor:
        editor.undo()
    assert "Anička" in set(load(tmp_path / "new").seats.person)


def test_a_lost_folders_group_gets_a_number_beside_another_of_its_name(club, tmp_path_factory):
    other = type(club)(tmp_path_factory.mktemp("other"), seed=5)
    other.evening("Anna", "Bob", "Cyril", group=A)
    other.rooms.close()
    table = club.table("Anna", "Bob", "Eva", group=A).won_by("Eva")
    delete_in_use(club.folder)
    club.wait(3)
    club.rooms.save_to(str(other.folder))
    assert table.host.roster.group.name == f"{A} (2)"
    assert list(other.archive.filter(group=A).seats.player) == ["Anna", "Bob", "Cyril"]
    assert list(other.archive.filter(group=f"{A} (2)").seats.player) == ["Anna", "Bob", "Eva"]


def test_groups_and_members_have_limits(school, monkeypatch):
    monkeypatch.setattr(names, "MAX_GROUPS", 2)
    monkeypatch.setattr(names, "MAX_MEMBERS", 5)
    before = everything(school)
    for wish, cause in {
        ("move_evenings", (evenings(school)[0],), "5.A"): "2 groups at most",
        ("move_evenings", (evenings(school)[3],), A): "5 members at most",
        ("add_members", group_id(school), ("Hana",)): "5 members at most",
        ("give", tuple(visit(school, "Bob", 0)), "Hana"): "5 members at most",
    }.items():
        with pytest.raises(Refusal, match=cause):
            edit(school, *wish)
    assert everything(school) == before


@pytest.mark.parametrize(
    ("one", "other", "is_likely"),
    [
        ("Anna", "Anička", True),
        ("Šárka", "Sarka", True),
        ("Anna", "Anna (2)", True),
        ("Jan Novák", "Jan N.", True),
        ("Tereza", "Teraza", True),
        ("Petr", "Petra", False),
        ("Jan Novák", "Jan Dvořák", False),
        ("Adam (2)", "Adam (12)", False),
        ("Hráč1", "Hráč2", False),
        ("…", "🙂", False),
    ],
)
def test_which_names_may_be_one_person(club, one, other, is_likely):
    with_members(club, [one, other])
    assert [set(pair) for pair in pairs(club)] == [{one, other}] * is_likely


def test_no_pair_spans_two_groups_shares_a_table_or_comes_from_a_class_list(school):
    assert (pairs(school), pairs(school, B)) == ([("Anička", "Anna")], [])
    edit(school, "add_members", group_id(school, B), ["Jan Novák", "Jan Nováček", "Jan"])
    school.table("Anna", "Anička", group=A)
    assert pairs(school) == pairs(school, B) == []


FIRST_NAMES = """Adam Adéla Anna Barbora Daniel David Eliška Ema Filip Jakub Jan Jana Karolína
Kateřina Kristýna Lucie Lukáš Marek Markéta Martin Martina Matěj Natálie Ondřej Petr Petra Tereza
Tomáš Veronika Vojtěch""".split()  # noqa: SIM905
SURNAMES = """Novák Svoboda Novotný Dvořák Černý Procházka Kučera Veselý Horák Němec Pokorný Marek
Pospíšil Hájek Jelínek Král Růžička Beneš""".split()  # noqa: SIM905


@pytest.mark.parametrize("endings", [SURNAMES, [f"({number})" for number in range(2, 20)]])
def test_551_people_with_30_first_names_give_a_few_pairs_that_can_all_be_dismissed(club, endings):
    members = [
        f"{first} {ending}".strip() for ending, first in product(["", *endings], FIRST_NAMES)
    ]
    with_members(club, [*members[:550], "Eliska"])
    assert pairs(club)[0] == ("Eliska", "Eliška")
    for _dismissal in range(MOST_PAIRS):
        for pair in pairs(club)[:1]:
            edit(club, "keep_apart", *(id_of(club, name) for name in pair))
    assert pairs(club) == []


def check_rules(club):
    people = {each.person_id: each for each in stored(club, Person)}
    groups = {each.group_id for each in stored(club, Group)}
    homes = {deal.match_id: deal.home for deal in stored(club, Deal)}
    seatings, places = stored(club, Seating), stored(club, Place)
    with reading(club.folder) as db:
        rooms = {each for (each,) in db.execute("SELECT session_id FROM matches")}
        assert all(people[p.person_id].home == home_of_room(db, p.session_id) for p in places)
    assert set(homes.values()) <= groups | rooms
    assert {each.group_id for each in stored(club, RoomGroup)} <= groups
    assert len({(d.evening_id, d.home) for d in stored(club, Deal)}) == len(evenings(club))
    assert all(people[each.person_id].home == homes[each.match_id] for each in seatings)
    held = [(each.match_id, each.person_id) for each in seatings]
    held += [(each.session_id, each.person_id) for each in places if each.present]
    assert len(set(held)) == len(held)
    assert {key for key, each in people.items() if not each.named_by_host} <= {p for _, p in held}
    assert len({(each.home, each.name.casefold()) for each in people.values()}) == len(people)
    for room in club.rooms.boards():
        assert all(room.roster.person(player.player_id) for player in room.lobby.players)
    return {(each.match_id, each.player_id) for each in seatings}


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_undos_and_matches_keep_the_rules_and_can_all_be_undone(club, seed):
    rng, pool = Random(seed), ["Anna", "Bob", "Cyril", "Dana", "Jiří", "Jiri", "Eva"]
    homes, tables, played = [A, B, None], [], set()

    def play():
        if len(tables) > 1:
            tables.pop(0).close()
        tables.append(table := club.table(group=rng.choice(homes)))
        go_on(table)

    def go_on(table):
        club.now += rng.choice([0, 0, DAY])
        if table.tokens and rng.random() < 0.5:
            table.leave(rng.choice(list(table.tokens)))
        while len(table.tokens) < 3:
            with suppress(Refusal):
                table.tokens[rng.random()] = table.host.join(rng.choice(pool))
        if rng.random() < 0.8 or not played:
            table.start().command("end_match")

    def wish():
        people = People([club.folder])
        one = rng.choice(sorted(people.by_id.values(), key=lambda each: each.name))
        other = rng.choice([each for each in people.by_id.values() if each.home == one.home])
        own = [visit.seatings for visit in people.visits[one.person_id]] or [[]]
        moved = rng.sample(evenings(club), min(len(evenings(club)), rng.choice([1, 2])))
        return rng.choice(
            [
                ("merge", one.person_id, other.person_id),
                ("rename", one.person_id, rng.choice(pool)),
                ("give", rng.choice(own), rng.choice(pool)),
                ("move_evenings", moved, rng.choice([*homes, "5.A"])),
                ("undo", one.home),
            ]
        )

    play()
    for _step in range(60):
        if (dice := rng.random()) < 0.3:
            play() if dice < 0.1 else go_on(rng.choice(tables))
        else:
            before, (method, *arguments) = everything(club), wish()
            with suppress(Refusal), club.rooms.editing() as editor:
                done = getattr(editor, method)(*arguments)
                if method != "undo" and done.changes and dice < 0.45:
                    editor.undo()
                    kinds = Group, Person, Deal, Seating, Apart
                    assert {row for kind in kinds for row in select(editor.db, kind)} == before
        earlier, played = played, check_rules(club)
        assert earlier <= played
    with reading(club.folder) as db:
        while last_edit(db):
            edit(club, "undo")
            assert check_rules(club) == played
