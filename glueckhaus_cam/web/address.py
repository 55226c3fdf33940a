"""Where a phone finds the pages."""

import io
import socket

import segno

EVERY_INTERFACE = "0.0.0.0"
# Connecting a UDP socket sends nothing: it only asks the system which of our addresses it would send from.
ROUTES = (
    "192.0.2.1",  # Reserved for examples, so it follows the default route.
    "10.42.0.2",  # On the table's own hotspot, which has no default route.
)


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
    for route in ROUTES:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            try:
                probe.connect((route, 9))
            except OSError:
                continue
            return str(probe.getsockname()[0])
    return "127.0.0.1"
