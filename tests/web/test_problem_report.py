"""Report a problem, with a real camera process."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import closing

from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.setup import problem_report
from glueckhaus_cam.simulation.trays import CORNERS
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.vision.throws.events import Throw
from glueckhaus_cam.vision.tray.calibration import Calibration, save_calibration
from glueckhaus_cam.web.pin import staff_pin
from tests.camera.helpers import wait_until
from tests.web.fair import open_fair
from tests.web.serving import signed_in_client

API = "/staff/api/report"


def made(client):
    assert client.post(f"{API}/start").status_code == 200
    wait_until(lambda: not client.get(f"{API}/job").json["running"], 240)
    return client.get(f"{API}/job").json, client.get("/staff/problem-report.zip").data


def test_without_a_camera_a_report_has_findings_and_rolls_but_no_name_or_pin(tmp_path):
    with open_fair(tmp_path) as fair:
        fair.do(StartGame(players=("Walburga", "Kunibert")))
        fair.enter((3, 4))
        client = signed_in_client(fair.app, tmp_path)
        job, content = made(client)
        assert job["result"] == []
        assert fair.app.test_client().get("/staff/problem-report.zip").status_code != 200
        assert client.post(f"{API}/delete").json["bytes"] is None
    with zipfile.ZipFile(io.BytesIO(content)) as report:
        texts = {name: report.read(name).decode() for name in report.namelist()}
    assert texts.keys() == {"about.txt", "doctor.txt", "journal.txt"}
    assert problem_report.NO_CAMERA in texts["about.txt"]
    assert "(3, 4) stands" in texts["journal.txt"]
    assert "Reads a rendered throw" in texts["doctor.txt"]
    assert " pins " not in texts["doctor.txt"]
    for secret in ("Walburga", "Kunibert", staff_pin(tmp_path), str(tmp_path)):
        assert secret not in "".join(texts.values())
    assert not list(tmp_path.glob("problem-report*"))


def test_watch_on_a_report_counts_what_the_table_counted(tmp_path, monkeypatch):
    def record_a_throw(camera, folder, progress):
        """In place of a minute."""
        steps = folder / "recording.jsonl"
        with camera.recording(folder):
            camera.start()
            wait_until(lambda: steps.exists() and '"decided": [' in steps.read_text(), 200)

    monkeypatch.setattr(problem_report, "_record", record_a_throw)
    monkeypatch.setattr(problem_report, "_doctor", lambda *_: "")
    calibration, heard = Calibration("demo", (640, 480), 38, CORNERS), []
    save_calibration(tmp_path, calibration)
    camera = CameraSupervisor(Source.parse("demo"), calibration, heard.append, tmp_path)
    with closing(camera), open_fair(tmp_path, camera) as fair:
        job, content = made(signed_in_client(fair.app, tmp_path))
    assert job["result"] == []
    (path := tmp_path / "sent.zip").write_bytes(content)
    assert "calibration.json" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    lines = subprocess.check_output([sys.executable, "-m", "glueckhaus_cam", "watch", path, "--json"]).splitlines()
    counted = [list(each.event.faces) for each in heard if isinstance(getattr(each, "event", None), Throw)]
    assert json.loads(lines[0])["faces"] == counted[0]
