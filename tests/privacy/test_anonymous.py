"""Trying to join an anonymous export to a named one, and to a second anonymous one."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple
from zipfile import ZipFile

import pandas as pd
import pytest
from msgspec import Struct

from hiddenroles import Bot, Refusal, load, simulate
from hiddenroles.analysis.tables import TEXT, TIME
from hiddenroles.engine.messages import Event
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.kit.record import Participant
from hiddenroles.store.event_values import with_open_values
from tests.support.archives import START, TABLES, Script
from tests.support.club import Club
from tests.support.forgetting import rename_in_match
from tests.support.rooms import DAY

FRIENDS = ("Alžběta", "Bohumil", "Ctirad", "Drahoslava")
GROUP = "Sokolovna"
TYPED = (*FRIENDS, GROUP, "Bětuška", "Zdislava", "Gymnázium", "Zahrádka", "Tajemství", "bear")


@pytest.fixture
def club(tmp_path):
    made = Club(tmp_path / "data")
    yield made
    made.rooms.close()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    club = Club(folder := tmp_path_factory.mktemp("club") / "data")
    for week in range(4):
        club.now += 7 * DAY + 0.137
        table = club.table(*FRIENDS[week:], *FRIENDS[:week], title="Gymnázium", group=GROUP)
        for number in range(3):
            table.start()
            club.now += 3.21 + 7.7 * number + 1.3 * week
            table.finish(FRIENDS[number])
        if week == 3:
            rename_in_match(table.start(), "Alžběta", "Bětuška").join("Zdislava")
            table.send("Zdislava", "predict", question="wins", player="Ctirad").command("end_match")
        table.close()
    club.rooms.close()
    names = ("Bětuška", *FRIENDS[1:])
    for day, word in enumerate(["Zahrádka", "wolf"], 40):
        script = Script("insider", names, word=word, started_at=START + day * DAY).confirm_all()
        script.lead(m.Answer("yes"), 12.3).lead(m.Guessed(script.state.holder("insider")), 47.7)
        script.lead(m.EndDiscussion()).hands(True).save(folder)
    for day, word in enumerate(["Tajemství", "bear"], 42):
        script = Script("insider", names, custom_word=True, started_at=START + day * DAY)
        script.lead(m.SetWord(word)).abort().save(folder)
    return load(folder)


def exported(archive, folder, anonymous=True, **options):
    files = archive.export(folder, "parquet", anonymous, **options)
    return {file.stem: pd.read_parquet(file) for file in files}


@pytest.fixture(scope="module")
def exports(archive, tmp_path_factory):
    """A named one, and two anonymous ones."""
    return [exported(archive, tmp_path_factory.mktemp("out"), each) for each in (False, True, True)]


def values(tables, kind):
    columns = (tables[t][c] for t in TABLES for c, own in TABLES[t].items() if own == kind)
    return {value for column in columns if column.name != "data" for value in column.dropna()}


def test_no_id_name_or_typed_text_is_shared(exports):
    named, one, other = (values(tables, TEXT) for tables in exports)
    for shared in one & named, one & other:
        assert {text for text in shared if not re.fullmatch(r"[\d ]+", text)} == {
            "everyone", "referee", "wolf",  # Audiences and a word of the deck. The rest are dice.
        }  # fmt: skip
    events = " ".join(exports[1]["events"].data)
    assert "predicted" in events
    ids = {*exports[0]["seats"].player_id, *exports[0]["matches"].match_id}
    for data in exports[0]["events"].query("type == 'predicted'").data:
        ids.add(json.loads(data)["player_id"])
    assert [text for text in (*TYPED, *ids) if text in events] == []
    assert all(text in " ".join([*named, *exports[0]["events"].data]) for text in TYPED)


def test_no_time_length_or_offset_is_shared(exports):
    named, anonymous, _other = exports
    assert not values(named, TIME) & values(anonymous, TIME)
    assert set(anonymous["matches"].started_at.dt.strftime("%d %H:%M:%S")) == {"01 00:00:00"}
    lengths = (anonymous["matches"].ended_at - anonymous["matches"].started_at).dt.total_seconds()
    assert set(lengths % 60) == {0}
    assert set(anonymous["events"].groupby("match_id")["at"].nunique()) == {1}
    assert set(anonymous["insider"].guess_seconds.dropna()) == {50}
    thinking = [set(tables["actions"].think_seconds.dropna()) for tables in (named, anonymous)]
    assert thinking[1] == {5 * round(seconds / 5) for seconds in thinking[0]}
    assert len(thinking[0]) > len(thinking[1]) > 2
    assert set(anonymous["answers"].seconds) == {10}
    assert not re.search(r"12\.3|47\.7", " ".join(anonymous["events"].data))


def test_the_order_of_rows_and_the_colours_tell_nothing(tmp_path):
    """Each match's length in events marks it here. With 40 of them, no order recurs by chance."""
    simulate(
        "rozvrat", players=3, matches=40, seed=1, settings={"round_cap": 25}, data_dir=tmp_path
    )
    orders = set()
    for anonymous in False, True, True:
        tables = exported(load(tmp_path), tmp_path / f"out-{anonymous}", anonymous)
        orders.add(tuple(tables["events"].groupby("match_id", sort=False).size()))
    assert len(orders) == 3
    assert list(tables["seats"].colour) == list(tables["seats"].seat)


