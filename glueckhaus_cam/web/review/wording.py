"""The log's values as staff read them."""

import math
from datetime import date, timedelta, timezone

from glueckhaus_cam.logbook import Event, GameResult, Incident, LoggedRoll
from glueckhaus_cam.logbook.event_details import EventDetails
from glueckhaus_cam.logbook.statistics import Statistics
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
    "not-pips": "a die without pips",
    "restless": "the picture never came to rest",
    "maybe-pushed": "the dice may only have been pushed",
}
STOPS = {
    "pause": "Paused",
    "shutdown": "Shut down",
    "startup": "Started",
    "restart": "Started again after a power cut or a crash",
}
INTERRUPTIONS = {"pause": "pause", "fault": "device fault", "restart": "unplanned restart"}
ODD_ZONES = (-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825)  # Minutes east of Greenwich.
ZONES = [
    (minutes, str(timezone(timedelta(minutes=minutes))))
    for minutes in sorted([*range(-12 * 60, 14 * 60 + 1, 60), *ODD_ZONES])
]
RULINGS = {
    "pass": "Pass the dice",
    "again": "Throw again",
    "pay": "Put {coins} on {total}",
    "take": "Take {coins} from {total}",
    "pig": "The Pig takes {coins}",
    "king": "The King takes {coins}",
    "throw-off": "{total} in the throw-off",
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


def clock_time(row: GameResult | Incident, one_day: bool) -> str:
    prefix = "" if one_day else f"{row.time.day} {row.time:%b}, "
    return f"{prefix}{row.time:%H:%M}{'' if row.time_certain else '?'}"


def stop(incident: Incident) -> str:
    what = STOPS.get(incident.kind) or f"Fault ({incident.part})"
    length = "" if incident.seconds is None else f" for {duration(incident.seconds)}"
    return f"{what}{length}. {incident.text or ''}".strip()


def duration(seconds: int) -> str:
    return counted(seconds, "second") if seconds < 120 else counted(round(seconds / 60), "minute")


def details(typed: EventDetails, seconds_played: int, statistics: Statistics) -> list[tuple[str, str]]:
    """The head of the report. The log stands in for hours and visitors that nobody typed."""
    hours, minutes = divmod(seconds_played // 60, 60)
    played = _listed({"hour": hours, "minute": minutes})
    groups = statistics.games + statistics.sittings
    lines = {
        "Place": typed.place,
        "Hours played": typed.hours or (f"About {played}, by the log" if played else "None yet"),
        "Visitors": typed.visitors or f"Not counted. About {counted(groups, 'group')} played",
        "Helpers": typed.helpers,
        "Notes": typed.notes,
    }
    return [(label, text) for label, text in lines.items() if text]


def summary(statistics: Statistics) -> list[str]:
    """The report's first sentences."""
    slips = statistics.incidents["slip"]
    played_in = _listed({"game": statistics.games, "walk-up sitting": statistics.sittings})
    stops = _listed({noun: statistics.incidents[kind] for kind, noun in INTERRUPTIONS.items()})
    sentences = [f"The table played {counted(statistics.rolls, 'roll')}{played_in and ', in ' + played_in}."]
    if statistics.rolls:
        hour, rolls = max(sorted(statistics.hours.items()), key=lambda pair: pair[1])
        sentences.append(f"It was busiest from {hour}:00 to {hour + 1}:00, with {counted(rolls, 'roll')}.")
    if slips:
        sentences.append(f"The coins on the wooden board overruled the table's count {counted(slips, 'time')}.")
    return [*sentences, f"Play was stopped by {stops}." if stops else "No pause or fault was logged."]


def _listed(counts: dict[str, int]) -> str:
    *most, last = [counted(count, noun) for noun, count in counts.items() if count] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def event_options(events: list[Event]) -> list[tuple[int, str]]:
    return [(event.id, event.title) for event in events]


def day_options(days: list[str]) -> list[tuple[str, str]]:
    return [(iso_day, day(iso_day)) for iso_day in days]


def game_options(games: list[int]) -> list[tuple[int, str]]:
    return [(game, f"Game {game}") for game in games]
