"""Plays Zasvěcenec to every ending under every mix of options, and keeps what each screen says."""

import csv
import re
from contextlib import closing
from html import unescape
from itertools import product
from pathlib import Path
from random import Random

from hiddenroles.debrief.page import debrief_page
from hiddenroles.games.insider import GAME
from hiddenroles.i18n import translator
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.reader import read_only
from hiddenroles.store.rows import read_record
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.templating import render
from tests.support.rooms import Evening

GAMES_TESTS = Path(__file__).parents[1] / "games"
ENDINGS = list(csv.DictReader((GAMES_TESTS / "insider_outcomes.csv").read_text().splitlines()))
NAME = r"Player\d+"
# A picture's label that is broken over two rows.
TWO_ROWS = r'(<text x="(\S+)" y="\S+"([^>]*)>[^<]*)</text>\s*<text x="\2" y="\S+"\3>'
SECRET_FACTS = ("discard", "guesser", "role")

# For the word "dog": who asks what, and the answer. A Civilian then guesses it.
_ALIVE, _PET = ("civilian", "Is it alive", "yes"), ("insider", "Is it a pet", "yes")
_UNREAD = ("civilian", "Blue eyes", "no"), ("civilian", "Is it a tool", "yes")
STEERINGS = {
    "telling question": (_ALIVE, _PET, _ALIVE, _ALIVE, *_UNREAD),
    "dull Insider": (("insider", "Is it a tool", "no"), ("civilian", "Is it a pet", "yes")),
    "slow Insider": (
        ("insider", "Does it move around", "yes"),
        ("insider", "Is it an animal", "yes"),
        ("insider", "Does it make a sound", "yes"),
    ),
    "silent Insider": (_ALIVE,),
    "no Insider": (_ALIVE, ("civilian", "Is it dog", "yes"), _ALIVE),
    "no estimate": _UNREAD,
}


def passages(html, inline="bdi|q"):
    """The pieces of text of a page, with the questions that its buttons ask."""
    html = re.sub(r"<(script|style)\b.*?</\1>", "", html, flags=re.DOTALL)
    asked = re.findall(r'(?:data-confirm|aria-label|title)="([^"]*)"', html)
    pieces = re.split("<[^>]*>", re.sub(rf"</?(?:{inline})\b[^>]*>", "", html))
    return [" ".join(unescape(piece).split()) for piece in pieces + asked if piece.strip()]


def menu_texts(items):
    for item in items:
        yield from filter(None, [item.label, item.question, item.choice and item.choice.label])
        yield from menu_texts(item.items)


class Stacked(Random):
    """Discards the card that it is told to. A lot falls on the first candidate, or on the last."""

    discard, draws_last = "", False

    def shuffle(self, cards):
        cards.sort(key=lambda card: card == self.discard)

    def randrange(self, stop):
        return stop - 1 if self.draws_last else 0


