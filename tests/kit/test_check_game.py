"""`check_game` passes sound games, and says what to mend in broken ones."""

import sys
from dataclasses import replace
from importlib import import_module
from uuid import uuid4

import pytest

from hiddenroles.games import BUILT_IN, GAMES
from hiddenroles.i18n import translator
from hiddenroles.kit import BrokenGame, Refusal, check_game
from hiddenroles.starter import write_game


@pytest.mark.parametrize("name", BUILT_IN)
def test_our_own_games_pass(name):
    check_game(GAMES[name])


def refuses_the_word(state, actor, move):
    if getattr(move, "text", None) == state.word:
        raise Refusal("bad_text", "That is the word.")


def crashes_at(kind):
    return lambda state, actor, move: 1 / (move.type != kind)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (refuses_the_word, "That is the word."),
        *((crashes_at(kind), "ZeroDivision") for kind in ("withdraw", "strike", "suspect", "undo")),
    ],
)
def test_typed_texts_and_moves_that_are_no_options_are_tried(fault, complaint):
    game = GAMES["insider"]

    def decide(state, actor, move, moment):
        fault(state, actor, move)
        return game.rules.decide(state, actor, move, moment)

    with pytest.raises(BrokenGame, match=complaint):
        check_game(replace(game, rules=replace(game.rules, decide=decide)), setups=3)


@pytest.fixture
def starter(tmp_path, monkeypatch):
    """Makes the game of `new-game`, with texts of its rules replaced and files added."""
    monkeypatch.chdir(tmp_path)
    name = f"game_{uuid4().hex}"
    package = tmp_path / write_game(name) / name

    def make(changes=(), files=()):
        rules = (package / "rules.py").read_text("utf-8")
        for old, new in dict(changes).items():
            assert old in rules
            rules = rules.replace(old, new)
        (package / "templates").mkdir(exist_ok=True)
        for path, text in {"rules.py": rules, **dict(files)}.items():
            (package / path).write_text(text, "utf-8")
        monkeypatch.syspath_prepend(package.parent)
        return import_module(name).GAME

    yield make
    for module in [each for each in sys.modules if each.startswith(name)]:
        del sys.modules[module]


def test_the_starter_passes_without_being_installed_and_stays_uninstalled(starter):
    game = starter()
    check_game(game)
    assert game.name not in GAMES


DEAL = "yield (seat,), RoleDealt(seat, cards[seat])"
SEAL = "yield (seat,), Accused(seat, move.suspect)"
VOTE = "yield EVERYONE, Voted(seat)"
WRITE_ROLE = "view.roles[event.seat] = event.role"
IF_RIGHT = "if move.suspect == referee.thief:"
HAS_VOTED = "if seat in view.voted:"
LAST_VOTE = "if len(referee.voted) + 1 == len(referee.seats):"
NO_TIME_UP = {"    time_up=time_up,\n": ""}
# A module's variable that every viewer's `evolve` writes to.
SHARED = {
    "def evolve(": "DEALT = {}\n\n\ndef evolve(",
    WRITE_ROLE: "view.roles[event.seat] = DEALT[event.seat] = event.role",
}

BROKEN = {
    "a public deal": ({DEAL: DEAL.replace("(seat,)", "EVERYONE")}, "Leak: the public hears RoleD"),
    "a neighbour sees the card": (
        {DEAL: DEAL.replace("(seat,)", "(seat, (seat + 1) % len(referee.seats))")},
        r"Leak: seat \d+ hears RoleDealt",
    ),
    "an open vote": ({SEAL: SEAL.replace("(seat,)", "EVERYONE")}, "Leak: the public hears Accused"),
    "the thief sees the votes": (
        {SEAL: SEAL.replace("(seat,)", "tuple({seat, referee.thief} - {None})")},
        r"Leak: seat \d+ hears .*Accused",
    ),
    "a right vote is told twice": (
        {SEAL: f"{SEAL}\n    {IF_RIGHT} {SEAL}"},
        r"Leak: seat \d+ hears",
    ),
    "options from a global": (
        SHARED | {"if other != seat]": "if other != seat and DEALT.get(other) != 'thief']"},
        "Leak: .* the list of options differs",
    ),
    "waiting_for from a global": (
        SHARED | {
            "    evolve=evolve,": "    evolve=evolve,\n    waiting_for=lambda view: sorted("
            "set(view.seats) - set(view.voted), key=DEALT.get),"
        },
        "Leak: the public .* `waiting_for` differs",
    ),
    "a global in every view": (
        SHARED | {"view.voted.append(": "view.roles[0] = DEALT[0]; view.voted.append("},
        "Leak: .* the state differs",
    ),
    "a refusal that tells": (
        {
            "    Rules,\n": "    Refusal,\n    Rules,\n",
            SEAL: f"{IF_RIGHT} raise Refusal('no', 'No.')\n    {SEAL}",
        },
        "The option Accuse.* was refused: No.",
    ),
    "nobody can move": (NO_TIME_UP | {LAST_VOTE: "if False:"}, "Dead end in the phase “playing”"),
    "no ending": (NO_TIME_UP | {LAST_VOTE: "if False:", HAS_VOTED: "if False:"}, "no random match"),
    "sand that stays run out": (
        {"    time_up=time_up,": "    hourglass=lambda view: 9, time_up=lambda *given: iter(()),"},
        "`time_up` began no new step",
    ),
    "an undeclared event": ({"Accused, Voted),": "Accused),"}, "Voted is missing from `events`"),
    "a list for an audience": ({DEAL: DEAL.replace("(seat,)", "[seat]")}, "a tuple of different"),
    "no audience": ({VOTE: "yield Voted(seat)"}, "pairs of an audience and an event"),
    "a field of another type": ({VOTE: "yield EVERYONE, Voted(str(seat))"}, "cannot be read back"),
    "winners of a draw": ({'"won" if winners': '"draw" if winners'}, "“won” needs seats"),
    "its own chance": (
        {"moment.rng.shuffle": "__import__('random').SystemRandom().shuffle"},
        "Take all chance from `moment.rng`",
    ),
    "decide changes the state": (
        {VOTE: f"{VOTE}\n    referee.roles[-1] = 'neighbour'"},
        "Only `evolve` may change a state",
    ),
    "a misspelt field": ({"view.suspects[event.seat] =": "view.suspect ="}, "`suspect`, which is"),
    "options that need a secret": (
        {HAS_VOTED: "if seat in view.voted or not view.roles[seat]:"},
        "KeyError.*\n.*add `waiting_for`",
    ),
    "a crash": ({SEAL: f"referee.names[move.suspect]; {SEAL}"}, "raised TypeError.*\n.* players"),
}  # fmt: skip


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_starter_is_told_what_to_mend(starter, fault):
    changes, complaint = BROKEN[fault]
    with pytest.raises(BrokenGame, match=complaint):
        check_game(starter(changes))