def evenings_of_each_text(tables):
    """How many evenings hold each id and pseudonym, in any column or inside an event."""
    evening = tables["matches"].set_index("match_id").evening_id
    found = {
        (text, evening[row.match_id])
        for table in tables.values()
        for row in table.itertuples(index=False)
        for text in re.findall(r"[a-z]+-[0-9a-f]{10,}", str(row))
    }
    return Counter(text for text, _evening in found)


def test_no_id_or_pseudonym_links_two_evenings_even_of_one_open_room(club, tmp_path):
    table = club.table(*FRIENDS, group=GROUP).command("add_bot", bot="casual")
    for _evening in range(3):
        club.now += DAY
        table.start().command("end_match")
        token = table.send("Ctirad", "sit_out").tokens.pop("Ctirad")
        table.start().tokens["Ctirad"] = token
        table.send("Ctirad", "predict", question="wins", player="Bohumil").command("end_match")
    tables = exported(club.archive, tmp_path / "apart")
    assert set(evenings_of_each_text(tables).values()) == {1}
    matches, seats = tables["matches"], tables["seats"].merge(tables["matches"], on="match_id")
    assert list(matches.groupby(["evening_id", "session_id", "room", "group"]).size()) == [2] * 3
    assert seats.person.nunique() == seats.person_id.nunique() == 3 * len(FRIENDS)
    predicted = tables["events"].query("type == 'predicted'").data.map(json.loads)
    assert len({each["name"] for each in predicted} & set(seats.person)) == 3

    linked = evenings_of_each_text(exported(club.archive, tmp_path / "linked", link_people=True))
    assert {text.partition("-")[0] for text, evenings in linked.items() if evenings == 3} == {
        "player", "person", "seat", "bot", "session", "room", "group",
    }  # fmt: skip


def test_a_bot_of_ones_own_does_not_mark_a_clubs_evenings(tmp_path):
    for evening in "ab":
        script = Script("insider", session_id=evening)
        own, *others = script.header.players
        script.header = replace(
            script.header, players=(Participant("Bot", own.player_id, 0, "Novakuv"), *others)
        )
        script.abort().save(tmp_path)
    assert exported(load(tmp_path), tmp_path / "out")["seats"].bot.nunique() == 2


def test_linking_is_refused_for_an_export_with_names(archive, tmp_path):
    with pytest.raises(Refusal, match="would have names"):
        archive.export(tmp_path / "out", link_people=True)
    assert not (tmp_path / "out").exists()


def test_with_linking_a_researcher_keeps_the_joins_the_people_and_the_evenings(
    archive, exports, tmp_path
):
    named, anonymous = exports[0], exported(archive, tmp_path, link_people=True)
    assert not {*named["seats"].person_id, GROUP} & values(anonymous, TEXT)
    for name in TABLES:
        assert anonymous[name].dtypes.astype(str).equals(named[name].dtypes.astype(str))
        assert len(anonymous[name]) == len(named[name])
    seats = anonymous["seats"]
    assert len(anonymous["actions"].merge(seats, on=["match_id", "player"])) == len(
        named["actions"]
    )
    assert seats.person_id.nunique() == named["seats"].person_id.nunique() == 2 * len(FRIENDS)
    assert list(seats.person) == list(seats.player) == list(seats.started_as)
    (renamed,) = anonymous["events"].query("type == 'renamed'").data
    assert json.loads(renamed)["name"] in set(seats.person)

    def figures(tables):
        seats = tables["seats"].merge(tables["matches"], on="match_id")
        evenings = tables["matches"].groupby(["evening_id", "room"]).abandoned.agg(["size", "sum"])
        people = seats.groupby("person").agg({"won": "sum", "player_id": "nunique"})
        return sorted(people.to_numpy().tolist()), sorted(evenings.to_numpy().tolist())

    assert figures(anonymous) == figures(named)


def test_a_bot_is_no_person_and_its_authors_name_for_it_goes(tmp_path):
    class Novakuv(Bot):
        def choose(self, view, options, rng):
            return options[0]

    cap = {"round_cap": 1}
    simulate(
        "rozvrat", players=3, matches=1, bots=["casual", Novakuv], settings=cap, data_dir=tmp_path
    )
    seats = exported(load(tmp_path), tmp_path / "out")["seats"]
    assert seats.person.isna().all()
    assert {kind.partition("-")[0] for kind in seats.bot} == {"casual", "own"}
    assert "novakuv" not in seats.to_csv().lower()


def test_a_workbook_does_not_tell_when_it_was_made(archive, tmp_path):
    with ZipFile(*archive.export(tmp_path, "xlsx", anonymous=True)) as book:
        assert {member.date_time[0] for member in book.infolist()} == {1980}
        assert set(re.findall(r">(\d{4})-", book.read("docProps/core.xml").decode())) == {"1980"}


class Bid(Struct, frozen=True):
    suit: Literal["hearts"]
    boast: str


class Pair(NamedTuple):
    seat: int
    motto: str


@dataclass
class Aside:
    text: str


class Chatted(Event, frozen=True):
    mood: Literal["glad"] | None
    bids: tuple[Bid, ...]
    notes: dict[str, list[Pair]]
    aside: Aside
    anything: Any
    seconds: float
    at: datetime


def test_another_games_texts_are_found_however_deep_they_lie():
    def chat(text, seconds, at):
        notes = {text: [Pair(3, text)]}
        return Chatted("glad", (Bid("hearts", text),), notes, Aside(text), [text, 7], seconds, at)

    blanks = {str: "", float: 0.0, datetime: datetime.min}
    typed = chat("hearts are mine", 1.5, datetime(2030, 1, 2))
    assert with_open_values(typed, lambda value: blanks[type(value)]) == chat(*blanks.values())
