"""The address that phones can reach, and its QR code."""

import re
import socket
import time
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network
from urllib.parse import urlsplit

import psutil
import qrcode
from qrcode.image.svg import SvgPathFillImage

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import N_

ADAPTER_SECONDS = 1.0
"""How long a reading of the adapters is used. Each drawing of a big screen needs one."""
_TUNNEL = re.compile(
    r"tun|tap|^wg|wireguard|tailscale|^zt|zerotier|vpn|^ppp|ipsec|lynx|mullvad|warp|hamachi", re.I
)
# On Windows, Cisco's, Fortinet's, Palo Alto's and OpenVPN's adapters have names like "Ethernet 2".
_VPN_HARDWARE = re.compile(r"00-05-9A|00-09-0F|02-50-41|00-FF-")
_STAND_INS = IPv4Network("192.0.0.0/29")
"""What a computer calls itself on a network that has only IPv6. No other device can use it."""
_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vbox|vmnet|virtual", re.I)
_ONLY_HERE = N_(
    "Phones cannot reach this address. Connect this computer to their Wi-Fi, "
    "and start the server without --address."
)
_NO_NETWORK = N_(
    "Phones cannot reach this address. Turn any VPN off, and connect this computer to their Wi-Fi. "
    "If it is on a hotspot already, try another phone's."
)


@dataclass
class Addresses:
    public_url: str | None = None
    bound_to: str | None = None
    port: int | None = None
    spare_ports: range = range(0)
    """The ports to try in turn if another program has `port`."""
    _adapters: tuple[float, dict[str, bool]] | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        url = self.public_url = self.public_url and self.public_url.rstrip("/")
        if url is not None and not re.fullmatch(r"https?://[^/?#\s@]+", url):
            raise Refusal(
                "bad_request", "The public URL must look like https://games.example, with no path."
            )

    @property
    def listens_everywhere(self) -> bool:
        return self.bound_to in (None, "", "0.0.0.0", "::")

    @property
    def local_origin(self) -> str:
        """Where this computer finds the server."""
        host = "localhost" if self.listens_everywhere else str(self.bound_to)
        return http_origin(host, self.port or 0)

    def origins(self, seen_as: str) -> list[str]:
        """Where phones may find the server, the likeliest first.

        `seen_as` is the origin under which the asker reached it, and the last resort.
        """
        return [self.public_url] if self.public_url else self._on_adapters(seen_as) or [seen_as]

    def own(self, seen_as: str) -> set[str]:
        """Each `host:port` under which a phone can find the server now."""
        origins = filter(None, [self.public_url, *self._on_adapters(seen_as)])
        return set(map(host_and_port, origins))

    def warning_about(self, origin: str) -> str | None:
        """Why phones will not reach one of `origins`, as a message to translate, or else None."""
        if self.public_url or not self.listens_everywhere:
            return _ONLY_HERE if is_local(origin) else None
        is_reached = self._hosts().get(urlsplit(origin).hostname or "", True)
        return _NO_NETWORK if is_local(origin) or not is_reached else None

    def _hosts(self) -> dict[str, bool]:
        if not self._adapters or time.monotonic() > self._adapters[0] + ADAPTER_SECONDS:
            self._adapters = time.monotonic(), adapter_addresses()
        return self._adapters[1]

    def _on_adapters(self, seen_as: str) -> list[str]:
        hosts = list(self._hosts()) if self.listens_everywhere else [str(self.bound_to)]
        port = self.port or int(match[1] if (match := re.search(r":(\d{1,5})$", seen_as)) else 80)
        origins = (http_origin(host, port) for host in hosts)
        return [origin for origin in origins if not is_local(origin)]


def host_and_port(origin: str) -> str:
    """An origin as a browser writes it in the header `Host`."""
    return re.sub(r"^https?://|:(80|443)$", "", origin.lower())


def http_origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_local(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")


def adapter_addresses() -> dict[str, bool]:
    """The live adapters' addresses, the likeliest first, and whether phones can reach each.

    The default route's is the likeliest, unless it is a VPN's: no phone is inside that.
    """
    default, adapters, ranked = default_route_address(), psutil.net_if_addrs(), []
    for name, stats in psutil.net_if_stats().items():
        entries = adapters.get(name, []) if stats.isup else []
        hardware = next((each.address for each in entries if each.family == psutil.AF_LINK), "")
        is_tunnel = bool(_TUNNEL.search(name) or _VPN_HARDWARE.match(hardware))
        for each in entries:
            if each.family != socket.AF_INET or (ip := IPv4Address(each.address)) in _STAND_INS:
                continue
            is_alone = each.netmask == "255.255.255.255" and not ip.is_global
            is_virtual = bool(_VIRTUAL.search(name)) and each.address != default
            rank = (
                is_tunnel or is_alone or ip.is_link_local,
                is_virtual,
                not hardware,  # A VPN of any name usually has no hardware address.
                each.address != default,
                not each.address.startswith("192.168."),
                not ip.is_private,
            )
            ranked.append((rank, each.address))
    return {address: not any(rank[:2]) for rank, address in sorted(ranked)}


def default_route_address() -> str | None:
    """This computer's address on the default route. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # Reserved for examples, so it is on no real network.
        return str(probe.getsockname()[0])
    return None


@lru_cache(maxsize=64)
def qr_image(url: str) -> str:
    """The QR code of a link, as a data URL."""
    svg = qrcode.make(url, image_factory=SvgPathFillImage, border=3).to_string()
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
