from types import SimpleNamespace

import pytest

from glueckhaus_cam.sd_card import prepare, program


@pytest.fixture
def laptop(tmp_path):
    """Its data folder."""
    (tmp_path / "laptop").mkdir()
    return tmp_path / "laptop"


@pytest.fixture
def small_program(monkeypatch):
    """Only the installer goes on to the card, and no PDF is drawn. That is most of the time."""
    files = {name: path for name, path in program.project_files().items() if not name.startswith("glueckhaus_cam/")}
    monkeypatch.setattr(prepare, "project_files", lambda: files)
    monkeypatch.setattr(prepare, "Printouts", lambda *_: SimpleNamespace(card=lambda access: repr(access).encode()))
