"""Zasvěcenec's questions on record, on phones and big screens, in Chromium."""

import pytest
from playwright.sync_api import expect

from tools.evening import expect_live
from tools.pages import tap, tap_and_confirm, two_taps
from tools.relay import Relay
from tools.server import until

pytestmark = pytest.mark.rigged

NAMES = ["Ada", "Bořek", "Cyril", "Dana"]
MARKUP = "<img src=x onerror=alert(1)> & <b>so</b>?"


class Table:
    """A match whose questions have begun. The word is a custom one, so that no test hits it."""

    def __init__(self, server, questions="typed", **settings):
        self.room = room = server.open_room(
            "insider", NAMES, questions=questions, custom_word=True, **settings
        ).start()
        self.leader = room.with_role("leader")
        self.leader.play("set_word", "Šmoulí čepice")
        room.everyone_plays("confirm")
        self.askers = [player for player in room.players if player is not self.leader]

    @property
    def questions(self):
        return [(q["text"], q["guess"], q["answer"]) for q in self.leader.view["questions"]]

    def answered(self, asker, text, answer="no"):
        asker.play("ask", text)
        self.leader.play("answer", answer=answer)


@pytest.fixture
def table(server):
    return Table(server)


def field_of(phone):
    """The field, once its suggestions have come."""
    expect(phone.locator("#suggestions button").first).to_be_visible()
    return phone.get_by_role("textbox")


def send(field, text):
    field.fill(text)
    field.press("Enter")


def test_a_suggestion_is_found_without_accents_and_asked_with_one_tap(table, devices):
    phone = devices.open("phone", table.askers[0].url + "?lang=cs")
    field = field_of(phone)
    field.press_sequentially("je to ze drev")
    tap(phone, "Je to ze dřeva?")
    expect(field).to_have_value("")
    expect(field).to_be_focused()
    assert table.questions == [("Je to ze dřeva?", False, None)]
    tap(phone, "Stáhnout")
    until(lambda: table.questions == [])


def test_the_script_for_suggestions_loads_only_with_the_field(server, table, devices):
    for player in table.leader, Table(server, "aloud").askers[0]:
        expect(devices.open("phone", player.url).locator("h1")).to_have_text("Questions")
    assert not any("typing.js" in url for url in devices.requested)
    field_of(devices.open("phone", table.askers[0].url))
    assert any("typing.js" in url for url in devices.requested)


def test_a_draft_outlives_other_questions_refusals_and_a_drop(server, table, devices):
    me, other, _ = table.askers
    with Relay(server) as relay:
        phone = devices.open("phone", relay.to(me.url))
        field = field_of(phone)
        send(field, "x" * 101)
        expect(phone.locator("#toast")).to_have_text("Use at most 100 characters.")
        expect(field).to_have_value("x" * 101)
        send(field, "Is it alive?")
        expect(field).to_have_value("")
        send(field, "Is it made of wo")
        expect(phone.locator("#toast")).to_contain_text("Your last question is still open")
        other.play("ask", MARKUP)
        expect(phone.locator("#open")).to_contain_text(MARKUP)
        relay.reset()
        expect(phone.locator("#offline")).to_be_visible()
        table.leader.play("answer", answer="no")
        relay.restore()
        expect(phone.locator("#answered")).to_contain_text("Is it alive?")
        expect(field).to_be_focused()
        phone.keyboard.type("od")
        expect(field).to_have_value("Is it made of wood")
        expect(phone.locator("#suggestions button").first).to_have_text("Is it made of wood?")


def test_answers_field_and_suggestions_fit_above_a_keyboard(table, devices):
    me, other, third = table.askers
    for number in range(12):
        table.answered(other, f"Question {number}?")
    for asker in other, third, me:
        asker.play("ask", "long " * 20)
    phone = devices.open("phone", me.url)
    field = field_of(phone)
    field.fill("is it made of")
    phone.set_viewport_size({"width": 360, "height": 330})
    expect(phone.locator("nav")).to_be_hidden()
    last_answers = [phone.get_by_text(f"Question {number}?") for number in (10, 11)]
    offered = phone.locator("#suggestions button").nth(2)
    for part in *last_answers, phone.get_by_role("button", name="Withdraw"), field, offered:
        expect(part).to_be_in_viewport(ratio=0.95)


