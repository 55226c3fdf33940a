"""Settings that are changed on the pages of a running `play`."""

import json
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest

from glueckhaus_cam.settings import load_settings
from tests.app.helpers import started
from tests.web.fair import wait_until


class Staff:
    """A signed-in browser, without the browser."""

    def __init__(self, table):
        self.table = table
        self.pages = table.wait_for("pages")
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        self._url = f"http://127.0.0.1:{self.pages['port']}"
        self._opener.open(f"{self._url}/staff/sign-in", f"pin={self.pages['pin']}".encode()).close()

    def ask(self, path, body=None):
        with self._opener.open(self._url + path, None if body is None else json.dumps(body).encode()) as answer:
            return json.load(answer)

    def apply(self, changes):
        """The problem that the restart met, if any."""
        run = self.ask("/staff/api/settings", changes)["run"]
        assert self.table.wait_for("pages")["port"] == self.pages["port"]
        after = self.ask("/staff/api/restart")
        assert after["run"] != run
        return after["problem"]


@contextmanager
def playing(data, *arguments, env=None):
    with started("play", "--data", data, "--port", 0, "--simulate", *arguments, env=env) as table:
        yield Staff(table)


def test_a_change_applies_at_once_and_the_game_and_the_sign_in_go_on(tmp_path):
    with playing(tmp_path, "--source", "none", "--players", "Ann,Bo") as staff:
        purses = staff.ask("/api/rolls", {"faces": [4, 5]})["purses"]
        assert staff.apply({"voice": {"volume": 33}}) is None
        wait_until(lambda: staff.ask("/api/state")["purses"] == purses)
        assert staff.ask("/api/state")["voice"]["volume"] == 33
        assert staff.ask("/api/rolls", {"faces": [3, 3]})["player"] == "Bo"

        problem = staff.apply({"camera": {"source": "no such camera"}, "voice": {"volume": 1}})
        assert "no such camera" in problem and "as they were" in problem
        assert (load_settings(tmp_path).camera.source, load_settings(tmp_path).voice.volume) == ("auto", 33)

        with pytest.raises(urllib.error.HTTPError, match="400"):
            staff.ask("/staff/api/settings", {"voice": {"volume": 500}})
        assert staff.ask("/api/rolls", {"faces": [1, 2]})["player"] == "Ann"
        staff.table.process.terminate()
        assert staff.table.process.wait() == 0
