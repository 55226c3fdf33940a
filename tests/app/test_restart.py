"""Settings that are changed on the pages of a running `play`."""

import json
import os
import signal
import socket
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest

from glueckhaus_cam.settings import change_settings, load_settings
from glueckhaus_cam.web.pin import staff_pin
from tests.app.helpers import started
from tests.starters.helpers import environment, opened
from tests.web.fair import wait_until


class Staff:
    """A signed-in browser, without the browser."""

    def __init__(self, table, pin=None):
        self.table = table
        self.pages = table.wait_for("pages")
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        self._url = f"http://127.0.0.1:{self.pages['port']}"
        self._opener.open(f"{self._url}/staff/sign-in", f"pin={pin or self.pages['pin']}".encode()).close()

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


def test_a_service_restarts_in_place_and_never_tells_systemd_that_it_stops(tmp_path):
    change_settings(tmp_path, {"web": {"host": "127.0.0.1"}, "camera": {"source": "none"}})
    name = f"glueckhaus-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{name}")
        systemd.settimeout(60)
        env = os.environ | {"NOTIFY_SOCKET": f"@{name}"}
        with started("play", "--data", tmp_path, "--port", 0, "--simulate", env=env) as table:
            staff = Staff(table, staff_pin(tmp_path))
            assert staff.apply({"voice": {"language": "de"}}) is None
            assert staff.ask("/api/rolls", {"faces": [4, 5]})["say"].startswith("Neun")
            assert [systemd.recv(100) for _ in range(2)] == [b"READY=1"] * 2


def test_the_starter_s_table_opens_despite_a_mistyped_setting_offers_the_demo_and_stops_with_its_window(tmp_path):
    (tmp_path / "settings.toml").write_text("[voice]\nvolum = 3\n")
    with started("start", "--data", tmp_path, "--port", 0, "--simulate", env=environment(tmp_path)) as table:
        staff = Staff(table)
        wait_until(lambda: opened(tmp_path))
        wait_until(lambda: "volum" in staff.ask("/staff/api/state")["health"].get("settings", ""))
        staff.ask("/staff/api/demo/start", {})
        wait_until(lambda: not staff.ask("/staff/api/demo/job")["running"])
        demo = ("127.0.0.1", staff.ask("/staff/api/demo/job")["result"]["port"])
        socket.create_connection(demo).close()
        table.process.send_signal(signal.SIGHUP)
        assert table.process.wait() == 0
    wait_until(lambda: not is_served(demo))


def is_served(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0
