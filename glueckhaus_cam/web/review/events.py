"""Beginning, naming and removing events, and deleting their names and pictures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.logbook import Archive, Event
from glueckhaus_cam.web.review import query

PAGE_EVENTS = 6
PLAY_PAGE = "/staff"
GO_ON_COOKIE = "event-goes-on"


@dataclass(frozen=True)
class OpenEvent:
    """What the staff's play page shows of the log."""

    event: Event
    from_another_day: bool
    offer_new: bool


def open_event(archive: Archive) -> OpenEvent | None:
    if "open_event" not in g:  # Two parts of the play page ask.
        g.open_event = _open_event(archive)
    return cast(OpenEvent | None, g.open_event)


def add_event_pages(pages: Blueprint, archive: Archive, after_erasing: Callable[[], object]) -> None:
    @pages.get("/events")
    def events() -> str:
        every, before, erased = archive.events(), query.number("before"), query.number("erased")
        listed = [event for event in every if before is None or event.id < before]
        return render_template(
            "review/events.html",
            events=listed[:PAGE_EVENTS],
            has_older=len(listed) > PAGE_EVENTS,
            current=every[0],
            removable=len(every) > 1,
            erased=archive.event(erased) if erased else None,
            damaged=archive.damaged_copies() if erased else [],
            disputed=archive.disputed_events(listed[:PAGE_EVENTS]),
            now=archive.now,
        )

    @pages.post("/events")
    def start_event() -> ResponseReturnValue:
        event = archive.start_event(request.form.get("name", ""), query.number("after"))
        return _back(begun=event)

    @pages.post("/events/go-on")
    def go_on() -> ResponseReturnValue:
        """The second day of a fair: this phone is not asked again today."""
        response = redirect(PLAY_PAGE, 303)
        response.set_cookie(GO_ON_COOKIE, _go_on_value(*archive.event_and_day()), max_age=24 * 3600, samesite="Lax")
        return response

    @pages.post(f"/events/<{query.ID}:event>/name")
    def rename_event(event: int) -> ResponseReturnValue:
        archive.rename_event(event, request.form.get("name", ""))
        return _back()

    @pages.post(f"/events/<{query.ID}:event>/zone")
    def change_zone(event: int) -> ResponseReturnValue:
        minutes = request.form.get("zone", type=int)
        if minutes is None:
            abort(400, "Choose a time zone from the list.")
        archive.set_zone(event, minutes)
        return _back()

    @pages.post(f"/events/<{query.ID}:event>/time")
    def redate_event(event: int) -> ResponseReturnValue:
        archive.redate_event(event)
        return _back()

    @pages.get(f"/events/<{query.ID}:event>/remove")
    def ask_to_remove(event: int) -> str:
        earlier = next((other for other in archive.events() if other.id < event), None)
        return render_template("review/remove.html", event=archive.event(event), earlier=earlier)

    @pages.post(f"/events/<{query.ID}:event>/remove")
    def remove(event: int) -> ResponseReturnValue:
        if event <= archive.current_event().id:  # Otherwise this is a second tap.
            archive.remove_event(event)
        return _back()

    @pages.get(f"/events/<{query.ID}:event>/erase")
    def ask_to_erase(event: int) -> str:
        return render_template("review/erase.html", event=archive.event(event), damaged=archive.damaged_copies())

    @pages.post(f"/events/<{query.ID}:event>/erase")
    def erase(event: int) -> ResponseReturnValue:
        archive.erase_event(event, request.form.getlist("damaged"))
        after_erasing()
        return redirect(url_for(".events", erased=event), 303)


def _open_event(archive: Archive) -> OpenEvent | None:
    try:
        event, today = archive.event_and_day()
    except GlueckhausError:  # The play page is where staff read what is wrong with the log.
        return None
    new_day = event.began_on_another_day(today)
    return OpenEvent(event, new_day, new_day and request.cookies.get(GO_ON_COOKIE) != _go_on_value(event, today))


def _go_on_value(event: Event, today: str) -> str:
    return f"{event.id}-{today}"


def _back(begun: int | None = None) -> ResponseReturnValue:
    page = PLAY_PAGE if request.form.get("from") == "play" else url_for(".events")
    return redirect(f"{page}?begun={begun}" if begun else page, 303)
