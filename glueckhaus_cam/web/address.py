"""Where a phone finds the pages."""

import io
from ipaddress import IPv4Address

import ifaddr
import segno

from glueckhaus_cam.processes import is_service
from glueckhaus_cam.settings import WebSettings

EVERY_INTERFACE = "0.0.0.0"
LOOPBACK = "127.0.0.1"
HOTSPOT = "10.42.0.1"  # As in systemd/hotspot.nmconnection.
# Containers, virtual machines and tunnels, which a phone in the same room cannot reach.
VIRTUAL_INTERFACES = (
    "br-",
    "bridge",
    "docker",
    "lxc",
    "tailscale",
    "tun",
    "utun",
    "vbox",
    "veth",
    "virbr",
    "vmnet",
    "wg",
)


def served_host(web: WebSettings) -> str:
    """A laptop serves only itself until staff let phones join. A Pi's service has nothing but phones."""
    keeps_to_itself = web.host == EVERY_INTERFACE and not (web.phones or is_service())
    return LOOPBACK if keeps_to_itself else web.host


def is_loopback(host: str) -> bool:
    return host.startswith("127.") or host.strip("[]") in ("localhost", "::1")


def page_address(host: str, port: int) -> str:
    name = _own_address() if host == EVERY_INTERFACE else host
    if ":" in name:
        name = f"[{name}]"
    return f"http://{name}/" if port == 80 else f"http://{name}:{port}/"


def qr_text(address: str) -> str:
    """A QR code in block characters, for a terminal."""
    text = io.StringIO()
    segno.make_qr(address).terminal(text, border=2, compact=True)
    return text.getvalue()


def _own_address() -> str:
    """The address that a phone is most likely to reach: the hotspot's, or else that of a real network."""

    def rank(interface: str, address: str) -> tuple[bool, ...]:
        ip = IPv4Address(address)
        return ip.is_loopback, ip.is_link_local, interface.startswith(VIRTUAL_INTERFACES), address != HOTSPOT

    found = [(adapter.name, ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return min(found, key=lambda own: rank(*own), default=("", "127.0.0.1"))[1]
