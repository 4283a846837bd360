"""Screens stay on while a match runs, and the laptop's while players are seated."""

import pytest
from playwright.sync_api import expect

from tools.evening import NAMES, expect_live, expect_round, open_screens
from tools.pages import tap
from tools.server import HOST_KEY, until

PLAYS = "(video) => !video.paused && video.played.length > 0"
# The browser's own locks, kept where the test can count them.
NOTE_LOCKS = """
window.locks = [];
const request = WakeLock.prototype.request;
WakeLock.prototype.request = async function (type) {
  if (window.refusing) throw new DOMException("Saving the battery", "NotAllowedError");
  locks.push(await request.call(this, type));
  return locks.at(-1);
};
"""
# A headless page is always visible. A real one loses its locks as it hides.
SET_HIDDEN = """async (hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  if (hidden) await Promise.all((window.locks ?? []).map((lock) => lock.release()));
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def expect_video(page, playing):
    # Not `wait_for_function`, which a phone's content policy forbids.
    until(lambda: page.locator("video").evaluate(PLAYS) == playing)


def expect_locks(page, held):
    until(lambda: page.evaluate("locks.map((lock) => !lock.released)") == held)


@pytest.fixture
def room(server):
    return server.open_room("rozvrat", NAMES, round_cap=1)


@pytest.fixture
def open_securely(server, devices):
    """Browsers trust the loopback address as they do https."""

    def open_page(screen, url):
        page = devices.open(screen, permissions=["screen-wake-lock"])
        page.add_init_script(NOTE_LOCKS)
        page.goto(url.replace("party.test", "127.0.0.1"))
        expect_live(page)
        return page

    yield open_page
    origin = f"http://127.0.0.1:{server.port}/"
    devices.requested[:] = [url for url in devices.requested if not url.startswith(origin)]


@pytest.mark.parametrize("kind", ["phone", pytest.param("console", marks=pytest.mark.big_screen)])
def test_over_plain_http_a_video_plays_during_the_match_alone(server, devices, room, kind):
    page = open_screens(devices, room, server.url, [kind])[kind]
    video = page.locator("video")
    assert page.evaluate("navigator.wakeLock") is None
    expect(video).to_have_count(0)
    room.start()
    expect_video(page, playing=True)

    # What Chrome, Firefox and Safari ask of it.
    assert video.bounding_box()["height"] == page.viewport_size["height"]
    assert video.bounding_box()["width"] > page.viewport_size["width"] * 0.9
    until(lambda: video.evaluate("(video) => video.webkitAudioDecodedByteCount"))
    assert video.evaluate("(video) => video.videoWidth > 0 && !video.loop")
    assert video.evaluate("(video) => video.muted")  # Or it would stop the phone's music.
    room.everyone_plays("save")
    expect_video(page, playing=False)
    expect(video).to_have_js_property("src", "")  # WebKit needs more than a pause.


def test_the_video_goes_on_by_itself_and_rests_in_a_hidden_page(devices, room):
    phone = devices.open("phone", room.start().players[0].url)
    expect_video(phone, playing=True)
    video = phone.locator("video")
    video.evaluate("(video) => { video.onseeked = () => video.classList.add('rewound') }")
    expect(video).to_have_class("rewound")
    expect_video(phone, playing=True)
    for hidden in True, False:
        phone.evaluate(SET_HIDDEN, hidden)
        expect_video(phone, playing=not hidden)


def test_on_an_iphone_it_is_unmuted_and_starts_at_a_tap(devices, room):
    phone = devices.open("phone")
    phone.add_init_script("""
        Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
        navigator.audioSession = { type: "auto" };
        const play = HTMLMediaElement.prototype.play;
        HTMLMediaElement.prototype.play = function () {
          return window.event?.type === "click" ? play.call(this) : Promise.reject(new Error());
        };
    """)
    phone.goto(room.start().players[0].url)
    expect_round(phone, 1)
    expect_video(phone, playing=False)
    tap(phone, "Snoop", exact=False)
    expect_video(phone, playing=True)
    assert not phone.locator("video").evaluate("(video) => video.muted")
    assert phone.evaluate("navigator.audioSession.type") == "ambient"


@pytest.mark.big_screen
@pytest.mark.parametrize("link", ["host_url", "board_url"])
def test_the_laptop_stays_awake_while_players_are_seated(server, open_securely, link):
    room = server.open_room("rozvrat", round_cap=1)
    laptop = open_securely("projector", room.link(link))
    expect_locks(laptop, [])
    for name in NAMES:
        room.join(name)
    expect_locks(laptop, [True])
    room.start().everyone_plays("save")
    expect(laptop.locator("#title")).to_contain_text("The reveal")
    for name in NAMES:
        room.send("sit_out", player=name)
    room.send("show_lobby")
    expect(laptop.locator(".qr")).to_be_visible()
    expect_locks(laptop, [True])
    for player in room.players:
        player.post({"type": "leave"})
    expect_locks(laptop, [False])


@pytest.mark.big_screen
def test_the_page_of_all_rooms_keeps_the_laptop_awake_too(server, devices, room):
    laptop = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    expect_video(laptop, playing=True)


def test_a_phone_holds_the_wake_lock_during_the_match_and_takes_it_again(open_securely, room):
    page = open_securely("phone", room.players[0].url)
    expect_locks(page, [])
    room.start()
    expect_locks(page, [True])
    page.locator("#title").click()
    page.evaluate(SET_HIDDEN, True)
    expect_locks(page, [False])
    page.evaluate(SET_HIDDEN, False)
    expect_locks(page, [False, True])
    room.everyone_plays("save")
    expect_locks(page, [False, False])
    expect(page.locator("video")).to_have_count(0)


def test_the_video_stands_in_while_the_lock_is_refused(open_securely, room):
    phone = open_securely("phone", room.players[0].url)
    phone.evaluate("window.refusing = true")
    room.start()
    expect_video(phone, playing=True)
    phone.evaluate("window.refusing = false")
    phone.locator("#title").click()
    expect_locks(phone, [True])
    expect_video(phone, playing=False)
