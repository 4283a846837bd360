"""The address that phones can reach, and its QR code."""

import re
import socket
import time
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import psutil
import qrcode
from qrcode.image.svg import SvgPathFillImage

from hiddenroles.engine.refusal import Refusal

ADAPTER_SECONDS = 1.0
"""How long a reading of the adapters is used. Each drawing of a big screen needs one."""
_TUNNEL = re.compile(r"tun|tap|^wg|wireguard|tailscale|^zt|zerotier|vpn|^ppp|ipsec", re.I)
_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vbox|vmnet|virtual", re.I)


@dataclass
class Addresses:
    public_url: str | None = None
    bound_to: str | None = None
    port: int | None = None
    spare_ports: range = range(0)
    """Those to try in turn if another program has the port."""
    _adapters: tuple[float, list[str]] | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.public_url is not None:
            self.public_url = self.public_url.rstrip("/")
            if not re.fullmatch(r"https?://[^/?#\s@]+", self.public_url):
                raise Refusal(
                    "bad_request",
                    "The public URL must look like https://games.example, with no path.",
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

    def _on_adapters(self, seen_as: str) -> list[str]:
        hosts = [str(self.bound_to)]
        if self.listens_everywhere:
            if not self._adapters or time.monotonic() > self._adapters[0] + ADAPTER_SECONDS:
                self._adapters = time.monotonic(), adapter_addresses()
            hosts = self._adapters[1]
        port = self.port or int(match[1] if (match := re.search(r":(\d{1,5})$", seen_as)) else 80)
        origins = (http_origin(host, port) for host in hosts)
        return [origin for origin in origins if not is_local(origin)]


def host_and_port(origin: str) -> str:
    """As a browser writes it in the header `Host`."""
    return re.sub(r"^https?://|:(80|443)$", "", origin.lower())


def http_origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_local(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")


def adapter_addresses() -> list[str]:
    """Those of the adapters that are up, the default route's first.

    A VPN takes that route too, and no phone is inside it. So it goes last all the same.
    """
    is_up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    default = default_route_address()
    ranked = [
        (
            bool(_TUNNEL.search(name)) or IPv4Address(each.address).is_link_local,
            each.address != default,
            bool(_VIRTUAL.search(name)),
            not each.address.startswith("192.168."),
            not IPv4Address(each.address).is_private,
            each.address,
        )
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in is_up and each.family == socket.AF_INET
    ]
    return [rank[-1] for rank in sorted(ranked)]


def default_route_address() -> str | None:
    """Connecting a UDP socket sends nothing. It only makes the system pick a route."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # Reserved for examples, so it is on no real network.
        return str(probe.getsockname()[0])
    return None


@lru_cache(maxsize=64)
def qr_image(url: str) -> str:
    """The QR code of a link, as a data URL."""
    svg = qrcode.make(url, image_factory=SvgPathFillImage, border=3).to_string()
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
