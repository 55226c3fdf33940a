"""How a phone reaches a table."""

from typing import NamedTuple

from segno.helpers import make_wifi_data


class Wifi(NamedTuple):
    name: str
    password: str

    @property
    def code(self) -> str:
        """The text of the QR code that makes a phone join."""
        return make_wifi_data(self.name, self.password, "WPA")


class Access(NamedTuple):
    """How staff reach this one table."""

    address: str
    pin: str
    wifi: Wifi | None = None
