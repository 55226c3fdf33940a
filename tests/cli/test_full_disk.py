import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

FULL_DISK = Path("/dev/full")


@pytest.mark.skipif(not FULL_DISK.exists(), reason="Only Linux has a device that is always full")
@pytest.mark.parametrize("arguments", [("log", "--data", "."), ("read", "tray.png", "--die-px", "20")])
def test_output_that_meets_a_full_disk_gets_one_line(tmp_path, arguments, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    Image.new("RGB", (64, 64)).save(tmp_path / "tray.png")
    with FULL_DISK.open("wb") as output:
        command = [sys.executable, "-m", "glueckhaus_cam", *arguments]
        result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, cwd=tmp_path, check=False)
    assert (result.returncode, result.stderr.count("\n"), "Free some room" in result.stderr) == (2, 1, True)
