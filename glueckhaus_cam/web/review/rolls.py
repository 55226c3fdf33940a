"""The list of rolls, and their pictures."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, render_template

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

    @pages.get(f"/pictures/<{query.ID}:entry>.jpg")
    def picture(entry: int) -> Response:
        jpeg = archive.jpeg(entry) or abort(
            404, "There is no such picture. It was erased, or the disk had no room for it."
        )
        return Response(jpeg, mimetype="image/jpeg")


def _page(archive: Archive, selection: Selection, after: int | None, before: int | None) -> Page:
    """One roll more than is shown tells whether another page follows."""
    if after is not None:
        rolls = archive.page(selection, PAGE_ROLLS + 1, after=after)
        return Page(rolls[:PAGE_ROLLS][::-1], has_newer=len(rolls) > PAGE_ROLLS, has_older=True)
    bound = {} if before is None else {"before": before}
    rolls = archive.page(selection, PAGE_ROLLS + 1, **bound, newest=True)
    return Page(rolls[:PAGE_ROLLS], has_newer=before is not None, has_older=len(rolls) > PAGE_ROLLS)
