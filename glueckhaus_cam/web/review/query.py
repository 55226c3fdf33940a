"""Reading a request's query string and form."""

import re
from dataclasses import asdict
from datetime import date
from typing import Any

from flask import request

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, Event, Selection
from glueckhaus_cam.web.review.wording import SHOWS

ID_DIGITS = 15  # Past any real id, and within SQLite's integers.
ID = f"int(max={10**ID_DIGITS})"  # The same bound, for an id in a route.


def number(name: str) -> int | None:
    text = request.values.get(name, "")
    if text and not re.fullmatch(rf"[0-9]{{1,{ID_DIGITS}}}", text):
        raise BadInputError(f"'{name}' must be a whole number. Go back, and choose from the lists.")
    return int(text) if text else None


def day() -> str | None:
    text = request.values.get("day", "")
    try:
        return date.fromisoformat(text).isoformat() if text else None
    except ValueError:
        raise BadInputError("'day' must be a date such as 2026-06-30. Go back, and choose from the list.") from None


def selection(usual_show: str) -> Selection:
    show = request.values.get("show") or usual_show
    if show not in SHOWS:
        raise BadInputError(f"'show' must be one of: {', '.join(SHOWS)}. Go back, and choose from the list.")
    return Selection(number("event"), day(), number("game"), number("player"), show)


def arguments(selected: Selection) -> dict[str, Any]:
    """The address's part that asks for this selection."""
    return {name: value for name, value in asdict(selected).items() if value is not None}


def event(archive: Archive) -> Event:
    """The event asked for, or else the latest that has rolls."""
    if (asked := number("event")) is not None:
        return archive.event(asked)
    events = archive.events()
    return next((candidate for candidate in events if candidate.first_day), events[0])