class InsiderTable(Evening):
    """A room at a time, in which a match is steered by roles. `seen` has what was on show."""

    def __init__(self, folder, language="en"):
        super().__init__(folder)
        self._, self.seen, self.twist = translator(language), {}, "none"
        self.rng, self._ended = Stacked(0), {}

    def deal(self, players=4, discard="", twist="none", **settings):
        self.discard, self.twist, self.guesser = discard or "none", twist, None
        self.open("insider", [f"Player{n}" for n in range(players)], question_seconds=1, **settings)
        self.look()
        self.rng.discard = discard
        self.start()
        self.leader = self.with_role("leader")
        self.look()

    def do(self, kind, seat=None, **fields):
        """A player's move, or else the host's."""
        if seat:
            self.play(seat, kind, **fields)
        else:
            self.command(kind, **fields)
        self.look()

    def guess(self, role):
        """Someone of that role guesses the word. With no role, the time runs out."""
        if self.host.phase == "word":
            self.do("carry_on")
        if role:
            self.guesser = self.with_role(role)
            self.do("guessed", player=self.guesser.player.name)
        else:
            self.wait(1)
            self.look()
            self.do("not_guessed")

    def go_to_the_vote(self):
        for phase, move in ("announcement", "proceed"), ("discussion", "end_discussion"):
            if self.host.phase == phase:
                self.do(move)

    def show_hands(self, majority):
        if self.host.lobby.settings.voting == "table":
            return self.do("hands", majority=majority)
        return self._ballots(lambda move: move.raised == majority)

    def pick(self, role):
        """The vote falls on someone of that role, or on “nobody”."""
        barred = self.host.public.guesser if self.host.phase == "insider_vote" else None
        suspects = (seat for seat in self.seats if seat.view.role == role and seat.seat != barred)
        suspect = next(suspects, None)
        if self.host.lobby.settings.voting == "table":
            return self.do("accuse", player=suspect and suspect.player.name)
        return self._ballots(lambda move: move.player == (suspect and suspect.seat))

    def _ballots(self, is_wanted):
        for seat in [seat for seat in self.seats if seat.is_awaited]:
            move = next(filter(is_wanted, seat.options), seat.options[0])
            self.play(seat, **_as_fields(move, seat.view.names))
            self.look()

    def finish(self):
        if self.host.running:
            self.do("reveal")
        self._ended[self.host.lobby.match_id] = self._facts()
        self.host.submit({"type": "close"})

    def look(self):
        """Read every screen that has not been read in such a situation yet."""
        facts, _ = self._facts(), self._
        if self._is_new("board", facts):
            stage = re.sub('<ul class="feed">.*?</ul>', "", draw_board(self.host, _)[0])
            self._note("board", facts, [self.host.heading(_), *passages(stage)])
            self._note("host", facts, menu_texts(self.host.menu(_).main))
        for seat in filter(None, self.seats):
            own = facts | self._reader(seat)
            if self._is_new("phone", own):
                drawn = PhoneScreen(seat, _.language).frame()["regions"]
                self._note("phone", own, passages(drawn["title"] + drawn["status"] + drawn["main"]))
                if self.host.running:
                    self._note("hint", own, passages(drawn["turn"]))
                    self._note("card", own, passages(drawn["secret"]))
                    if cost := seat.cost_of_leaving(seat.player_id):
                        self._note("leaving", {}, [_(cost)])

    def read_suggestions(self, text):
        screen = PhoneScreen(self.seats[0], self._.language)
        screen.suggest_for(text, is_unclear=True)
        drawn = re.sub("<button[^>]*data-fill.*", "", screen.frame()["regions"]["suggestions"])
        self._note("suggestions", {"twist": self.twist}, passages(drawn))

    def read_debriefs(self):
        """Each match's highlights and replay, and only a few whole pages, which are slow."""
        _, narrator = self._, GAME.narrator
        with read_only(self.folder / DATABASE) as db:
            for match_id, facts in self._ended.items():
                record = read_record(db, match_id)
                state, told = record.match.referee, [each[2:] for each in record.entries]
                moments = [text for each in narrator.highlights(state, _) for text in each[::2]]
                self._note("debrief", facts, moments)
                lines = narrator.transcript(told, state.names, _)
                self._note("replay", facts, [line.text for line in lines])
                if facts["twist"] in ("tally", "Leader away", *STEERINGS):
                    page = debrief_page(record, [], _.language, bokeh_url="bokeh.js")
                    tabs = page[page.index("<main") : page.index('<section id="replay"')]
                    self._note("debrief page", {"twist": facts["twist"]}, passages(tabs))

    def read_slides(self):
        for settings, facts in option_mixes():
            texts = []
            for slide in GAME.slides(settings, self._):
                picture = f"game/slides/{slide.picture}.html"
                drawn = render(picture, self._.language, GAME, settings=settings, slide=slide)
                drawn = re.sub(TWO_ROWS, r"\1 ", drawn)
                texts += [slide.title, slide.text, *slide.notes, *passages(drawn)]
            self._note("slides", facts, texts)

    def read_settings(self):
        abouts = [setting.about for setting in GAME.settings.values()]
        texts = [
            text for each in abouts for text in (each.label, each.help, *each.choices.values())
        ]
        self._note("host's settings", {}, map(self._, [GAME.players_hint, *texts]))

    def _is_new(self, screen, facts):
        return (screen, *facts.items()) not in self.seen

    def _note(self, screen, facts, texts):
        self.seen.setdefault((screen, *facts.items()), set()).update(texts)

    def _facts(self):
        view, settings = self.host.public, self.host.lobby.settings
        facts = {"step": self.host.phase, "twist": self.twist} | option_facts(settings)
        if facts["step"] == "lobby":
            return facts
        named = view.announced and ("discarded" if view.announced.seat is None else "named")
        pick = view.accused and ("nobody" if view.accused.player is None else "someone")
        winners = {view.roles[seat] for seat in view.outcome.winners} if view.outcome else set()
        sides = sorted({"group" if role in ("leader", "civilian") else role for role in winners})
        is_missed = view.ran_out_at is not None and view.phase != "time_up"
        return facts | {
            "players": len(view.names),
            "word": "guessed" if view.is_guessed else "missed" if is_missed else "open",
            "Traitor is": named or "unknown",
            "poll": view.poll or "none",
            "majority": {None: "none", True: "yes", False: "no"}[view.majority],
            "turned": view.turned.role if view.turned else "none",
            "pick": pick or "none",
            "winners": "+".join(sides) or "none",
            "discard": self.discard,
            "guesser": self.guesser.view.role if self.guesser and self.guesser.valid else "none",
        }

    def _reader(self, seat):
        view = self.host.public
        if self.host.phase == "lobby":
            return {}
        parts = {
            view.guesser: "guesser",
            view.holder("traitor") if view.announced else None: "Traitor",
        }
        has_spoken = view.open_question_of(seat.seat) or seat.seat in view.suspicions
        parts |= {view.leader: "Leader", None: "latecomer"}
        return {
            "reader": parts.get(seat.seat, "other"),
            "awaited": "yes" if seat.is_awaited else "no",
            "role": seat.view.role or "none",
            "has spoken": "yes" if has_spoken else "no",
        }


