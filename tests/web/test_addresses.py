"""Which address the QR code holds, and what follows when the laptop gets another."""

import re
import socket
from ipaddress import ip_interface
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect

from hiddenroles.web.server import addresses
from hiddenroles.web.server.addresses import Addresses
from tests.support.rigged import RiggedServer
from tools.evening import LONG_NAMES, NAMES, expect_live, open_screens, stored
from tools.pages import tap, tap_and_confirm
from tools.panel_client import big_screen, cookie_from

LOCAL = "http://localhost:5006"


@pytest.fixture
def adapters(monkeypatch):
    def install(default_route=None, down=(), **ips):
        def entries(given):
            """From "ADDRESS[/PREFIX] [MAC]". A "-" for the MAC means that it has none."""
            address, mac, *_ = *given.split(), "3C-22-FB-01-02-03"
            ip = ip_interface(address if "/" in address else f"{address}/24")
            family = socket.AF_INET if ip.version == 4 else socket.AF_INET6
            yield SimpleNamespace(family=family, address=str(ip.ip), netmask=str(ip.netmask))
            if mac != "-":
                yield SimpleNamespace(family=psutil.AF_LINK, address=mac, netmask=None)

        adapters = {name: [*entries(given)] for name, given in ips.items()}
        default = adapters[default_route][0].address if default_route else None
        stats = {name: SimpleNamespace(isup=name not in down) for name in ips}
        monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
        monkeypatch.setattr(addresses, "default_route_address", lambda: default)

    return install


@pytest.mark.parametrize(
    ("default_route", "down", "hosts"),
    [
        (None, [], ["192.168.1.7", "10.0.0.4", "172.17.0.1", "10.8.0.2"]),
        ("eth0", [], ["10.0.0.4", "192.168.1.7", "172.17.0.1", "10.8.0.2"]),
        ("tun0", [], ["192.168.1.7", "10.0.0.4", "172.17.0.1", "10.8.0.2"]),
        (None, ["wlan0", "docker0"], ["10.0.0.4", "10.8.0.2"]),
    ],
)
def test_adapters_that_are_up_are_offered_the_default_routes_first_and_a_vpn_last(
    adapters, default_route, down, hosts
):
    adapters(
        default_route, down, lo="127.0.0.1", tun0="10.8.0.2", docker0="172.17.0.1",
        eth0="10.0.0.4", wlan0="192.168.1.7", v6="fe80::1",
    )  # fmt: skip
    assert Addresses(port=5006).origins(LOCAL) == [f"http://{host}:5006" for host in hosts]


@pytest.mark.parametrize(
    ("name", "vpn"),
    [
        ("NordLynx", "10.5.0.2/16 -"),
        ("Office", "10.5.0.2/16 -"),
        ("Ethernet 2", "10.5.0.2 00-05-9A-3C-7A-00"),
        ("Ethernet 3", "10.5.0.2/32"),
    ],
)
def test_a_vpn_with_the_default_route_is_not_in_the_qr_code_whatever_its_name(adapters, name, vpn):
    adapters(name, **{name: vpn, "Wi-Fi": "10.0.1.7"})
    found = Addresses(port=5006)
    assert found.origins(LOCAL) == ["http://10.0.1.7:5006", "http://10.5.0.2:5006"]
    assert found.warning_about("http://10.0.1.7:5006") is None


@pytest.mark.parametrize(
    ("default_route", "only"),
    [
        ("en0", {"en0": "192.0.0.2/32"}),
        ("NordLynx", {"NordLynx": "10.5.0.2 -", "en0": "192.0.0.2/32"}),
        (None, {"wlan0": "169.254.3.4/16"}),
        (None, {"docker0": "172.17.0.1/16"}),
        (None, {}),
    ],
)
def test_with_no_address_that_phones_reach_there_is_a_warning(adapters, default_route, only):
    adapters(default_route, lo="127.0.0.1", **only)
    found = Addresses(port=5006)
    assert "192.0.0.2" not in str(found.origins(LOCAL))
    assert "Turn any VPN off" in found.warning_about(found.origins(LOCAL)[0])


def test_a_rented_servers_lone_public_address_is_fine(adapters):
    adapters("eth0", eth0="5.9.0.7/32")
    assert Addresses(port=80).warning_about("http://5.9.0.7:80") is None


def test_a_public_url_or_a_bound_address_overrides_the_interfaces(adapters):
    adapters(wlan0="192.168.1.7", eth0="10.0.0.4")
    assert Addresses("https://games.example/").origins(LOCAL) == ["https://games.example"]
    assert Addresses(None, "10.0.0.4", 80).origins(LOCAL) == ["http://10.0.0.4:80"]


def test_the_lobby_warns_when_no_phone_can_reach_the_server(server):
    room = server.open_room("insider")
    with big_screen(server, f"/host?board={room.code}") as board:
        assert "Phones cannot reach" in board.document


@pytest.fixture
def laptop(tmp_path):
    with RiggedServer(tmp_path / "data") as server:
        server.rig(adapters=["old.test"])
        yield server
    server.assert_clean_log()


