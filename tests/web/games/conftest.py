from contextlib import closing

import pytest

from glueckhaus_cam.web.app import create_base_app
from glueckhaus_cam.web.games.routes import games_blueprint
from glueckhaus_cam.web.games.search_process import SearchProcess
from tests.web.browser import chromium, visit  # noqa: F401


@pytest.fixture
def app(tmp_path):
    with closing(SearchProcess()) as search_process:
        app = create_base_app(tmp_path)
        app.register_blueprint(games_blueprint(search_process))
        yield app
