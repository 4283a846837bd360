"""Regenerate the manual's pictures, with scripted players: python -m tools.screenshots

To review a design, write every screen to another folder:

    python -m tools.screenshots --all-to shots --lang cs --crowd
"""

import argparse
import tempfile
from io import BytesIO
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import sync_playwright

import hiddenroles.games  # noqa: F401 (It adds their catalogues.)
from hiddenroles.i18n import translator
from hiddenroles.words.knowledge import knowledge, known_questions
from tools.evening import expect_live, open_screens
from tools.pages import Devices, holding, launch_chromium, open_tab, tap
from tools.server import HOST_KEY, Player, Server

IMAGES = Path(__file__).parents[1] / "docs" / "images"
FRIENDS = ["Ada", "Bořek", "Cyril", "Dana", "Eliška", "Filip"]
CROWD = [
    f"{name} Nepomucký-Vlčková"[:20]
    for name in [*FRIENDS, "Gita", "Hynek", "Iva", "Jáchym", "Klára", "Luboš"]
]
SCENES = (
    "zasvecenec", "asking", "typed", "slips", "rozvrat", "first_strike", "party", "table",
    "host_pages",
)  # fmt: skip
IN_THE_HOSTS_GUIDE = ("groups", "evening", "reveal", "asking", "news", "console", "standings")
IN_THE_MANUAL = {
    "en": (*IN_THE_HOSTS_GUIDE, "debrief-belief", "explorer"),
    "cs": IN_THE_HOSTS_GUIDE,
}