def test_a_word_of_the_deck_goes_as_a_guess_and_any_other_by_its_button(table, devices):
    field = field_of(phone := devices.open("phone", table.askers[0].url))
    leaders = devices.open("phone", table.leader.url)
    send(field, "is it a DOG")
    until(lambda: table.questions == [("dog", True, None)])
    expect(leaders.locator("#oldest")).to_contain_text("Is it dog?")
    expect(leaders.locator("#oldest")).not_to_contain_text("That is the word")
    tap(leaders, "No")
    expect(phone.locator("#answered")).to_contain_text("Is it dog?")
    field.fill("Is it smouli cepice?")
    tap(phone, "Guess: smouli cepice")
    expect(leaders.locator("#oldest")).to_contain_text("That is the word")
    expect(phone.locator("body")).not_to_contain_text("That is the word")
    tap(leaders, "Yes")
    expect(leaders.locator("#confirm[open]")).to_contain_text("ends the questions for good")
    assert table.leader.phase == "questions"
    tap(leaders, "Confirm")
    until(lambda: table.leader.view["guesser"] == table.askers[0].name)


def test_a_bot_leader_is_spared_a_question_that_it_would_not_know(server, devices):
    me = None
    while not me:
        room = server.open_room("insider", NAMES[:2])
        room.send("add_bot", bot="normal")
        first = room.start().players[0]
        me = first.view["leader"] not in NAMES and first
    room.everyone_plays("confirm")
    field = field_of(phone := devices.open("phone", me.url))
    send(field, "Can grannies eat it?")
    expect(phone.locator("#suggestions")).to_contain_text("The bot would not know this one")
    expect(phone.locator("#suggestions > button").first).to_contain_text("eat it")
    assert me.view["questions"] == []
    tap(phone, "Send anyway")
    expect(phone.locator("#answered li")).to_contain_text("Don't knowCan grannies eat it?")
    room.send("guessed", player=me.name)
    expect(phone.locator("main")).to_contain_text("The vote begins once everyone has named")


def test_a_double_tap_answers_one_question_only(table, devices):
    for asker, text in zip(table.askers, ["First?", "Second?"], strict=False):
        asker.play("ask", text)
    phone = devices.open("phone", table.leader.url, reduced_motion="reduce")
    phone.add_style_tag(content="#main .answering { animation-duration: 600s !important }")
    phone.evaluate("document.getAnimations().forEach((each) => each.finish())")
    with two_taps(phone.get_by_role("button", name="No", exact=True), gap_ms=400):
        expect(phone.locator("#oldest")).to_contain_text("Second?")
    phone.evaluate("document.getAnimations().forEach((each) => each.finish())")
    tap(phone, "Don't know")
    until(lambda: table.questions == [("First?", False, "no"), ("Second?", False, "dont_know")])


def test_a_draft_outlasts_a_reload_but_not_its_sending_or_its_seat(table, devices):
    phone = devices.open("phone", table.askers[0].url)
    field_of(phone).fill("does it hum")
    phone.reload()
    expect(field_of(phone)).to_have_value("does it hum")
    field_of(phone).press("Enter")
    expect(field_of(phone)).to_have_value("")
    phone.reload()
    expect(field_of(phone)).to_have_value("")
    field_of(phone).fill("my own")
    phone.goto(table.askers[1].url)
    expect(field_of(phone)).to_have_value("")


@pytest.mark.big_screen
def test_the_board_turns_the_pages_of_a_long_list_and_quotes_a_guess(table, devices):
    for number in range(33):
        table.answered(table.askers[number % 3], f"Is it a rather long question, number {number}?")
    table.askers[0].play("guess", "hat")
    table.leader.play("answer", answer="yes")
    board = devices.open("projector", table.room.link("board_url"))
    expect(board.locator(".record q")).to_have_text("hat")
    expect(board.locator(".record q")).to_be_in_viewport(timeout=60_000)


