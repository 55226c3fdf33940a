import threading

import pytest
from flask import Blueprint

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.web.app import create_base_app
from glueckhaus_cam.web.jobs import Job
from tests.web.fair import wait_until
from tests.web.serving import signed_in_client


@pytest.fixture
def run(tmp_path):
    """Gives a signed-in client of a page that starts this work."""

    def page_with(work):
        app, pages = create_base_app(tmp_path), Blueprint("work", __name__, url_prefix="/staff")
        job = Job("Counting", pages, "/api/job")
        pages.add_url_rule("/api/start", "start", lambda: job.start(work), methods=["POST"])
        app.register_blueprint(pages)
        staff = signed_in_client(app, tmp_path)
        assert staff.post("/staff/api/start").status_code == 200
        return staff

    return page_with


def ending(staff):
    wait_until(lambda: not staff.get("/staff/api/job").json["running"])
    return staff.get("/staff/api/job").json


def test_a_job_shows_its_progress_runs_once_and_gives_its_result(run):
    go_on = threading.Event()
    staff = run(lambda progress: progress(0.5, "Halfway") or (go_on.wait(30) and {"count": 3}))
    wait_until(lambda: staff.get("/staff/api/job").json["text"] == "Halfway")
    assert staff.post("/staff/api/start").status_code == 409
    go_on.set()
    assert ending(staff)["result"] == {"count": 3}


def test_a_job_stops_at_its_next_report(run):
    staff = run(lambda progress: wait_until(lambda: progress(None, "Still at it")))
    staff.post("/staff/api/job/stop")
    assert ending(staff)["problem"] == "Counting was stopped."


@pytest.mark.parametrize("error", [BadInputError("No card."), KeyError("No card.")])
def test_a_job_that_fails_says_why(run, error):
    def fail(progress):
        raise error

    assert "No card." in ending(run(fail))["problem"]
