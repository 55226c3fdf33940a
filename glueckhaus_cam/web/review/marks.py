"""Marking a roll as right or misread: from its own page, or one after another in an event's queue."""

import functools
from dataclasses import dataclass

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, LoggedRoll
from glueckhaus_cam.logbook.entries import to_digits
from glueckhaus_cam.web.review import query


@dataclass(frozen=True)
class Draft:
    """What the form holds. It survives the step to the true faces, and a refusal."""

    asks_faces: bool
    faces: tuple[int | None, ...]
    note: str
    problem: str | None = None


def add_mark_pages(pages: Blueprint, archive: Archive) -> None:
    def find(roll_id: int) -> LoggedRoll:
        return archive.roll(roll_id) or abort(404, f"The log has no roll {roll_id}. Go back to the list.")

    def roll_page(roll: LoggedRoll, problem: str | None = None) -> str:
        has_picture = bool(archive.picture(roll.picture))
        return render_template("review/roll.html", roll=roll, has_picture=has_picture, draft=_draft(roll, problem))

    def queue_page(roll: LoggedRoll | None = None, problem: str | None = None) -> str:
        events, after, marked = archive.events(), query.number("after"), query.number("marked")
        next_in = functools.cache(archive.next_to_review)
        waiting = (event for event in events if next_in(event, None))
        if asked := roll.event_id if roll else query.number("event"):
            event = archive.event(asked)
        else:
            event = next(waiting, None) or query.event(archive)
        roll = roll or next_in(event, after)
        return render_template(
            "review/queue.html",
            event=event,
            events=events,
            after=after,
            roll=roll,
            draft=roll and _draft(roll, problem),
            elsewhere=None if roll else next((other for other in waiting if other != event), None),
            marked=archive.roll(marked) if marked else None,
            verdicts=archive.statistics(event.id).verdicts,
        )

    @pages.get(f"/rolls/<{query.ID}:roll_id>")
    def roll(roll_id: int) -> str:
        return roll_page(find(roll_id))

    @pages.post(f"/rolls/<{query.ID}:roll_id>")
    def mark(roll_id: int) -> ResponseReturnValue:
        if problem := _store(archive, roll := find(roll_id)):
            return roll_page(roll, problem), 400
        return redirect(url_for(".roll", roll_id=roll.id, marked=roll.id), 303)

    @pages.get("/queue")
    def queue() -> str:
        return queue_page()

    @pages.get(f"/queue/<{query.ID}:roll_id>")
    def queued_roll(roll_id: int) -> str:
        return queue_page(find(roll_id))

    @pages.post(f"/queue/<{query.ID}:roll_id>")
    def mark_and_go_on(roll_id: int) -> ResponseReturnValue:
        after = query.number("after")
        if problem := _store(archive, roll := find(roll_id)):
            return queue_page(roll, problem), 400
        return redirect(url_for(".queue", event=roll.event_id, after=after, marked=roll.id, _anchor="queue"), 303)


def _draft(roll: LoggedRoll, problem: str | None) -> Draft:
    chosen = (query.number("die1"), query.number("die2"))
    asks_faces = request.values.get("verdict") == "misread" or (any(chosen) and problem is not None)
    faces = chosen if any(chosen) else roll.true_faces or chosen
    return Draft(asks_faces, faces, request.values.get("note", roll.note), problem)


def _store(archive: Archive, roll: LoggedRoll) -> str | None:
    """Store the form's verdict, or return what is wrong with it."""
    verdict, shown = request.form.get("verdict", ""), to_digits(roll.faces)
    faces = tuple(face for name in ("die1", "die2") if (face := query.number(name)) is not None)
    if request.form.get("shown", shown) != shown:
        return "This roll was corrected meanwhile, so nothing was marked. Look again."
    if verdict == "right" and faces and sorted(faces) != sorted(roll.faces):
        return "You chose other faces, so the reading cannot be right. Save them, or go back."
    if verdict == "unreadable":
        verdict, faces = "misread", ()
    elif verdict == "misread" and sorted(faces) == sorted(roll.first_faces) == sorted(roll.faces) != []:
        return "Those are the faces that were read. Choose others, or go back and press Right."
    try:
        archive.review(roll.id, None if verdict == "unmarked" else verdict, faces, request.form.get("note", ""))
    except BadInputError as error:
        return str(error)
    return None