def ask_for(room, name):
    """A new device taps a name. It gives that device's cookie and number."""
    server, path = room.server, f"/ask/{room.code}"
    page = server.request("GET", f"/j/{room.code}").text
    player_id = re.search(rf'value="(\w+)"><bdi>{name}<', page)[1]
    cookie = cookie_from(server.request("POST", path, f"player_id={player_id}".encode()))
    waiting = server.request("GET", path, headers=cookie).text
    return cookie, int(re.search(r'class="number">(\d+)', waiting)[1])


@pytest.mark.big_screen
def test_after_a_change_of_address_one_approval_seats_everyone_again(laptop, devices):
    room = laptop.open_room("rozvrat", NAMES).start()
    room.players[0].play("save")
    dashboard = open_screens(devices, room, laptop.url, ["dashboard"])["dashboard"]
    expect(dashboard.locator(".alert")).to_have_count(0)
    laptop.rig(adapters=[])
    expect(dashboard.locator(".alert")).to_contain_text("has left the network")
    laptop.rig(adapters=["new.test"])
    expect(dashboard.locator(".alert")).to_contain_text("Still missing: Ada, Bob, Cyril")
    expect(dashboard.locator(".alert img")).to_be_visible()

    scanned = f"http://new.test:{laptop.port}/j/{room.code}"
    own, shared = devices.open("phone", scanned), devices.open("phone", scanned)
    tap(own, "Bob")  # A slip, which must not stay on as a claim.
    own.get_by_role("link", name="Back").click()
    tap(own, "Ada")
    tap(shared, "Bob")
    shared.get_by_text("Someone else plays on this phone too").click()
    tap(shared, "Cyril")
    expect(dashboard.locator(".request")).to_have_text(
        re.compile("waiting for you: Ada, Bob, Cyril")
    )
    tap_and_confirm(dashboard, "Approve all")

    expect_live(own)
    expect(own.locator("#me")).to_contain_text("Ada")
    expect(own.get_by_text("Your choice is in")).to_be_in_viewport()
    own.get_by_text("Players on another phone now: 3").click()
    expect(own.locator("#status .notice")).to_contain_text("Ada, Bob, Cyril", use_inner_text=True)
    shared.wait_for_url("**/p/*")
    shared.goto(scanned)
    expect(shared.locator("main")).to_contain_text(re.compile("Bob.*Cyril", re.DOTALL))
    expect(dashboard.locator(".alert, .request")).to_have_count(0)
    assert len(stored(room, "seat_moved")) == 3
    assert laptop.request("GET", room.players[0].path).status == 404


def test_a_seat_that_two_devices_claim_is_never_approved_with_the_rest(laptop):
    room = laptop.open_room("rozvrat", NAMES).start()
    laptop.rig(adapters=["new.test"])
    (thief, stolen), (_, ada), (_, bob) = (ask_for(room, name) for name in ("Bob", "Ada", "Bob"))
    waiting = laptop.request("GET", f"/notebook/rooms/{room.code}", headers=room.bearer).json
    assert [d["number"] for d in waiting[0]["requests"] if d["is_returning"]] == [ada]

    refused = room.call({"type": "answer_requests", "numbers": [ada, stolen], "approve": True})
    assert (refused.status, stored(room, "seat_moved")) == (409, [])
    room.send("answer_request", number=bob, approve=True)
    assert laptop.request("GET", f"/ask/{room.code}", headers=thief).status == 200


def test_the_lobby_warns_while_the_laptop_has_only_a_vpns_address(laptop):
    room = laptop.open_room("insider")
    for hosts, warns in (["vpn.test"], True), (["new.test", "vpn.test"], False):
        laptop.rig(adapters=hosts)
        with big_screen(laptop, f"/host?board={room.code}") as board:
            assert ("Phones cannot reach this address. Turn any VPN" in board.document) == warns


def test_an_address_that_returns_or_a_second_adapter_strands_nobody(laptop):
    room = laptop.open_room("rozvrat", NAMES)

    def asks_which_seat(*hosts):
        laptop.rig(adapters=hosts)
        return "Which seat is yours?" in laptop.request("GET", f"/j/{room.code}").text

    assert asks_which_seat("new.test")
    assert not asks_which_seat("new.test", "old.test")
    laptop.stop()
    laptop.start()
    assert asks_which_seat("new.test")


@pytest.mark.big_screen
def test_the_word_of_a_new_address_leaves_the_lobbys_code_in_sight(laptop, devices):
    room = laptop.open_room("insider", LONG_NAMES)
    dashboard = open_screens(devices, room, laptop.url, ["dashboard"])["dashboard"]
    laptop.rig(adapters=["new.test"])
    expect(dashboard.locator(".alert")).to_contain_text("has a new address")
    code = dashboard.get_by_alt_text("QR code to join").bounding_box()
    assert code["y"] + code["height"] <= dashboard.locator(".alert").bounding_box()["y"]