def test_the_leader_undoes_strikes_and_accepts_a_question(table, devices):
    table.answered(table.askers[0], "Is it a smurf's hat?")
    table.askers[1].play("ask", MARKUP)
    phone = devices.open("phone", table.leader.url)
    tap(phone, "Strike")
    tap_and_confirm(phone, MARKUP, exact=False)
    expect(phone.locator("#oldest")).to_have_text("Waiting for a question…")
    tap(phone, "Undo")
    expect(phone.locator("#oldest")).to_contain_text("smurf's hat")
    tap_and_confirm(phone, "Accept as the guess")
    until(lambda: table.questions == [("Is it a smurf's hat?", True, "yes")])
    assert table.leader.phase == "discussion"


@pytest.mark.big_screen
def test_the_host_answers_and_strikes_on_the_dashboard(table, devices):
    table.answered(table.askers[0], MARKUP)
    table.askers[1].play("guess", "Šmoulí čepice")
    dashboard = devices.open("projector", table.room.link("host_url"))
    expect_live(dashboard)
    expect(dashboard.locator("#oldest")).to_have_text(
        f"Is it Šmoulí čepice? {table.askers[1].name}"
    )
    expect(dashboard.locator("#answered")).to_contain_text(MARKUP)
    tap(dashboard, "Strike a question")
    tap_and_confirm(dashboard, MARKUP, exact=False)
    expect(dashboard.get_by_text("onerror").locator("visible=true")).to_have_count(0)
    dashboard.keyboard.press("Escape")
    tap(dashboard, "Tap for the Leader")
    tap_and_confirm(dashboard, "Yes")
    until(lambda: table.questions == [("Šmoulí čepice", True, "yes")])


@pytest.mark.big_screen
def test_each_screen_narrows_the_list_and_hears_the_claims(table, devices):
    me, other, third = table.askers
    for asker, text in (me, "Mine?"), (other, "Telling?"), (other, "Dull?"):
        table.answered(asker, text)
    table.leader.play("guessed", player=third.name)
    phone = devices.open("phone", me.url)
    dashboard = devices.open("projector", table.room.link("host_url"))
    expect_live(dashboard)
    for page, asker in (phone, other), (dashboard, me):
        page.locator(".chips").get_by_text(asker.name).click()
    tap(phone, "I suspect…")
    tap(phone, other.name)
    tap(phone, "Telling?")
    tap(devices.open("phone", third.url), "No suspect, ready to vote")
    for page in phone, dashboard:
        claims = page.locator("#claims li")
        expect(claims).to_have_count(2)
        expect(claims.filter(has_text="“Telling?”")).to_contain_text(other.name)
    table.leader.play("end_discussion")
    for page, texts in (phone, ["Telling?", "Dull?"]), (dashboard, ["Mine?"]):
        expect(page.locator("h1")).to_have_text("Show of hands")
        expect(page.locator(".record li:visible .text")).to_have_text(texts)


def test_a_tally_aloud_takes_two_taps_and_shows_by_player(server, devices):
    table = Table(server, "aloud")
    first, second, third = (asker.name for asker in table.askers)
    phone = devices.open("phone", table.leader.url)
    for name, answer in (first, "Yes"), (second, "No"), (first, "Don't know"), (None, "No"):
        if name:
            phone.locator(".askers").get_by_text(name).click()
        tap(phone, answer)
        expect(phone.locator(".askers :checked")).to_have_count(0)
    until(lambda: sum(table.leader.view["answers"].values()) == 4)
    table.leader.play("guessed")
    rows = phone.locator(".by-player tr:has([scope=row])")
    expect(rows).to_have_text([f"{first}1–1", f"{second}–1–", f"{third}–––"])
