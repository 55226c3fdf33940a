"""The log's values as staff read them."""

import math
from datetime import date

from glueckhaus_cam.logbook import Event, LoggedRoll
from glueckhaus_cam.logbook.writer import SITTING_GAP_SECONDS

SITTING_GAP = f"{SITTING_GAP_SECONDS // 60} minutes"
SHOWS = {
    "everything": "Everything",
    "standing": "Rolls that stand",
    "unsure": "Unsure",
    "corrected": "Corrected",
    "undone": "Undone",
    "ignored": "Ignored",
    "misread": "Marked misread",
}
SOURCES = {"camera": "Camera", "typed": "Typed", "confirmed": "Camera, confirmed"}
DOUBTS = {
    "uncertain": "a face in doubt",
    "cocked": "a die cocked or covered",
    "missing": "a die missing",
    "extra": "too many dice",
    "not-all-thrown": "only one die thrown",
}
RULINGS = {
    "pass": "Pass the dice",
    "again": "Throw again",
    "pay": "Put {coins} on {total}",
    "take": "Take {coins} from {total}",
    "pig": "The Pig takes {coins}",
    "king": "The King takes {coins}",
    "house": "Pay {coins} to the house",
}


def ruling(roll: LoggedRoll) -> str:
    if roll.action is None:
        return "Not played"
    return RULINGS.get(roll.action, "{total}").format(coins=counted(roll.coins or 0, "coin"), total=roll.total)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def confidence(value: float) -> str:
    """Rounded down, so that only a certain reading shows as 100%."""
    return f"{math.floor(round(value * 1000, 6)) / 10:g}% sure"


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "0"


def day(iso_day: str) -> str:
    found = date.fromisoformat(iso_day)
    return f"{found:%a} {found.day} {found:%b %Y}"


def span(event: Event) -> str:
    if event.first_day is None or event.last_day is None:
        return "No rolls yet"
    return " to ".join(map(day, sorted({event.first_day, event.last_day})))


def moment(roll: LoggedRoll) -> str:
    return (
        f"{day(roll.time.date().isoformat())}, {roll.time:%H:%M:%S}{'' if roll.time_certain else ' (time uncertain)'}"
    )


def event_options(events: list[Event]) -> list[tuple[int, str]]:
    return [(event.id, event.title) for event in events]


def day_options(days: list[str]) -> list[tuple[str, str]]:
    return [(iso_day, day(iso_day)) for iso_day in days]


def game_options(games: list[int]) -> list[tuple[int, str]]:
    return [(game, f"Game {game}") for game in games]