PEEKING_NARRATOR = """
from hiddenroles.kit import Narrator, Prompt
from .rules import DEALT

ROLES = {"thief": "Thief", "neighbour": "Neighbour"}

class OwnNarrator(Narrator):
    def prompt(self, view, awaited, _):
        return Prompt(f"The first player is a {DEALT[0]}.")
"""
ONE_STRING = PEEKING_NARRATOR.partition("def ")[0] + "def secret(self, view, _): return 'Thief'"


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"narration.py": PEEKING_NARRATOR}, "Leak: the public .* the board differs"),
        (
            {"templates/phone.html": "<!-- {{ me._room.state.match.referee.thief }} -->"},
            "Leak: seat .* the phone's page differs",
        ),
        ({"narration.py": ONE_STRING}, "`secret` must give a list of lines"),
        ({"templates/debrief.html": "{{ state.card }}"}, "(?s)UndefinedError.*card.*debrief"),
        ({"templates/secret.html": "{{ view.card }}"}, "UndefinedError.*card"),
        ({"templates/secret.html": "{{ _('Day {n}', m=1) }}"}, "The text “Day {n}” has a place"),
    ],
)
def test_narration_and_pages_are_checked_too(starter, files, complaint):
    with pytest.raises(BrokenGame, match=complaint):
        check_game(starter(SHARED, files))


TABLE = """
from dataclasses import replace
from hiddenroles.kit import GameTables, Row, Summary, Table

class Card(Row):
    role: str

def cards(match):
    return [Card(role) for role in match.state.roles.values()]

summary = Summary(
    title="", measure="", note="", tables=("cards",), by={}, compute=lambda rows, by: rows.role
)
GAME = replace(GAME, tables=GameTables(own=(Table("cards", Card, cards),)), summaries={"": summary})
"""


@pytest.mark.parametrize(
    ("right", "typo"),
    [("state.roles", "state.rols"), ("rows.role", "rows.rol"), ('("cards",)', '("crds",)')],
)
def test_a_typo_in_a_table_or_a_summary_is_found(starter, right, typo):
    sound, broken = {"GAME": starter()}, {"GAME": starter()}
    exec(TABLE, sound)
    check_game(sound["GAME"], setups=1)
    exec(TABLE.replace(right, typo), broken)
    with pytest.raises(BrokenGame, match=r"(?s)(rols?'|crds).*table, summary"):
        check_game(broken["GAME"], setups=1)


def test_what_is_no_game_is_refused():
    with pytest.raises(BrokenGame, match="Game, and is a str"):
        check_game("insider")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("Zloděj", "line 2, .*: Zloděj"),
        ('msgstr "Zloděj', "line 2, "),
        ('msgstr "Pan "Zloděj""', "line 2, "),
        ('mgstr "Zloděj"', "line 2, "),
        ("# No translation follows.", "line 1: missing msgstr"),
    ],
)
def test_a_malformed_line_of_czech_is_refused(starter, line, told):
    with pytest.raises(BrokenGame, match=f"cs.po, {told}"):
        check_game(starter(files={"cs.po": f'msgid "Thief"\n{line}\n'}))


def test_czech_from_notepad_is_taken_only_as_utf_8(starter):
    game, text = starter(), 'msgid "Thief"\r\nmsgstr "Zloděj \\"X\\""\r\n'
    (game.folder / "cs.po").write_bytes(text.encode("cp1250"))
    with pytest.raises(BrokenGame, match="must be saved as UTF-8"):
        check_game(game)
    (game.folder / "cs.po").write_bytes(text.encode("utf-8-sig"))
    check_game(game, setups=2)
    assert translator("cs", game.package)("Thief") == 'Zloděj "X"'