def _as_fields(move, names):
    fields = GAME.rules.write_move(move, names)
    return {"kind": fields.pop("type"), **fields}


def option_facts(settings):
    def on(is_on):
        return "on" if is_on else "off"

    return {
        "Traitor": on(settings.traitor),
        "trail": on(settings.false_trail),
        "voting": settings.voting,
        "custom word": on(settings.custom_word),
        "changes": settings.word_changes,
        "in turn": on(settings.leaders_in_turn),
        "questions": settings.questions,
    }


def option_mixes():
    both = False, True
    extras = {}, {"custom_word": True}, {"word_changes": 0}, {"leaders_in_turn": True}
    extras += ({"questions": "typed"},)
    for traitor, trail, voting, extra in product(both, both, ("table", "phones"), extras):
        settings = GAME.rules.settings(traitor=traitor, false_trail=trail, voting=voting, **extra)
        yield settings, option_facts(settings)


def play_every_ending(table):
    for row, voting, players in product(ENDINGS, ("table", "phones"), (3, 4)):
        if players < int(row["min_players"]):
            continue
        options = {name: row[name] == "True" for name in ("traitor", "false_trail")}
        table.deal(players, row["discarded"], voting=voting, **options)
        table.guess(row["guessed_by"])
        table.go_to_the_vote()
        if table.host.phase == "hands_vote":
            table.show_hands(row["result"] == "majority")
        if table.host.phase.endswith("_vote"):
            table.pick(row["result"])
        table.finish()


def play_every_twist(table):
    """What else can happen, each once. Its name is a fact of the screens that follow it."""
    table.deal(12, "civilian", "tally", false_trail=True, voting="phones")
    table.do("carry_on")
    asker = table.with_role("insider").player.name
    for answer in "yes", "no", "dont_know":
        table.play(table.leader, "answer", answer=answer, asker=asker)
    table.twist = "answers"
    table.do("undo")
    table.twist = "tally"
    table.guess("civilian")
    table.go_to_the_vote()
    table.show_hands(False)
    table.pick("insider")
    table.finish()

    for traitor, trail, is_typed in product((False, True), repeat=3):
        table.deal(
            4, "civilian" if trail else "", traitor=traitor, false_trail=trail, custom_word=True
        )
        if is_typed:
            table.do("set_word", table.leader, text="kite")
        else:
            table.twist = "word drawn"
            table.do("carry_on")
        table.twist = "ended by the host"
        table.do("end_match")
        table.finish()

    table.deal(word_changes=3, discussion_seconds=60, leaders_in_turn=True)
    for table.twist, move in ("word changed", "change_word"), ("confirmed", "confirm"):
        table.do(move, table.leader)
    table.twist = "latecomer"
    table.tokens.append(table.host.join("Player9"))
    table.look()
    table.twist = "someone left"
    table.do("leave", table.with_role("civilian"))
    table.finish()

    table.deal()
    table.guess("civilian")
    table.go_to_the_vote()
    table.show_hands(False)
    table.pick("insider")
    for table.twist in "pick undone", "hands undone", "guesser undone":
        table.do("undo")
    table.twist = "skipped vote"
    table.guess("insider")
    table.go_to_the_vote()
    table.do("skip_vote")
    table.finish()

    for guesser, discard in product(["civilian", ""], ["civilian", "traitor"]):
        table.deal(4, discard, "no ballots", traitor=True, false_trail=True, voting="phones")
        table.guess(guesser)
        table.go_to_the_vote()
        while table.host.phase != "verdict":
            if table.host.phase == "tie_break":
                table.twist, table.rng.draws_last = "lot", discard == "traitor"
            table.do("carry_on")
        table.finish()

    for voting in "table", "phones":
        table.deal(twist="Leader away", traitor=True, voting=voting)
        table.do("sit_out", table.leader, away=True)
        table.guess("")
        table.go_to_the_vote()
        table.do("carry_on")
        table.finish()


