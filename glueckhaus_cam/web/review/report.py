"""The one-page report of an event or a day."""

from collections.abc import Mapping
from dataclasses import dataclass

from flask import Blueprint, render_template, request

from glueckhaus_cam.logbook import Archive, Event, Selection, fairness
from glueckhaus_cam.logbook.fairness import Fairness
from glueckhaus_cam.logbook.statistics import Statistics
from glueckhaus_cam.web.review import query, wording

MIN_HOURS = 6  # A lone busy hour is drawn among its neighbours, not as one block.


@dataclass(frozen=True)
class Report:
    title: str
    days: str
    statistics: Statistics
    faces: Fairness
    totals: Fairness
    hours: dict[int, int]


def add_report_page(pages: Blueprint, archive: Archive) -> None:
    @pages.get("/report")
    def report() -> str:
        event = None if request.args.get("event") == "" else query.event(archive)
        selection = Selection(event.id if event else None, query.day())
        return render_template(
            "review/report.html",
            report=make_report(archive, event, selection.day),
            selection=selection,
            choices=archive.choices(selection),
        )


def make_report(archive: Archive, event: Event | None, day: str | None = None) -> Report:
    statistics = archive.statistics(event.id if event else None, day)
    whole_span = wording.span(event) if event else "The whole log"
    return Report(
        title=event.title if event else "Every event",
        days=wording.day(day) if day else whole_span,
        statistics=statistics,
        faces=fairness.of_faces(statistics.faces),
        totals=fairness.of_totals(statistics.totals),
        hours=_without_gaps(statistics.hours),
    )


def _without_gaps(hours: Mapping[int, int]) -> dict[int, int]:
    first = min(min(hours, default=0), 24 - MIN_HOURS)
    return {hour: hours.get(hour, 0) for hour in range(first, max(max(hours, default=0) + 1, first + MIN_HOURS))}
