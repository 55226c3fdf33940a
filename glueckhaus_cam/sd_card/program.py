"""This program as a project that the Pi's installer can install, from a checkout or from an installed wheel."""

import io
import tomllib
import zipfile
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
IN_WHEEL = Path(__file__).with_name("project")  # See force-include in pyproject.toml.


def project_files() -> dict[str, Path]:
    """Each file by its name in a checkout."""
    is_wheel = IN_WHEEL.is_dir()
    pyproject = (IN_WHEEL if is_wheel else PACKAGE.parent) / "pyproject.toml"
    moved = tomllib.loads(pyproject.read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    files: dict[str, Path] = {}
    for name, name_in_wheel in moved.items():
        files |= _files_at(PACKAGE.parent / (name_in_wheel if is_wheel else name), name)
    taken = set(files.values())
    return files | {name: path for name, path in _files_at(PACKAGE, PACKAGE.name).items() if path not in taken}


def program_zip(files: dict[str, Path]) -> bytes:
    """One file, whose checksums let the Pi notice a card that was pulled out too soon."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, path in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def _files_at(top: Path, name: str) -> dict[str, Path]:
    found = {Path(name, path.relative_to(top)): path for path in (top, *top.rglob("*")) if path.is_file()}
    return {name.as_posix(): path for name, path in found.items() if "__pycache__" not in name.parts}
