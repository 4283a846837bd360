from types import SimpleNamespace

import ifaddr
import pytest

from hiddenroles.web.addresses import Addresses
from tools.panel_client import big_screen

LOCAL = "http://localhost:5006"


@pytest.fixture
def adapters(monkeypatch):
    def install(**addresses):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
            for name, ip in addresses.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    return install


def test_the_wifi_comes_before_a_vpn_and_localhost_never(adapters):
    adapters(
        lo="127.0.0.1", tun0="10.8.0.2", docker0="172.17.0.1", wlan0="192.168.1.7", v6=("::1",)
    )
    hosts = ["192.168.1.7", "10.8.0.2", "172.17.0.1"]
    assert Addresses(port=5006).origins(LOCAL) == [f"http://{host}:5006" for host in hosts]


def test_a_public_url_or_a_bound_address_overrides_the_interfaces(adapters):
    adapters(wlan0="192.168.1.7", eth0="10.0.0.4")
    assert Addresses("https://games.example/").origins(LOCAL) == ["https://games.example"]
    assert Addresses(None, "10.0.0.4", 80).origins(LOCAL) == ["http://10.0.0.4:80"]


def test_the_lobby_warns_when_no_phone_can_reach_the_server(server):
    room = server.open_room("insider")
    with big_screen(server, f"/host?board={room.code}") as board:
        assert "Phones cannot reach" in board.document
