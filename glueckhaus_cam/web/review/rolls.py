"""The list of rolls, one roll with its picture, and the queue of readings to check."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from glueckhaus_cam.logbook import Archive, LoggedRoll, Selection
from glueckhaus_cam.web.review import query

PAGE_ROLLS = 30


@dataclass(frozen=True)
class Page:
    rolls: list[LoggedRoll]  # Newest first.
    has_newer: bool
    has_older: bool


def add_roll_pages(pages: Blueprint, archive: Archive) -> None:
    @pages.get("/")
    def index() -> str:
        selection = query.selection("everything")
        page = _page(archive, selection, query.number("after"), query.number("before"))
        return render_template(
            "review/rolls.html",
            page=page,
            pictured={roll.id for roll in page.rolls if archive.picture(roll.picture)},
            selection=selection,
            arguments=query.arguments(selection),
            choices=archive.choices(selection),
        )

    @pages.get(f"/rolls/<{query.ID}:roll_id>")
    def roll(roll_id: int) -> str:
        found = archive.roll(roll_id) or abort(404, f"The log has no roll {roll_id}. Go back to the list.")
        return render_template("review/roll.html", roll=found, has_picture=bool(archive.picture(found.picture)))

    @pages.post(f"/rolls/<{query.ID}:roll_id>")
    def mark(roll_id: int) -> ResponseReturnValue:
        _review(archive, roll_id)
        return redirect(url_for(".roll", roll_id=roll_id), 303)

    @pages.get("/queue")
    def queue() -> str:
        event, after, marked = query.event(archive), query.number("after"), query.number("marked")
        return render_template(
            "review/queue.html",
            event=event,
            after=after,
            roll=archive.next_to_review(event, after),
            marked=archive.roll(marked) if marked else None,
            verdicts=archive.statistics(event.id).verdicts,
        )

    @pages.post(f"/queue/<{query.ID}:roll_id>")
    def mark_and_go_on(roll_id: int) -> ResponseReturnValue:
        place = url_for(".queue", event=query.number("event"), after=query.number("after"), marked=roll_id)
        _review(archive, roll_id)
        return redirect(place, 303)

    @pages.get(f"/pictures/<{query.ID}:entry>.jpg")
    def picture(entry: int) -> Response:
        jpeg = archive.jpeg(entry) or abort(404, "There is no such picture. It was erased, or given up for room.")
        return Response(jpeg, mimetype="image/jpeg")


def _page(archive: Archive, selection: Selection, after: int | None, before: int | None) -> Page:
    """One roll more than is shown tells whether another page follows."""
    if after is not None:
        rolls = archive.page(selection, PAGE_ROLLS + 1, after=after)
        return Page(rolls[:PAGE_ROLLS][::-1], has_newer=len(rolls) > PAGE_ROLLS, has_older=True)
    bound = {} if before is None else {"before": before}
    rolls = archive.page(selection, PAGE_ROLLS + 1, **bound, newest=True)
    return Page(rolls[:PAGE_ROLLS], has_newer=before is not None, has_older=len(rolls) > PAGE_ROLLS)


def _review(archive: Archive, roll: int) -> None:
    verdict = request.form.get("verdict", "")
    faces = tuple(face for name in ("die1", "die2") if (face := query.number(name)) is not None)
    note = request.form.get("note", "")
    archive.review(roll, None if verdict == "unmarked" else verdict, faces if verdict == "misread" else (), note)