def play_typed_questions(table):
    """Typed matches. A claim's wording goes by its turn, so the twists give each of them one."""
    for traitor, is_guessed in (False, True), (True, True), (False, False), (True, False):
        table.deal(5, traitor=traitor, questions="typed")
        table.do("carry_on")
        asker, guesser = table.with_role("insider"), table.with_role("civilian")
        steps = [
            ("open question", asker, "ask", {"text": "Blue?"}),
            ("answered", table.leader, "answer", {"answer": "yes"}),
            ("open question", asker, "ask", {"text": "Rude?"}),
            ("struck", table.leader, "strike", {"number": 2}),
            ("right guess", guesser, "guess", {"text": table.leader.view.word}),
        ]
        for table.twist, seat, kind, fields in steps:
            table.do(kind, seat, **fields)
        if not is_guessed:
            table.wait(1)
            table.look()
        table.twist = "answered"
        table.do("answer", table.leader, answer="yes" if is_guessed else "no")
        if table.host.phase == "announcement":
            table.do("proceed")
        if table.host.running:
            table.do("end_match")
        table.finish()

    for (twist, number), traitor in product(
        [("no suspect", None), ("hunch", None), ("claim", 1)], (False, True)
    ):
        table.deal(5, twist="none", traitor=traitor, questions="typed")
        table.command("carry_on")
        asker = table.with_role("insider")
        table.play(asker, "ask", text="Blue?")
        table.play(table.leader, "answer", answer="no")
        if traitor:
            table.wait(1)
            table.command("proceed")
        else:
            table.command("guessed", player=asker.player.name)
        suspect = None if twist == "no suspect" else asker.player.name
        for seat in table.seats:
            if seat.seat != asker.seat:
                table.play(seat, "suspect", player=suspect, number=number)
        table.twist = twist
        table.look()
        table.do("end_match")
        table.finish()


def play_who_steered(table):
    for twist, questions in STEERINGS.items():
        discard = "insider" if twist == "no Insider" else ""
        table.deal(5, discard, questions="typed", custom_word=True, false_trail=bool(discard))
        table.play(table.leader, "set_word", text="dog")
        table.command("carry_on")
        for role, text, answer in questions:
            table.play(table.with_role(role), "ask", text=text)
            table.play(table.leader, "answer", answer=answer)
        guesser, other, *_ = (seat for seat in table.seats if seat.view.role == "civilian")
        table.command("guessed", player=other.player.name)
        if twist == "telling question":
            insider = table.with_role("insider")
            for seat, suspect in (guesser, insider), (insider, other), (other, guesser):
                table.play(seat, "suspect", player=suspect.player.name, number=None)
        table.command("end_discussion")
        table.twist = twist
        table.do("skip_vote")
        table.finish()


def play_a_catch_and_a_decoy(table):
    for twist, traitor in ("caught Insider", False), ("decoy", True):
        table.deal(5, questions="typed", custom_word=True, traitor=traitor)
        table.play(table.leader, "set_word", text="dog")
        table.command("carry_on")
        asker = table.with_role("traitor" if traitor else "civilian")
        table.play(asker, "ask", text="Is it a tool")
        table.play(table.leader, "answer", answer="no")
        if traitor:
            table.wait(1)
            table.command("proceed")
        else:
            table.command("guessed", player=table.with_role("insider").player.name)
        table.command("end_discussion")
        if traitor:
            table.command("accuse", player=table.with_role("traitor").player.name)
        else:
            table.command("hands", majority=True)
        table.twist = twist
        table.do("reveal")
        table.finish()


def play_with_a_bot_leader(table):
    table.open("insider", ["Player0", "Player1"])
    table.host.submit({"type": "add_bot", "bot": "normal"})
    table.twist, table.rng.draws_last, table.discard = "bot Leader", True, "none"
    table.start()
    table.command("carry_on")
    table.read_suggestions("smurf")
    table.guess("civilian")
    table.host.submit({"type": "close"})


def walk(folder, language="en"):
    """The passages that each screen showed, by the screen and the facts of the moment."""
    table = InsiderTable(folder, language)
    with closing(table.rooms):
        play_every_ending(table)
        play_every_twist(table)
        table.rng.draws_last = False
        play_typed_questions(table)
        play_who_steered(table)
        play_a_catch_and_a_decoy(table)
        play_with_a_bot_leader(table)
    table.read_debriefs()
    table.read_slides()
    table.read_settings()
    return table.seen
