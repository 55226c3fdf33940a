import io
import random
import shutil

import pytest
from PIL import Image

from glueckhaus_cam.logbook import Archive, GivenDice, Logbook
from glueckhaus_cam.web.app import create_base_app
from glueckhaus_cam.web.review import review_blueprint
from tests.logbook.helpers import DAY, SATURDAY_NOON, Time, correct, roll, throw
from tests.web.browser import chromium, visit  # noqa: F401
from tests.web.serving import signed_in_client


@pytest.fixture(scope="session")
def weekend(tmp_path_factory):
    """Saturday: a game whose first throws, rows 2 to 8, go wrong in every way. Sunday: 190 walk-up rolls."""
    data, time, dice = tmp_path_factory.mktemp("weekend"), Time(), random.Random(1)
    picture = io.BytesIO()
    Image.new("RGB", (64, 48), "darkgreen").save(picture, "JPEG")
    jpeg = picture.getvalue()
    with Logbook(data, time.clock) as log:
        archive = Archive(data, time.clock)
        archive.set_time(SATURDAY_NOON, 0)
        archive.rename_event(1, 'Fête "<b>"')
        script, formula = log.player_id("<script>alert(1)</script>"), log.player_id("=1+1")
        log.record_start({}, "classroom")
        throw(log, (6, 6), player=script, confidence=0.81, picture=jpeg, say="<script>alert(1)</script> wins.")
        correct(log, throw(log, (1, 2), player=formula, confidence=0.9, picture=jpeg), (1, 3), formula)
        log.record_undo(roll(log, (1, 1), player=script), {})
        asked = log.record_unsure(GivenDice((5, 5), "camera", 0.85, picture=jpeg), "uncertain")
        roll(log, (5, 5), player=script, source="confirmed", answers=asked)
        time.wait(DAY)
        log.record_start({}, "walk-up")
        for _ in range(190):
            time.wait(dice.choice([10, 20, 30, 200]))
            throw(log, (dice.randint(1, 6), dice.randint(1, 5)), picture=jpeg)
    return data


@pytest.fixture
def data(weekend, tmp_path):
    return shutil.copytree(weekend, tmp_path / "data")


@pytest.fixture
def archive(data):
    return Archive(data)


@pytest.fixture
def app(data, archive):
    app = create_base_app(data)
    app.register_blueprint(review_blueprint(archive), url_prefix="/staff/log")
    return app


@pytest.fixture
def staff(app, data):
    return signed_in_client(app, data)
