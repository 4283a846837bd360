"""A browser that translates pages must leave the word, nicknames, titles and codes alone."""

import pytest
from playwright.sync_api import expect

from tools.evening import open_screens

NAMES = ["Liška", "Medvěd", "Sova"]
TITLE = "Zvířátka"
# Each text or label with one of the phrases, and whether its nearest `translate` allows it.
OCCURRENCES = """(phrases) => {
  const within = (node, allowed) => {
    if (node.matches?.("script, style")) return [];
    if (node.hasAttribute?.("translate")) allowed = node.getAttribute("translate") !== "no";
    const labels = ["aria-label", "title", "placeholder"].map((name) => node.getAttribute?.(name));
    const own = [node.nodeType === Node.TEXT_NODE && node.data, ...labels]
      .filter((text) => text && phrases.some((phrase) => text.includes(phrase)));
    const children = [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])];
    return [...own.map((text) => [text, allowed]), ...children.flatMap((c) => within(c, allowed))];
  };
  return within(document.documentElement, true);
}"""


def expect_kept(page, *phrases):
    found = page.evaluate(OCCURRENCES, [*NAMES, TITLE, *phrases])
    assert found
    assert [text for text, is_allowed in found if is_allowed] == []


@pytest.mark.big_screen
def test_nothing_typed_is_translated_in_a_match_of_each_game(server, devices):
    room = server.open_room("insider", NAMES)
    room.send("change_room", title=TITLE)
    phone, dashboard = open_screens(devices, room, server.url, ["phone", "dashboard"]).values()

    def check(heading, *phrases):
        for page in phone, dashboard:
            expect(page.locator("#title")).to_contain_text(heading)
            expect_kept(page, room.code, *phrases)

    check("Zasvěcenec")
    word = room.start().with_role("leader").view["word"]
    room.send("carry_on")
    check("Questions", word)
    room.send("guessed", player=room.with_role("insider").name)
    check("Discussion", word)
    for step in "end_discussion", "carry_on", "reveal":
        room.send(step)
    check("The reveal", word)

    room.send("switch_game", game="rozvrat")
    room.send("change_settings", settings={"round_cap": 1})
    room.start()
    check("Round 1")
    room.everyone_plays("snoop")
    check("The reveal")
    phone.get_by_role("link", name="What really happened").click()
    expect(phone.get_by_role("tab").first).to_be_visible()
    expect_kept(phone, room.code)


def test_only_the_rules_and_the_slides_are_left_to_translate(server, devices):
    room = server.open_room("rozvrat", NAMES)
    room.send("change_room", title=TITLE)
    phone = devices.open("phone", room.link("join_url"))
    expect_kept(phone, room.code)
    expect(phone.locator("meta[name=google][content=notranslate]")).to_be_attached()
    for page in "rules", "slides":
        phone.goto(f"{server.url}/{page}/current?room={room.code}")
        expect(phone.locator("main")).to_have_js_property("translate", True)
        expect(phone.locator("meta[name=google]")).to_have_count(0)
        expect_kept(phone, room.code)
