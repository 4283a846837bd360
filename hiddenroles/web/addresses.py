"""The address that phones can reach, and its QR code."""

import re
from base64 import b64encode
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import ifaddr
import qrcode
from qrcode.image.svg import SvgPathFillImage

from hiddenroles.engine.refusal import Refusal

_VIRTUAL = re.compile(r"docker|br-|veth|virbr|tun|tap|wg|tailscale|zt|vbox|vmnet|vpn|virtual", re.I)


@dataclass
class Addresses:
    public_url: str | None = None
    bound_to: str | None = None
    port: int | None = None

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
        if self.public_url:
            return [self.public_url]
        hosts = interface_addresses() if self.listens_everywhere else [str(self.bound_to)]
        port = self.port or int(match[1] if (match := re.search(r":(\d{1,5})$", seen_as)) else 80)
        origins = (http_origin(host, port) for host in hosts)
        return [origin for origin in origins if not is_local(origin)] or [seen_as]


def http_origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_local(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")


def interface_addresses() -> list[str]:
    """Home networks first. VPNs, containers and self-assigned addresses last."""
    ranked = [
        (
            bool(_VIRTUAL.search(adapter.nice_name)) or IPv4Address(ip.ip).is_link_local,
            not ip.ip.startswith("192.168."),
            not IPv4Address(ip.ip).is_private,
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return [rank[-1] for rank in sorted(ranked)]


@lru_cache(maxsize=64)
def qr_image(url: str) -> str:
    """The QR code of a link, as a data URL."""
    svg = qrcode.make(url, image_factory=SvgPathFillImage, border=3).to_string()
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
