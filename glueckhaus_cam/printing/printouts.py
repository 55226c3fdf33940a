"""All that a table prints, in its language and by the rules of its game."""

import threading
from collections.abc import Collection
from pathlib import Path

from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.printing.access import Access, Wifi
from glueckhaus_cam.printing.boards import PRINTED_GAMES, boards_pdf
from glueckhaus_cam.printing.card import card_pdf
from glueckhaus_cam.printing.games_sign import games_sign_pdf
from glueckhaus_cam.printing.lesson_plan import lesson_plan_pdf
from glueckhaus_cam.printing.paper import PAPERS
from glueckhaus_cam.printing.sign import sign_pdf
from glueckhaus_cam.printing.text import check_letters
from glueckhaus_cam.rules.house import HouseRules, house_rules
from glueckhaus_cam.rules.records import game_from_json
from glueckhaus_cam.settings import Settings, load_settings
from glueckhaus_cam.speech.wording import load_wording

PRINTING = threading.Lock()  # ReportLab's fonts cannot serve two documents at once.


class Printouts:
    """The settings and the rules are those of the data folder, unless they are given."""

    def __init__(
        self, data: Path, paper: str = "a4", rules: HouseRules | None = None, settings: Settings | None = None
    ) -> None:
        if paper not in PAPERS:
            raise BadInputError(f"There is no paper size {paper[:20]!r}. Choose one of: {', '.join(PAPERS)}.")
        self._paper, self._settings = paper, settings or load_settings(data)
        self._wording = load_wording(data, self._settings.voice.language)
        self.rules = (
            rules or _rules_in_play(data) or house_rules(self._settings.rules.set, self._settings.rules.changes)
        )

    def card(self, access: Access) -> bytes:
        _check_wifi(access.wifi)
        with PRINTING:
            return card_pdf(access, self.rules, self._wording, self._paper)

    def sign(self) -> bytes:
        with PRINTING:
            return sign_pdf(self.rules, self._settings.group, self._wording, self._paper)

    def games_sign(self, address: str, wifi: Wifi | None) -> bytes:
        _check_wifi(wifi)
        with PRINTING:
            return games_sign_pdf(address, wifi, self._paper)

    def lesson_plan(self) -> bytes:
        with PRINTING:
            return lesson_plan_pdf(self._wording, self._paper)

    def boards(self, games: Collection[str] = PRINTED_GAMES) -> bytes:
        with PRINTING:
            return boards_pdf(self.rules, self._wording, self._paper, games)


def _check_wifi(wifi: Wifi | None) -> None:
    check_letters(wifi.name if wifi else "", "the Wi-Fi name")


def _rules_in_play(data: Path) -> HouseRules | None:
    """None if no game has been played, or if the log cannot be read: a card must be printed even then."""
    try:
        return game_from_json(Archive(data).running_game()).rules
    except (ValueError, GlueckhausError):
        return None
