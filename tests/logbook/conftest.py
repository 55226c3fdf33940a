import pytest

from glueckhaus_cam.logbook import Archive, Logbook
from tests.logbook.helpers import Time


@pytest.fixture
def data(tmp_path):
    return tmp_path / "Glück #1?"  # SQLite is opened by URI, where these characters mean something.


@pytest.fixture
def time():
    return Time()


@pytest.fixture
def log(data, time):
    with Logbook(data, time.clock) as logbook:
        yield logbook


@pytest.fixture
def archive(data, time, log):
    return Archive(data, time.clock)
