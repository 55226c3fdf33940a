"""Splits the dependencies in pyproject.toml between apt and pip. Usage: requirements.py apt|pip|constraints"""

import importlib.metadata
import re
import sys
import tomllib
from pathlib import Path

# Raspberry Pi OS builds these against one another. A newer numpy or OpenCV from pip breaks picamera2.
FROM_APT = {
    "lgpio": "python3-lgpio",
    "numpy": "python3-numpy",
    "opencv-python-headless": "python3-opencv",
    "picamera2": "python3-picamera2",
    "pillow": "python3-pil",
    "spidev": "python3-spidev",
}


def split(pyproject: Path) -> dict[str, list[str]]:
    project = tomllib.loads(pyproject.read_text(encoding="utf-8"))["project"]
    sources: dict[str, list[str]] = {"apt": [], "pip": []}
    for requirement in project["dependencies"] + project["optional-dependencies"]["pi"]:
        name = re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")
        if name in FROM_APT:
            sources["apt"].append(FROM_APT[name])
        else:
            sources["pip"].append(requirement)
    return sources


def constraints() -> list[str]:
    """The versions that apt has installed. pip must choose releases that suit them, and never replace them."""
    installed = {found.name.lower(): found.version for found in importlib.metadata.distributions() if found.name}
    return [f"{name}=={installed[name]}" for name in FROM_APT if name in installed]


if __name__ == "__main__":
    pyproject = Path(__file__).resolve().parent.parent / "pyproject.toml"
    print("\n".join(constraints() if sys.argv[1] == "constraints" else split(pyproject)[sys.argv[1]]))
