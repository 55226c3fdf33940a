"""Naming events, and deleting their names and pictures."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.web.review import query

PAGE_EVENTS = 6


def add_event_pages(pages: Blueprint, archive: Archive) -> None:
    @pages.get("/events")
    def events() -> str:
        every, before, erased = archive.events(), query.number("before"), query.number("erased")
        listed = [event for event in every if before is None or event.id < before]
        return render_template(
            "review/events.html",
            events=listed[:PAGE_EVENTS],
            has_older=len(listed) > PAGE_EVENTS,
            current=every[0],
            erased=archive.event(erased) if erased else None,
        )

    @pages.post("/events")
    def start_event() -> ResponseReturnValue:
        archive.start_event(request.form.get("name", ""))
        return redirect(url_for(".events"), 303)

    @pages.post(f"/events/<{query.ID}:event>/name")
    def rename_event(event: int) -> ResponseReturnValue:
        archive.rename_event(event, request.form.get("name", ""))
        return redirect(url_for(".events"), 303)

    @pages.get(f"/events/<{query.ID}:event>/erase")
    def ask_to_erase(event: int) -> str:
        return render_template("review/erase.html", event=archive.event(event), copies=archive.copies_set_aside())

    @pages.post(f"/events/<{query.ID}:event>/erase")
    def erase(event: int) -> ResponseReturnValue:
        archive.erase_event(event)
        return redirect(url_for(".events", erased=event), 303)
