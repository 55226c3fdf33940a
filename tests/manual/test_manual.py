import re
from pathlib import Path

import pytest

from glueckhaus_cam import limits

ROOT = Path(__file__).parents[2]
PAGES = sorted(page for folder in (".", "docs", "hardware", "calibration") for page in (ROOT / folder).glob("*.md"))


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_leads_to_every_page_of_the_manual():
    readme = ROOT / "README.md"
    assert set((ROOT.resolve() / "docs").glob("*.md")) <= {file_of(readme, link) for link in links(readme)}


def test_the_manual_states_every_limit_as_it_is():
    rows = re.findall(r"\| ([\d,]+) \| `([A-Z_]+)` \|", prose(ROOT / "docs" / "architecture.md"))
    stated = {name: int(value.replace(",", "")) for value, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