class Studio:
    def __init__(self, server, devices, names, lang):
        self.server, self.devices, self.names = server, devices, names
        self.options = {"reduced_motion": "reduce", "locale": lang}
        self.translate, self.pictures = translator(lang), {}

    def open(self, screen, url):
        return self.devices.open(screen, url, **self.options)

    def shoot(self, name, page, **options):
        page.wait_for_timeout(800)  # Frames and charts give no sign that they are drawn.
        self.pictures[name] = Image.open(BytesIO(page.screenshot(**options)))

    def shoot_both(self, name, board, phone):
        self.shoot(name, board)
        self.shoot(f"phone-{name}", phone)

    def shoot_dialogs(self, prefix, page, *openers):
        for label in openers:
            tap(page, self.translate(label))
            page.locator("dialog[open]").wait_for()
            page.wait_for_timeout(1200)
            self.shoot(f"{prefix}-{label.lower().replace(' ', '-')}", page)
            page.keyboard.press("Escape")

    def shoot_debrief(self, prefix, room):
        page = self.open("projector", f"{self.server.url}/debrief/{room.code}")
        for tab in page.get_by_role("tab").all():
            tab.click()
            self.shoot(f"{prefix}-{tab.get_attribute('aria-controls')}", page)

    def zasvecenec(self):
        room = self.server.open_room("insider", self.names, voting="phones")
        board = self.open("projector", room.link("host_url"))
        phones = {player: self.open("phone", player.url) for player in room.players}
        for player in room.players[:-2]:
            player.play("ready")
        expect_live(board)
        self.shoot_both("lobby", board, phones[room.players[-1]])
        self.shoot_dialogs("lobby", board, "Game and settings", "Words", "Players", "Room")
        room.start()
        leader, insider, civilian = map(room.with_role, ["leader", "insider", "civilian"])
        with holding(phones[insider]):
            self.shoot_both("card", board, phones[insider])
        self.pictures["evening"] = side_by_side(self.pictures["lobby"], self.pictures["phone-card"])
        room.everyone_plays("confirm")
        for answer in ("no", "yes", "no", "yes", "yes"):
            leader.play("answer", answer=answer)
        self.shoot_both("questions", board, phones[leader])
        self.shoot_dialogs("questions", board, "Tap for the Leader", "End the match")
        leader.play("guessed", player=civilian.name)
        leader.play("end_discussion")
        room.everyone_plays("raise_hand", raised=False)
        self.shoot_both("vote", board, phones[civilian])
        room.everyone_plays("vote", player=insider.name)
        room.everyone_plays("vote")
        self.shoot("ballots", board)
        leader.play("reveal")
        self.shoot_both("reveal", board, phones[civilian])
        self.shoot_debrief("insider", room)

    def asking(self):
        """A few typed questions that make sense together, and a phone that suggests the next."""
        language = self.options["locale"]
        room = self.server.open_room("insider", self.names, questions="typed")
        room.start().everyone_plays("confirm")
        leader = room.with_role("leader")
        me, *others = (player for player in room.players if player is not leader)
        board = self.open("projector", room.link("host_url"))
        phone, *_ = [self.open("phone", player.url) for player in (me, leader, *others)]
        expect_live(board)
        answers = {"alive": "yes", "animal": "yes", "bird": "no", "mammal": "yes", "pet": None}
        for asker, (name, answer) in zip([me, *others], answers.items(), strict=False):
            asker.play("ask", getattr(known_questions()[name], language)[0])
            if answer:
                leader.play("answer", answer=answer)
        phone.get_by_role("textbox").fill({"cs": "zije to v", "en": "does it live in"}[language])
        self.shoot_both("asking", board, phone)
        self.pictures["asking"] = side_by_side(*map(self.pictures.get, ["asking", "phone-asking"]))

    def typed(self):
        """Typed questions, from the first one to the votes. A crowd asks more, and at length."""
        _, language = self.translate, self.options["locale"]
        room = self.server.open_room("insider", self.names, questions="typed", voting="phones")
        room.start().everyone_plays("confirm")
        leader = room.with_role("leader")
        me, *others = askers = [player for player in room.players if player is not leader]
        board = self.open("projector", room.link("host_url"))
        phone, leaders = self.open("phone", me.url), self.open("phone", leader.url)
        expect_live(board)
        self.shoot_both("typed-start", board, phone)
        texts, chance = iter(knowledge(language).questions[::3]), Random(1)
        for asker in askers * 3:
            asker.play("ask", next(texts))
            leader.play("answer", answer=chance.choice(["yes", "yes", "no", "no", "dont_know"]))
        for asker in askers[::-1]:
            is_long = self.names == CROWD
            asker.play("ask", (f"{next(texts)} " * (9 if is_long else 1))[:100])
        self.shoot_both("typed", board, phone)
        self.shoot("phone-typed-leader", leaders)
        self.shoot_dialogs("typed", board, "Tap for the Leader", "Strike a question")
        phone.set_viewport_size({"width": 360, "height": 330})  # What a keyboard leaves.
        phone.get_by_role("textbox").fill({"cs": "je to vet", "en": "is it big"}[language])
        self.shoot("phone-typed-keyboard", phone)
        phone.set_viewport_size({"width": 360, "height": 640})
        leader.play("guessed", player=others[-1].name)
        for asker in others:
            claim = {"type": "suspect", "player": me.name, "number": chance.choice([1, None])}
            asker.post(claim | {"stamp": asker.document["stamp"]})
        self.shoot_both("typed-discussion", board, phone)
        tap(phone, _("I suspect…"))
        tap(phone, others[0].name)
        self.shoot("phone-typed-suspect", phone)
        leader.play("end_discussion")
        room.everyone_plays("raise_hand", raised=False)
        self.shoot_both("typed-vote", board, phone)

    def rozvrat(self):
        room = self.server.open_room("rozvrat", self.names, open_table=True, round_cap=40).start()
        board = self.open("projector", room.link("host_url"))
        self.shoot_dialogs("rozvrat", board, "Players")
        phones, chance = [self.open("phone", player.url) for player in room.players], Random(1)
        while room.players[0].phase != "finished":
            number = room.players[0].view["round"]
            if number == 9:
                self.shoot_both("open-table", board, phones[0])
            for seat, player in enumerate(room.players):
                kinds = ["snoop"] * 5 + ["save", "see", "steal"] + ["rozvrat"] * (number // 12)
                if options := player.options(chance.choice(kinds)):
                    player.post(options[(2 * seat + chance.randrange(3)) % len(options)])
        self.shoot_both("ending", board, phones[0])
        self.shoot_dialogs("ending", board, "Game and settings", "What really happened")
        self.shoot_debrief("debrief", room)

    def slips(self):
        """A shared phone, an undo, a tie, and people who sit out or leave."""
        _, settings = self.translate, {"voting": "phones", "false_trail": True}
        room = self.server.open_room("insider", self.names[:-1], **settings)
        board, phone = (
            self.open("projector", room.link("host_url")),
            self.open("phone", room.players[0].url),
        )
        tap(phone, _("More"))
        self.shoot("phone-more", phone)
        phone.get_by_role("link", name=_("Add a player on this phone")).click()
        phone.locator("#name").fill(self.names[-1])
        self.shoot("phone-share", phone)
        tap(phone, _("Join"))
        room.players.append(Player(self.server, self.names[-1], phone.url.rpartition("/")[2]))
        room.start()
        tap(phone, _("I am {name}", name=self.names[-1]))
        tap(phone, _("I have seen my card"))
        self.shoot("phone-passing", phone)
        phone.locator("#me a").click()
        self.shoot("phone-whose", phone)
        phone.locator("main a.primary").click()
        self.shoot("phone-pass", phone)
        leader, civilian = room.with_role("leader"), room.with_role("civilian")
        phone = self.open("phone", leader.url)
        for step in "carry_on", "guessed", "end_discussion", "carry_on", "carry_on":
            room.send(step, **{"player": civilian.name} if step == "guessed" else {})
        self.shoot_both("tie", board, phone)
        self.shoot_dialogs("tie", board, "Carry on", "Tap in the pick")
        room.send("undo")
        room.send("sit_out", player=civilian.name, away=True)
        self.shoot_both("undone", board, phone)
        self.shoot("phone-away", self.open("phone", civilian.url))
        tap(phone, _("More"))
        tap(phone, _("Leave the room"))
        self.shoot("phone-leaving", phone)
        tap(phone, _("Leave for good"))
        self.shoot_both("left", board, phone)

    def first_strike(self):
        settings = {"open_table": True, "first_strike": True, "leaks_from": 1}
        room = self.server.open_room("rozvrat", self.names, **settings).start()
        board, phone = (
            self.open("projector", room.link("host_url")),
            self.open("phone", room.players[0].url),
        )
        for _ in range(18):
            room.send("carry_on")
        self.shoot_both("leak", board, phone)
        for player in room.players[:-1]:
            player.play("snoop", risky=True)
        room.players[-1].play("rozvrat")
        self.shoot_both("strike", board, phone)

    def party(self):
        room = self.server.open_room("rozvrat", self.names, news=True, leaks_from=15)
        room.send("show_slides")
        room.send("turn_scene", by=1)
        board = self.open("projector", room.link("host_url"))
        phone, *_ = [self.open("phone", player.url) for player in room.players]
        board.locator(".slide").wait_for()
        self.shoot("slide", board)
        room.send("stop_showing")
        room.start()
        for attacker, target in (0, 2), (3, 1):
            room.players[attacker].play("rozvrat", target=self.names[target])
        room.send("carry_on")
        self.shoot_both("news", board, phone)

    def table(self):
        room = self.server.open_room("rozvrat", self.names, mode="table")
        console = open_screens(self.devices, room, self.server.url, ["console"])["console"]
        console.locator("[data-send*=start_at_table]").click()
        console.locator(".entry").first.wait_for()
        self.shoot("console", console)

    def standings(self):
        """A rating takes five matches. On the second evening someone rises, and someone is new."""
        sure_hit = {"base_faces": 20, "first_strike": True}
        for names, winners in (self.names[:-1], [0, 1, 0, 2, 1]), (self.names, [3, 3]):
            room = self.server.open_room("rozvrat", names, group="7.B", **sure_hit)
            for winner in winners:
                room.start().players[winner].play("rozvrat")
                room.send("carry_on")
        room.send("show_standings")
        board = self.open("projector", room.link("host_url"))
        phone = self.open("phone", room.players[3].url)
        board.locator(".standings li").first.wait_for()
        phone.locator("#record").evaluate("record => record.scrollIntoView({ block: 'center' })")
        self.shoot_both("standings", board, phone)
        self.shoot_dialogs("standings", board, "The season's start")

    def host_pages(self):
        self.standings()  # These pages need a group with a season.
        page = self.open("projector", f"{self.server.url}/enter?key={HOST_KEY}")
        page.locator(".games").wait_for()
        self.shoot("overview", page)
        tap(page, self.translate("New group"))
        page.get_by_label(self.translate("The group's name")).fill("4.A")
        tap(page, self.translate("Create"))
        page.locator("textarea").fill("\n".join(self.names))
        tap(page, self.translate("Add these names"))
        page.locator("#list-report [role=status]").wait_for()
        self.shoot("class-list", page)
        page.keyboard.press("Escape")
        self.shoot("groups", page)
        self.shoot_dialogs("group", page, "Members and standings")
        page.goto(f"{self.server.url}/analysis")
        page.locator(".tabulator-row").first.wait_for()
        shorten = "code => code.textContent = code.textContent.replace(/'.*data'/, `'data'`)"
        page.get_by_text("hiddenroles.load(").evaluate(shorten)  # A scratch folder's long path.
        self.shoot("explorer", page)
        open_tab(page, self.translate("Season"))
        page.get_by_role("button", name="7.B").click()
        page.locator(".standings").wait_for()
        page.get_by_text("hiddenroles.load(").evaluate(shorten)
        self.shoot("explorer-season", page, full_page=True)
        page.locator(".standings .person").first.click()
        page.locator(".roles").wait_for()
        self.shoot("explorer-person", page, full_page=True)
        for label in "Summaries", "People", "Downloads", "Lab":
            open_tab(page, self.translate(label))
            if label == "Lab":
                tap(page, self.translate("Simulate"))
                page.locator(".comparison .bar").first.wait_for(timeout=120_000)
            page.wait_for_timeout(1500)
            self.shoot(f"explorer-{label.lower()}", page, full_page=True)


def side_by_side(board, phone):
    picture = Image.new("RGBA", (board.width + 24 + phone.width, board.height))
    picture.paste(board)
    picture.paste(phone, (board.width + 24, (board.height - phone.height) // 2))
    return picture


def take_pictures(lang, names=FRIENDS, scenes=SCENES):
    flags = "--lang", lang, "--public-url", "http://192.168.1.20:5006"
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch) / "data", *flags) as server,
        sync_playwright() as playwright,
    ):
        devices = Devices(launch_chromium(playwright))
        studio = Studio(server, devices, names, lang)
        for scene in scenes:
            getattr(studio, scene)()
            devices.close()
    return studio.pictures


def save(pictures, folder):
    folder.mkdir(exist_ok=True)
    for name, picture in pictures.items():
        picture.save(folder / f"{name}.png", optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all-to", type=Path, metavar="FOLDER")
    review = parser.add_argument_group("with --all-to")
    review.add_argument("--lang", choices=["cs", "en"], default="en")
    review.add_argument("--crowd", action="store_true", help="twelve long names")
    review.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
    args = parser.parse_args()
    if args.all_to:
        save(take_pictures(args.lang, CROWD if args.crowd else FRIENDS, args.scenes), args.all_to)
        return
    for lang, wanted in IN_THE_MANUAL.items():
        pictures = take_pictures(lang)
        save({name: pictures[name] for name in wanted}, IMAGES / lang)


if __name__ == "__main__":
    main()
