"""Marking a roll as right or misread: from its own page, or one after another in an event's queue."""

import functools
from dataclasses import dataclass

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, LoggedRoll
from glueckhaus_cam.logbook.entries import to_digits
from glueckhaus_cam.logbook.reviews import MarkedMeanwhileError
from glueckhaus_cam.web.review import query
from glueckhaus_cam.web.review.rolls import PAGE_ROLLS


@dataclass(frozen=True)
class Draft:
    """What the form holds. It survives the step to the true faces, and a refusal."""

    asks_faces: bool
    faces: tuple[int | None, ...]
    note: str
    seen: str  # The digest of the mark that was on show when the person began.
    problem: BadInputError | None


def add_mark_pages(pages: Blueprint, archive: Archive) -> None:
    def find(roll_id: int) -> LoggedRoll:
        return archive.roll(roll_id) or abort(404, f"The log has no roll {roll_id}. Go back to the list.")

    def roll_page(roll: LoggedRoll, problem: BadInputError | None = None) -> str:
        """It remembers the list that led to it."""
        selection = query.selection("everything")
        newer = archive.page(selection, PAGE_ROLLS // 2, after=roll.id)
        return render_template(
            "review/roll.html",
            roll=roll,
            has_picture=bool(archive.picture(roll.picture)),
            draft=_draft(roll, problem),
            place=query.arguments(selection),
            following=next(iter(archive.page(selection, 1, before=roll.id, newest=True)), None),
            before=newer[-1].id if len(newer) == PAGE_ROLLS // 2 else None,  # A page of the list that shows this roll.
        )

    def queue_page(roll: LoggedRoll | None = None, problem: BadInputError | None = None) -> str:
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
            return roll_page(find(roll_id), problem), 400
        place = query.arguments(query.selection("everything"))
        return redirect(url_for(".roll", roll_id=roll.id, marked=roll.id, **place), 303)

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
            return queue_page(find(roll_id), problem), 400
        if request.form["verdict"] == "note":
            return redirect(url_for(".queued_roll", roll_id=roll.id, after=after, _anchor="queue"), 303)
        return redirect(url_for(".queue", event=roll.event_id, after=after, marked=roll.id, _anchor="queue"), 303)


def _draft(roll: LoggedRoll, problem: BadInputError | None) -> Draft:
    chosen, note = (query.number("die1"), query.number("die2")), request.values.get("note", roll.note)
    if isinstance(problem, MarkedMeanwhileError):  # Back to the first step, which shows the other person's mark.
        return Draft(False, chosen, note or roll.note, roll.mark.digest, problem)
    asks_faces = request.values.get("verdict") == "misread" or (any(chosen) and problem is not None)
    faces = chosen if any(chosen) else roll.true_faces or chosen
    return Draft(asks_faces, faces, note, request.values.get("seen", roll.mark.digest), problem)


def _store(archive: Archive, roll: LoggedRoll) -> BadInputError | None:
    """Store the form's mark, or return what is wrong with it."""
    try:
        archive.review(roll.id, *_verdict(roll), request.form.get("note", roll.note), request.form.get("seen"))
    except BadInputError as error:
        return error
    return None


def _verdict(roll: LoggedRoll) -> tuple[str | None, tuple[int, ...]]:
    verdict, shown = request.form.get("verdict", ""), to_digits(roll.faces)
    faces = tuple(face for name in ("die1", "die2") if (face := query.number(name)) is not None)
    if request.form.get("shown", shown) != shown:
        raise BadInputError("This roll was corrected meanwhile, so nothing was marked. Look again.")
    if verdict == "right" and faces and sorted(faces) != sorted(roll.faces):
        raise BadInputError("You chose other faces, so the reading cannot be right. Save them, or go back.")
    if verdict == "misread" and sorted(faces) == sorted(roll.first_faces) == sorted(roll.faces) != []:
        raise BadInputError("Those are the faces that were read. Choose others, or go back and press Right.")
    by_button = {"note": (roll.verdict, roll.true_faces), "unreadable": ("misread", ()), "unmarked": (None, ())}
    return by_button.get(verdict, (verdict, faces))
