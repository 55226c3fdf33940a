import re
import tomllib
from pathlib import Path

import pytest

from glueckhaus_cam import limits
from glueckhaus_cam.cli.main import COMMANDS, commands
from glueckhaus_cam.table.menu import MENU

ROOT = Path(__file__).parents[2]
PAGES = sorted(page for folder in (".", "docs", "hardware", "calibration") for page in (ROOT / folder).glob("*.md"))
FLAG = r"(?<![\w-])--[a-z][a-z-]*"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    targets = re.findall(r'(?:\]\(|src=")([^)"]+)', prose(page))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def file_of(page, link):
    name = link.partition("#")[0]
    return (page.parent / name).resolve() if name else page


def resolves(page, link):
    file, anchor = file_of(page, link), link.partition("#")[2]
    return file.exists() and (not anchor or anchor in anchors(file))


def code(page):
    """Each line of a code block, and each span in backticks."""
    blocks = re.findall(r"```.*?```|^    [^\n]+", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    return [line.strip() for block in blocks for line in block.splitlines()] + re.findall(r"`([^`]+)`", prose(page))


def flags_of(command):
    return {flag for option in commands.get_command(None, command).params for flag in option.opts if flag[0] == "-"}


def source_of(module):
    path = ROOT / module.replace(".", "/")
    return next(file for file in (path / "__main__.py", path.with_suffix(".py")) if file.exists()).read_text("utf-8")


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_leads_to_every_page_of_the_manual():
    readme = ROOT / "README.md"
    assert set((ROOT.resolve() / "docs").glob("*.md")) <= {file_of(readme, link) for link in links(readme)}


@each_page
def test_every_command_exists_and_takes_the_flags_shown(page):
    for line in code(page):
        if (call := re.match(r"(?:\$ )?(?:sudo )?(?:glueckhaus-cam|\./run) ([a-z][a-z-]*)(.*)", line)) and call[
            1
        ] != "test":
            assert call[1] in COMMANDS, line
            assert set(re.findall(FLAG, call[2])) <= flags_of(call[1]), line
        elif call := re.search(r"python -m ((?:benchmarks|training|hardware|calibration)[\w.]*)([^#]*)", line):
            source = source_of(call[1])
            assert [flag for flag in re.findall(FLAG, call[2]) if f'"{flag}"' not in source] == [], line


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_flag_is_in_the_manual(command):
    shown = " ".join(line for page in PAGES for line in code(page))
    assert re.search(rf"(glueckhaus-cam|\./run) {command}\b", shown)
    assert flags_of(command) <= set(re.findall(FLAG, shown))


@each_page
def test_every_source_file_that_is_named_exists(page):
    named = [span for span in code(page) if re.fullmatch(r"[\w.]+/[\w/]*(\.py|\.sh|/|)", span) and span[-1] in "yh/"]
    assert [name for name in named if not any((top / name).exists() for top in (ROOT, ROOT / "glueckhaus_cam"))] == []


def test_the_layout_is_that_of_the_import_rule():
    (contract,) = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    layout = prose(ROOT / "docs" / "architecture.md").partition("## Layout")[2].partition("##")[0]
    rows = [re.findall(r"\w+", row) for row in re.findall(r"^\| (`.*?) \|", layout, flags=re.MULTILINE)]
    assert rows == [layer.split(" | ") for layer in contract["layers"]]


def test_the_menu_is_listed_as_it_is_spoken():
    listed = re.findall(r"^- \*\*(.+):\*\*", prose(ROOT / "docs" / "running-a-day.md"), flags=re.MULTILINE)
    assert listed == [item.label for item in MENU]


def test_the_manual_states_limits_as_they_are():
    rows = re.findall(r"\| ([\d,; ]+) \| (`[A-Z_`; ]+`) \|", prose(ROOT / "docs" / "architecture.md"))
    stated = {
        name.strip("`"): int(value.replace(",", ""))
        for values, names in rows
        for value, name in zip(values.split("; "), names.split("; "), strict=True)
    }
    assert stated
    assert stated == {name: getattr(limits, name) for name in stated}
